// The work on chunks, which is the same on the main thread and in a worker.

import { copyBytes, loadColumnar } from '#platform';
import { Verdict } from '../../assembly/abi.js';
import type { Core, RowFilter } from '../engine/core.js';
import { InputError, IoError } from '../errors.js';
import { type Prescanner, prescanAndKeep } from '../input/prescan.js';
import type { TextBody } from '../io/body.js';
import { ByteBuilder } from '../io/byte-builder.js';
import { type ChunkPart, type ChunkTask, emptyPart, isColumnar } from './chunk-task.js';
import { type StoppableTask, solveText } from './solve-text.js';

/** Small chunks travel together in a batch. Their output goes into `buffer`. */
export interface Batch {
  tasks: ChunkTask[];
  buffer: SharedArrayBuffer;
}

export interface BatchResult {
  parts: ChunkPart[];
  /** The batch's buffer, or a larger one. */
  buffer: SharedArrayBuffer;
}

/** Takes a batch's results so far, and resolves once their buffer may be used again. */
export type Flush = (result: BatchResult) => Promise<void>;

const MIN_BUFFER_BYTES = 4 << 20;

const queues = new WeakMap<Core, Promise<unknown>>();

/** A core keeps its place in a chunk, so it takes one piece of work at a time, in the order asked. */
export function runExclusive<Result>(core: Core, work: () => Result | Promise<Result>): Promise<Result> {
  const result = (queues.get(core) ?? Promise.resolve()).then(work);
  queues.set(
    core,
    result.then(
      () => {},
      () => {},
    ),
  );
  return result;
}

/** Without workers, the core that solves the chunks prescans them too. */
export function prescannerOn(core: Core): Prescanner {
  return { depth: 1, prescan: (task) => runExclusive(core, () => prescanAndKeep(core, task)) };
}

async function* solveByColumns(core: Core, task: ChunkTask, signal?: AbortSignal): AsyncIterable<ChunkPart> {
  yield* (await loadColumnar()).solveColumnarChunk(core, task, signal);
}

function solveBody(core: Core, task: ChunkTask, signal?: AbortSignal): AsyncIterable<ChunkPart> {
  const stoppable: StoppableTask = { signal, ...task };
  return isColumnar(task) ? solveByColumns(core, stoppable, signal) : solveText(core, stoppable, task.body as TextBody);
}

async function* listKeys(core: Core, task: ChunkTask, signal?: AbortSignal): AsyncIterable<ChunkPart> {
  const listed = new ByteBuilder();
  const rowFilter: RowFilter = (keys, verdicts) => {
    listed.add(new Uint8Array(keys.buffer, keys.byteOffset, keys.byteLength));
    verdicts.fill(Verdict.Drop);
  };
  try {
    for await (const _ of solveBody(core, { ...task, rowFilter }, signal));
  } catch (error) {
    // The pass that solves the chunk meets the same error, unless the output ends first.
    if (!(error instanceof InputError)) throw error;
  }
  yield { ...emptyPart(task), chunkCounts: { lines: 0, records: 0 }, outputs: [listed.contents] };
}

function replayVerdicts(given: Uint8Array): RowFilter {
  let next = 0;
  return (_, verdicts) => {
    if (next >= given.length) throw new IoError('input-changed', 'an input changed while it was read; run again');
    verdicts.fill(Verdict.Drop).set(given.subarray(next, next + verdicts.length));
    next += verdicts.length;
  };
}

/**
 * Each part's output is valid until the next part is asked for. With a `signal`, a columnar chunk or a long search lets
 * the event loop turn as it goes.
 */
export function solveChunk(core: Core, task: ChunkTask, signal?: AbortSignal): AsyncIterable<ChunkPart> {
  if (task.listsKeys) return listKeys(core, task, signal);
  return solveBody(core, task.verdicts ? { ...task, rowFilter: replayVerdicts(task.verdicts) } : task, signal);
}

/** When the output fills in the middle of a chunk, the thread flushes its results so far, and then carries on. */
export async function solveBatch(
  core: Core,
  { tasks, buffer }: Batch,
  flush: Flush,
  signal?: AbortSignal,
): Promise<BatchResult> {
  let parts: ChunkPart[] = [];
  let used = 0;
  const copyToBuffer = (bytes: Uint8Array): Uint8Array => {
    const copy = new Uint8Array(buffer, used, bytes.length);
    copyBytes(bytes, copy);
    used += bytes.length;
    return copy;
  };
  for (const task of tasks) {
    for await (const part of solveChunk(core, task, signal)) {
      const length = part.outputs.reduce((sum, bytes) => sum + bytes.length, 0);
      if (used + length > buffer.byteLength) {
        // Pages that are never touched cost nothing, and an outgrown buffer is slow to be freed.
        buffer = new SharedArrayBuffer(Math.max(2 * (used + length), MIN_BUFFER_BYTES));
        used = 0;
      }
      parts.push({ ...part, outputs: part.outputs.map(copyToBuffer) });
      if (part.chunkCounts) continue;
      await flush({ parts, buffer });
      parts = [];
      used = 0;
    }
  }
  return { parts, buffer };
}
