// What stands between the moves of a game: numbers, comments, variations, annotations and the result.

import { MAX_VARIATION_DEPTH } from '../abi';
import {
  ascii,
  bitsOf,
  byteAt,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COMMA,
  DOT,
  inRange,
  loadSplat,
  matches,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SEMICOLON,
  SPACE,
  ZERO,
} from '../core/bytes';
import {
  findByte,
  findLineEndBefore,
  isBlank,
  isDigit,
  isLetter,
  isLineBreak,
  isWordByte,
  peek,
  skipDigits,
} from '../core/scan';
import { characterAt, codeOf, isFigurine, skipWholeWord, widthOf } from './characters';

export const OPEN_PARENTHESIS: u32 = 0x28;
export const CLOSE_PARENTHESIS: u32 = 0x29;
export const PERCENT: u32 = 0x25;


@inline
function closingBracesAt(at: usize): u64 {
  return bitsOf(i8x16.eq(v128.load(at), loadSplat(CLOSE_BRACE)));
}

/** The first closing brace from `at` on, or `end`. */
@inline
export function findClosingBrace(at: usize, end: usize): usize {
  const found = closingBracesAt(at) | (closingBracesAt(at + 16) << 16) | (closingBracesAt(at + 32) << 32);
  return found ? min(at + <usize>ctz(found), end) : findByte(at + 48, end, CLOSE_BRACE);
}

/** Whether the rest of the line is a comment, or an escaped line. */
export function opensLineComment(at: usize): bool {
  return byteAt(at) == SEMICOLON || (byteAt(at) == PERCENT && byteAt(at - 1) < SPACE);
}

/**
 * The end of the variation that opens at `opening`. If it has none, the result is instead what is at fault: its own
 * parenthesis, the one that is nested too deep, or an unclosed comment's brace. `isVariationEnd` tells which.
 */
export function findVariationEnd(opening: usize, end: usize): usize {
  let depth = 0;
  for (let at = opening; at < end; at++) {
    const byte = byteAt(at);
    if (byte == OPEN_BRACE) {
      const closing = findClosingBrace(at, end);
      if (closing == end) return at;
      at = closing;
    } else if (opensLineComment(at)) at = findLineEndBefore(at, end);
    else if (byte == OPEN_PARENTHESIS && ++depth > MAX_VARIATION_DEPTH) return at;
    else if (byte == CLOSE_PARENTHESIS && !--depth) return at;
  }
  return opening;
}

export function isVariationEnd(at: usize): bool {
  return byteAt(at) == CLOSE_PARENTHESIS;
}

/** Skips `12.` or `12...` and a space after it, if they are there. Before a digit they may be a move, such as `25.4`. */
@inline
function skipDottedNumber(at: usize): usize {
  const bytes = v128.load(at);
  const digits = inRange(bytes, ZERO, 10);
  // Adding one carries through the digits to the bit after them, and adding that through the dots.
  const dots = bitsOf(matches(bytes, DOT));
  const firstDot = (digits + 1) & ~digits & dots & ~1;
  const after = (dots + firstDot) & ~dots;
  return at + select<u32>(ctz(after) + <u32>((after & bitsOf(matches(bytes, SPACE))) != 0), 0, after & ~digits);
}

/** Skips blanks, closed comments and plain move numbers, which is all that most games have between their moves. */
@inline
export function skipCommonFiller(at: usize, end: usize): usize {
  while (at < end) {
    const start = at;
    at += <usize>(byteAt(at) <= SPACE);
    if (byteAt(at) == OPEN_BRACE) {
      const closing = findClosingBrace(at, end);
      if (closing == end) break;
      at = closing + 1 + <usize>(byteAt(closing + 1) == SPACE);
    }
    at = skipDottedNumber(at);
    if (isLetter(byteAt(at)) || at == start) break;
  }
  return min(at, end);
}

/** `1-0` and `0-1` in ASCII, which end most games. */
const WHITE_WINS: u32 = 0x30_2d31;
const BLACK_WINS: u32 = 0x31_2d30;

/** The end of the result at `at`, or 0. */
export function skipResult(at: usize, end: usize): usize {
  if (byteAt(at) == ascii('*')) return peek(at + 1, end) == ascii('*') ? 0 : skipWholeWord(at, end, '*');
  const start = load<u32>(at) & 0xff_ffff;
  if ((start == WHITE_WINS || start == BLACK_WINS) && at + 3 <= end) return isWordByte(peek(at + 3, end)) ? 0 : at + 3;
  const win = skipWholeWord(at, end, '1-0') | skipWholeWord(at, end, '0-1');
  if (win) return win;
  return max(skipWholeWord(at, end, '1/2-1/2'), skipWholeWord(at, end, '1/2')) | skipWholeWord(at, end, '½-½');
}

/** Whether a character can be part of an annotation such as `!?`, `+/=`, `±` or `∞`. Figurines and `@` start moves. */
function isSign(code: u32): bool {
  if (code >= 0x80) return code - 0xa1 < 0x1f || (code - 0x2000 < 0xc00 && !isFigurine(code));
  const signs = '!#&+-./:<=>?^_|~';
  for (let index = 0; index < signs.length; index++) if (code == signs.charCodeAt(index)) return true;
  return false;
}

/** A sign straight before a letter may stand for a piece in some font, so only dots may stand there. */
function skipSigns(start: usize, end: usize): usize {
  let at = start;
  let last: u32 = 0;
  for (let character: u32; isSign(codeOf((character = characterAt(at, end)))); at += widthOf(character)) {
    last = codeOf(character);
  }
  return at > start && (last == DOT || !isLetter(peek(at, end))) ? at : 0;
}

/** A move number without a dot has up to three digits; more would be a move in some numeric notation. */
function skipMoveNumber(at: usize, end: usize): usize {
  let digits = 0;
  let character: u32;
  for (; isDigit(codeOf((character = characterAt(at, end)))); at += widthOf(character)) digits++;
  if (codeOf(character) == DOT) return at + widthOf(character);
  return digits <= 3 && isBlank(codeOf(character)) ? at : 0;
}

/** A move number with its side, such as `W12.` or `B12.`. */
function skipSideAndNumber(at: usize, end: usize): usize {
  const dot = skipDigits(at + 1, end);
  const isSide = byteAt(at) == ascii('W') || byteAt(at) == ascii('B');
  return isSide && dot > at + 1 && peek(dot, end) == DOT ? dot + 1 : 0;
}

/** A diagram's mark or a command without braces, such as `[#]`. */
function skipBrackets(at: usize, end: usize): usize {
  while (++at < end && byteAt(at) != CLOSE_BRACKET) {
    const byte = byteAt(at);
    if (byte == OPEN_BRACKET || byte == OPEN_BRACE || byte == QUOTE || isLineBreak(byte)) return 0;
  }
  return at < end ? at + 1 : 0;
}

/** The end of a token that is neither a move nor the result, or 0 if it is unknown or unclosed. */
export function skipAnnotation(at: usize, end: usize): usize {
  const character = characterAt(at, end);
  const code = codeOf(character);
  if (opensLineComment(at)) return findLineEndBefore(at, end);
  if (byteAt(at) == OPEN_PARENTHESIS) {
    const closing = findVariationEnd(at, end);
    return isVariationEnd(closing) ? closing + 1 : 0;
  }
  if (byteAt(at) == OPEN_BRACKET) return skipBrackets(at, end);
  // These separate the moves of a list.
  if (code == SPACE || code == COMMA || code == QUOTE || code == ascii("'")) return at + widthOf(character);
  if (isDigit(code)) return skipMoveNumber(at, end);
  if (code == ascii('$') && isDigit(peek(at + 1, end))) return skipDigits(at + 1, end);
  if (!isLetter(code)) return skipSigns(at, end);
  const enPassant = skipWholeWord(at, end, 'e.p') | skipWholeWord(at, end, 'ep');
  return enPassant | skipWholeWord(at, end, 'N') | skipWholeWord(at, end, 'TN') | skipSideAndNumber(at, end);
}
