// The end of a game's moves, where its `Result` tag is repeated.

import { byteAt, CLOSE_BRACE, DASH, OPEN_BRACE, sameBytes, SPACE } from '../../core/bytes';
import { Record } from '../../core/record';
import { skipWord } from '../../notation/characters';
import { CLOSE_PARENTHESIS, skipResult } from '../../notation/movetext';
import { endOfTextBefore } from './bounds';
import { tags } from './tags';

/** Whether the tag has a score: a win, a draw or a double forfeit. */
function isDecided(): bool {
  const start = tags.result;
  const end = tags.resultEnd;
  return end - start > 1 && (skipResult(start, end) == end || skipWord(start, end, '0-0') == end);
}

/** The end of the last token that is not a comment. */
function findLastTokenEnd(start: usize, end: usize): usize {
  while ((end = endOfTextBefore(start, end)) > start && byteAt(end - 1) == CLOSE_BRACE) {
    while (end > start && byteAt(--end) != OPEN_BRACE);
  }
  return end;
}

/**
 * Takes the result of the tags that were read last off the record's moves, if it would be read as anything else.
 * Returns whether the moves lack a result that the tag promises.
 */
export function trimResult(record: Record): bool {
  const length = tags.resultEnd - tags.result;
  if (!length) return false;
  const start = record.movesStart;
  const end = findLastTokenEnd(start, record.movesEnd);
  const at = end - length;
  if (end - start < length || !sameBytes(tags.result, at, length)) return isDecided();
  const before = at > start ? byteAt(at - 1) : SPACE;
  if (before <= SPACE || before == CLOSE_BRACE || before == CLOSE_PARENTHESIS) {
    if (skipResult(at, end) != end) record.movesEnd = at;
  } else if (isDecided()) {
    // `0-0-0` ends as a double forfeit does.
    if (before == DASH) return true;
    record.movesEnd = at;
  }
  return false;
}
