import { Fault } from '../abi';
import { byteAt, QUOTE } from './bytes';
import { Row } from './row';
import { skipBlanks, trimEnd } from './scan';

/** A pseudo-fault: a `--where` on fields has dropped the record, and all later stages skip it. */
export const DROPPED = <Fault>255;

export enum FieldKind {
  Absent,
  Null,
  Text,
  /** JSON text, on one line. */
  Json,
}


@unmanaged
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

  /** 1 for a string that still has its JSON quotes, as it does when the output is JSON. */
  @inline get quoteBytes(): usize {
    return <usize>(this.kind == FieldKind.Json && byteAt(this.start) == QUOTE);
  }

  /** The value's start and end without its quotes and blanks, for reading as a word or a number. */
  get trimmedStart(): usize {
    return skipBlanks(this.start + this.quoteBytes, this.end - this.quoteBytes);
  }

  get trimmedEnd(): usize {
    return trimEnd(this.trimmedStart, this.end - this.quoteBytes);
  }
}

export const FIELD_BYTES: usize = offsetof<Field>();

/** One record of the input. A record that holds one board is its own row. */
@unmanaged
export class Record extends Row {
  /** Set by the `Variant` tag, or by the castling rights once the game is checked. */
  isChess960: bool;
  /** Whether its text spells its fields just as the output would: see `plan.copiedBytes`. */
  isVerbatim: bool;
  /** Only for PGN: whether the game was perhaps cut off, should its moves turn out to have no result. */
  mayBeCutOff: bool;
  start: usize;
  end: usize;
  /** The plan's fields in the plan's order, then any others. */
  fields: usize;
  fieldCount: u32;
  faultAt: usize;
  found: i32;
  expected: i32;
  /** Only for a game: the text of its moves. */
  movesStart: usize;
  movesEnd: usize;
  /** Only for a game in a field: where its tags start. Without tags, it is `movesStart`. */
  tagsStart: usize;


  @inline field(index: u32): Field {
    return changetype<Field>(this.fields + index * FIELD_BYTES);
  }


  @inline begin(start: usize, end: usize): void {
    this.start = start;
    this.end = end;
    this.setBoardText(start, end);
    this.fault = Fault.None;
    this.isWritten = true;
    this.isPlain = this.isChess960 = this.isVerbatim = false;
  }

  clearFields(count: u32): void {
    this.fieldCount = count;
    const end = this.fields + count * FIELD_BYTES;
    for (let at = this.fields; at < end; at += FIELD_BYTES) v128.store(at, i32x4(FieldKind.Absent, 0, 0, 0));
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
