// The fast path for a CSV row without quotes, 64 bytes at a time. rows.ts reads any other row.

import { fieldStore } from '../../core/buffers';
import { bitsOfFour, byteAt, loadSplat, SPACE } from '../../core/bytes';
import { plan } from '../../core/plan';
import { Field, FIELD_BYTES, FieldKind, Record } from '../../core/record';
import { isLineBreak } from '../../core/scan';
import { cursor } from '../cursor';

const EQUALS: u32 = 0x3d;
/** The bytes that end the fast path, by their low four bits: NUL, quote, line breaks, and a formula's `!`, `(`, `|`. */
const STOPS = memory.data<u8>([0, 0x21, 0x22, 0, 0, 0, 0, 0, 0x28, 0, 0x0a, 0, 0x7c, 0x0d, 0, 0], 16);

function findStops(bytes: v128, stops: v128, nibble: v128, equals: v128): v128 {
  return v128.or(i8x16.eq(i8x16.swizzle(stops, v128.and(bytes, nibble)), bytes), i8x16.eq(bytes, equals));
}

/** Returns whether it read the row at the cursor. It sets only the fields that the plan reads, and counts the rest. */
@inline
export function readRowFast(record: Record): bool {
  const start = cursor.at;
  const fields = fieldStore.next;
  const fieldsEnd = fields + plan.readFieldCount * FIELD_BYTES;
  const delimiter = i8x16.splat(<i8>plan.inputDelimiter);
  const table = v128.load(STOPS);
  const nibble = loadSplat(15);
  const equals = loadSplat(EQUALS);
  let field = fields;
  let cell = start;
  let cells: u32 = 1;
  let stops: u64;
  let at = start - 64;
  do {
    const a = v128.load((at += 64));
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    let ends = bitsOfFour(
      i8x16.eq(a, delimiter),
      i8x16.eq(b, delimiter),
      i8x16.eq(c, delimiter),
      i8x16.eq(d, delimiter),
    );
    stops =
      ~ends &
      bitsOfFour(
        findStops(a, table, nibble, equals),
        findStops(b, table, nibble, equals),
        findStops(c, table, nibble, equals),
        findStops(d, table, nibble, equals),
      );
    ends &= stops ^ (stops - 1);
    cells += <u32>popcnt(ends);
    for (; field < fieldsEnd; field += FIELD_BYTES) {
      if (!ends) break;
      const end = at + <usize>ctz(ends);
      changetype<Field>(field).set(FieldKind.Text, cell, end);
      cell = end + 1;
      ends &= ends - 1;
    }
  } while (!stops);
  const end = at + <usize>ctz(stops);
  if (cells != plan.fieldCount || !isLineBreak(byteAt(end))) return false;
  if (field < fieldsEnd) changetype<Field>(field).set(FieldKind.Text, cell, end);
  // A board that starts with a blank or a byte order mark may be part of an empty row.
  const board = changetype<Field>(fields + plan.boardField * FIELD_BYTES);
  if (board.start == board.end || load<i8>(board.start) <= <i8>SPACE) return false;

  record.begin(start, end);
  record.setBoardText(board.start, board.end);
  record.fields = fieldStore.take(cells * FIELD_BYTES);
  record.fieldCount = cells;
  record.isVerbatim = plan.copiedBytes != 0;
  cursor.at = end + 1;
  return true;
}
