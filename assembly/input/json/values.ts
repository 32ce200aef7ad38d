// Checks one JSON record, and notes its top-level members and its board on the way.
// Each function returns the end of what it read, or 0 once the record has a fault.

import { Fault, MAX_JSON_DEPTH, Option, Output, Rules } from '../../abi';
import { fieldStore, scratch } from '../../core/buffers';
import {
  ascii,
  BACKSLASH,
  byteAt,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  DASH,
  isDigit,
  isLineBreak,
  LOWER,
  OPEN_BRACE,
  OPEN_BRACKET,
  put,
  QUOTE,
  sameBytes,
  SPACE,
  TAB,
  ZERO,
} from '../../core/bytes';
import { plan, Text } from '../../core/plan';
import { FIELD_BYTES, FieldKind, Record } from '../../core/record';
import { hasEscape, skipString, unescape } from './strings';

let record: Record = changetype<Record>(0);
let limit: usize = 0;
let lineBreaksSeen: u32 = 0;
let hasBoard = false;
/** The unescaped key of the member that is being read. */
let keyStart: usize = 0;
let keyLength: usize = 0;
let likelyField: u32 = 0;
let likelyKey: Text = changetype<Text>(0);

function fail(fault: Fault, at: usize): usize {
  record.fail(fault, at);
  return 0;
}

function skipNuls(at: usize): usize {
  while (!byteAt(at)) at++;
  return at;
}

/** NULs at the end of a line count as space. */
function skipSomeSpace(at: usize): usize {
  for (; at < limit; at++) {
    const byte = byteAt(at);
    if (isLineBreak(byte)) lineBreaksSeen++;
    else if (!byte && isLineBreak(byteAt(skipNuls(at)))) at = skipNuls(at) - 1;
    else if (byte != SPACE && byte != TAB) break;
  }
  return at;
}


@inline
function skipSpace(at: usize): usize {
  return byteAt(at) > SPACE ? at : skipSomeSpace(at);
}


@inline
function skipDigits(at: usize): usize {
  while (isDigit(byteAt(at))) at++;
  return at;
}

function readNumber(start: usize): usize {
  let at = start + <usize>(byteAt(start) == DASH);
  if (!isDigit(byteAt(at))) return fail(Fault.BadJson, at);
  at = byteAt(at) == ZERO ? at + 1 : skipDigits(at);
  if (byteAt(at) == ascii('.')) {
    if (!isDigit(byteAt(++at))) return fail(Fault.BadJson, at);
    at = skipDigits(at);
  }
  if ((byteAt(at) | LOWER) == ascii('e')) {
    at++;
    if (byteAt(at) == DASH || byteAt(at) == ascii('+')) at++;
    if (!isDigit(byteAt(at))) return fail(Fault.BadJson, at);
    at = skipDigits(at);
  }
  return at;
}

const NULL: u32 = 0x6c6c756e;
const TRUE: u32 = 0x65757274;
const ALSE: u32 = 0x65736c61;

function readArray(opening: usize, depth: u32): usize {
  let at = skipSpace(opening + 1);
  if (byteAt(at) == CLOSE_BRACKET) return at + 1;
  while ((at = readValue(at, depth, null))) {
    at = skipSpace(at);
    if (byteAt(at) == CLOSE_BRACKET) return at + 1;
    if (byteAt(at) != COMMA) return fail(Fault.BadJson, at);
    at = skipSpace(at + 1);
  }
  return 0;
}


@inline
function isKey(key: Text): bool {
  return key.length == keyLength && sameBytes(key.start, keyStart, keyLength);
}

/**
 * The number of the plan's field for the current key, or the number of fields. Records mostly keep one order of keys,
 * so the search starts after the last key found, and goes round.
 */
function findField(): u32 {
  for (let left = plan.fieldCount; left; left--) {
    if (likelyField == plan.fieldCount) {
      likelyField = 0;
      likelyKey = plan.keys;
    }
    const key = likelyKey;
    likelyKey = key.next;
    likelyField++;
    if (isKey(key)) return likelyField - 1;
  }
  return plan.fieldCount;
}

/** Copies a value to `scratch` without the space between its tokens, and returns where it starts there. */
function compact(start: usize, end: usize): usize {
  let out = scratch.next;
  let isQuoted = false;
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    if (isQuoted || byte > SPACE) out = put(out, byte);
    if (byte == BACKSLASH) out = put(out, byteAt(++at));
    if (byte == QUOTE) isQuoted = !isQuoted;
  }
  return scratch.take(out - scratch.next);
}

function setField(index: u32, start: usize, end: usize, spansLines: bool): void {
  const field = record.field(index);
  if (byteAt(start) == ascii('n')) {
    field.set(FieldKind.Null, start, start);
  } else if (spansLines) {
    const text = compact(start, end);
    field.set(FieldKind.Json, text, scratch.next);
  } else if (byteAt(start) != QUOTE || plan.output == Output.JsonLines) {
    field.set(FieldKind.Json, start, end);
  } else if (hasEscape) {
    const text = unescape(start + 1, end - 1);
    field.set(FieldKind.Text, text, scratch.next);
  } else {
    field.set(FieldKind.Text, start + 1, end - 1);
  }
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

function setBoard(start: usize, end: usize): void {
  const first = byteAt(start);
  if (hasBoard) record.fail(Fault.DuplicateKey, start);
  hasBoard = true;
  record.setBoardText(start, end);
  if (first == QUOTE && hasEscape) {
    const text = unescape(start + 1, end - 1);
    record.setBoardText(text, scratch.next);
  } else if (first == QUOTE) {
    record.setBoardText(start + 1, end - 1);
  } else if (first == ascii('n')) {
    record.setBoardText(start, start);
    hasBoard = false;
  } else if (first != OPEN_BRACKET || plan.rules != Rules.ChessCover) {
    record.fail(Fault.NotABoard, record.start);
  }
}

/** `step` is the key that leads on to the board, if this object is on the way there. */
function readObject(opening: usize, depth: u32, step: Text | null): usize {
  let at = skipSpace(opening + 1);
  if (byteAt(at) == CLOSE_BRACE) return at + 1;
  while (byteAt(at) == QUOTE) {
    const key = at;
    const keyEnd = skipString(key);
    if (!keyEnd) break;
    keyStart = key + 1;
    keyLength = keyEnd - key - 2;
    if (hasEscape) {
      keyStart = unescape(key + 1, keyEnd - 1);
      keyLength = scratch.next - keyStart;
    }
    const isOnPath = step != null && isKey(changetype<Text>(step));
    const isBoard = isOnPath && depth == plan.pathLength;
    let field = depth == 1 ? findField() : 0;

    at = skipSpace(keyEnd);
    if (byteAt(at) != COLON) break;
    const value = skipSpace(at + 1);
    const lineBreaksBefore = lineBreaksSeen;
    at = readValue(value, depth, isOnPath && !isBoard ? changetype<Text>(step).next : null);
    if (!at) return 0;
    if (isBoard) setBoard(value, at);
    if (depth == 1) {
      if (field == plan.fieldCount) field = addOtherField(key, keyEnd);
      else if (record.field(field).kind != FieldKind.Absent) record.fail(Fault.DuplicateKey, key);
      setField(field, value, at, lineBreaksSeen != lineBreaksBefore);
    }

    at = skipSpace(at);
    if (byteAt(at) == CLOSE_BRACE) return at + 1;
    if (byteAt(at) != COMMA) break;
    at = skipSpace(at + 1);
  }
  return fail(Fault.BadJson, at);
}

/** `depth` counts the objects and arrays around the value. */
function readValue(at: usize, depth: u32, step: Text | null): usize {
  const first = byteAt(at);
  if (first == QUOTE) {
    const end = skipString(at);
    return end ? end : fail(Fault.BadJson, at);
  }
  if (first == OPEN_BRACE || first == OPEN_BRACKET) {
    if (depth == MAX_JSON_DEPTH) return fail(Fault.JsonTooDeep, at);
    return first == OPEN_BRACE ? readObject(at, depth + 1, step) : readArray(at, depth + 1);
  }
  if (load<u32>(at) == NULL || load<u32>(at) == TRUE) return at + 4;
  return first == ascii('f') && load<u32>(at, 1) == ALSE ? at + 5 : readNumber(at);
}

/** Empties the record's fields, for a new record or one whose JSON turned out to be broken. */
export function clearFields(target: Record): void {
  target.fieldCount = plan.fieldCount;
  for (let index: u32 = 0; index < plan.fieldCount; index++) target.field(index).set(FieldKind.Absent, 0, 0);
}

/** Reads the value at `start`, and returns its end, or 0 when it is not JSON. Spaces are skipped up to `end`. */
export function readJsonRecord(target: Record, start: usize, end: usize): usize {
  record = target;
  limit = end;
  hasBoard = false;
  likelyField = plan.fieldCount;
  target.begin(start, start);
  target.fields = fieldStore.take(plan.fieldCount * FIELD_BYTES);
  clearFields(target);
  const valueEnd = readValue(start, 0, plan.pathLength ? plan.path : null);
  if (!valueEnd) return 0;
  target.end = valueEnd;
  if (!plan.pathLength) setBoard(start, valueEnd);
  if (!hasBoard) target.fail(Fault.MissingField, start);
  if (target.fieldCount > plan.fieldCount && plan.has(Option.RefuseNewKeys)) {
    const field = target.field(plan.fieldCount);
    target.fail(Fault.NewKey, field.keyStart, <i32>(field.keyEnd - field.keyStart));
  }
  return valueEnd;
}
