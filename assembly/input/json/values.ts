// Checks one JSON record, and notes its top-level members and its board on the way.
// Each function returns the end of what it read, or 0 once the record has a fault.

import { Fault, Input, MAX_JSON_DEPTH, Option, Output } from '../../abi';
import { fieldStore, scratch } from '../../core/buffers';
import {
  ascii,
  bitsOf,
  byteAt,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  DASH,
  DOT,
  LOWER,
  OPEN_BRACE,
  OPEN_BRACKET,
  PLUS,
  QUOTE,
  SPACE,
  TAB,
  ZERO,
} from '../../core/bytes';
import { CELL_BYTES } from '../../core/cell';
import { plan, Text } from '../../core/plan';
import { Field, FIELD_BYTES, FieldKind, Record } from '../../core/record';
import { isDigit, isLineBreak } from '../../core/scan';
import { cursor } from '../cursor';
import { findKey, keyOf } from '../keys';
import { failWithoutBoard, followPaths, setField, setJsonBoard, setNormalisedField, skipNonFinite } from './fields';
import { findStringStop, finishString, unescape } from './strings';

let record: Record = changetype<Record>(0);
/** True until the record has a space, or a number that JSON lacks. */
let isCompact = false;
/** Counts what a field cannot keep as it is: line breaks, and for JSON output the numbers that JSON lacks. */
let irregularities: u32 = 0;
let hasBoard = false;
let expectedField: u32 = 0;
/** How many of the plan's first keys are short, and spelled in JSON as they are. */
let plainKeyCount: u32 = 0;
/** The field whose key leads to the board, or -1. */
let pathField: i32 = -1;

function fail(fault: Fault, at: usize): usize {
  record.fail(fault, at);
  return 0;
}

function skipNuls(at: usize): usize {
  while (!byteAt(at)) at++;
  return at;
}

/** NULs at the end of a line count as space, and so do line breaks in an array of records. */
function skipSomeSpace(at: usize): usize {
  isCompact = false;
  for (; at < cursor.end; at++) {
    const byte = byteAt(at);
    if (isLineBreak(byte) && plan.input == Input.JsonArray) irregularities++;
    else if (!byte && isLineBreak(byteAt(skipNuls(at)))) at = skipNuls(at) - 1;
    else if (byte != SPACE && byte != TAB) break;
  }
  return at;
}


@inline
function skipSpace(at: usize): usize {
  return byteAt(at) > SPACE ? at : skipSomeSpace(at);
}

/** Eight at a time: adding 0x76 sets the top bit of a byte above 9. */
@inline
function skipDigits(at: usize): usize {
  while (true) {
    const values = load<u64>(at) ^ 0x3030_3030_3030_3030;
    const others = ((values + 0x7676_7676_7676_7676) | values) & 0x8080_8080_8080_8080;
    if (others) return at + ((<usize>ctz(others)) >> 3);
    at += 8;
  }
}

function readNonFinite(start: usize, digits: usize): usize {
  const end = skipNonFinite(start);
  isCompact = false;
  irregularities += <u32>(plan.output == Output.JsonLines);
  return end ? end : fail(Fault.BadJson, digits);
}

function readNumber(start: usize): usize {
  let at = start + <usize>(byteAt(start) == DASH);
  if (!isDigit(byteAt(at))) return readNonFinite(start, at);
  at = byteAt(at) == ZERO ? at + 1 : skipDigits(at);
  if (byteAt(at) == DOT) {
    if (!isDigit(byteAt(++at))) return fail(Fault.BadJson, at);
    at = skipDigits(at);
  }
  if ((byteAt(at) | LOWER) == ascii('e')) {
    at++;
    if (byteAt(at) == DASH || byteAt(at) == PLUS) at++;
    if (!isDigit(byteAt(at))) return fail(Fault.BadJson, at);
    at = skipDigits(at);
  }
  return at;
}

const NULL: u32 = 0x6c6c756e;
const TRUE: u32 = 0x65757274;
const ALSE: u32 = 0x65736c61;

/** The number of the plan's field for a key, or -1. Even after a gap, records mostly keep one order of keys. */
@inline
function findField(start: usize, end: usize): i32 {
  if (expectedField < plan.fieldCount && keyOf(expectedField).equals(start, end)) return expectedField++;
  const field = findKey(start, end);
  if (field >= 0) expectedField = field + 1;
  return field;
}

/** Prepares the fast path for the plan's keys. It must run before each block of records. */
export function expectKeys(): void {
  plainKeyCount = 0;
  for (let key = plan.keys; plainKeyCount < plan.fieldCount; key = key.next, plainKeyCount++)
    if (key.length > 32 || !key.isPlain(0xff)) break;
  pathField = plan.pathLength ? findKey(plan.path.start, plan.path.end) : -1;
}

/** Makes room for a member that the plan has no key for, and returns its number. */
function addOtherField(key: usize, keyEnd: usize): u32 {
  fieldStore.take(FIELD_BYTES);
  const field = record.field(record.fieldCount);
  field.set(FieldKind.Absent, key, key);
  field.keyStart = key;
  field.keyEnd = keyEnd;
  return record.fieldCount++;
}

function setBoard(start: usize, end: usize, mayHaveEscapes: bool): void {
  if (hasBoard) record.fail(Fault.DuplicateKey, start);
  hasBoard = setJsonBoard(record, start, end, mayHaveEscapes);
}

/** The end of a string without escapes, as most values are; or 0 for any other value. */
@inline
function skipPlainString(at: usize): usize {
  if (byteAt(at) != QUOTE) return 0;
  const stop = findStringStop(at + 1);
  return byteAt(stop) == QUOTE ? stop + 1 : 0;
}

/** The end of a whole number above 0 that a comma or a brace follows; or 0 for any other value. */
function skipPlainNumber(at: usize): usize {
  if (byteAt(at) - (ZERO + 1) >= 9) return 0;
  const end = skipDigits(at);
  return byteAt(end) == COMMA || byteAt(end) == CLOSE_BRACE ? end : 0;
}

/** Reads a value, and keeps it as the board, as field number `field` unless that is -1, or as both. */
function readMember(value: usize, depth: u32, pathKey: Text | null, field: i32, isBoard: bool): usize {
  const before = irregularities;
  const plainEnd = skipPlainString(value);
  const end = plainEnd ? plainEnd : readValue(value, depth, pathKey);
  if (!end) return 0;
  if (isBoard) setBoard(value, end, !plainEnd);
  if (field < 0) return end;
  if (irregularities == before) setField(record.field(field), value, end, !plainEnd);
  else setNormalisedField(record.field(field), value, end);
  return end;
}

function readArray(opening: usize, depth: u32): usize {
  const columns = depth == 1 && plan.has(Option.ArrayRecords) ? plan.columnCount : 0;
  let at = skipSpace(opening + 1);
  if (byteAt(at) == CLOSE_BRACKET) return at + 1;
  for (let index: u32 = 0; at; index++) {
    at = index < columns ? readMember(at, depth, null, index, index == plan.boardField) : readValue(at, depth, null);
    if (!at) break;
    at = skipSpace(at);
    if (byteAt(at) == CLOSE_BRACKET) {
      if (columns && index >= columns) record.fail(Fault.TooManyFields, opening, index + 1, columns);
      return at + 1;
    }
    if (byteAt(at) != COMMA) return fail(Fault.BadJson, at);
    at = skipSpace(at + 1);
  }
  return 0;
}

/** Reads an object from the member at `at` on. `pathKey` is the key that leads on to the board, if it is on the way there. */
function readMembers(at: usize, depth: u32, pathKey: Text | null): usize {
  while (byteAt(at) == QUOTE) {
    const key = at;
    let name = key + 1;
    let nameEnd = findStringStop(name);
    let keyEnd = nameEnd + 1;
    if (byteAt(nameEnd) != QUOTE) {
      if (!(keyEnd = finishString(nameEnd))) break;
      name = unescape(name, keyEnd - 1);
      nameEnd = scratch.next;
    }
    const isOnPath = pathKey != null && changetype<Text>(pathKey).equals(name, nameEnd);
    const isBoard = isOnPath && depth == plan.pathLength;
    let field = depth == 1 ? findField(name, nameEnd) : -1;
    const isRepeated = field >= 0 && record.field(field).kind != FieldKind.Absent;
    if (depth == 1 && field < 0) field = addOtherField(key, keyEnd);

    at = skipSpace(keyEnd);
    if (byteAt(at) != COLON) break;
    at = skipSpace(at + 1);
    if (field < 0 && !isOnPath) at = skipPlainNumber(at) || readValue(at, depth, null);
    else at = readMember(at, depth, isOnPath && !isBoard ? changetype<Text>(pathKey).next : null, field, isBoard);
    if (!at) return 0;
    if (isRepeated) record.fail(Fault.DuplicateKey, key);

    at = skipSpace(at);
    if (byteAt(at) == CLOSE_BRACE) return at + 1;
    if (byteAt(at) != COMMA) break;
    at = skipSpace(at + 1);
  }
  return fail(Fault.BadJson, at);
}

const QUOTE_AND_COLON: u16 = 0x3a22;

/** Reads members for as long as they have the plan's keys in the plan's order, and leaves the rest to `readMembers`. */
function readExpectedMembers(at: usize): usize {
  const keepsQuotes = plan.output == Output.JsonLines;
  const fields = record.fields;
  let key = plan.keys;
  for (let index: u32 = 0; index < plainKeyCount; index++, key = key.next) {
    const closing = at + 1 + key.length;
    const front = bitsOf(i8x16.eq(v128.load(key.start), v128.load(at, 1)));
    const back = bitsOf(i8x16.eq(v128.load(key.start, 16), v128.load(at, 17)));
    if (ctz(~(front | (back << 16))) < key.length) break;
    if ((byteAt(at) ^ QUOTE) | (load<u16>(closing) ^ QUOTE_AND_COLON)) break;
    const field = changetype<Field>(fields + index * FIELD_BYTES);
    const value = skipSpace(closing + 2);
    if (index == pathField) {
      const isBoard = plan.pathLength == 1;
      if (!(at = readMember(value, 1, isBoard ? null : plan.path.next, index, isBoard))) return 0;
    } else if ((at = skipPlainString(value))) {
      if (keepsQuotes) field.set(FieldKind.Json, value, at);
      else field.set(FieldKind.Text, value + 1, at - 1);
    } else if ((at = skipPlainNumber(value))) {
      field.set(FieldKind.Json, value, at);
    } else if (!(at = readMember(value, 1, null, index, false))) {
      return 0;
    }
    if (byteAt(at) != COMMA) {
      at = skipSpace(at);
      if (byteAt(at) == CLOSE_BRACE) {
        record.isVerbatim = isCompact && (index + 1) * CELL_BYTES == plan.copiedBytes;
        return at + 1;
      }
      if (byteAt(at) != COMMA) return fail(Fault.BadJson, at);
    }
    at = skipSpace(at + 1);
  }
  return readMembers(at, 1, plan.pathLength ? plan.path : null);
}

/** `depth` counts the objects and arrays around the value. */
function readValue(at: usize, depth: u32, pathKey: Text | null): usize {
  const first = byteAt(at);
  if (first == QUOTE) {
    const end = finishString(findStringStop(at + 1));
    return end ? end : fail(Fault.BadJson, at);
  }
  if (first == OPEN_BRACE || first == OPEN_BRACKET) {
    if (depth == MAX_JSON_DEPTH) return fail(Fault.JsonTooDeep, at);
    if (first == OPEN_BRACKET) return readArray(at, depth + 1);
    at = skipSpace(at + 1);
    if (byteAt(at) == CLOSE_BRACE) return at + 1;
    return depth ? readMembers(at, depth + 1, pathKey) : readExpectedMembers(at);
  }
  if (load<u32>(at) == NULL || load<u32>(at) == TRUE) return at + 4;
  return first == ascii('f') && load<u32>(at, 1) == ALSE ? at + 5 : readNumber(at);
}

/** Reads the value at `start`, and returns its end, or 0 when it is not JSON. */
export function readJsonRecord(target: Record, start: usize): usize {
  record = target;
  isCompact = true;
  hasBoard = false;
  expectedField = 0;
  target.begin(start, start);
  target.fields = fieldStore.take(plan.fieldCount * FIELD_BYTES);
  target.clearFields(plan.fieldCount);
  const valueEnd = readValue(start, 0, plan.pathLength ? plan.path : null);
  if (!valueEnd) return 0;
  target.end = valueEnd;
  if (!plan.pathLength) setBoard(start, valueEnd, !skipPlainString(start));
  if (plan.pathOverlap) followPaths(target);
  if (!hasBoard) failWithoutBoard(target);
  if (target.fieldCount > plan.fieldCount && plan.has(Option.RefuseNewKeys)) {
    const field = target.field(plan.fieldCount);
    target.fail(Fault.NewKey, field.keyStart, <i32>(field.keyEnd - field.keyStart));
  }
  return valueEnd;
}
