// A cell's value in binary, as `Output.Values` and `Output.Members` both hold it.

import { CellType, MaskLayout } from '../abi';
import { recordOf } from '../core/block';
import { Cell } from '../core/cell';
import { fitsType, floatOf, integerOf } from '../core/numbers';
import { plan } from '../core/plan';
import { Field } from '../core/record';
import { Row } from '../core/row';
import { hasKey, indexOf, writeMask, writeWord } from './cells';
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

/** Writes nothing for an empty value. `type` is the cell's; as a constant, it leaves only its own case. */
@inline
export function writeValue(out: usize, type: CellType, cell: Cell, row: Row): usize {
  const address = cell.address(row);
  switch (type) {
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
      return writeNumberField(out, recordOf(row).field(cell.location), type);
    default:
      return unreachable();
  }
}
