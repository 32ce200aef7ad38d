import { Option } from '../abi';
import { CLOSE_BRACE, COLON, COMMA, LF, OPEN_BRACE, put, putNumber, QUOTE } from '../core/bytes';
import { Cell, CELL_BYTES, CellType, reachOf, wordLength } from '../core/cell';
import { plan } from '../core/plan';
import { Field, FieldKind, Record, recordAt } from '../core/record';
import { numbering, putMask, putWord } from './cells';
import { putUtf8 } from './utf8';


@inline
function putNull(out: usize): usize {
  store<u32>(out, 0x6c6c756e);
  return out + 4;
}


@inline
function putString(out: usize, start: usize, end: usize): usize {
  return put(putUtf8(put(out, QUOTE), start, end, true), QUOTE);
}

function putField(out: usize, field: Field): usize {
  if (field.kind == FieldKind.Json) return putUtf8(out, field.start, field.end, false);
  return field.kind == FieldKind.Text ? putString(out, field.start, field.end) : putNull(out);
}

function putOtherFields(out: usize, record: Record): usize {
  for (let index = plan.fieldCount; index < record.fieldCount; index++) {
    const field = record.field(index);
    out = put(putField(put(putUtf8(out, field.keyStart, field.keyEnd, false), COLON), field), COMMA);
  }
  return out;
}


@inline
function putValue(out: usize, cell: Cell, record: Record, index: u32): usize {
  const address = cell.address(record);
  switch (cell.type) {
    case CellType.Count:
      return putNumber(out, load<u32>(address));
    case CellType.Mask:
      return put(putMask(put(out, QUOTE), cell, record), QUOTE);
    case CellType.Word:
      return wordLength(cell.word(record)) ? put(putWord(put(out, QUOTE), cell.word(record)), QUOTE) : putNull(out);
    case CellType.Span:
      return load<usize>(address) == load<usize>(address, 4)
        ? putNull(out)
        : putString(out, load<usize>(address), load<usize>(address, 4));
    case CellType.File:
      return putString(out, plan.file.start, plan.file.end);
    case CellType.Index:
      return putNumber(out, numbering.firstIndex + index);
    default:
      return putField(out, record.field(cell.place));
  }
}

export function writeJsonLines(out: usize, count: u32): usize {
  const omitsAbsent = plan.has(Option.OmitAbsent);
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    if (!record.isWritten) continue;
    const reach = reachOf(record);
    const members = put(out, OPEN_BRACE);
    out = members;
    for (let at = plan.cells; at < plan.cellsEnd; at += CELL_BYTES) {
      const cell = changetype<Cell>(at);
      if (cell.type == CellType.OtherFields) {
        out = putOtherFields(out, record);
      } else if (!omitsAbsent || cell.type != CellType.Field || record.field(cell.place).kind != FieldKind.Absent) {
        out = put(putString(out, cell.nameStart, cell.nameEnd), COLON);
        out = put(cell.isWithin(reach) ? putValue(out, cell, record, index) : putNull(out), COMMA);
      }
    }
    out = put(put(out == members ? out : out - 1, CLOSE_BRACE), LF);
  }
  return out;
}
