// The `json` format: a record a line, or the elements of one array whose opening bracket the host has passed.

import { Fault } from '../../abi';
import { recordAt } from '../../core/block';
import { fieldStore } from '../../core/buffers';
import { byteAt, CLOSE_BRACE, CLOSE_BRACKET, COMMA, LOWER, OPEN_BRACE, OPEN_BRACKET, QUOTE } from '../../core/bytes';
import { plan } from '../../core/plan';
import { Record } from '../../core/record';
import { findLineEnd, skipBlanks, trimEnd } from '../../core/scan';
import { guessRules, NO_RULES } from '../../rules/guess';
import { BLOCK_FIELD_BYTES, cursor } from '../cursor';
import { findElementEnd, findStringEnd, isGap } from './bounds';
import { expectKeys, readJsonRecord } from './values';

function hasRoom(count: u32): bool {
  return count < plan.blockSize && fieldStore.used < BLOCK_FIELD_BYTES;
}

/** Fails the record as broken JSON that ends at `end`. `at` is where reading stopped, unless an earlier error says so. */
function failRecord(record: Record, at: usize, end: usize): void {
  if (record.fault != Fault.BadJson && record.fault != Fault.JsonTooDeep) record.fault = Fault.None;
  record.fail(Fault.BadJson, at);
  record.end = trimEnd(record.start, end);
  record.setBoardText(record.start, record.start);
  record.isVerbatim = false;
  record.clearFields(plan.fieldCount);
}

export function readJsonLines(): u32 {
  expectKeys();
  let at = skipBlanks(cursor.at, cursor.end);
  let count: u32 = 0;
  while (at < cursor.end && hasRoom(count)) {
    const record = recordAt(count++);
    const valueEnd = readJsonRecord(record, at);
    const lineEnd = findLineEnd(max(at, valueEnd));
    if (!valueEnd || skipBlanks(valueEnd, lineEnd) != lineEnd) failRecord(record, valueEnd, lineEnd);
    at = skipBlanks(lineEnd, cursor.end);
  }
  cursor.at = at;
  return count;
}

function failArray(record: Record, at: usize, isSecondArray: bool = false): void {
  record.begin(at, trimEnd(at, findLineEnd(at)));
  record.fail(Fault.UnbalancedArray, at, <i32>isSecondArray);
  cursor.at = cursor.end;
  cursor.isClosed = true;
}

function readElement(record: Record, start: usize): void {
  const valueEnd = readJsonRecord(record, start);
  let end = valueEnd ? skipBlanks(valueEnd, cursor.end) : start;
  if (!valueEnd || (byteAt(end) != COMMA && byteAt(end) != CLOSE_BRACKET)) {
    const isWhole = end == cursor.end;
    end = findElementEnd(start, cursor.end);
    const awaitsComma = end == cursor.end && !cursor.isLast && isGap(trimEnd(start, end), end);
    if (!awaitsComma && (end >= cursor.end || byteAt(end) == CLOSE_BRACE)) return failArray(record, start);
    if (!isWhole) failRecord(record, valueEnd, end);
  }
  cursor.at = end + <usize>(byteAt(end) == COMMA);
}

function opensRecords(bracket: usize): bool {
  const first = skipBlanks(bracket + 1, cursor.end);
  if (byteAt(first) == QUOTE) return guessRules(first + 1, findStringEnd(first)) != NO_RULES;
  return (byteAt(first) | LOWER) == OPEN_BRACE;
}

/** Skips the rest of the objects around the array. Returns false, with the fault in `record`, if they are malformed. */
function closeArray(record: Record, bracket: usize): bool {
  const end = cursor.end;
  let at = bracket + 1;
  let depth = plan.wrapperDepth;
  for (; depth && at < end; at++) {
    const byte = byteAt(at);
    if (byte == QUOTE) at = findStringEnd(at);
    depth += <u32>(byte == OPEN_BRACE) - <u32>(byte == CLOSE_BRACE);
    if (byte != OPEN_BRACKET || !opensRecords(at)) continue;
    failArray(record, at, true);
    return false;
  }
  cursor.at = skipBlanks(min(at, end), end);
  cursor.isClosed = true;
  if (!depth && cursor.at == end) return true;
  failArray(record, depth ? bracket : cursor.at);
  return false;
}

export function readJsonArray(): u32 {
  expectKeys();
  let count: u32 = 0;
  while (hasRoom(count) && !cursor.isClosed) {
    const at = skipBlanks(cursor.at, cursor.end);
    if (at >= cursor.end) {
      if (cursor.isLast) failArray(recordAt(count++), trimEnd(cursor.at, cursor.end));
      cursor.at = cursor.end;
      break;
    }
    if (byteAt(at) == CLOSE_BRACKET) count += <u32>!closeArray(recordAt(count), at);
    // The comma of an element in an earlier chunk.
    else if (byteAt(at) == COMMA && isGap(cursor.at, at)) cursor.at = at + 1;
    else readElement(recordAt(count++), at);
  }
  return count;
}
