import { CellType, MaskLayout, NULL_LENGTH } from '../abi';
import { recordOf, rowAt } from '../core/block';
import { Cell, CELL_BYTES, needsMetBy } from '../core/cell';
import { fitsType, floatOf, integerOf } from '../core/numbers';
import { plan } from '../core/plan';
import { Field, FieldKind } from '../core/record';
import { Row } from '../core/row';
import { hasKey, indexOf, numbering, writeMask, writeWord } from './cells';
import { copyUtf8, writeUtf8 } from './utf8';

function writeU64(out: usize, value: u64): usize {
  store<u64>(out, value);
  return out + 8;
}

function writeNumberField(out: usize, field: Field, type: CellType): usize {
  const start = field.trimmedStart;
  const end = field.trimmedEnd;
  if (!fitsType(type, start, end)) return out;
  return writeU64(out, type == CellType.Integer ? integerOf(start, end) : reinterpret<i64>(floatOf(start, end)));
}


@inline
export function writeValue(out: usize, cell: Cell, row: Row): usize {
  const address = cell.address(row);
  switch (cell.type) {
    case CellType.Count:
      return writeU64(out, load<u32>(address)) - 4;
    case CellType.Int32:
      return isNaN(load<f64>(address)) ? out : writeU64(out, <i64>load<f64>(address)) - 4;
    case CellType.Int64:
      return abs(load<f64>(address)) < <f64>i64.MAX_VALUE ? writeU64(out, <i64>load<f64>(address)) : out;
    case CellType.Boolean:
      return writeU64(out, load<u8>(address)) - 7;
    case CellType.Decimal:
    case CellType.Real:
      return isNaN(load<f64>(address)) ? out : writeU64(out, load<u64>(address));
    case CellType.Mask:
      return plan.maskLayout == MaskLayout.Bits64 ? writeU64(out, load<u64>(address)) : writeMask(out, cell, row);
    case CellType.Key:
      return hasKey(address) ? writeU64(out, load<u64>(address)) : out;
    case CellType.Word:
      return writeWord(out, cell.word(row));
    case CellType.Span:
    case CellType.Text:
      return copyUtf8(out, load<usize>(address), load<usize>(address, 4));
    case CellType.File:
      return writeUtf8(out, plan.file.start, plan.file.end, false);
    case CellType.Index:
      return writeU64(out, indexOf(row));
    case CellType.Integer:
    case CellType.Float:
      return writeNumberField(out, recordOf(row).field(cell.location), cell.type);
    default:
      return unreachable();
  }
}

export function writeValues(out: usize, count: u32): usize {
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    if (!row.isWritten) continue;
    const met = needsMetBy(row);
    const record = recordOf(row);
    store<u32>(out, numbering.firstInChunk + row.recordIndex);
    out += 4;
    for (let at = plan.cells; at < plan.cellsEnd; at += CELL_BYTES) {
      const cell = changetype<Cell>(at);
      const value = out + 4;
      let end = value;
      let lengthIfEmpty = NULL_LENGTH;
      if (cell.type == CellType.Field) {
        const field = record.field(cell.location);
        end = copyUtf8(value, field.start, field.end);
        lengthIfEmpty = select<i32>(0, NULL_LENGTH, field.kind == FieldKind.Text);
      } else if (cell.isAvailable(met)) end = writeValue(value, cell, row);
      store<i32>(out, select<i32>(<i32>(end - value), lengthIfEmpty, end > value));
      out = end;
    }
  }
  return out;
}
