import { Fault } from '../abi';
import { Analysis, ANALYSIS_BYTES } from './analysis';
import { Board, BOARD_BYTES } from './board';

/** Records go through each stage a block at a time, few enough to stay in the first-level cache. */
export const BLOCK: u32 = 64;

const HEAD_BYTES: usize = 64;
export const ANALYSIS_OFFSET: usize = HEAD_BYTES;
const RECORD_BYTES: usize = HEAD_BYTES + ANALYSIS_BYTES + BOARD_BYTES;
const RECORDS = memory.data(<i32>(BLOCK * RECORD_BYTES), 64);

/**
 * The block's Xiangqi boards turned sideways: for each square, a byte from each record. A reader whose boards
 * all have a lone black general to move fills this in place of `Board.squares` when `plan.isSliced`.
 */
export const SLICES = memory.data(<i32>(90 * BLOCK), 64);

export enum FieldKind {
  Absent,
  Null,
  Text,
  /** JSON text, on one line. */
  Json,
}


@unmanaged
@final
export class Field {
  kind: FieldKind;
  start: usize;
  end: usize;
  /** For a JSON member that the plan has no key for: its key, with the quotes. */
  keyStart: usize;
  keyEnd: usize;


  @inline set(kind: FieldKind, start: usize, end: usize): void {
    this.kind = kind;
    this.start = start;
    this.end = end;
  }
}

export const FIELD_BYTES: usize = offsetof<Field>();

/** One record of the input on its way through the stages. */
@unmanaged
@final
export class Record {
  start: usize;
  end: usize;
  /** The board's text: first where the reader found it, then the value of the `board` column. */
  boardStart: usize;
  boardEnd: usize;
  commentStart: usize;
  commentEnd: usize;
  /** The plan's fields in the plan's order, then any others. */
  fields: usize;
  fieldCount: u32;
  fault: Fault;
  faultAt: usize;
  found: i32;
  expected: i32;
  isWritten: bool;
  /** Set when the board's text is known to need no quotes or escapes. */
  isPlain: bool;


  @inline get analysis(): Analysis {
    return changetype<Analysis>(changetype<usize>(this) + ANALYSIS_OFFSET);
  }


  @inline get board(): Board {
    return changetype<Board>(changetype<usize>(this) + HEAD_BYTES + ANALYSIS_BYTES);
  }


  @inline field(index: u32): Field {
    return changetype<Field>(this.fields + index * FIELD_BYTES);
  }


  @inline begin(start: usize, end: usize): void {
    this.start = start;
    this.end = end;
    this.setBoardText(start, end);
    this.fault = Fault.None;
    this.isWritten = true;
    this.isPlain = false;
  }


  @inline setBoardText(start: usize, end: usize): void {
    this.boardStart = start;
    this.boardEnd = end;
  }

  /** Keeps the first fault. `at` gives the message its line; `found` and `expected` fill in its text. */
  fail(fault: Fault, at: usize, found: i32 = 0, expected: i32 = 0): void {
    if (this.fault) return;
    this.fault = fault;
    this.faultAt = at;
    this.found = found;
    this.expected = expected;
  }
}


@inline
export function recordAt(index: u32): Record {
  return changetype<Record>(RECORDS + index * RECORD_BYTES);
}
