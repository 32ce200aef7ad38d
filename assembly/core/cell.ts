// Describes each column as a type and a place in the record, so that writers and filters switch on few types.

import { Column, Status, WORD_BYTES, Words } from '../abi';
import { Analysis, Want } from './analysis';
import { ANALYSIS_OFFSET, Record } from './record';

export enum CellType {
  Count,
  Mask,
  Word,
  /** A start and an end. */
  Span,
  File,
  Index,
  Field,
  OtherFields,
}

enum Needs {
  Nothing,
  Board,
  LegalBoard,
}

/** The host writes the names of statuses, flaws and faults here. */
export const WORDS = memory.data(Words.End * WORD_BYTES, 16);


@unmanaged
@final
export class Cell {
  type: CellType;
  /** Where the value is in the record, or the field's number. */
  place: u32;
  needs: Needs;
  firstWord: u32;
  nameStart: usize;
  nameEnd: usize;

  set(type: CellType, place: usize, needs: Needs, firstWord: u32 = 0): void {
    this.type = type;
    this.place = <u32>place;
    this.needs = needs;
    this.firstWord = firstWord;
  }


  @inline address(record: Record): usize {
    return changetype<usize>(record) + this.place;
  }


  @inline word(record: Record): usize {
    return WORDS + (this.firstWord + load<u32>(this.address(record))) * WORD_BYTES;
  }

  /** Whether the cell has a value in a row of that `reach`. */
  @inline isWithin(reach: i32): bool {
    return this.needs <= reach;
  }
}

export const CELL_BYTES: usize = offsetof<Cell>();

/** How many of a record's cells have values: see `Cell.isWithin`. */
@inline
export function reachOf(record: Record): i32 {
  if (record.fault) return Needs.Nothing;
  return record.analysis.status == Status.Illegal ? Needs.Board : Needs.LegalBoard;
}


@inline
export function wordLength(word: usize): usize {
  return load<u8>(word, WORD_BYTES - 1);
}

export function describeCell(cell: Cell, column: Column, field: u32): void {
  const at = ANALYSIS_OFFSET;
  switch (column) {
    case Column.Board:
      return cell.set(CellType.Span, offsetof<Record>('boardStart'), Needs.Nothing);
    case Column.File:
      return cell.set(CellType.File, 0, Needs.Nothing);
    case Column.Index:
      return cell.set(CellType.Index, 0, Needs.Nothing);
    case Column.Safe:
      return cell.set(CellType.Count, at + offsetof<Analysis>('safe'), Needs.Board);
    case Column.SafeMap:
      return cell.set(CellType.Mask, at + offsetof<Analysis>('safeMap'), Needs.Board);
    case Column.Attacks:
    case Column.WhiteAttacks:
      return cell.set(CellType.Mask, at + offsetof<Analysis>('whiteAttacks'), Needs.Board);
    case Column.Status:
      return cell.set(CellType.Word, at + offsetof<Analysis>('status'), Needs.Board, Words.Status);
    case Column.BlackAttacks:
      return cell.set(CellType.Mask, at + offsetof<Analysis>('blackAttacks'), Needs.Board);
    case Column.Moves:
      return cell.set(CellType.Count, at + offsetof<Analysis>('moves'), Needs.LegalBoard);
    case Column.Checkers:
      return cell.set(CellType.Mask, at + offsetof<Analysis>('checkers'), Needs.LegalBoard);
    case Column.Pinned:
      return cell.set(CellType.Mask, at + offsetof<Analysis>('pinned'), Needs.LegalBoard);
    case Column.Hanging:
      return cell.set(CellType.Mask, at + offsetof<Analysis>('hanging'), Needs.Board);
    case Column.Flaw:
      return cell.set(CellType.Word, at + offsetof<Analysis>('flaw'), Needs.Board, Words.Flaw);
    case Column.Comment:
      return cell.set(CellType.Span, offsetof<Record>('commentStart'), Needs.Board);
    case Column.Error:
      return cell.set(CellType.Word, offsetof<Record>('fault'), Needs.Nothing, Words.Fault);
    case Column.Field:
      return cell.set(CellType.Field, field, Needs.Nothing);
    default:
      return cell.set(CellType.OtherFields, 0, Needs.Nothing);
  }
}

export function wantsOf(column: Column): u32 {
  switch (column) {
    case Column.Safe:
      return Want.Safe;
    case Column.SafeMap:
      return Want.Safe | Want.Maps;
    case Column.Attacks:
    case Column.WhiteAttacks:
    case Column.BlackAttacks:
      return Want.Maps;
    case Column.Status:
      return Want.Status;
    case Column.Moves:
      return Want.Status | Want.Moves;
    case Column.Checkers:
      return Want.Status | Want.Checkers;
    case Column.Pinned:
      return Want.Status | Want.Pinned;
    case Column.Hanging:
      return Want.Hanging;
    case Column.Flaw:
      return Want.Status | Want.Flaw;
    default:
      return 0;
  }
}
