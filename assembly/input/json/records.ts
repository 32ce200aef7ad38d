// The `json` format: a record a line, or the elements of one array whose opening bracket the host has passed.

import { Fault } from '../../abi';
import { recordAt } from '../../core/block';
import { fieldStore } from '../../core/buffers';
import {
  BACKSLASH,
  bitsOf,
  byteAt,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COMMA,
  findLineEnd,
  isLineBreak,
  LOWER,
  matches,
  OPEN_BRACE,
  QUOTE,
  skipBlanks,
  trimEnd,
} from '../../core/bytes';
import { plan } from '../../core/plan';
import { Record } from '../../core/record';
import { BLOCK_FIELD_BYTES, cursor } from '../cursor';
import { findStringStop } from './strings';
import { clearFields, readJsonRecord } from './values';


@inline
function hasRoom(count: u32): bool {
  return count < plan.blockSize && fieldStore.used < BLOCK_FIELD_BYTES;
}

/** Makes the record a broken one that ends at `end`; `at` is where reading stopped if nothing was wrong before. */
function breakRecord(record: Record, at: usize, end: usize): void {
  if (record.fault != Fault.BadJson && record.fault != Fault.JsonTooDeep) record.fault = Fault.None;
  record.fail(Fault.BadJson, at);
  record.end = trimEnd(record.start, end);
  record.setBoardText(record.start, record.start);
  clearFields(record);
}

export function readJsonLines(): u32 {
  let at = skipBlanks(cursor.at, cursor.end);
  let count: u32 = 0;
  while (at < cursor.end && hasRoom(count)) {
    const record = recordAt(count++);
    const lineEnd = findLineEnd(at);
    const valueEnd = readJsonRecord(record, at, lineEnd);
    if (!valueEnd || skipBlanks(valueEnd, lineEnd) != lineEnd) breakRecord(record, valueEnd, lineEnd);
    at = skipBlanks(lineEnd, cursor.end);
  }
  cursor.at = at;
  return count;
}

/** The closing quote of a string, well-formed or not; or the line break or end that cuts it short. */
function findStringEnd(opening: usize): usize {
  let at = findStringStop(opening + 1);
  while (byteAt(at) != QUOTE && !isLineBreak(byteAt(at))) {
    at = findStringStop(at + 1 + <usize>(byteAt(at) == BACKSLASH && !isLineBreak(byteAt(at + 1))));
  }
  return at;
}

/** The comma or closer that ends the element at `at`, going by brackets and strings alone; `end` if none does. */
function findElementEnd(at: usize, end: usize): usize {
  let depth: u32 = 0;
  while (at < end) {
    const bytes = v128.load(at);
    // Setting the case bit turns brackets into braces.
    const folded = v128.or(bytes, i8x16.splat(<i8>LOWER));
    const marks = v128.or(matches(bytes, QUOTE), matches(bytes, COMMA));
    const found = bitsOf(v128.or(marks, v128.or(matches(folded, OPEN_BRACE), matches(folded, CLOSE_BRACE))));
    at += found ? ctz(found) : 16;
    if (!found) continue;
    const byte = byteAt(at);
    if (byte == QUOTE) {
      at = findStringEnd(at);
      if (byteAt(at) != QUOTE) return end;
    } else if ((byte | LOWER) == OPEN_BRACE) depth++;
    else if (!depth) return at;
    else if (byte != COMMA) depth--;
    at++;
  }
  return end;
}

function failArray(record: Record, at: usize): void {
  record.begin(at, trimEnd(at, findLineEnd(at)));
  record.fail(Fault.UnbalancedArray, at);
  cursor.at = cursor.end;
  cursor.isClosed = true;
}

function readElement(record: Record, start: usize): void {
  const valueEnd = readJsonRecord(record, start, cursor.end);
  let end = valueEnd ? skipBlanks(valueEnd, cursor.end) : start;
  if (!valueEnd || (byteAt(end) != COMMA && byteAt(end) != CLOSE_BRACKET)) {
    end = findElementEnd(start, cursor.end);
    if (end == cursor.end || byteAt(end) == CLOSE_BRACE) return failArray(record, start);
    breakRecord(record, valueEnd, end);
  }
  cursor.at = end + <usize>(byteAt(end) == COMMA);
}

export function readJsonArray(): u32 {
  let count: u32 = 0;
  while (hasRoom(count) && !cursor.isClosed) {
    const at = skipBlanks(cursor.at, cursor.end);
    if (at >= cursor.end) {
      if (cursor.isLast) failArray(recordAt(count++), trimEnd(cursor.at, cursor.end));
      cursor.at = cursor.end;
      break;
    }
    if (byteAt(at) != CLOSE_BRACKET) {
      readElement(recordAt(count++), at);
      continue;
    }
    cursor.at = skipBlanks(at + 1, cursor.end);
    cursor.isClosed = true;
    if (cursor.at < cursor.end) failArray(recordAt(count++), cursor.at);
  }
  return count;
}

/** The last start of an element in a window that begins at one, or 0. */
export function findJsonArrayCut(start: usize, end: usize): usize {
  let cut: usize = 0;
  for (let at = findElementEnd(start, end); at < end && byteAt(at) == COMMA; at = findElementEnd(cut, end))
    cut = at + 1;
  // A chunk that starts on its first element's line has the right line to report if that element never ends.
  return cut && skipBlanks(cut, end) < end ? skipBlanks(cut, end) : cut;
}
