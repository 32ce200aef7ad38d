// UVa 1589 is a stream of tokens. A case starts at three integers that belong to no piece.

import { ascii, byteAt, DASH, LOWER, ZERO } from '../../../core/bytes';
import { findLineEndBefore, isBlank, isDigit, isLineBreak, skipBlanks, skipDigits } from '../../../core/scan';
import { CANNON, CHARIOT, GENERAL, HORSE } from '../pieces';

const MAX_INTEGER: i32 = 1_000_000;
/** The most integers to look ahead, in whole triples. */
const MAX_LOOKAHEAD: u32 = 12;

/** The red piece for each letter, or 0. */
export const PIECES = memory.data(256);

function definePiece(letter: u32, piece: u32): void {
  store<u8>(PIECES + letter, piece);
  store<u8>(PIECES + (letter | LOWER), piece);
}
definePiece(ascii('G'), GENERAL);
definePiece(ascii('R'), CHARIOT);
definePiece(ascii('H'), HORSE);
definePiece(ascii('C'), CANNON);

function findTokenEnd(at: usize, end: usize): usize {
  while (at < end && !isBlank(byteAt(at))) at++;
  return at;
}


@inline
export function nextToken(at: usize, end: usize): usize {
  return skipBlanks(findTokenEnd(at, end), end);
}

export function pieceOf(at: usize, end: usize): u32 {
  return at < end && findTokenEnd(at, end) == at + 1 ? load<u8>(PIECES + byteAt(at)) : 0;
}

export function isInteger(at: usize, end: usize): bool {
  const tokenEnd = findTokenEnd(at, end);
  if (byteAt(at) == DASH) at++;
  return at < tokenEnd && skipDigits(at, tokenEnd) == tokenEnd;
}

export function integerAt(at: usize): i32 {
  const isNegative = byteAt(at) == DASH;
  let value: i32 = 0;
  for (at += <usize>isNegative; isDigit(byteAt(at)); at++)
    value = min(value * 10 + <i32>(byteAt(at) - ZERO), MAX_INTEGER);
  return isNegative ? -value : value;
}

export function countIntegers(at: usize, end: usize, limit: u32 = u32.MAX_VALUE): u32 {
  let count: u32 = 0;
  for (; count < limit && isInteger(at, end); at = nextToken(at, end)) count++;
  return count;
}

/**
 * How many of the integers after the word at `word` are its own. In a sound file, two, followed by whole
 * triples. Where that does not work out, the end of the line decides, so that damage stays in its own case.
 */
export function countOwnIntegers(word: usize, end: usize): u32 {
  const isPiece = pieceOf(word, end) != 0;
  const all = countIntegers(nextToken(word, end), end);
  if (isPiece && all % 3 == 2) return 2;
  let at = findTokenEnd(word, end);
  for (let onLine: u32 = 0; onLine < all; onLine++) {
    for (const next = skipBlanks(at, end); at < next; at++) if (isLineBreak(byteAt(at))) return onLine;
    at = findTokenEnd(at, end);
  }
  return isPiece ? min<u32>(all, 2) : all % 3;
}

/**
 * Whether a header starts at `at`. Integers that a damaged case left on lines of their own do not start one, or the
 * case after them would be lost too.
 */
export function isHeader(at: usize, end: usize): bool {
  const integers = countIntegers(at, end, MAX_LOOKAHEAD);
  if (integers < 3) return false;
  if (integers % 3 == 0) return true;
  if (integers % 3 == 2) at = nextToken(at, end);
  at = findTokenEnd(at, end);
  const next = skipBlanks(at, end);
  return findLineEndBefore(at, next) == next;
}

/** The last header in the window that comes straight after a whole piece, or 0. */
export function findUvaCut(start: usize, end: usize): usize {
  // The tokens at both edges may be parts of longer ones.
  while (end > start && !isBlank(byteAt(end - 1))) end--;
  for (let at = end - 1; end > start && at > start; at--) {
    if (!isBlank(byteAt(at - 1)) || !pieceOf(at, end)) continue;
    const first = nextToken(at, end);
    let after = first;
    let integers: u32 = 0;
    for (; isInteger(after, end); after = nextToken(after, end)) integers++;
    if (after < end && integers >= 5 && integers % 3 == 2) return nextToken(nextToken(first, end), end);
  }
  return 0;
}

/** The last header in the window that comes after any word and its integers, or 0: a cut among bad cases. */
export function findDamagedUvaCut(start: usize, end: usize): usize {
  while (end > start && !isBlank(byteAt(end - 1))) end--;
  // How many integers a word owns depends on all that follow it, so a later word must be in the window.
  let hasLaterWord = false;
  for (let at = end - 1; end > start && at > start; at--) {
    if (!isBlank(byteAt(at - 1)) || skipBlanks(at, at + 3) != at || isInteger(at, end)) continue;
    const integers = countOwnIntegers(at, end);
    let cut = at;
    for (let tokens = integers + 1; tokens; tokens--) cut = nextToken(cut, end);
    if (hasLaterWord && isHeader(cut, end) && countOwnIntegers(at, cut) == integers) return cut;
    hasLaterWord = true;
  }
  return 0;
}
