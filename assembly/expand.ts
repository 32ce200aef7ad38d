// The stage between records and rows. It hands out a block of records' rows, a block at a time, and keeps its place
// between calls, so that the core can stop in the middle of a record.

import { recordAt, useRows } from './core/block';

let recordsLeft: u32 = 0;

/** Starts on the first `count` records of the block, which have been parsed. */
export function expandRecords(count: u32): void {
  recordsLeft = count;
}


@inline
export function hasRowsLeft(): bool {
  return recordsLeft != 0;
}

/** Fills the block of rows, and returns how many it holds. */
export function nextRows(): u32 {
  const count = recordsLeft;
  useRows(recordAt(0));
  recordsLeft = 0;
  return count;
}

/** The most text of the input that these rows can repeat. */
export function textBehindRows(count: u32): usize {
  return recordAt(count - 1).end - recordAt(0).start;
}
