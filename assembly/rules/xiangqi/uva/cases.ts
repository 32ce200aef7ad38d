// The `uva` format: Xiangqi boards on which Black has a lone general and is to move.

import { Fault, Want } from '../../../abi';
import { recordAt } from '../../../core/block';
import { BLACK, BLACK_PIECE, NO_SQUARE } from '../../../core/board';
import { scratch } from '../../../core/buffers';
import { byteAt, CR, LF, writeByte, SPACE, ZERO } from '../../../core/bytes';
import { writeNumber } from '../../../core/numbers';
import { plan } from '../../../core/plan';
import { Record } from '../../../core/record';
import { isDigit, isLineBreak, skipBlanks, trimEnd } from '../../../core/scan';
import { cursor } from '../../../input/cursor';
import { writePosition } from '../../../notation/fen';
import { GENERAL } from '../pieces';
import { addToSlices, BLACK_GENERALS, clearSlices, isSliced, pointAt, removeFromSlices } from './slices';
import { countIntegers, countOwnIntegers, integerAt, isHeader, isInteger, nextToken, pieceOf, PIECES } from './tokens';

const BLACK_GENERAL = GENERAL | BLACK_PIECE;

export function squareOf(row: u32, column: u32): u32 {
  return (10 - row) * 9 + column - 1;
}

function isInPalace(row: u32, column: u32, topRow: u32): bool {
  return <bool>((<u32>(row - topRow < 3)) & (<u32>(column - 4 < 3)));
}

/** `slice` is the record's bit in the slices, or 0 if they are not in use. */
function placePiece(record: Record, token: usize, piece: u32, slice: u64): void {
  const rowToken = nextToken(token, cursor.end);
  const row = integerAt(rowToken);
  const column = integerAt(nextToken(rowToken, cursor.end));
  if (<u32>(row - 1) >= 10 || <u32>(column - 1) >= 9) return record.fail(Fault.OffBoard, token, row, column);
  if ((piece & GENERAL) == GENERAL && !isInPalace(row, column, piece == GENERAL ? 8 : 1)) {
    return record.fail(Fault.OutsidePalace, token, row, column);
  }
  const square = squareOf(row, column);
  if (record.board.pieceAt(square)) return record.fail(Fault.SharedPoint, token, row, column);
  record.board.place(square, piece);
  addToSlices(pointAt(square), piece == BLACK_GENERAL ? BLACK_GENERALS : piece, slice);
}

/** The slow path: reads the case at `start`, however it is laid out or damaged, and returns where the next one starts. */
function readCaseSlow(record: Record, start: usize, slice: u64): usize {
  const end = cursor.end;
  let at = start;
  let announced: i32 = -1;
  record.begin(start, start);
  record.board.clearSquares();
  if (slice) removeFromSlices(slice);
  if (isHeader(at, end)) {
    announced = integerAt(at);
    placePiece(record, at, BLACK_GENERAL, slice);
    at = nextToken(nextToken(nextToken(at, end), end), end);
  } else {
    record.fail(Fault.BadHeader, at);
  }

  let pieces: i32 = 0;
  let generals: i32 = 0;
  while (at < end && !isHeader(at, end)) {
    const piece = pieceOf(at, end);
    // What follows a whole case is a record of its own, unless it is one piece too many.
    if (pieces == announced && pieces && !piece) break;
    let integers: u32 = 0;
    if (!isInteger(at, end)) {
      integers = countOwnIntegers(at, end);
      pieces++;
      generals += <i32>(piece == GENERAL);
    }
    if (piece && integers == 2) placePiece(record, at, piece, slice);
    else record.fail(Fault.BadPiece, at);
    for (let tokens = integers + 1; tokens; tokens--) at = nextToken(at, end);
  }
  if (pieces != announced) record.fail(Fault.PieceCount, start, pieces, announced);
  if (generals != 1) record.fail(Fault.GeneralCount, start, generals);
  record.end = record.boardEnd = trimEnd(start, at);
  return at;
}

/** What a general on a point counts for. A case's red generals must add up to `Red`. */
enum Palace {
  Red = 1,
  Neither,
  Black,
}

/** The regular line for one point: "R 6 4" or "R 10 4", and a line break. */
@unmanaged
class Line {
  /** The bits of eight bytes that may be anything: the first byte, and those after the line. They are set in `text`. */
  free: u64;
  text: u64;
  /** The point's bit among the 90. */
  bit: v128;
  square: u32;
  /** The same point, in the slices. */
  point: usize;
  palace: Palace;
}

/** A perfect hash, found by search, of the four bytes that start at a line's row. */
const MULTIPLIER: u32 = 0x976699cd;
/** For lines that end in LF, then in CRLF. */
const LINES_BYTES: usize = 256 * 64;
const LINES = memory.data(<i32>(2 * LINES_BYTES), 64);
let areLinesListed = false;


@inline
function lineFor(at: usize, isCrlf: u32): Line {
  return changetype<Line>(LINES + isCrlf * LINES_BYTES + (((load<u32>(at, 2) * MULTIPLIER) >> 24) << 6));
}

function listLines(isCrlf: u32): void {
  const text = scratch.next;
  for (let row: u32 = 1; row <= 10; row++) {
    for (let column: u32 = 1; column <= 9; column++) {
      const columnEnd = writeNumber(writeByte(writeNumber(writeByte(text + 1, SPACE), row), SPACE), column);
      const end = writeByte(isCrlf ? writeByte(columnEnd, CR) : columnEnd, LF);
      const line = lineFor(text, isCrlf);
      line.free = ~(u64.MAX_VALUE >> (64 - (end - text) * 8)) | 0xff;
      line.text = load<u64>(text) | line.free;
      line.square = squareOf(row, column);
      store<u8>(changetype<usize>(line) + offsetof<Line>('bit') + (line.square >> 3), (<u32>1) << (line.square & 7));
      line.point = pointAt(line.square);
      line.palace = isInPalace(row, column, 8)
        ? Palace.Red
        : isInPalace(row, column, 1)
          ? Palace.Black
          : Palace.Neither;
    }
  }
}

/**
 * Reads a case with a piece a line and single spaces, and returns where the next starts; or 0 for anything else.
 * An unused slot matches only zero bytes, which start with neither a count nor a piece.
 */
@inline
function readCaseFast(record: Record, start: usize, isCrlf: u32, fillsSlices: bool, slice: u64): usize {
  const header = lineFor(start, isCrlf);
  let left = byteAt(start) - ZERO;
  if ((load<u64>(start) | header.free) != header.text) return 0;
  if (header.palace != Palace.Black) return 0;
  if (left - 1 >= 9) return 0;
  if (fillsSlices) addToSlices(header.point, BLACK_GENERALS, slice);
  else record.board.place(header.square, BLACK_GENERAL);

  let at = start + 6 + isCrlf;
  let generals = 0;
  let taken = header.bit;
  let shared = i64x2.splat(0);
  do {
    const bytes = load<u64>(at);
    const line = lineFor(at, isCrlf);
    const piece: u32 = load<u8>((<usize>bytes) & 0xff, PIECES);
    if ((bytes | line.free) != line.text) return 0;
    if (!piece) return 0;
    shared = v128.or(shared, v128.and(taken, line.bit));
    taken = v128.or(taken, line.bit);
    if (fillsSlices) addToSlices(line.point, piece, slice);
    else record.board.place(line.square, piece);
    generals += select<i32>(line.palace, 0, piece == GENERAL);
    // One bit tells the 0 of a 10 from a space, so the next line does not wait for the table.
    at += 6 + isCrlf + (((<usize>bytes) >> 28) & 1);
  } while (--left);
  if (generals != Palace.Red) return 0;
  if (v128.any_true(shared)) return 0;
  record.begin(start, at - 1 - isCrlf);
  // A branch lets the next case start before this byte is read.
  if (byteAt(at + isCrlf) == LF && isLineBreak(byteAt(at)) && isDigit(byteAt(at + 1 + isCrlf))) return at + 1 + isCrlf;
  if (isDigit(byteAt(at))) return at;
  at = skipBlanks(at, cursor.end);
  return at >= cursor.end || isDigit(byteAt(at)) ? at : 0;
}

/** Steps over each `0 0 0`. */
function skipTerminators(at: usize, end: usize): usize {
  while (countIntegers(at, end, 3) == 3) {
    const second = nextToken(at, end);
    const third = nextToken(second, end);
    if (integerAt(at) | integerAt(second) | integerAt(third)) break;
    at = nextToken(third, end);
  }
  return at;
}

/** " 0 1" */
const COUNTERS: u32 = 0x3120_3020;

/** Boards are finished in a separate pass, as a vector load stalls on bytes that were just stored. */
function finishBoards(count: u32): void {
  let out = scratch.next;
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    if (record.fault) continue;
    const board = record.board;
    board.width = 9;
    board.height = 10;
    board.side = BLACK;
    board.rights = 0;
    board.enPassantSquare = NO_SQUARE;
    if (!(plan.wants & Want.BoardText)) continue;
    const counters = writePosition(out, board, 9, 10);
    store<u32>(counters, COUNTERS);
    record.setBoardText(out, counters + 4);
    out = counters + 4;
    record.isPlain = true;
  }
  scratch.next = out;
}


@inline
function readCases(fillsSlices: bool): u32 {
  const end = cursor.end;
  let at = skipBlanks(cursor.at, end);
  let count: u32 = 0;
  while (at < end && count < plan.blockSize) {
    const record = recordAt(count);
    const slice: u64 = fillsSlices ? (<u64>1) << count : 0;
    if (!fillsSlices) record.board.clearSquares();
    let next =
      byteAt(at + 5) == CR
        ? readCaseFast(record, at, 1, fillsSlices, slice)
        : readCaseFast(record, at, 0, fillsSlices, slice);
    if (!next) {
      at = skipTerminators(at, end);
      if (at >= end) break;
      next = readCaseSlow(record, at, slice);
    }
    at = next;
    count++;
  }
  cursor.at = at;
  if (!fillsSlices) finishBoards(count);
  return count;
}

export function readUva(): u32 {
  if (!areLinesListed) {
    areLinesListed = true;
    listLines(0);
    listLines(1);
  }
  if (!isSliced()) return readCases(false);
  clearSlices();
  return readCases(true);
}
