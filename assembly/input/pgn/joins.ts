// Where a game was joined on to one that had been cut off, which may be in the middle of a tag or a comment.

import { OPEN_BRACKET } from '../../core/bytes';
import { findByte, isLetter, isLineBreak, peek, skipLineBreak } from '../../core/scan';
import { findClosingQuote, findOpeningQuote, haveSameName, isNamed, isTagPair, skipSpaces } from './tag-pairs';

/** Room for a game's first two tags. The bound keeps a line of many brackets from being searched again for each. */
const MAX_TAGS_BYTES: usize = 2048;

/** Whether a tag pair at `at` ends its line, and one of another name starts the next. */
export function opensTags(at: usize, end: usize): bool {
  end = min(end, at + MAX_TAGS_BYTES);
  const opening = findOpeningQuote(at, end);
  const closing = opening ? findClosingQuote(opening, end) : 0;
  if (!closing) return false;
  const lineEnd = skipSpaces(skipSpaces(closing + 1, end) + 1, end);
  if (!isLineBreak(peek(lineEnd, end))) return false;
  const next = skipSpaces(skipLineBreak(lineEnd), end);
  return isTagPair(next, end) && !haveSameName(skipSpaces(at + 1, end), skipSpaces(next + 1, end));
}

/** Whether a game's tags start at `at`: with `Event`, or with `firstName` as those of the game before did, unless it is 0. */
export function isJoin(at: usize, end: usize, firstName: usize): bool {
  const name = skipSpaces(at + 1, end);
  if (!isLetter(peek(name, end))) return false;
  return (isNamed(name, end, 'event') || (firstName != 0 && haveSameName(firstName, name))) && opensTags(at, end);
}

/** The first join after `start` and before `stop`, or 0. The text ends at `end`. */
@inline
export function findJoin(start: usize, stop: usize, end: usize, firstName: usize): usize {
  let at = start;
  while ((at = findByte(at + 1, stop, OPEN_BRACKET)) < stop && !isJoin(at, end, firstName));
  return at < stop ? at : 0;
}
