// Converts the host's arrays of starts and ends into `Cell`s.

import { NULL_LENGTH } from '../abi';

/** A reference to a value's bytes. */
@unmanaged
@final
export class Cell {
  start: usize;
  /** `NULL_LENGTH` for a null. */
  length: i32;
}

export const CELL_BYTES: usize = offsetof<Cell>();

/** Three f64s: the lowest start, the highest end and the sum of the lengths. */
const EXTENT = memory.data(24, 8);

/**
 * Writes a `Cell` for each of `count` i32 `indices` into `starts` and `ends`, or for the first `count` entries if
 * `indices` is 0. A null starts and ends at -1. Returns `EXTENT`.
 */
export function selectCells(cell: usize, count: u32, indices: usize, starts: usize, ends: usize): usize {
  let minStart = u32.MAX_VALUE;
  let maxEnd: i32 = 0;
  let bytes: u64 = 0;
  for (let index: u32 = 0; index < count; index++, cell += CELL_BYTES) {
    const at = 4 * (indices ? load<u32>(indices + 4 * index) : index);
    const start = load<i32>(starts + at);
    const end = load<i32>(ends + at);
    changetype<Cell>(cell).start = start;
    changetype<Cell>(cell).length = select<i32>(NULL_LENGTH, end - start, start < 0);
    minStart = min<u32>(minStart, start);
    maxEnd = max(maxEnd, end);
    bytes += <u32>(end - start);
  }
  store<f64>(EXTENT, min<u32>(minStart, maxEnd));
  store<f64>(EXTENT, maxEnd, 8);
  store<f64>(EXTENT, <f64>bytes, 16);
  return EXTENT;
}
