import { output, planeOutput } from './core/buffers';
import { WORDS } from './core/cell';
import { tally } from './core/tally';
import { advance as advanceChunk } from './dispatch';
import { search } from './games/mates';
import { closeBatch } from './output/batches';
import { SUMS } from './output/sums';
import { REJECTS } from './pipeline/rejects';

export { generate, perft, threatsAt } from './dispatch';
export { startGenerating } from './generate/boards';
export { writeHeader } from './output/write';
export { begin, cut, reserveInput } from './pipeline/chunk';
export { loadPlan, reservePlan } from './pipeline/load-plan';

export const tallyAddress = changetype<usize>(tally);
export const rejectsAddress = REJECTS;
export const sumsAddress = SUMS;
export const wordsAddress = WORDS;

/** Runs `processChunk`, and ends the part with a whole batch. */
export function advance(outputLimit: usize): bool {
  const isDone = advanceChunk(outputLimit);
  if (search.isPaused) return isDone;
  closeBatch();
  tally.outputLength = <u32>output.used;
  return isDone;
}

/** Whether `advance` returned in the middle of a search, with no part to hand over yet. */
export function isPaused(): bool {
  return search.isPaused;
}

export function outputAddress(): usize {
  return output.start;
}

export function planesAddress(): usize {
  return planeOutput.start;
}
