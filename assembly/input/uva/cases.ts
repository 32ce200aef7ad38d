// The `uva` format: Xiangqi boards on which Black has a lone general and is to move.

import { Fault, Rules } from '../../abi';
import { BLOCK, recordAt, SLICES } from '../../core/block';
import { BLACK, BLACK_PIECE, GENERAL, NO_SQUARE } from '../../core/board';
import { scratch } from '../../core/buffers';
import { byteAt, CR, isDigit, LF, skipBlanks, trimEnd } from '../../core/bytes';
import { putFen } from '../../core/fen-text';
import { plan } from '../../core/plan';
import { Record } from '../../core/record';
import { cursor } from '../cursor';
import { countIntegers, countOwnIntegers, integerAt, isHeader, isInteger, nextToken, pieceOf, PIECES } from './tokens';

const BLACK_GENERAL = GENERAL | BLACK_PIECE;

// A case's pieces go to `squares + (square << shift)`, which serves both a board and a slice.
const SLICE_SHIFT: usize = <usize>ctz(BLOCK);


@inline
function squareOf(row: u32, column: u32): usize {
  return (10 - row) * 9 + column - 1;
}


@inline
function isInPalace(row: u32, column: u32, topRow: u32): bool {
  return <bool>((<u32>(row - topRow < 3)) & (<u32>(column - 4 < 3)));
}

function clearSquares(squares: usize, shift: usize): void {
  for (let square: usize = 0; square < 90; square++) store<u8>(squares + (square << shift), 0);
}

function placePiece(record: Record, token: usize, piece: u32, squares: usize, shift: usize): void {
  const rowToken = nextToken(token, cursor.end);
  const row = integerAt(rowToken);
  const column = integerAt(nextToken(rowToken, cursor.end));
  if (<u32>(row - 1) >= 10 || <u32>(column - 1) >= 9) return record.fail(Fault.OffBoard, token, row, column);
  if ((piece & GENERAL) == GENERAL && !isInPalace(row, column, piece == GENERAL ? 8 : 1)) {
    return record.fail(Fault.OutsidePalace, token, row, column);
  }
  const place = squares + (squareOf(row, column) << shift);
  if (load<u8>(place)) return record.fail(Fault.SharedPoint, token, row, column);
  store<u8>(place, piece);
}

/** Reads the case at `start`, however it is laid out or damaged, and returns where the next one starts. */
function readAnyCase(record: Record, start: usize, squares: usize, shift: usize): usize {
  const end = cursor.end;
  let at = start;
  let promised: i32 = -1;
  record.begin(start, start);
  clearSquares(squares, shift);
  if (isHeader(at, end)) {
    promised = integerAt(at);
    placePiece(record, at, BLACK_GENERAL, squares, shift);
    at = nextToken(nextToken(nextToken(at, end), end), end);
  } else {
    record.fail(Fault.BadHeader, at);
  }

  let pieces: i32 = 0;
  let generals: i32 = 0;
  while (at < end && !isHeader(at, end)) {
    const piece = pieceOf(at, end);
    // What follows a whole case is a record of its own, unless it is one piece too many.
    if (pieces == promised && pieces && !piece) break;
    let integers: u32 = 0;
    if (!isInteger(at, end)) {
      integers = countOwnIntegers(at, end);
      pieces++;
      generals += <i32>(piece == GENERAL);
    }
    if (piece && integers == 2) placePiece(record, at, piece, squares, shift);
    else record.fail(Fault.BadPiece, at);
    for (let tokens = integers + 1; tokens; tokens--) at = nextToken(at, end);
  }
  if (pieces != promised) record.fail(Fault.PieceCount, start, pieces, promised);
  if (generals != 1) record.fail(Fault.GeneralCount, start, generals);
  record.end = record.boardEnd = trimEnd(start, at);
  return at;
}

// A tidy line is "R 6 4" or "R 10 4" and a line feed. Shifting the longer one down a byte lines the two up.
const LINE_SHAPE: u64 = 0xff_f0_ff_f0_ff_00;
const TIDY_LINE: u64 = 0x00_30_20_30_20_00;
const TEN: u32 = 0x30_31_20;

/**
 * Reads a case with a piece a line and single spaces, and returns where the next starts; or 0 for anything else.
 * Each line is checked as one number. For "R 10 4", lowest byte first:
 *
 *   bytes         52 20 31 30 20 34 0a    " 10" follows the letter, so isTen
 *   line          20 31 30 20 34 0a       shifted down: the row's digit is 0, and the column 4
 *   ^ 0x1100      20 20 30 20 34 0a
 *   & LINE_SHAPE  00 20 30 20 30 0a       TIDY_LINE and its line feed
 */
@inline
function readTidyCase(record: Record, start: usize, squares: usize, shift: usize): usize {
  const header = load<u64>(start);
  const lineBreak = (<u32>(header >> 40)) & 0xff;
  const isCrlf = lineBreak == CR;
  const tidyLine = TIDY_LINE | ((<u64>lineBreak) << 40) | (isCrlf ? (<u64>LF) << 48 : 0);
  const lineShape = LINE_SHAPE | (isCrlf ? (<u64>0xff) << 48 : 0);
  const lineLength: usize = 6 + <usize>isCrlf;
  const promised = ((<u32>header) & 0xff) - 0x30;
  const blackRow = (<u32>(header >> 16)) & 15;
  const blackColumn = (<u32>(header >> 32)) & 15;
  if ((header & lineShape) != tidyLine || !(isCrlf || lineBreak == LF)) return 0;
  if (promised - 1 >= 9 || !isInPalace(blackRow, blackColumn, 1)) return 0;
  store<u8>(squares + (squareOf(blackRow, blackColumn) << shift), BLACK_GENERAL);

  let at = start + lineLength;
  let generals: u32 = 0;
  for (let left = promised; left; left--) {
    const bytes = load<u64>(at);
    const isTen = <u32>((<u32>bytes) >> 8 == TEN);
    const line = bytes >> (isTen << 3);
    const piece: u32 = load<u8>((<usize>bytes) & 0xff, PIECES);
    const digit = (<u32>(line >> 16)) & 15;
    const row = digit + isTen * 10;
    const column = (<u32>(line >> 32)) & 15;
    // The shift leaves the 1 of a 10 where the first space should be.
    const isTidy = ((line ^ (isTen * 0x1100)) & lineShape) == tidyLine;
    if (!isTidy || !piece || digit + isTen - 1 >= 9 || column - 1 >= 9) return 0;
    const place = squares + (squareOf(row, column) << shift);
    if (load<u8>(place)) return 0;
    store<u8>(place, piece);
    // A general outside its palace counts twice.
    generals += (<u32>(piece == GENERAL)) << (<u32>!isInPalace(row, column, 8));
    at += lineLength + isTen;
  }
  record.begin(start, at - lineLength + 5);
  at = skipBlanks(at, cursor.end);
  return generals == 1 && (at >= cursor.end || isDigit(byteAt(at))) ? at : 0;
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

function finishBoard(record: Record): void {
  const board = record.board;
  board.width = 9;
  board.height = 10;
  board.side = BLACK;
  board.rights = 0;
  board.passedSquare = NO_SQUARE;
  if (!plan.wantsBoardText) return;
  const fen = scratch.next;
  scratch.next = putFen(fen, board, Rules.Xiangqi, 0, 1);
  record.setBoardText(fen, scratch.next);
}


@inline
function readCases(isSliced: bool): u32 {
  const end = cursor.end;
  const shift = isSliced ? SLICE_SHIFT : 0;
  let at = skipBlanks(cursor.at, end);
  let count: u32 = 0;
  while (at < end && count < plan.blockSize) {
    const record = recordAt(count);
    const squares = isSliced ? SLICES + count : record.board.squares;
    if (!isSliced) record.board.clearSquares();
    let next = readTidyCase(record, at, squares, shift);
    if (!next) {
      at = skipTerminators(at, end);
      if (at >= end) break;
      next = readAnyCase(record, at, squares, shift);
    }
    if (!isSliced && !record.fault) finishBoard(record);
    at = next;
    count++;
  }
  cursor.at = at;
  return count;
}

export function readUva(): u32 {
  if (!plan.isSliced) return readCases(false);
  memory.fill(SLICES, 0, 90 * BLOCK);
  return readCases(true);
}
