// The `pgn` format: a game a record. Its moves are only found here, and read when the record is parsed.

import { recordAt } from '../../core/block';
import { fieldStore, input } from '../../core/buffers';
import { PADDING } from '../../core/bytes';
import { plan } from '../../core/plan';
import { FIELD_BYTES, Record } from '../../core/record';
import { skipBlanks, trimEnd } from '../../core/scan';
import { holdsMoves } from '../../notation/likely-moves';
import { BLOCK_FIELD_BYTES, cursor } from '../cursor';
import { findGameEnd, findGameEndSlow, followsEmptyLine } from './bounds';
import { trimResult } from './result';
import { applyVariantTag, readTags, tags } from './tags';

/** The end of the game, or other text, whose tags were read last and end at `moves`. */
function findEnd(floor: usize, moves: usize, end: usize): usize {
  return tags.firstName ? findGameEnd(floor, moves, end, tags.firstName) : findGameEndSlow(floor, moves, end, 0, true);
}

/** Reads the text at `start`, and returns whether it is a game. */
function readGame(record: Record, start: usize): bool {
  record.begin(start, start);
  record.fields = fieldStore.next;
  record.clearFields(plan.fieldCount);
  const moves = readTags(record, input.start, start, cursor.end, true);
  const next = (cursor.at = findEnd(input.start, moves, cursor.end));
  record.end = trimEnd(start, next);
  record.movesStart = min(moves, record.end);
  record.movesEnd = record.end;
  if (!tags.firstName && !holdsMoves(start, record.end)) return false;
  applyVariantTag(record);
  record.mayBeCutOff =
    trimResult(record) && ((cursor.isLast && next == cursor.end) || !followsEmptyLine(input.start, next));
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

/** The start of the last game in a window that begins at one, found by reading them all; or 0. */
export function findLastGame(start: usize, end: usize): usize {
  const record = recordAt(0);
  let last: usize = 0;
  for (let at = skipBlanks(start, end); at < end;) {
    const next = skipBlanks(findEnd(start, readTags(record, start, at, end, false), end), end);
    // The window's end may have split the first word of a game, or made a result of a longer word.
    if (next + PADDING < end) last = next;
    at = next;
  }
  return last;
}
