// Solves a dataset on the calling thread, for callers that need only some of its records.

import { Output } from '../../assembly/abi.js';
import { Core, type Counts, sumCounts } from '../engine/core.js';
import { coreModule } from '../engine/module.js';
import { encodePlan } from '../engine/plan.js';
import { ValuesReader } from '../engine/values.js';
import type { ChunkBody } from '../input/chunk-body.js';
import { type Chunk, type Dataset, WHOLE } from '../input/dataset.js';
import type { InputOpener } from '../input/opener.js';
import { readingPlan } from '../input/reading-plan.js';
import { pauseFor } from '../io/pause.js';
import { coverSize } from '../rules/chesscover/index.js';
import type { BoardSize } from '../rules/index.js';
import type { ChunkPart } from './chunk-task.js';
import { solveChunk } from './solve-chunk.js';

const CHUNK_BYTES = 256 << 10;

/** Each part comes with the counts of all the chunks before its own. */
export async function* scan(
  chunks: AsyncIterable<Chunk<ChunkBody>> | Chunk<ChunkBody>[],
  plan: Uint8Array,
  signal: AbortSignal,
): AsyncIterable<[part: ChunkPart, before: Counts]> {
  const core = new Core(coreModule());
  const pause = pauseFor(signal);
  let before: Counts = { lines: 0, records: 0 };
  for await (const { body, isLast } of chunks) {
    for await (const part of solveChunk(core, { plan, body, isLast, firstIndex: before.records + 1 }, signal)) {
      yield [part, before];
      if (part.chunkCounts) before = sumCounts(before, part.chunkCounts);
      await pause();
    }
  }
}

export function allChunks(dataset: Dataset<ChunkBody>): AsyncIterable<Chunk<ChunkBody>> {
  return dataset.chunks(WHOLE, CHUNK_BYTES);
}

async function sizesIn(
  dataset: Dataset<ChunkBody>,
  chunks: Parameters<typeof scan>[0],
  signal: AbortSignal,
): Promise<BoardSize[]> {
  const plan = encodePlan({ ...readingPlan(dataset.layout), output: Output.Values, cells: [{ source: 'board' }] });
  const sizes: BoardSize[] = [];
  for await (const [{ outputs }] of scan(chunks, plan, signal)) {
    for (const rows = new ValuesReader(outputs[0] as Uint8Array); rows.hasRow; ) {
      rows.nextRow();
      sizes.push(coverSize(rows.nextValue('text') as string));
    }
    if (sizes.length) break;
  }
  return sizes;
}

/** The sizes of the boards among the lead input's first records, or else of the first good boards that follow. */
export async function sampleSizes(
  lead: Dataset<ChunkBody>,
  opener: InputOpener,
  signal: AbortSignal,
): Promise<BoardSize[]> {
  if (!lead.layout.hasRecords) return [];
  let sizes = await sizesIn(lead, [await lead.firstChunk()], signal);
  if (sizes.length) return sizes;
  for await (const dataset of opener.peekAtFiles()) {
    // A record without an end fails the run when its turn comes.
    sizes = await sizesIn(dataset, allChunks(dataset), signal).catch(() => []);
    if (sizes.length) break;
  }
  return sizes;
}
