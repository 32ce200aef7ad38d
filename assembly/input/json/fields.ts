// Makes fields of JSON values: a record's members, and what dotted paths lead to inside those.

import { Fault, Moves, Output, Warning } from '../../abi';
import { scratch } from '../../core/buffers';
import {
  ascii,
  BACKSLASH,
  byteAt,
  DASH,
  DOT,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  sameBytes,
  SPACE,
  writeAscii,
  writeByte,
  ZERO,
} from '../../core/bytes';
import { integerOf } from '../../core/numbers';
import { plan } from '../../core/plan';
import { Field, FieldKind, Record } from '../../core/record';
import { contains, skipBlanks, skipDigits, trimEnd } from '../../core/scan';
import { warn } from '../../core/tally';
import { findKey, keyOf } from '../keys';
import { findElementEnd, findStringEnd } from './bounds';
import { unescape } from './strings';

/** The end of a `NaN`, `Infinity` or `-Infinity`, which Python writes though JSON lacks them; or 0. */
export function skipNonFinite(at: usize): usize {
  if ((load<u32>(at) & 0xffffff) == 0x4e614e) return at + 3;
  at += <usize>(byteAt(at) == DASH);
  return load<u64>(at) == 0x7974696e69666e49 ? at + 8 : 0;
}

/** Sets a field to a copy of a value without line breaks. For JSON output, NaN and Infinity become null. */
export function setNormalisedField(field: Field, start: usize, end: usize): void {
  let out = scratch.next;
  let isQuoted = false;
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    const nonFiniteEnd = isQuoted || plan.output != Output.JsonLines ? 0 : skipNonFinite(at);
    if (nonFiniteEnd) {
      warn(Warning.NotFinite);
      out = writeAscii(out, 'null');
      at = nonFiniteEnd - 1;
    } else if (isQuoted || byte > SPACE) out = writeByte(out, byte);
    if (byte == BACKSLASH) out = writeByte(out, byteAt(++at));
    if (byte == QUOTE) isQuoted = !isQuoted;
  }
  setField(field, scratch.take(out - scratch.next), out, false);
}

/** `mayHaveEscapes` matters only for a string. */
@inline
export function setField(field: Field, start: usize, end: usize, mayHaveEscapes: bool): void {
  if (byteAt(start) == ascii('n')) {
    field.set(FieldKind.Null, start, start);
  } else if (byteAt(start) != QUOTE || plan.output == Output.JsonLines) {
    field.set(FieldKind.Json, start, end);
  } else if (mayHaveEscapes) {
    const text = unescape(start + 1, end - 1);
    field.set(FieldKind.Text, text, scratch.next);
  } else {
    field.set(FieldKind.Text, start + 1, end - 1);
  }
}

/** Makes a value the record's board, and returns false if it is null. */
export function setJsonBoard(record: Record, start: usize, end: usize, mayHaveEscapes: bool): bool {
  const first = byteAt(start);
  const isNull = first == ascii('n');
  record.setBoardText(start, isNull ? start : end);
  if (first == QUOTE && mayHaveEscapes) {
    const text = unescape(start + 1, end - 1);
    record.setBoardText(text, scratch.next);
  } else if (first == QUOTE) {
    record.setBoardText(start + 1, end - 1);
  } else if (!isNull && (first != OPEN_BRACKET || (plan.isGame && plan.moves != Moves.InPlaceOfBoard))) {
    record.fail(Fault.NotABoard, record.start);
  }
  return !isNull;
}

/** For a record whose board is missing or null. Beside moves that is no fault, since the game has the usual start. */
export function failWithoutBoard(record: Record): void {
  const moves = record.field(plan.movesField);
  if (plan.moves != Moves.InField || moves.trimmedStart == moves.trimmedEnd)
    record.fail(Fault.MissingField, record.start);
}

/** Where a path goes on after the key between these quotes, or 0 if it does not start with that key. */
function skipKey(opening: usize, closing: usize, path: usize, pathEnd: usize): usize {
  let key = opening + 1;
  let length = closing - key;
  if (contains(key, closing, BACKSLASH)) {
    key = unescape(key, closing);
    length = scratch.next - key;
    scratch.next = key;
  }
  const rest = path + length;
  return rest <= pathEnd && sameBytes(key, path, length) ? rest : 0;
}

/** Where a path goes on after the number `index`, or 0 if it does not start with that. */
function skipIndex(index: i64, path: usize, pathEnd: usize): usize {
  const rest = skipDigits(path, pathEnd);
  const isPlain = rest - path == 1 || (rest - path - 1 < 9 && byteAt(path) != ZERO);
  return isPlain && integerOf(path, rest) == index ? rest : 0;
}

/** Sets the field to what the path leads to in a well-formed value, and returns whether it leads anywhere. */
function follow(field: Field, start: usize, end: usize, path: usize, pathEnd: usize): bool {
  const isObject = byteAt(start) == OPEN_BRACE;
  if (!isObject && byteAt(start) != OPEN_BRACKET) return false;
  let value = skipBlanks(start + 1, end);
  for (let index: i64 = 0; value < end - 1; index++) {
    const stop = findElementEnd(value, end);
    const closing = isObject ? findStringEnd(value) : 0;
    const rest = isObject ? skipKey(value, closing, path, pathEnd) : skipIndex(index, path, pathEnd);
    if (rest) {
      if (isObject) value = skipBlanks(skipBlanks(closing + 1, end) + 1, end);
      const valueEnd = trimEnd(value, stop);
      if (rest == pathEnd) setField(field, value, valueEnd, contains(value, valueEnd, BACKSLASH));
      if (rest == pathEnd || (byteAt(rest) == DOT && follow(field, value, valueEnd, rest + 1, pathEnd))) return true;
    }
    value = skipBlanks(stop + 1, end);
  }
  return false;
}

/** A member whose key is the whole path comes first. Any key may have dots of its own. */
export function followPaths(record: Record): void {
  for (let index = plan.columnCount; index < plan.fieldCount; index++) {
    const field = record.field(index);
    const path = keyOf(index);
    for (let dot = path.start; dot < path.end && field.kind == FieldKind.Absent; dot++) {
      const outer = byteAt(dot) == DOT ? findKey(path.start, dot) : -1;
      if (outer < 0 || record.field(outer).kind != FieldKind.Json) continue;
      follow(field, record.field(outer).start, record.field(outer).end, dot + 1, path.end);
    }
  }
}
