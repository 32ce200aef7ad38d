// Where one game ends and the next begins: at a tag pair among moves, unless a comment holds it. Two kinds of tag pair
// begin a game even then, so that the input can be cut there by a look at the line before: see `beginsGame`.

import {
  bitsOf,
  byteAt,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  DOT,
  matches,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SEMICOLON,
  SPACE,
} from '../../core/bytes';
import { findLineEnd, isBlank, isLineBreak, skipBlanks, skipLineBreak, trimEnd } from '../../core/scan';
import { skipWord } from '../../notation/characters';
import { isVariationEnd, OPEN_PARENTHESIS, opensLineComment, PERCENT, skipResult } from '../../notation/movetext';
import { findLineStart } from '../lines';
import { findClosingQuote, findOpeningQuote, isNameByte, isTagPair } from './tag-pairs';

/** The end of the text before `at`. The byte order marks that joined files have count as blanks, as they do for the reader. */
function endOfTextBefore(floor: usize, at: usize): usize {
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

function endsComment(floor: usize, at: usize, end: usize): bool {
  return (followsEmptyLine(floor, at) || beginsGame(floor, at)) && isTagPair(at, end);
}

/** The slow path, a byte at a time. A game without tags also ends at its result, or where an empty line and `1.` follow. */
export function findGameEndSlow(floor: usize, start: usize, end: usize, isUntagged: bool): usize {
  let isInComment = false;
  let depth = 0;
  /** A line that has no closing quote is not searched for one again. */
  let searchedTo: usize = 0;
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    if (isInComment) {
      if (byte == OPEN_BRACKET && endsComment(floor, at, end)) return at;
      isInComment = byte != CLOSE_BRACE;
    } else if (byte == OPEN_BRACKET) {
      const opening = at < searchedTo ? 0 : findOpeningQuote(at, end);
      if (opening && findClosingQuote(opening, end)) return at;
      if (opening) searchedTo = findLineEnd(at);
    } else if (byte == OPEN_BRACE) {
      isInComment = true;
    } else if (opensLineComment(at)) {
      at = findLineEnd(at);
    } else if (isUntagged) {
      depth += <i32>(byte == OPEN_PARENTHESIS) - <i32>isVariationEnd(at);
      if (depth > 0 || byteAt(at - 1) > SPACE) continue;
      if (skipResult(at, end)) return skipResult(at, end);
      if (at > start && skipWord(at, end, '1.') && byteAt(at + 2) != DOT && followsEmptyLine(floor, at)) return at;
    }
  }
  return end;
}

function quotesAt(at: usize): v128 {
  return matches(v128.load(at), QUOTE);
}

function findQuote(at: usize, end: usize): usize {
  while (at < end) {
    const any = v128.or(v128.or(quotesAt(at), quotesAt(at + 16)), v128.or(quotesAt(at + 32), quotesAt(at + 48)));
    if (v128.any_true(any)) break;
    at += 64;
  }
  while (at < end && !v128.any_true(quotesAt(at))) at += 16;
  return at < end ? min(at + ctz(bitsOf(quotesAt(at))), end) : end;
}

/** The end of the game whose moves start at `start`. Moves have few quotes, so the first is mostly the next game's. */
export function findGameEnd(floor: usize, start: usize, end: usize): usize {
  let at = findQuote(start, end);
  if (at == end) return end;
  while (at > start && (isNameByte(byteAt(at - 1)) || byteAt(at - 1) == SPACE)) at--;
  return at > start && endsComment(floor, at - 1, end) ? at - 1 : findGameEndSlow(floor, start, end, false);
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
