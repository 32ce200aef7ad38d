import { CellType, isField, Option, Warning } from '../abi';
import { recordOf, rowAt } from '../core/block';
import { CLOSE_BRACE, COLON, COMMA, copyBytes, LF, OPEN_BRACE, QUOTE, writeByte } from '../core/bytes';
import { Cell, CELL_BYTES, needsMetBy, wordLength } from '../core/cell';
import { fitsType, isDecimal, writeDecimal, writeNumber } from '../core/numbers';
import { plan } from '../core/plan';
import { Field, FieldKind } from '../core/record';
import { Row } from '../core/row';
import { warn } from '../core/tally';
import { hasKey, indexOf, writeBoolean, writeKey, writeMask, writeReal, writeThousandths, writeWord } from './cells';
import { copyUtf8, writeUtf8 } from './utf8';

function writeNull(out: usize): usize {
  store<u32>(out, 0x6c6c756e);
  return out + 4;
}


@inline
function writeString(out: usize, start: usize, end: usize): usize {
  return writeByte(writeUtf8(writeByte(out, QUOTE), start, end, true), QUOTE);
}


@inline
function writeField(out: usize, field: Field): usize {
  if (field.kind == FieldKind.Json) return copyUtf8(out, field.start, field.end);
  return field.kind == FieldKind.Text ? writeString(out, field.start, field.end) : writeNull(out);
}

function writeNumberField(out: usize, field: Field, type: CellType): usize {
  const start = field.trimmedStart;
  const end = field.trimmedEnd;
  if (!fitsType(type, start, end)) return writeNull(out);
  if (isDecimal(start, end)) return writeDecimal(out, start, end, type == CellType.Integer);
  warn(Warning.NotFinite);
  return writeNull(out);
}

function writeOtherFields(out: usize, row: Row): usize {
  for (let index = plan.fieldCount; index < recordOf(row).fieldCount; index++) {
    const field = recordOf(row).field(index);
    out = writeByte(writeField(writeByte(writeUtf8(out, field.keyStart, field.keyEnd, false), COLON), field), COMMA);
  }
  return out;
}


@inline
function writeValue(out: usize, cell: Cell, row: Row): usize {
  const address = cell.address(row);
  switch (cell.type) {
    case CellType.Count:
      return writeNumber(out, load<u32>(address));
    case CellType.Int32:
    case CellType.Decimal:
      return isNaN(load<f64>(address)) ? writeNull(out) : writeThousandths(out, load<f64>(address));
    case CellType.Mask:
      return writeByte(writeMask(writeByte(out, QUOTE), cell, row), QUOTE);
    case CellType.Key:
      return hasKey(address) ? writeByte(writeKey(writeByte(out, QUOTE), address), QUOTE) : writeNull(out);
    case CellType.Word:
      return wordLength(cell.word(row))
        ? writeByte(writeWord(writeByte(out, QUOTE), cell.word(row)), QUOTE)
        : writeNull(out);
    case CellType.Int64:
    case CellType.Real:
      return isNaN(load<f64>(address)) ? writeNull(out) : writeReal(out, load<f64>(address));
    case CellType.Boolean:
      return writeBoolean(out, address);
    case CellType.Span:
    case CellType.Text:
      return load<usize>(address) == load<usize>(address, 4)
        ? writeNull(out)
        : writeString(out, load<usize>(address), load<usize>(address, 4));
    case CellType.File:
      return writeString(out, plan.file.start, plan.file.end);
    case CellType.Index:
      return writeNumber(out, indexOf(row));
    case CellType.Field:
      return writeField(out, recordOf(row).field(cell.location));
    case CellType.Integer:
    case CellType.Float:
      return writeNumberField(out, recordOf(row).field(cell.location), cell.type);
    default:
      return unreachable();
  }
}

function writeName(out: usize, cell: Cell): usize {
  if (!cell.hasPlainName) return writeByte(writeString(out, cell.nameStart, cell.nameEnd), COLON);
  return writeByte(writeByte(copyBytes(writeByte(out, QUOTE), cell.nameStart, cell.nameEnd), QUOTE), COLON);
}

export function writeJsonLines(out: usize, count: u32): usize {
  const omitsAbsent = plan.has(Option.OmitAbsent);
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    if (!row.isWritten) continue;
    const met = needsMetBy(row);
    const record = recordOf(row);
    const members = writeByte(out, OPEN_BRACE);
    out = record.isVerbatim ? writeByte(copyUtf8(members, record.start + 1, record.end - 1), COMMA) : members;
    for (let at = plan.cells + (record.isVerbatim ? plan.copiedBytes : 0); at < plan.cellsEnd; at += CELL_BYTES) {
      const cell = changetype<Cell>(at);
      if (cell.type == CellType.OtherFields) {
        out = writeOtherFields(out, row);
      } else if (!omitsAbsent || !isField(cell.type) || record.field(cell.location).kind != FieldKind.Absent) {
        out = writeName(out, cell);
        out = writeByte(cell.isAvailable(met) ? writeValue(out, cell, row) : writeNull(out), COMMA);
      }
    }
    out = writeByte(writeByte(out == members ? out : out - 1, CLOSE_BRACE), LF);
  }
  return out;
}
