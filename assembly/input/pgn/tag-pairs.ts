// Where a tag pair such as [Event "Club night"] begins and ends.

import {
  ascii,
  BACKSLASH,
  bitsOf,
  bitsOfFour,
  byteAt,
  CLOSE_BRACKET,
  LOWER,
  matches,
  OPEN_BRACKET,
  QUOTE,
  sameBytes,
  SPACE,
  TAB,
} from '../../core/bytes';
import { isLetter, isLineBreak, isWordByte, lineBreaks, peek, skipLetters } from '../../core/scan';


@inline
export function skipSpaces(at: usize, end: usize): usize {
  while (at < end && (byteAt(at) == SPACE || byteAt(at) == TAB)) at++;
  return at;
}

/** The first quote or line break, or `end`. */
@inline
export function findQuoteOnLine(at: usize, end: usize): usize {
  let found: u32;
  do {
    const bytes = v128.load(at);
    found = bitsOf(v128.or(matches(bytes, QUOTE), lineBreaks(bytes)));
    at += 16;
  } while (!found && at < end);
  return min(at - 16 + ctz(found | 0x10000), end);
}

export function isNameByte(byte: u32): bool {
  return isWordByte(byte) || byte == ascii('_');
}

/** The quote that follows a bracket and a name at `at`, or 0. */
export function findOpeningQuote(at: usize, end: usize): usize {
  if (peek(at, end) != OPEN_BRACKET || !isLetter(peek((at = skipSpaces(at + 1, end)), end))) return 0;
  while (isNameByte(peek(at, end))) at++;
  return peek((at = skipSpaces(at, end)), end) == QUOTE ? at : 0;
}

function isEscaped(quote: usize): bool {
  let at = quote;
  while (byteAt(at - 1) == BACKSLASH) at--;
  return ((quote - at) & 1) != 0;
}

/**
 * The quote that ends a value, or 0 if its line has none. Writers forget to escape, so it is the first quote before a
 * bracket; and a backslash before it counts only if the line goes on with more of the value.
 */
export function findClosingQuote(opening: usize, end: usize): usize {
  for (let at = opening; peek((at = findQuoteOnLine(at + 1, end)), end) == QUOTE;) {
    const bracket = skipSpaces(at + 1, end);
    if (peek(bracket, end) != CLOSE_BRACKET) continue;
    if (!isEscaped(at)) return at;
    const next = skipSpaces(bracket + 1, end);
    if (next == end || isLineBreak(byteAt(next))) return at;
    const nextOpening = findOpeningQuote(next, end);
    if (nextOpening && peek(nextOpening + 1, end) != CLOSE_BRACKET) return at;
  }
  return 0;
}

export function isTagPair(at: usize, end: usize): bool {
  const opening = findOpeningQuote(at, end);
  return opening != 0 && findClosingQuote(opening, end) != 0;
}

/** `word` is in lower case, and the name may be in either. */
@inline
export function isNamed(name: usize, end: usize, word: string): bool {
  const after = (byteAt(name) | LOWER) == ascii(word) ? skipLetters(name, end, word) : 0;
  return after != 0 && !isNameByte(peek(after, end));
}

export function haveSameName(first: usize, other: usize): bool {
  let length: usize = 0;
  while (isNameByte(byteAt(other + length))) length++;
  return sameBytes(first, other, length) && !isNameByte(byteAt(first + length));
}

/** Flipping this bit makes a space of a quote, so that one comparison finds quotes and control codes. */
export function flippedAt(at: usize): v128 {
  return v128.xor(v128.load(at), i8x16.splat(<i8>(QUOTE ^ SPACE)));
}

export function upToSpace(bytes: v128): v128 {
  return i8x16.le_u(bytes, i8x16.splat(<i8>SPACE));
}

function marksAt(at: usize): v128 {
  return v128.or(upToSpace(flippedAt(at)), matches(v128.load(at), OPEN_BRACKET));
}

/** A bit for each quote, opening bracket and control code among the next 64 bytes. */
@inline
export function findMarks(at: usize): u64 {
  return bitsOfFour(marksAt(at), marksAt(at + 16), marksAt(at + 32), marksAt(at + 48));
}

/** Whether two marks that follow one another are the quotes of a value that needs no closer look. */
@inline
export function isPlainValue(opening: usize, closing: usize, end: usize): bool {
  const isClosed = load<u16>(closing) == (QUOTE | (CLOSE_BRACKET << 8)) && byteAt(closing - 1) != BACKSLASH;
  return closing + 1 < end && byteAt(opening) == QUOTE && isClosed;
}
