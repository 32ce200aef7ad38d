// The `csv` and `tsv` formats.

import { Fault, Option } from '../../abi';
import { recordAt } from '../../core/block';
import { fieldStore, scratch } from '../../core/buffers';
import { bitsOf, byteAt, matches, writeByte, QUOTE, SPACE } from '../../core/bytes';
import { plan } from '../../core/plan';
import { Field, FIELD_BYTES, FieldKind, Record } from '../../core/record';
import { contains, isLineBreak, lineBreaks, skipBlanks } from '../../core/scan';
import { BLOCK_FIELD_BYTES, cursor } from '../cursor';
import { readRowFast } from './fast-row';
import { findClosingQuote } from './quotes';

/** A sink for the cells beyond the table's width. */
const SURPLUS = changetype<Field>(memory.data(<i32>FIELD_BYTES, 4));


@inline
function findCellEnd(at: usize, delimiter: u32): usize {
  let found: u32;
  while (!(found = bitsOf(v128.or(matches(v128.load(at), delimiter), lineBreaks(v128.load(at)))))) at += 16;
  return at + ctz(found);
}

function unescapeQuotes(field: Field): void {
  let out = scratch.next;
  for (let at = field.start; at < field.end; at += 1 + <usize>(byteAt(at) == QUOTE)) out = writeByte(out, byteAt(at));
  field.set(FieldKind.Text, scratch.next, out);
  scratch.next = out;
}

function readQuotedCell(record: Record, field: Field, opening: usize): usize {
  const closing = findClosingQuote(opening, cursor.end);
  if (closing == cursor.end) {
    record.fault = Fault.None;
    record.fail(Fault.UnclosedQuote, opening);
    field.set(FieldKind.Text, opening, opening);
    return closing;
  }
  field.set(FieldKind.Text, opening + 1, closing);
  if (contains(opening + 1, closing, QUOTE)) unescapeQuotes(field);
  const end = findCellEnd(closing + 1, plan.inputDelimiter);
  if (skipBlanks(closing + 1, end) != end) {
    record.fail(Fault.BadQuote, record.start);
    field.set(FieldKind.Text, opening, end);
  }
  return end;
}

function isEmpty(field: Field): bool {
  return skipBlanks(field.start, field.end) == field.end;
}

function isEmptyRow(record: Record, cells: u32): bool {
  for (let index: u32 = 0; index < min(cells, plan.fieldCount); index++)
    if (!isEmpty(record.field(index))) return false;
  return !record.fault;
}

/** Reads the row at the cursor. Returns false when it holds nothing. */
function readRow(record: Record): bool {
  const delimiter = plan.inputDelimiter;
  const fieldCount = plan.fieldCount;
  let at = cursor.at;
  let cells: u32 = 0;
  let hasSurplus = false;
  record.begin(at, at);
  record.fields = fieldStore.next;
  record.fieldCount = fieldCount;
  do {
    const field = cells < fieldCount ? record.field(cells) : SURPLUS;
    let opening = at;
    while (byteAt(opening) == SPACE) opening++;
    if (byteAt(opening) == QUOTE) {
      at = readQuotedCell(record, field, opening);
    } else {
      field.set(FieldKind.Text, at, findCellEnd(at, delimiter));
      at = field.end;
      if (byteAt(at) != delimiter) while (field.end > field.start && !byteAt(field.end - 1)) field.end--;
    }
    if (cells++ >= fieldCount && !isEmpty(field)) hasSurplus = true;
  } while (byteAt(at++) == delimiter);
  record.end = at - 1;
  cursor.at = at;

  for (let index = cells; index < fieldCount; index++) record.field(index).set(FieldKind.Absent, at, at);
  if (hasSurplus) record.fail(Fault.TooManyFields, record.start, cells, fieldCount);
  const board = record.field(plan.boardField);
  if (isEmpty(board) && isEmptyRow(record, cells)) return false;
  if (cells < fieldCount && !plan.has(Option.PadRows)) record.fail(Fault.TooFewFields, record.start, cells, fieldCount);
  record.setBoardText(board.start, board.end);
  fieldStore.take(fieldCount * FIELD_BYTES);
  return true;
}

export function readCsv(): u32 {
  let count: u32 = 0;
  let slowRows: u32 = 0;
  while (cursor.at < cursor.end && count < plan.blockSize && fieldStore.used < BLOCK_FIELD_BYTES) {
    if (isLineBreak(byteAt(cursor.at))) {
      cursor.at++;
    } else if (slowRows * 2 < count + 4 && readRowFast(recordAt(count))) {
      count++;
    } else {
      // Once most of a block's rows have missed the fast path, the rest skip it.
      slowRows++;
      if (readRow(recordAt(count))) count++;
    }
  }
  return count;
}
