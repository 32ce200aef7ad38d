// Solves a chunk that is read or written by columns. The core's many small parts are gathered into a few large ones.

import { isFatalFault, Warning } from '../../assembly/abi.js';
import type { BadRecord, Core } from '../engine/core.js';
import { cellFieldsIn } from '../engine/plan.js';
import type { BlockEncoder } from '../formats/container.js';
import { OUTPUT_FORMATS, type OutputFormatName } from '../formats/index.js';
import { RowReader } from '../input/parquet/row-reader.js';
import { sliceParts, type TextBody } from '../io/body.js';
import { ByteBuilder } from '../io/byte-builder.js';
import { type Pause, pauseFor } from '../io/pause.js';
import { addCounts } from '../output/totals.js';
import type { RowsBody } from '../parquet/plan.js';
import { type ChunkPart, type ChunkTask, emptyPart } from './chunk-task.js';
import { solveText } from './solve-text.js';

/** A part ends when it passes either of these limits. */
const MAX_OUTPUT_BYTES = 48 << 20;
const MAX_BAD_RECORDS = 1 << 16;

/** What a thread reuses from chunk to chunk. */
interface Buffers {
  reader: RowReader;
  /** The encoders, by the output file's position and format. */
  encoders: Map<string, BlockEncoder>;
}

/** The pass that lists keys runs ahead of the one that solves, so each keeps its own place in a row group. */
const BUFFERS = { solving: new WeakMap<Core, Buffers>(), listing: new WeakMap<Core, Buffers>() };

/** A part from the core. For Parquet input, `firstRow` is the row of its group that the core counted from. */
type PlacedPart = [part: ChunkPart, firstRow: number];

async function* solveWholeText(core: Core, task: ChunkTask, body: TextBody): AsyncIterable<PlacedPart> {
  for await (const part of solveText(core, task, body)) yield [part, 0];
}

async function* solveRows(
  core: Core,
  task: ChunkTask,
  body: RowsBody,
  reader: RowReader,
  pause: Pause,
  maxBytes: number | undefined,
): AsyncIterable<PlacedPart> {
  const end = body.start + body.length;
  for (let row = body.start; row < end; ) {
    const started = performance.now();
    const next = await reader.nextBatch(row, pause, maxBytes);
    const cells = reader.cells(row, next);
    let read = (performance.now() - started) / 1000;
    const before = row - body.start;
    const batch = { ...task, firstIndex: (task.firstIndex ?? 1) + before };
    for await (const part of solveText(core, batch, sliceParts([cells], 0, cells.length))) {
      const placed = (bad: BadRecord): BadRecord => ({
        ...bad,
        record: before + bad.record,
        line: before + bad.record,
      });
      const records = part.isStopped ? before + (part.chunkCounts?.records ?? 0) : body.length;
      const chunkCounts =
        part.chunkCounts && (next === end || part.isStopped) ? { lines: records, records } : undefined;
      part.seconds.read += read;
      read = 0;
      yield [{ ...part, badRecords: part.badRecords.map(placed), flawed: part.flawed.map(placed), chunkCounts }, row];
    }
    row = next;
  }
}

function addPart(total: ChunkPart, part: ChunkPart): void {
  total.chunkCounts = part.chunkCounts;
  total.isStopped = part.isStopped;
  total.boards += part.boards;
  total.written += part.written;
  if (!(total.warnings & Warning.CutOff)) total.cutOffLine = part.cutOffLine;
  total.warnings |= part.warnings;
  total.badRecords.push(...part.badRecords);
  total.flawed.push(...part.flawed);
  addCounts(total.statuses, part.statuses);
  total.sums = total.sums?.map((sum, slot) => sum + (part.sums?.[slot] ?? 0));
  for (const stage of ['read', 'kernel', 'write'] as const) total.seconds[stage] += part.seconds[stage];
}

/** The encoder of the formats that have none of their own: it joins the core's bytes. */
function concatenator(): BlockEncoder {
  const joined = new ByteBuilder();
  return {
    get length() {
      return joined.length;
    },
    begin() {
      joined.length = 0;
      return [];
    },
    add: (bytes) => joined.add(bytes),
    finish: async () => ({ bytes: joined.contents }),
  };
}

async function encodersFor({ outputs = [] }: ChunkTask, { encoders }: Buffers): Promise<BlockEncoder[]> {
  const found: BlockEncoder[] = [];
  do {
    const { format, encoderOptions } = outputs[found.length] ?? {};
    const module = encoderOptions ? await OUTPUT_FORMATS[format as OutputFormatName].load() : undefined;
    const key = `${found.length} ${module && format}`;
    if (!encoders.has(key)) encoders.set(key, module?.createEncoder?.() ?? concatenator());
    found.push(encoders.get(key) as BlockEncoder);
  } while (found.length < outputs.length);
  return found;
}

async function* gather(core: Core, task: ChunkTask, buffers: Buffers, pause: Pause): AsyncIterable<ChunkPart> {
  const { body, outputs } = task;
  const { reader } = buffers;
  const encoders = await encodersFor(task, buffers);
  const source = body.kind === 'rows' ? { body, reader } : undefined;
  const begin = (): number[] =>
    encoders.flatMap((encoder, index) => encoder.begin(outputs?.[index]?.encoderOptions, source));
  const encodedFields = begin();
  let total = emptyPart(task);
  if (source) await reader.open(source.body, cellFieldsIn(task.plan), encodedFields);
  const maxSourceBytes = encoders.find((encoder) => encoder.maxSourceBytes)?.maxSourceBytes;
  // A file that has an encoder gets its planes inside the core's batches.
  const ofCore = {
    ...task,
    outputs: outputs?.map((file) => (file.encoderOptions ? { ...file, hasPlanes: false } : file)),
  };
  const parts =
    body.kind === 'rows'
      ? solveRows(core, ofCore, body, reader, pause, maxSourceBytes)
      : solveWholeText(core, ofCore, body);
  const sendsEachPart = !source && encoders.every((encoder) => encoder.sendsEachPart);

  for await (const [part, firstRow] of parts) {
    const started = performance.now();
    for (const [index, bytes] of part.outputs.entries()) encoders[index]?.add(bytes, firstRow, sendsEachPart);
    addPart(total, part);
    const hasFailed = part.badRecords.some(({ fault }) => task.stopsAtFault || isFatalFault(fault));
    const length = encoders.reduce((sum, encoder) => sum + encoder.length, 0);
    const isFull = sendsEachPart || length >= MAX_OUTPUT_BYTES || total.badRecords.length >= MAX_BAD_RECORDS;
    const isWhole = hasFailed || part.chunkCounts || (isFull && !encoders.some(({ needsAllRows }) => needsAllRows));
    for (const encoder of isWhole ? encoders : []) {
      const { bytes, metadata, warnings = 0 } = await encoder.finish(hasFailed, pause);
      total.outputs.push(bytes);
      total.metadata = [...(total.metadata ?? []), metadata];
      total.warnings |= warnings;
    }
    total.seconds.write += (performance.now() - started) / 1000;
    if (isWhole) {
      yield total;
      if (hasFailed || part.chunkCounts) return;
      begin();
      total = emptyPart(task);
    }
    await pause();
  }
}

/** `solveChunk` for a chunk that is read or written by columns. */
export async function* solveColumnarChunk(core: Core, task: ChunkTask, signal?: AbortSignal): AsyncIterable<ChunkPart> {
  const { body } = task;
  const buffersOf = task.listsKeys ? BUFFERS.listing : BUFFERS.solving;
  const buffers = buffersOf.get(core) ?? { reader: new RowReader(), encoders: new Map() };
  buffersOf.set(core, buffers);
  let keepsPages = false;
  try {
    yield* gather(core, task, buffers, pauseFor(signal));
    keepsPages = body.kind === 'rows' && body.start + body.length < body.rowGroup.rows;
  } finally {
    if (!keepsPages) buffers.reader.close();
  }
}
