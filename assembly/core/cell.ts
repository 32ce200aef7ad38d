import { CellType, Needs, Plane, Status, WORD_BYTES, Words } from '../abi';
import { Row } from './row';

/** The table of words. The host writes the names of statuses, sides, flaws and faults here. */
export const WORDS = memory.data(Words.End * WORD_BYTES, 16);

export function wordAt(number: u32): usize {
  return WORDS + number * WORD_BYTES;
}


@unmanaged
export class Cell {
  type: CellType;
  /** The value's offset in the row, or the field's number. */
  location: u32;
  needs: Needs;
  firstWord: u32;
  /** Whether the name needs no escapes in JSON. */
  hasPlainName: bool;
  nameStart: usize;
  nameEnd: usize;
  /** Only for a cell among the planes. */
  plane: Plane;
  /** For `--add`: the cell's `Step`, and its values, which are a slot apart so that `location` reaches them. */
  step: usize;
  values: usize;
  /** For CSV: the record whose field or index was written last, and that text, which the record's other rows copy. */
  lastRecord: u32;
  lastStart: usize;
  lastEnd: usize;


  @inline address(row: Row): usize {
    return changetype<usize>(row) + this.location;
  }


  @inline word(row: Row): usize {
    return wordAt(this.firstWord + load<u32>(this.address(row)));
  }

  /** `met` comes from `needsMetBy`. */
  @inline isAvailable(met: i32): bool {
    return this.needs <= met;
  }
}

export const CELL_BYTES: usize = offsetof<Cell>();

/** The highest of the `Needs` that a row meets. */
export function needsMetBy(row: Row): i32 {
  if (row.fault) return Needs.Nothing;
  return row.status == Status.Illegal ? Needs.Board : Needs.LegalBoard;
}

export function wordLength(word: usize): usize {
  return load<u8>(word, WORD_BYTES - 1);
}
