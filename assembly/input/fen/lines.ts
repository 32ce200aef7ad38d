// The `fen` format: a FEN a line, bare, after a keyword or in a [FEN "…"] tag, among other tags and comments.

import { Fault, Option, Warning } from '../../abi';
import { recordAt } from '../../core/block';
import { fieldStore } from '../../core/buffers';
import {
  ascii,
  bitsOf,
  byteAt,
  CLOSE_BRACKET,
  COMMA,
  CR,
  LF,
  loadSplat,
  OPEN_BRACKET,
  QUOTE,
  SEMICOLON,
  SLASH,
  SPACE,
  ZERO,
} from '../../core/bytes';
import { plan } from '../../core/plan';
import { FIELD_BYTES, Record } from '../../core/record';
import { findByte, findLineEnd, isBlank, isDigit, isLetter, skipBlanks, skipLetters, trimEnd } from '../../core/scan';
import { warn } from '../../core/tally';
import { skipResult } from '../../notation/movetext';
import { guessRules } from '../../rules/guess';
import { BLOCK_FIELD_BYTES, cursor } from '../cursor';
import { skipKeywords, skipStartpos } from './spellings';

function findFenTag(at: usize, end: usize): usize {
  let isQuoted = false;
  for (; at + 4 < end; at++) {
    if (byteAt(at) == QUOTE) isQuoted = !isQuoted;
    if (isQuoted || byteAt(at) != OPEN_BRACKET) continue;
    const afterName = skipLetters(skipBlanks(at + 1, end), end, 'fen');
    if (afterName && afterName < end && (isBlank(byteAt(afterName)) || byteAt(afterName) == QUOTE)) return afterName;
  }
  return 0;
}

/** Whether a line that starts with a bracket is a record: a FEN tag, or no tag at all. */
function readTagLine(record: Record): bool {
  const end = record.end;
  const isClosed = byteAt(end - 1) == CLOSE_BRACKET;
  const afterName = findFenTag(record.start, end);
  if (!afterName) {
    const name = skipBlanks(record.start + 1, end);
    let at = name;
    while (at < end && !isBlank(byteAt(at)) && byteAt(at) != SLASH) at++;
    if (isClosed && isLetter(byteAt(name)) && byteAt(skipBlanks(at, end)) == QUOTE) return false;
    record.fail(Fault.BadTag, record.start);
    return true;
  }
  const opening = skipBlanks(afterName, end);
  const closing = findByte(opening + 1, end, QUOTE);
  if (isClosed && closing < end && byteAt(opening) == QUOTE) record.setBoardText(opening + 1, closing);
  else record.fail(Fault.BadTag, record.start);
  return true;
}

/** Whether the line is what a spreadsheet saves for an empty row. */
function isOnlySeparators(at: usize, end: usize): bool {
  while (at < end && (byteAt(at) == SEMICOLON || byteAt(at) == COMMA || isBlank(byteAt(at)))) at++;
  return at == end;
}

/** In a log or a list of moves and scores, only a keyword or a whole placement marks a FEN. */
function readKeywordLine(record: Record): bool {
  const start = record.start;
  const end = record.end;
  record.boardStart = skipKeywords(start, end);
  if (record.boardStart != start || skipStartpos(start, end) || guessRules(start, end) == plan.rules) return true;
  warn(Warning.OtherLines);
  return false;
}

function holdsRecord(record: Record): bool {
  const first = byteAt(record.start);
  if (first == ascii('#')) return false;
  if (plan.has(Option.TagLines) && (first == SEMICOLON || first == ascii('%'))) return false;
  if (plan.has(Option.TagLines) && skipResult(record.start, record.end) == record.end) return false;
  if ((first == SEMICOLON || first == COMMA) && isOnlySeparators(record.start, record.end)) return false;
  if (plan.has(Option.KeywordLines)) return readKeywordLine(record);
  return first != OPEN_BRACKET || readTagLine(record);
}

/** The opcodes' fields get their values when the FENs are parsed. */
function makeRoomForOpcodes(count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    recordAt(index).fields = fieldStore.take(plan.fieldCount * FIELD_BYTES);
    recordAt(index).clearFields(plan.fieldCount);
  }
}

/** A bit for each of 32 bytes that is a control or not ASCII. */
function findNonPrintable(at: usize, spaces: v128): u64 {
  return bitsOf(i8x16.gt_s(spaces, v128.load(at))) | (bitsOf(i8x16.gt_s(spaces, v128.load(at, 16))) << 16);
}

/** The fast path: reads lines while they are as short as FENs and have nothing around them. No branch depends on length. */
function readBareLines(count: u32, maxCount: u32): u32 {
  const spaces = loadSplat(SPACE);
  let at = cursor.at;
  // The padding's line feeds end the loop.
  for (; count < maxCount; count++) {
    const near = findNonPrintable(at, spaces) | (findNonPrintable(at + 32, spaces) << 32);
    const end = at + <usize>(ctz(near) + select<u64>(0, ctz(findNonPrintable(at + 64, spaces)), near != 0));
    const first = byteAt(at);
    if (first < ZERO || first == SEMICOLON || first == OPEN_BRACKET || byteAt(end - 1) == SPACE || end - at > 95) break;
    if (byteAt(end) != LF && load<u16>(end) != (CR | (LF << 8))) break;
    recordAt(count).begin(at, end);
    at = end + 1;
    if (byteAt(end) == CR) at++;
  }
  cursor.at = at;
  return count;
}

export function readFenLines(): u32 {
  const end = cursor.end;
  const maxCount = min(plan.blockSize, <u32>(BLOCK_FIELD_BYTES / (plan.fieldCount * FIELD_BYTES + 1)) + 1);
  const hasOtherLines = plan.has(Option.KeywordLines) || plan.has(Option.TagLines);
  let count: u32 = 0;
  while (true) {
    if (!hasOtherLines) count = readBareLines(count, maxCount);
    const at = (cursor.at = skipBlanks(cursor.at, end));
    if (at >= end || count == maxCount) break;
    const record = recordAt(count);
    const lineEnd = findLineEnd(at);
    record.begin(at, trimEnd(at, lineEnd));
    // The bitwise or avoids a branch on whether a FEN starts with a letter or a digit.
    const startsAsFen = (<u32>isLetter(byteAt(at))) | (<u32>isDigit(byteAt(at)));
    if (startsAsFen > <u32>hasOtherLines || holdsRecord(record)) count++;
    cursor.at = lineEnd + 1;
  }
  if (plan.fieldCount) makeRoomForOpcodes(count);
  return count;
}
