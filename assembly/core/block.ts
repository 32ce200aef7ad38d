// The slots of the current block of records, and of the current block of rows.

import { BOARD_BYTES } from './board';
import { Record } from './record';
import { DETAILED_ROW_BYTES, DetailedRow, GameRow, Row } from './row';

/** The most rows that go through a stage together. They stay in the first-level cache, and a set of them fits a u64. */
export const BLOCK_SIZE: u32 = 64;

if (offsetof<Record>() > offsetof<GameRow>()) ERROR('the details would overlap the fields of a record');
/** A slot is a board and then a record or a row, in whole cache lines so that a plain record touches few of them. */
export const SLOT_BYTES: usize = (BOARD_BYTES + DETAILED_ROW_BYTES + 63) & ~63;
const RECORDS = memory.data(<i32>(BLOCK_SIZE * SLOT_BYTES), 64);

let firstRow: usize = 0;

/** Each field is a set of the block's rows. */
@unmanaged
class RowSets {
  /** Those that have a board, even if they have since been refused or hidden. */
  withBoard: u64;
  /** The positions of games. Their `status` is known, and their texts are yet to be written. */
  replayed: u64;
  /** Those that have a fault, or are hidden. */
  faulty: u64;
  written: u64;
}

export const rowSets = changetype<RowSets>(memory.data(offsetof<RowSets>(), 8));

export function recordAt(index: u32): Record {
  return changetype<Record>(RECORDS + BOARD_BYTES + index * SLOT_BYTES);
}

export function rowAt(index: u32): Row {
  return changetype<Row>(firstRow + index * SLOT_BYTES);
}

export function detailedRowAt(index: u32): DetailedRow {
  return changetype<DetailedRow>(rowAt(index));
}

export function recordOf(row: Row): Record {
  return recordAt(row.recordIndex);
}

/** Makes `first`, and the slots after it, the block of rows. */
export function useRows(first: Row): void {
  firstRow = changetype<usize>(first);
}

for (let index: u32 = 0; index < BLOCK_SIZE; index++) recordAt(index).recordIndex = index;
