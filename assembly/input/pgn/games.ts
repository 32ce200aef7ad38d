// The `pgn` format: a game a record. Its moves are only found here, and read when the record is parsed.

import { recordAt } from '../../core/block';
import { fieldStore, input } from '../../core/buffers';
import { byteAt, DOT, OPEN_BRACE } from '../../core/bytes';
import { plan } from '../../core/plan';
import { FIELD_BYTES, Record } from '../../core/record';
import { findLineEndBefore, isBlank, isDigit, isLetter, peek, skipBlanks, trimEnd } from '../../core/scan';
import { characterAt, codeOf, isFigurine, widthOf } from '../../notation/characters';
import { findClosingBrace, opensLineComment, skipCommonFiller } from '../../notation/movetext';
import { BLOCK_FIELD_BYTES, cursor } from '../cursor';
import { findGameEnd, findGameEndSlow } from './bounds';
import { readTags } from './tags';

/** Such as `e4`, `Nf3` and `C2=5`. */
function looksLikeMove(at: usize, end: usize): bool {
  const second = peek(at + 1, end);
  return isLetter(peek(at, end)) && (isDigit(second) || (isLetter(second) && isDigit(peek(at + 2, end))));
}

/** Whether a move follows the dots and blanks at `at`. It may start with a figurine, or be Chinese. */
function leadsToMove(at: usize, end: usize): bool {
  for (; at < end; at += widthOf(characterAt(at, end))) {
    const code = codeOf(characterAt(at, end));
    if (code != DOT && !isBlank(code)) return looksLikeMove(at, end) || isFigurine(code) || byteAt(at) >= 0xe4;
  }
  return false;
}

/** Tells a game without tags from a preface: it starts with a move, or has one after a move number. */
function holdsMoves(start: usize, end: usize): bool {
  if (looksLikeMove(skipCommonFiller(start, end), end)) return true;
  let hasOpenComment = false;
  for (let at = start; at < end; at++) {
    if (byteAt(at) == OPEN_BRACE && !hasOpenComment) {
      const closing = findClosingBrace(at, end);
      if (!(hasOpenComment = closing == end)) at = closing;
    } else if (opensLineComment(at)) {
      at = findLineEndBefore(at, end);
    } else if (isDigit(byteAt(at)) && peek(at + 1, end) == DOT && leadsToMove(at + 1, end)) {
      return true;
    }
  }
  return false;
}

/** Reads the text at `start`, and returns whether it is a game. */
function readGame(record: Record, start: usize): bool {
  record.begin(start, start);
  record.fields = fieldStore.next;
  record.clearFields(plan.fieldCount);

  const moves = readTags(record, input.start, start, cursor.end, true);
  const hasTags = moves > start;
  cursor.at = hasTags
    ? findGameEnd(input.start, moves, cursor.end)
    : findGameEndSlow(input.start, start, cursor.end, true);
  record.end = trimEnd(start, cursor.at);
  record.movesStart = min(moves, record.end);
  record.movesEnd = record.end;
  if (!hasTags && !holdsMoves(start, record.end)) return false;
  fieldStore.take(plan.fieldCount * FIELD_BYTES);
  return true;
}

export function readPgn(): u32 {
  let count: u32 = 0;
  while ((cursor.at = skipBlanks(cursor.at, cursor.end)) < cursor.end) {
    if (count == plan.blockSize || fieldStore.used >= BLOCK_FIELD_BYTES) break;
    if (readGame(recordAt(count), cursor.at)) count++;
  }
  return count;
}
