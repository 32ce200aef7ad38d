// What follows a FEN's placement: the side, the rights, the counters and the comment.

import { Fault, Side, Warning } from '../../abi';
import { BLACK, NO_SQUARE, WHITE } from '../../core/board';
import { ascii, byteAt, DASH, LOWER, LOWER_A, SEMICOLON } from '../../core/bytes';
import { plan } from '../../core/plan';
import { Record } from '../../core/record';
import { isDigit, isLetter, skipBlanks, skipDigits, skipLetters } from '../../core/scan';
import { warn } from '../../core/tally';
import { dialect } from '../../notation/dialect';
import { endsField, findFieldEnd } from './placement';

/** A bit for each castling letter, or 0. */
function rightBit(letter: u32): u32 {
  const name = letter | LOWER;
  const index = name == ascii('k') ? 8 : name == ascii('q') ? 9 : name - LOWER_A < 8 ? <i32>(name - LOWER_A) : -1;
  return index < 0 ? 0 : (<u32>1) << (index + (letter & LOWER ? 10 : 0));
}

/** Up to four different castling letters, the first in the lowest byte; or 0. */
function packRights(start: usize, end: usize): u32 {
  let letters: u32 = 0;
  let seen: u32 = 0;
  for (let at = end; at > start; at--) {
    letters = (letters << 8) | byteAt(at - 1);
    seen |= rightBit(byteAt(at - 1));
  }
  return end - start <= 4 && popcnt(seen) == end - start ? letters : 0;
}

function isSide(letter: u32): bool {
  return letter == ascii('w') || letter == ascii('b') || letter == dialect.whiteLetter;
}

function isSideWord(start: usize, end: usize, word: string): bool {
  return start + 1 == end ? (byteAt(start) | LOWER) == word.charCodeAt(0) : skipLetters(start, end, word) == end;
}

function applyDefaultSide(record: Record): void {
  if (plan.side == Side.Unknown) warn(Warning.NoSide);
  if (plan.side == Side.Black) record.board.side = BLACK;
  if (plan.side != Side.InField) return;
  const start = record.field(plan.sideField).trimmedStart;
  const end = record.field(plan.sideField).trimmedEnd;
  if (start < end && isSideWord(start, end, 'black')) record.board.side = BLACK;
  else if (start == end || !(isSideWord(start, end, 'white') || isSideWord(start, end, 'red')))
    record.fail(Fault.BadSide, record.start, 1);
}

function isCounter(start: usize, end: usize): bool {
  return start < end && skipDigits(start, end) == end;
}

/** Tells castling rights, even malformed ones, from the first word of a comment. */
function looksLikeRights(start: usize, textEnd: usize): bool {
  const end = findFieldEnd(start, textEnd);
  const length = <u32>(end - start);
  if (!length) return false;
  const first = byteAt(start) | LOWER;
  if (first == DASH) return true;
  if (length <= 4 && (first == ascii('k') || first == ascii('q'))) return true;
  let letters: u32 = 0;
  while (letters < length && rightBit(byteAt(start + letters))) letters++;
  if (letters == length) return true;

  const second = skipBlanks(end, textEnd);
  const secondEnd = findFieldEnd(second, textEnd);
  if (secondEnd - second == 1 && byteAt(second) == DASH) return true;
  if (isCounter(start, end)) return false;
  const isMoveOperation = length == 2 && byteAt(start + 1) == ascii('m');
  if (secondEnd - second == 2 && isLetter(byteAt(second)) && isDigit(byteAt(second + 1))) return !isMoveOperation;
  const third = skipBlanks(secondEnd, textEnd);
  return length <= 4 && !isCounter(second, secondEnd) && isCounter(third, findFieldEnd(third, textEnd));
}

/** Whether the FEN has no field at `at`, but ends or goes on with moves. */
function isFieldMissing(at: usize, end: usize): bool {
  const fieldEnd = findFieldEnd(at, end);
  return fieldEnd == at || skipLetters(at, end, 'moves') == fieldEnd;
}

/** Reads castling, and en passant unless the FEN stops short of it, and returns where they end. */
function parseRights(record: Record, start: usize): usize {
  const end = findFieldEnd(start, record.boardEnd);
  const length = <u32>(end - start);
  if (length != 1 || byteAt(start) != DASH) {
    record.board.rights = packRights(start, end);
    if (!dialect.hasRights || !record.board.rights) record.fail(Fault.BadCastling, start);
  }
  const square = skipBlanks(end, record.boardEnd);
  const squareEnd = findFieldEnd(square, record.boardEnd);
  if (isFieldMissing(square, record.boardEnd)) return end;
  if (squareEnd - square != 1 || byteAt(square) != DASH) {
    const file = byteAt(square) - ascii('a');
    const rank = byteAt(square + 1) - ascii('1');
    if (!dialect.hasRights || squareEnd - square != 2 || (file | rank) >= 8) record.fail(Fault.BadEnPassant, square);
    record.board.enPassantSquare = rank * 8 + file;
  }
  return squareEnd;
}

/** Reads any state that starts at `at`, and shortens the record's board text to the FEN. */
export function parseState(record: Record, at: usize): void {
  const end = record.boardEnd;
  const board = record.board;
  board.side = WHITE;
  board.rights = 0;
  board.enPassantSquare = NO_SQUARE;

  const side = skipBlanks(at, end);
  if (isFieldMissing(side, end)) {
    applyDefaultSide(record);
  } else {
    at = side + 1;
    if (!isSide(byteAt(side)) || !endsField(at, end)) return record.fail(Fault.BadSide, side);
    if (byteAt(side) == ascii('b')) board.side = BLACK;
    const rights = skipBlanks(at, end);
    if (looksLikeRights(rights, end)) at = parseRights(record, rights);
    if (record.fault) return;
    for (let counters = 0; counters < 2; counters++) {
      const counter = skipBlanks(at, end);
      const counterEnd = findFieldEnd(counter, end);
      if (isCounter(counter, counterEnd)) at = counterEnd;
    }
  }
  record.boardEnd = at;
  at = skipBlanks(at, end);
  record.commentStart = at < end && byteAt(at) == SEMICOLON ? skipBlanks(at + 1, end) : at;
  record.commentEnd = end;
}
