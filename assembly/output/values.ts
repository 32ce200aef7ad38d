// Typed cells for the host to take apart: see `Output.Values`. A good record's planes follow as one more cell.

import { NULL_LENGTH, Rules } from '../abi';
import { Cell, CELL_BYTES, CellType, reachOf } from '../core/cell';
import { plan } from '../core/plan';
import { FieldKind, Record, recordAt } from '../core/record';
import { numbering, putMask, putWord } from './cells';
import { putPlanes } from './planes';
import { putUtf8 } from './utf8';


@inline
function putU64(out: usize, value: u64): usize {
  store<u64>(out, value);
  return out + 8;
}


@inline
function putValue(out: usize, cell: Cell, record: Record, index: u32): usize {
  const address = cell.address(record);
  switch (cell.type) {
    case CellType.Count:
      return putU64(out, load<u32>(address)) - 4;
    case CellType.Mask:
      return plan.rules == Rules.Chess ? putU64(out, load<u64>(address)) : putMask(out, cell, record);
    case CellType.Word:
      return putWord(out, cell.word(record));
    case CellType.Span:
      return putUtf8(out, load<usize>(address), load<usize>(address, 4), false);
    case CellType.File:
      return putUtf8(out, plan.file.start, plan.file.end, false);
    case CellType.Index:
      return putU64(out, numbering.firstIndex + index);
    default:
      return putUtf8(out, record.field(cell.place).start, record.field(cell.place).end, false);
  }
}

export function writeValues(out: usize, count: u32): usize {
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    if (!record.isWritten) continue;
    const reach = reachOf(record);
    store<u32>(out, numbering.firstInCall + index);
    out += 4;
    for (let at = plan.cells; at < plan.cellsEnd; at += CELL_BYTES) {
      const cell = changetype<Cell>(at);
      const value = out + 4;
      const end = cell.isWithin(reach) ? putValue(value, cell, record, index) : value;
      const isText = cell.type == CellType.Field && record.field(cell.place).kind == FieldKind.Text;
      store<i32>(out, end > value || isText ? <i32>(end - value) : NULL_LENGTH);
      out = end;
    }
    if (!plan.planeCount) continue;
    const end = record.fault ? out + 4 : putPlanes(out + 4, record);
    store<i32>(out, record.fault ? NULL_LENGTH : <i32>(end - out - 4));
    out = end;
  }
  return out;
}
