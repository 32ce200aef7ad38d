// Classifies ASCII bytes, and scans text for them.

import { bitsOf, byteAt, CR, LF, LOWER, LOWER_A, matches, SPACE, ZERO } from './bytes';

/** NUL, tab, LF, VT, FF, CR, the DOS end-of-file mark and space. */
const BLANKS: u64 = 0x1_0400_3e01;

export function isBlank(byte: u32): bool {
  return byte <= SPACE && ((BLANKS >> byte) & 1) != 0;
}

export function isLineBreak(byte: u32): bool {
  return byte == LF || byte == CR;
}

export function isDigit(byte: u32): bool {
  return byte - ZERO < 10;
}

export function isLetter(byte: u32): bool {
  return (byte | LOWER) - LOWER_A < 26;
}

export function isWordByte(byte: u32): bool {
  return isLetter(byte) || isDigit(byte);
}

/** The byte at `at`, or 0 past the end of the text. */
export function peek(at: usize, end: usize): u32 {
  return select<u32>(byteAt(at), 0, at < end);
}

/** Joining files leaves a byte order mark at the start of a line. */
function isByteOrderMark(at: usize): bool {
  return (load<u32>(at) & 0xffffff) == 0xbfbbef;
}

export function lineBreaks(bytes: v128): v128 {
  return v128.or(matches(bytes, LF), matches(bytes, CR));
}

/** The first line break at or after `at`. The input's padding is line feeds, so there always is one. */
@inline
export function findLineEnd(at: usize): usize {
  let found: u32;
  while (!(found = bitsOf(lineBreaks(v128.load(at))) | (bitsOf(lineBreaks(v128.load(at, 16))) << 16))) at += 32;
  return at + ctz(found);
}

/** The first line break, or `end`. Unlike the input, a field's text has no padding of line feeds. */
export function findLineEndBefore(at: usize, end: usize): usize {
  for (; at < end; at += 16) {
    const found = bitsOf(lineBreaks(v128.load(at)));
    if (found) return min(at + ctz(found), end);
  }
  return end;
}

/** Steps over LF, CR, CRLF, or the CR CR LF that a text-mode write of CRLF leaves. */
export function skipLineBreak(at: usize): usize {
  if (byteAt(at) != CR) return at + 1;
  if (byteAt(at + 1) == LF) return at + 2;
  return byteAt(at + 1) == CR && byteAt(at + 2) == LF ? at + 3 : at + 1;
}


@inline
export function skipBlanks(at: usize, end: usize): usize {
  while (at < end) {
    if (isBlank(byteAt(at))) at++;
    else if (isByteOrderMark(at) && at + 3 <= end) at += 3;
    else break;
  }
  return at;
}


@inline
export function trimEnd(start: usize, end: usize): usize {
  while (end > start && isBlank(byteAt(end - 1))) end--;
  return end;
}


@inline
export function skipDigits(at: usize, end: usize): usize {
  while (at < end && isDigit(byteAt(at))) at++;
  return at;
}

/** Returns the end of `word`, in either case, or 0 if the text does not start with it. */
export function skipLetters(at: usize, end: usize, word: string): usize {
  if (end - at < <usize>word.length) return 0;
  for (let index = 0; index < word.length; index++) if ((byteAt(at++) | LOWER) != word.charCodeAt(index)) return 0;
  return at;
}

/** The first `byte` from `at` on, or `end`. */
@inline
export function findByte(at: usize, end: usize, byte: u32): usize {
  for (; at < end; at += 16) {
    const found = bitsOf(matches(v128.load(at), byte));
    if (found) return min(at + ctz(found), end);
  }
  return end;
}

export function contains(start: usize, end: usize, byte: u32): bool {
  return findByte(start, end, byte) < end;
}
