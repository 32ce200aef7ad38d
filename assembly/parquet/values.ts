// The two layouts of values: `Cell`s, and PLAIN, where each has `width` bytes or, if that is 0, a length prefix.

import { writeByte } from '../core/bytes';

/** A reference to a value's bytes. */
@unmanaged
@final
export class Cell {
  start: usize;
  /** `NULL_LENGTH` for a null. */
  length: i32;
}

export const CELL_BYTES: usize = offsetof<Cell>();

/** Skips a PLAIN value's length prefix, if it has one. */
@inline
export function valueStart(at: usize, width: usize): usize {
  return width ? at : at + 4;
}


@inline
export function valueEnd(at: usize, width: usize): usize {
  return at + (width ? width : 4 + load<usize>(at));
}

export function writeVarint(out: usize, value: u32): usize {
  for (; value > 0x7f; value >>= 7) out = writeByte(out, value | 0x80);
  return writeByte(out, value);
}
