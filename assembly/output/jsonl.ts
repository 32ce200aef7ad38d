import { CellType, isField, Option, Warning } from '../abi';
import { recordOf, rowAt } from '../core/block';
import { CLOSE_BRACE, COLON, COMMA, copyBytes, LF, OPEN_BRACE, put, putNumber, QUOTE } from '../core/bytes';
import { Cell, CELL_BYTES, reachOf, wordLength } from '../core/cell';
import { fitsType, isDecimal, putDecimal } from '../core/numbers';
import { plan } from '../core/plan';
import { Field, FieldKind } from '../core/record';
import { Row } from '../core/row';
import { warn } from '../core/tally';
import { indexOf, putKey, putMask, putReal, putThousandths, putTruth, putWord } from './cells';
import { copyUtf8, putUtf8 } from './utf8';


@inline
function putNull(out: usize): usize {
  store<u32>(out, 0x6c6c756e);
  return out + 4;
}


@inline
function putString(out: usize, start: usize, end: usize): usize {
  return put(putUtf8(put(out, QUOTE), start, end, true), QUOTE);
}


@inline
function putField(out: usize, field: Field): usize {
  if (field.kind == FieldKind.Json) return copyUtf8(out, field.start, field.end);
  return field.kind == FieldKind.Text ? putString(out, field.start, field.end) : putNull(out);
}

function putNumberField(out: usize, field: Field, type: CellType): usize {
  const start = field.bareStart;
  const end = field.bareEnd;
  if (!fitsType(type, start, end)) return putNull(out);
  if (isDecimal(start, end)) return putDecimal(out, start, end, type == CellType.Integer);
  warn(Warning.NotFinite);
  return putNull(out);
}

function putOtherFields(out: usize, row: Row): usize {
  for (let index = plan.fieldCount; index < recordOf(row).fieldCount; index++) {
    const field = recordOf(row).field(index);
    out = put(putField(put(putUtf8(out, field.keyStart, field.keyEnd, false), COLON), field), COMMA);
  }
  return out;
}


@inline
function putValue(out: usize, cell: Cell, row: Row): usize {
  const address = cell.address(row);
  switch (cell.type) {
    case CellType.Count:
      return putNumber(out, load<u32>(address));
    case CellType.Whole:
    case CellType.Decimal:
      return isNaN(load<f64>(address)) ? putNull(out) : putThousandths(out, load<f64>(address));
    case CellType.Mask:
      return put(putMask(put(out, QUOTE), cell, row), QUOTE);
    case CellType.Key:
      return put(putKey(put(out, QUOTE), address), QUOTE);
    case CellType.Word:
      return wordLength(cell.word(row)) ? put(putWord(put(out, QUOTE), cell.word(row)), QUOTE) : putNull(out);
    case CellType.Long:
    case CellType.Real:
      return isNaN(load<f64>(address)) ? putNull(out) : putReal(out, load<f64>(address));
    case CellType.Truth:
      return putTruth(out, address);
    case CellType.Span:
    case CellType.Text:
      return load<usize>(address) == load<usize>(address, 4)
        ? putNull(out)
        : putString(out, load<usize>(address), load<usize>(address, 4));
    case CellType.File:
      return putString(out, plan.file.start, plan.file.end);
    case CellType.Index:
      return putNumber(out, indexOf(row));
    case CellType.Field:
      return putField(out, recordOf(row).field(cell.place));
    case CellType.Integer:
    case CellType.Float:
      return putNumberField(out, recordOf(row).field(cell.place), cell.type);
    default:
      return unreachable();
  }
}


@inline
function putName(out: usize, cell: Cell): usize {
  if (!cell.hasPlainName) return put(putString(out, cell.nameStart, cell.nameEnd), COLON);
  return put(put(copyBytes(put(out, QUOTE), cell.nameStart, cell.nameEnd), QUOTE), COLON);
}

export function writeJsonLines(out: usize, count: u32): usize {
  const omitsAbsent = plan.has(Option.OmitAbsent);
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    if (!row.isWritten) continue;
    const reach = reachOf(row);
    const record = recordOf(row);
    const members = put(out, OPEN_BRACE);
    out = record.isVerbatim ? put(copyUtf8(members, record.start + 1, record.end - 1), COMMA) : members;
    for (let at = plan.cells + (record.isVerbatim ? plan.copiedBytes : 0); at < plan.cellsEnd; at += CELL_BYTES) {
      const cell = changetype<Cell>(at);
      if (cell.type == CellType.OtherFields) {
        out = putOtherFields(out, row);
      } else if (!omitsAbsent || !isField(cell.type) || record.field(cell.place).kind != FieldKind.Absent) {
        out = putName(out, cell);
        out = put(cell.isWithin(reach) ? putValue(out, cell, row) : putNull(out), COMMA);
      }
    }
    out = put(put(out == members ? out : out - 1, CLOSE_BRACE), LF);
  }
  return out;
}
