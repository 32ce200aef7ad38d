// Where one game ends and the next begins: at a tag pair among moves, unless a comment holds it. Two kinds of tag pair
// begin a game even then, so that the input can be cut there by a look at the line before: see `beginsGame`.
// Nothing here looks past such a place, so the games are the same wherever the input is cut.

import {
  bitsOfFour,
  byteAt,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SEMICOLON,
  SPACE,
} from '../../core/bytes';
import {
  findLineEnd,
  findLineEndBefore,
  isBlank,
  isLineBreak,
  peek,
  skipBlanks,
  skipLineBreak,
  trimEnd,
} from '../../core/scan';
import { isOnlyAnnotation, startsWithFirstMove } from '../../notation/likely-moves';
import { isVariationEnd, OPEN_PARENTHESIS, opensLineComment, PERCENT, skipResult } from '../../notation/movetext';
import { findLineStart } from '../lines';
import { findJoin, isJoin } from './joins';
import { findClosingQuote, findOpeningQuote, flippedAt, isNameByte, isTagPair, upToSpace } from './tag-pairs';

/** The end of the text before `at`. The byte order marks that joined files have count as blanks, as they do for the reader. */
export function endOfTextBefore(floor: usize, at: usize): usize {
  while ((at = trimEnd(floor, at)) >= floor + 3 && skipBlanks(at - 3, at) == at) at -= 3;
  return at;
}

/** The number of line breaks between `at` and the text before it, up to two. */
function countBreaksBefore(floor: usize, at: usize): u32 {
  let breaks: u32 = 0;
  for (let blank = endOfTextBefore(floor, at); blank < at && breaks < 2;) {
    breaks += <u32>isLineBreak(byteAt(blank));
    blank = isLineBreak(byteAt(blank)) ? skipLineBreak(blank) : blank + 1;
  }
  return breaks;
}

export function followsEmptyLine(floor: usize, at: usize): bool {
  return countBreaksBefore(floor, at) == 2;
}

/**
 * Whether a tag pair at `at` begins a game, whatever came before the line of text above it. It does when that line ends
 * with a result; or when an empty line is between them, and that line cannot be among tags. A line starts at `floor`.
 */
export function beginsGame(floor: usize, at: usize): bool {
  const breaks = countBreaksBefore(floor, at);
  const textEnd = endOfTextBefore(floor, at);
  if (!breaks || textEnd == floor) return false;
  let start = textEnd;
  while (start > floor && !isBlank(byteAt(start - 1))) start--;
  if (skipResult(start, textEnd) == textEnd) return true;
  if (breaks < 2 || byteAt(textEnd - 1) == CLOSE_BRACKET) return false;
  const first = byteAt(skipBlanks(findLineStart(floor, start), textEnd));
  return first != OPEN_BRACKET && first != PERCENT && first != SEMICOLON;
}

function followsGame(floor: usize, at: usize): bool {
  return followsEmptyLine(floor, at) || beginsGame(floor, at);
}

function endsComment(floor: usize, at: usize, end: usize): bool {
  return followsGame(floor, at) && isTagPair(at, end);
}

function beginsUntaggedGame(floor: usize, at: usize, end: usize): bool {
  return startsWithFirstMove(at, end) && followsGame(floor, at);
}

/** A comment's closing brace; or if it is left open, the next game or `end`. `firstName` is as for `isJoin`. */
export function findCommentEnd(floor: usize, opening: usize, end: usize, firstName: usize): usize {
  let join: usize = 0;
  let at = opening + 1;
  for (; at < end; at++) {
    const byte = byteAt(at);
    if (byte == CLOSE_BRACE) return at;
    if (byte == OPEN_BRACE ? join != 0 : byte == OPEN_BRACKET && endsComment(floor, at, end)) break;
    if (byte == OPEN_BRACKET && !join && isJoin(at, end, firstName)) join = at;
  }
  return join ? join : at;
}

/** The slow path, a byte at a time. A game without tags also ends at its result, and may be a preface. */
export function findGameEndSlow(floor: usize, start: usize, end: usize, firstName: usize, isUntagged: bool): usize {
  let depth = 0;
  let hasResult = false;
  /** A line that has no closing quote is not searched for one again. */
  let searchedTo: usize = 0;
  /** The text up to here is only annotation, and is not read again. */
  let annotationEnd = start;
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    if (byte == OPEN_BRACKET) {
      const opening = at < searchedTo ? 0 : findOpeningQuote(at, end);
      if (opening && findClosingQuote(opening, end)) return at;
      if (opening) searchedTo = findLineEndBefore(at, end);
    } else if (byte == OPEN_BRACE) {
      at = findCommentEnd(floor, at, end, firstName);
      if (peek(at, end) != CLOSE_BRACE) return at;
    } else if (opensLineComment(at)) {
      const lineEnd = findLineEndBefore(at, end);
      const join = findJoin(at, lineEnd, end, firstName);
      if (join) return join;
      at = lineEnd - 1;
    } else if (!hasResult && (depth += <i32>(byte == OPEN_PARENTHESIS) - <i32>isVariationEnd(at)) > 0) {
      continue;
    } else if (isLineBreak(byte)) {
      const next = skipBlanks(at, end);
      if (beginsUntaggedGame(floor, next, end)) {
        if (isUntagged || !isOnlyAnnotation(annotationEnd, at)) return next;
        annotationEnd = at;
      }
      at = next - 1;
    } else if (byteAt(at - 1) <= SPACE && skipResult(at, end)) {
      if (isUntagged) return skipResult(at, end);
      hasResult = true;
    }
  }
  return end;
}


@inline
function findQuoteOrControl(at: usize, end: usize): usize {
  for (; at < end; at += 64) {
    const a = flippedAt(at);
    const b = flippedAt(at + 16);
    const c = flippedAt(at + 32);
    const d = flippedAt(at + 48);
    if (v128.any_true(upToSpace(i8x16.min_u(i8x16.min_u(a, b), i8x16.min_u(c, d)))))
      return min(at + <usize>ctz(bitsOfFour(upToSpace(a), upToSpace(b), upToSpace(c), upToSpace(d))), end);
  }
  return end;
}

/** The end of the game whose moves start at `start`. Moves have few quotes, so the first is mostly the next game's. */
export function findGameEnd(floor: usize, start: usize, end: usize, firstName: usize): usize {
  let at = skipBlanks(start, end);
  while ((at = findQuoteOrControl(at, end)) < end && byteAt(at) != QUOTE) {
    if (beginsUntaggedGame(floor, (at = skipBlanks(at + 1, end)), end))
      return findGameEndSlow(floor, start, end, firstName, false);
  }
  if (at == end) return end;
  while (at > start && (isNameByte(byteAt(at - 1)) || byteAt(at - 1) == SPACE)) at--;
  return at > start && endsComment(floor, at - 1, end) ? at - 1 : findGameEndSlow(floor, start, end, firstName, false);
}

/** The start of the last whole line in the window whose tag pair is known to begin a game, or 0. */
export function findPgnCut(start: usize, end: usize, startsAtRecord: bool): usize {
  const floor = startsAtRecord ? start : findLineEnd(start);
  end = findLineStart(floor, end);
  for (let at = end; at > floor; at--) {
    if (byteAt(at - 1) != OPEN_BRACKET || !beginsGame(floor, at - 1) || !isTagPair(at - 1, end)) continue;
    while (!isLineBreak(byteAt(at - 1))) at--;
    return at;
  }
  return 0;
}
