// Writes `Output.Members`, whose layout abi.ts describes.

import { CellType, isField, NULL_LENGTH } from '../abi';
import { recordOf, rowAt } from '../core/block';
import { writeByte } from '../core/bytes';
import { Cell, CELL_BYTES, needsMetBy } from '../core/cell';
import { plan } from '../core/plan';
import { Field, FieldKind, Record } from '../core/record';
import { writeUtf8 } from './utf8';
import { writeValue } from './values';

/** Stores the length of the cell at `out`, whose value has been written after it. */
function endCell(out: usize, end: usize): usize {
  store<i32>(out, <i32>(end - out - 4));
  return end;
}

function writeField(out: usize, field: Field): usize {
  if (field.kind == FieldKind.Null) return out;
  return writeUtf8(writeByte(out, <u32>(field.kind == FieldKind.Json)), field.start, field.end, false);
}

function writeOtherFields(out: usize, record: Record): usize {
  for (let index = plan.fieldCount; index < record.fieldCount; index++) {
    const field = record.field(index);
    out = endCell(out, writeUtf8(out + 4, field.keyStart, field.keyEnd, false));
    out = endCell(out, writeField(out + 4, field));
  }
  return out;
}

export function writeMembers(out: usize, count: u32): usize {
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    if (!row.isWritten) continue;
    const met = needsMetBy(row);
    for (let at = plan.cells; at < plan.cellsEnd; at += CELL_BYTES) {
      const cell = changetype<Cell>(at);
      const isAbsent = isField(cell.type) && recordOf(row).field(cell.location).kind == FieldKind.Absent;
      if (isAbsent || !cell.isAvailable(met)) {
        store<i32>(out, NULL_LENGTH);
        out += 4;
      } else if (cell.type == CellType.OtherFields) {
        out = endCell(out, writeOtherFields(out + 4, recordOf(row)));
      } else if (cell.type == CellType.Field) {
        out = endCell(out, writeField(out + 4, recordOf(row).field(cell.location)));
      } else {
        out = endCell(out, writeValue(out + 4, cell.type, cell, row));
      }
    }
  }
  return out;
}
