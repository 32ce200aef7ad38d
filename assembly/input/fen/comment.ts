// What follows a FEN: a variant's extra field, or EPD operations such as `bm Nf3; id "WAC.001";`.

import { Input, Option, Warning } from '../../abi';
import { byteAt, PLUS, QUOTE, SEMICOLON } from '../../core/bytes';
import { plan } from '../../core/plan';
import { FieldKind, Record } from '../../core/record';
import { contains, skipBlanks, skipDigits, trimEnd } from '../../core/scan';
import { warn } from '../../core/tally';
import { findKey } from '../keys';
import { findMovesInComment } from '../moves';
import { endsField, findFieldEnd } from './placement';

/** Three-check's count of checks: `+0+3` or `3+3`. */
function isVariantField(start: usize, end: usize): bool {
  const first = start + <usize>(byteAt(start) == PLUS);
  const plus = skipDigits(first, end);
  if (plus != first + 1 || plus >= end || byteAt(plus) != PLUS) return false;
  return skipDigits(plus + 1, end) == plus + 2 && endsField(plus + 2, end);
}

function findOperationEnd(at: usize, end: usize): usize {
  for (let isQuoted = false; at < end && (isQuoted || byteAt(at) != SEMICOLON); at++)
    if (byteAt(at) == QUOTE) isQuoted = !isQuoted;
  return at;
}

/** An opcode's field is its operands, without the quotes of a lone string. If an opcode repeats, the first counts. */
function readOperations(record: Record): void {
  const end = record.commentEnd;
  for (let at = record.commentStart; at < end;) {
    const stop = findOperationEnd(at, end);
    const opcodeEnd = findFieldEnd(at, stop);
    const field = findKey(at, opcodeEnd);
    if (field >= 0 && record.field(field).kind == FieldKind.Absent) {
      const first = skipBlanks(opcodeEnd, stop);
      const last = trimEnd(first, stop) - 1;
      const isString = first < last && byteAt(first) == QUOTE && byteAt(last) == QUOTE;
      const quotes = <usize>(isString && !contains(first + 1, last, QUOTE));
      record.field(field).set(FieldKind.Text, first + quotes, last + 1 - quotes);
    }
    at = skipBlanks(stop + 1, end);
  }
}

/** The record's comment must not be empty. */
export function readComment(record: Record): void {
  if (isVariantField(record.commentStart, record.commentEnd)) warn(Warning.Variant);
  else if (plan.has(Option.WarnOfComments) && !findMovesInComment(record)) warn(Warning.Comment);
  if (plan.columnCount < plan.fieldCount && plan.input == Input.Fen) readOperations(record);
}
