// The `fen` format: a FEN a line, bare or in a [FEN "…"] tag, among other tags and # comments.

import { Fault } from '../../abi';
import { recordAt } from '../../core/block';
import {
  ascii,
  byteAt,
  CLOSE_BRACKET,
  COMMA,
  findLineEnd,
  isBlank,
  isLetter,
  OPEN_BRACKET,
  QUOTE,
  SEMICOLON,
  skipBlanks,
  SLASH,
  trimEnd,
} from '../../core/bytes';
import { plan } from '../../core/plan';
import { Record } from '../../core/record';
import { cursor } from '../cursor';

/** "[fen" with the case bit set in each letter. */
const FEN_TAG: u32 = 0x6e65665b;

function findFenTag(at: usize, end: usize): usize {
  let isQuoted = false;
  for (; at + 4 < end; at++) {
    if (byteAt(at) == QUOTE) isQuoted = !isQuoted;
    if (isQuoted || (load<u32>(at) | 0x20202000) != FEN_TAG) continue;
    if (isBlank(byteAt(at + 4)) || byteAt(at + 4) == QUOTE) return at + 4;
  }
  return 0;
}

/** Whether a line that starts with a bracket is a record: a FEN tag, or no tag at all. */
function readTagLine(record: Record): bool {
  const end = record.end;
  const isClosed = byteAt(end - 1) == CLOSE_BRACKET;
  const afterName = findFenTag(record.start, end);
  if (!afterName) {
    let at = record.start + 1;
    while (at < end && !isBlank(byteAt(at)) && byteAt(at) != SLASH) at++;
    if (isClosed && isLetter(byteAt(record.start + 1)) && byteAt(skipBlanks(at, end)) == QUOTE) return false;
    record.fail(Fault.BadTag, record.start);
    return true;
  }
  const opening = skipBlanks(afterName, end);
  let closing = opening + 1;
  while (closing < end && byteAt(closing) != QUOTE) closing++;
  if (isClosed && closing < end && byteAt(opening) == QUOTE) record.setBoardText(opening + 1, closing);
  else record.fail(Fault.BadTag, record.start);
  return true;
}

/** What a spreadsheet saves for an empty row. */
function isOnlySeparators(at: usize, end: usize): bool {
  while (at < end && (byteAt(at) == SEMICOLON || byteAt(at) == COMMA || isBlank(byteAt(at)))) at++;
  return at == end;
}


@inline
function holdsRecord(record: Record): bool {
  const first = byteAt(record.start);
  if (first == OPEN_BRACKET) return readTagLine(record);
  if (first == SEMICOLON || first == COMMA) return !isOnlySeparators(record.start, record.end);
  return first != ascii('#');
}

export function readFenLines(): u32 {
  const end = cursor.end;
  let at = skipBlanks(cursor.at, end);
  let count: u32 = 0;
  while (at < end && count < plan.blockSize) {
    const record = recordAt(count);
    const lineEnd = findLineEnd(at);
    record.begin(at, trimEnd(at, lineEnd));
    if (holdsRecord(record)) count++;
    at = skipBlanks(lineEnd + 1, end);
  }
  cursor.at = at;
  return count;
}
