// Values: as cells, or side by side as PLAIN stores them, each of `width` bytes or after its length if `width` is 0.

import { put } from '../core/bytes';

/** A value somewhere in memory. */
@unmanaged
@final
export class Cell {
  start: usize;
  /** `NULL_LENGTH` for a null. */
  length: i32;
}

export const CELL_BYTES: usize = offsetof<Cell>();

/** Where the value at `at` has its own bytes. */
@inline
export function valueStart(at: usize, width: usize): usize {
  return width ? at : at + 4;
}


@inline
export function valueEnd(at: usize, width: usize): usize {
  return at + (width ? width : 4 + load<usize>(at));
}

export function writeVarint(out: usize, value: u32): usize {
  for (; value > 0x7f; value >>= 7) out = put(out, value | 0x80);
  return put(out, value);
}
