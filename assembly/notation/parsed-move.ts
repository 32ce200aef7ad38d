// A parsed move is a u64: its notation, and above that the end of its text. A notation is what the text says, whatever
// the position, in a rule set's own 32 bits.

import { DASH } from '../core/bytes';
import { peek } from '../core/scan';
import { skipWholeWord } from './characters';

/** The text is no move at all. */
export const UNREADABLE: u64 = 0;

/** The notation of a pass, under any rules. */
export const NULL_MOVE: u32 = u32.MAX_VALUE;

/** In place of a move: the text fits no legal move, or several. */
export const ILLEGAL: u32 = u32.MAX_VALUE;
export const AMBIGUOUS: u32 = ILLEGAL - 1;

export function parsedMove(move: u32, textEnd: usize): u64 {
  return ((<u64>textEnd) << 32) | move;
}

export function moveIn(parsed: u64): u32 {
  return <u32>parsed;
}

export function textEndOf(parsed: u64): usize {
  return <usize>(parsed >> 32);
}

/** The end of `--`, `Z0` or `0000`, or 0. */
export function skipPass(at: usize, end: usize): usize {
  const dashes = skipWholeWord(at, end, '--');
  if (dashes) return peek(dashes, end) == DASH ? 0 : dashes;
  return skipWholeWord(at, end, 'Z0') | skipWholeWord(at, end, '0000');
}
