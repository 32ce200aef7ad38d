// What follows a FEN's placement: the side, the rights, the counters and the comment.

import { Fault, Rules, Warning } from '../../abi';
import { BLACK, NO_SQUARE, WHITE } from '../../core/board';
import { warn } from '../../core/buffers';
import {
  ascii,
  bitsOf,
  byteAt,
  DASH,
  isDigit,
  isLetter,
  LOWER,
  matches,
  SEMICOLON,
  skipBlanks,
  SPACE,
  ZERO,
} from '../../core/bytes';
import { Record } from '../../core/record';
import { endsField } from './placement';

/** A bit for each castling letter, so that a sum shows a repeated one; NOT_A_RIGHT for other bytes. */
const RIGHT_BITS = memory.data(256 * 4, 4);
const NOT_A_RIGHT: u32 = 1 << 24;

function prepareRights(): void {
  for (let byte: usize = 1; byte < 256; byte++) store<u32>(RIGHT_BITS + byte * 4, NOT_A_RIGHT);
  const letters = 'KQkqABCDEFGHabcdefgh';
  for (let index = 0; index < letters.length; index++)
    store<u32>(RIGHT_BITS + letters.charCodeAt(index) * 4, 1 << index);
}
prepareRights();


@inline
function rightBit(letters: u32, index: u32): u32 {
  return load<u32>(((letters >> (index * 8)) & 0xff) * 4, RIGHT_BITS);
}

/** Whether the non-zero bytes of `letters` are `count` different castling letters. */
@inline
function areRights(letters: u32, count: u32): bool {
  const bits = rightBit(letters, 0) | rightBit(letters, 1) | rightBit(letters, 2) | rightBit(letters, 3);
  return <bool>((<u32>(bits < NOT_A_RIGHT)) & (<u32>(popcnt(bits) == count)));
}

/** The first one to four bytes at `at`. */
@inline
function firstBytes(at: usize, count: u32): u32 {
  return load<u32>(at) & ((<u32>-1) >> (32 - count * 8));
}


@inline
function isSide(letter: u32, rules: Rules): bool {
  const isRed = (<u32>(letter == ascii('r'))) & (<u32>(rules == Rules.Xiangqi));
  return <bool>((<u32>(letter == ascii('w'))) | (<u32>(letter == ascii('b'))) | isRed);
}

/**
 * Reads the usual ` w KQkq - 0 1` that ends the text, without a branch on what it holds. Returns false for
 * anything else, including an en passant square.
 */
@inline
export function parseUsualState(record: Record, at: usize, rules: Rules): bool {
  const length = <u32>(record.boardEnd - at - 3);
  const bytes = v128.load(at, 3);
  const rightsLength = ctz(bitsOf(matches(bytes, SPACE)));
  if (length > 16 || rightsLength - 1 >= 4) return false;

  // After the rights and " - " come digits, one space, and digits to the end.
  const counters = ((1 << length) - 1) & ((<u32>-1) << (rightsLength + 3));
  const digits = bitsOf(i8x16.lt_s(i8x16.add(bytes, i8x16.splat(<i8>(0x80 - ZERO))), i8x16.splat(-128 + 10)));
  const gap = counters & ~digits;
  const innerSpaces = bitsOf(matches(bytes, SPACE)) & (counters << 1) & (counters >> 1);
  const hasCounters = (<u32>(popcnt(gap) == 1)) & (<u32>((gap & innerSpaces) != 0));

  const side = byteAt(at + 1);
  const rights = firstBytes(at + 3, rightsLength);
  const hasNoRights = (<u32>(rights == DASH)) & (<u32>(rightsLength == 1));
  const hasRights = rules == Rules.Chess ? <u32>areRights(rights, rightsLength) : 0;
  const isSpaced = <u32>((load<u32>(at) & 0xff00ff) == 0x200020);
  const hasNoPassedSquare = <u32>(load<u16>(at + rightsLength, 4) == (DASH | (SPACE << 8)));
  if (!(hasCounters & isSpaced & hasNoPassedSquare & (<u32>isSide(side, rules)) & (hasNoRights | hasRights)))
    return false;

  const board = record.board;
  board.side = <u32>(side == ascii('b'));
  board.rights = rights & (hasNoRights - 1);
  board.passedSquare = NO_SQUARE;
  record.commentStart = record.commentEnd = 0;
  return true;
}

function findFieldEnd(at: usize, end: usize): usize {
  while (!endsField(at, end)) at++;
  return at;
}

function isCounter(start: usize, end: usize): bool {
  for (let at = start; at < end; at++) if (!isDigit(byteAt(at))) return false;
  return start < end;
}

/** Tells rights, however mangled, from the first word of a comment. */
function isMeantAsRights(start: usize, textEnd: usize): bool {
  const end = findFieldEnd(start, textEnd);
  const length = <u32>(end - start);
  if (!length) return false;
  const first = byteAt(start) | LOWER;
  if (first == DASH) return true;
  if (length <= 4 && (first == ascii('k') || first == ascii('q'))) return true;
  let letters: u32 = 0;
  while (letters < length && rightBit(byteAt(start + letters), 0) != NOT_A_RIGHT) letters++;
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

/** Reads castling and en passant, and returns where they end. */
function parseRights(record: Record, start: usize, rules: Rules): usize {
  const end = findFieldEnd(start, record.boardEnd);
  const length = <u32>(end - start);
  if (length != 1 || byteAt(start) != DASH) {
    const rights = firstBytes(start, min<u32>(length, 4));
    if (rules != Rules.Chess || !areRights(rights, length)) record.fail(Fault.BadCastling, start);
    record.board.rights = rights;
  }
  const square = skipBlanks(end, record.boardEnd);
  const squareEnd = findFieldEnd(square, record.boardEnd);
  if (squareEnd - square != 1 || byteAt(square) != DASH) {
    const file = byteAt(square) - ascii('a');
    const rank = byteAt(square + 1) - ascii('1');
    if (rules != Rules.Chess || squareEnd - square != 2 || (file | rank) >= 8) record.fail(Fault.BadEnPassant, square);
    record.board.passedSquare = rank * 8 + file;
  }
  return squareEnd;
}

/** Reads any state that starts at `at`, and shortens the record's board text to the FEN. */
export function parseState(record: Record, at: usize, rules: Rules): void {
  const end = record.boardEnd;
  const board = record.board;
  board.side = WHITE;
  board.rights = 0;
  board.passedSquare = NO_SQUARE;

  const side = skipBlanks(at, end);
  if (endsField(side, end)) {
    warn(Warning.NoSide);
  } else {
    at = side + 1;
    if (!isSide(byteAt(side), rules) || !endsField(at, end)) return record.fail(Fault.BadSide, side);
    if (byteAt(side) == ascii('b')) board.side = BLACK;
    const rights = skipBlanks(at, end);
    if (isMeantAsRights(rights, end)) at = parseRights(record, rights, rules);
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
