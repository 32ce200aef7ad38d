// The addresses that the host reads and writes, and its questions about the board that was processed last.

import { recordAt } from '../core/block';
import { output, planeOutput, TALLY } from '../core/buffers';
import { WORDS } from '../core/cell';
import { encodedPlan, plan } from '../core/plan';
import { SUMS } from '../output/sums';
import { REJECTS } from './rejects';
import { countPaths, findThreats } from '../games/perft';

export const tallyAddress = TALLY;
export const rejectsAddress = REJECTS;
export const sumsAddress = SUMS;
export const wordsAddress = WORDS;

const THREATS = memory.data(16, 16);

export function outputAddress(): usize {
  return output.start;
}

export function planesAddress(): usize {
  return planeOutput.start;
}

/** Returns where the host is to put an encoded plan, before it calls `loadPlan`. */
export function reservePlan(length: usize): usize {
  encodedPlan.clear();
  encodedPlan.reserve(length);
  return encodedPlan.take(length);
}

/** The address of a mask of the pieces that would attack the mover's king on `square`. The board must be legal. */
export function threatsAt(square: u32): usize {
  v128.store(THREATS, findThreats(plan.rules, recordAt(0).board, square));
  return THREATS;
}

export function perft(depth: u32): f64 {
  return countPaths(plan.rules, recordAt(0).board, depth);
}
