// Other ways to write a FEN: after a keyword, as `startpos`, or with underscores for its spaces.

import { scratch } from '../../core/buffers';
import { byteAt, COLON, copyBytes, writeByte, SLASH, SPACE, UNDERSCORE, writeAscii } from '../../core/bytes';
import { Record } from '../../core/record';
import { contains, findByte, isBlank, skipBlanks, skipLetters } from '../../core/scan';
import { dialect } from '../../notation/dialect';
import { endsField, findFieldEnd } from './placement';

function skipKeyword(start: usize, end: usize, keyword: string): usize {
  let at = skipLetters(start, end, keyword);
  if (at && at < end && byteAt(at) == COLON) at++;
  return at && at < end && isBlank(byteAt(at)) ? skipBlanks(at, end) : start;
}

/** Steps over a leading `fen`, `epd`, `position fen` or `position`. */
export function skipKeywords(start: usize, end: usize): usize {
  return skipKeyword(skipKeyword(skipKeyword(start, end, 'position'), end, 'fen'), end, 'epd');
}

/** The end of a leading `startpos`, or 0. */
export function skipStartpos(start: usize, end: usize): usize {
  const at = skipLetters(start, end, 'startpos');
  return at && endsField(at, end) ? at : 0;
}

/** Whether the placement is followed by a side between underscores, as in an address on Lichess. */
function hasUnderscores(start: usize, fieldEnd: usize): bool {
  const at = findByte(start, fieldEnd, UNDERSCORE);
  return (at + 2 == fieldEnd || (at + 2 < fieldEnd && byteAt(at + 2) == UNDERSCORE)) && contains(start, at, SLASH);
}

/** Makes the record's board text, which has been trimmed, a plain FEN and whatever follows that. */
export function normaliseFen(record: Record): void {
  const end = record.boardEnd;
  let at = (record.boardStart = skipKeywords(record.boardStart, end));
  const fieldEnd = findFieldEnd(at, end);
  let out = scratch.next;
  if (skipStartpos(at, end)) out = writeAscii(out, dialect.startFen);
  else if (!hasUnderscores(at, fieldEnd)) return;
  else for (; at < fieldEnd; at++) out = writeByte(out, byteAt(at) == UNDERSCORE ? SPACE : byteAt(at));
  out = copyBytes(out, fieldEnd, end);
  record.setBoardText(scratch.take(out - scratch.next), out);
}
