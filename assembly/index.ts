import { output, planeOutput } from './core/buffers';
import { WORDS } from './core/cell';
import { tally } from './core/tally';
import { search } from './games/mates';
import { SUMS } from './output/sums';
import { REJECTS } from './pipeline/rejects';

export { advance, generate, perft, threatsAt } from './dispatch';
export { startGenerating } from './generate/boards';
export { writeHeader } from './output/write';
export { begin, cut, reserveInput } from './pipeline/chunk';
export { loadPlan, reservePlan } from './pipeline/load-plan';

export const tallyAddress = changetype<usize>(tally);
export const rejectsAddress = REJECTS;
export const sumsAddress = SUMS;
export const wordsAddress = WORDS;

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
