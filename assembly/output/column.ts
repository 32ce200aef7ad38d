// One column of the open batch, in Arrow's buffers.

import { CellType, MaskLayout } from '../abi';
import { BLOCK_SIZE, recordOf } from '../core/block';
import { Buffer } from '../core/buffers';
import { Cell } from '../core/cell';
import { plan } from '../core/plan';
import { FieldKind } from '../core/record';
import { Row } from '../core/row';
import { firstRows } from '../core/step';
import { areaOf, numbering } from './cells';
import { copyUtf8, REPLACEMENT_BYTES } from './utf8';
import { writeValue } from './values';

/** The addresses of the block's rows that are written. */
export const WRITTEN_ROWS = memory.data(BLOCK_SIZE * 4, 4);
const TRUTH = memory.data(8, 8);


@inline
function writtenRow(index: u32): Row {
  return load<Row>(WRITTEN_ROWS + 4 * index);
}

/** Appends the low `count` bits of a word, whose other bits are 0, to a bitmap that has `length` bits. */
function appendBits(bitmap: Buffer, length: u32, bits: u64, count: u32): void {
  bitmap.reserve(8);
  const at = bitmap.start + (length >> 3);
  const shift = length & 7;
  store<u64>(at, (bits << shift) | (load<u8>(at) & ((1 << shift) - 1)));
  store<u8>(at, <u8>((bits >> 1) >> (63 - shift)), 8);
  bitmap.next = bitmap.start + ((length + count + 7) >> 3);
}

/** The most bytes that a text can take, apart from the few that the buffer's padding has room for. */
@inline
function maxTextBytes(type: CellType, cell: Cell, row: Row): usize {
  if (type == CellType.Word) return 0;
  if (type == CellType.Mask) return areaOf(row) >> 2;
  if (type == CellType.File) return REPLACEMENT_BYTES * plan.file.length;
  return REPLACEMENT_BYTES * (load<usize>(cell.address(row), 4) - load<usize>(cell.address(row)));
}


@unmanaged
@final
export class Column {
  validity: Buffer;
  offsets: Buffer;
  values: Buffer;
  /** The bits of a value, or 0 for text. */
  bitWidth: u32;
  rows: u32;
  nulls: u32;

  clear(): void {
    this.validity.clear();
    this.offsets.clear();
    this.values.clear();
    this.rows = this.nulls = 0;
  }

  /** Appends a cell of `count` written rows. `available` has a bit for each that meets the cell's needs. */
  add(cell: Cell, count: u32, available: u64): void {
    const valid = this.addValues(cell, count, available);
    appendBits(this.validity, this.rows, valid, count);
    this.nulls += count - <u32>popcnt(valid);
    this.rows += count;
  }

  /** Appends the number in the chunk of each row's record. */
  addRecordNumbers(count: u32): void {
    this.bitWidth = 32;
    this.values.reserve(4 * count);
    const out = this.values.take(4 * count);
    for (let index: u32 = 0; index < count; index++)
      store<u32>(out + 4 * index, numbering.firstInChunk + writtenRow(index).recordIndex);
  }

  /** Returns a bit for each row that has a value. A constant type gives a loop without a test of the type. */
  private addValues(cell: Cell, count: u32, available: u64): u64 {
    switch (cell.type) {
      case CellType.Count:
        return this.addNumbers(CellType.Count, 4, cell, count, available);
      case CellType.Int32:
        return this.addNumbers(CellType.Int32, 4, cell, count, available);
      case CellType.Index:
        return this.addNumbers(CellType.Index, 8, cell, count, available);
      case CellType.Int64:
      case CellType.Decimal:
      case CellType.Real:
      case CellType.Key:
      case CellType.Integer:
      case CellType.Float:
        return this.addNumbers(cell.type, 8, cell, count, available);
      case CellType.Boolean:
        return this.addBooleans(cell, count, available);
      case CellType.Mask:
        return plan.maskLayout == MaskLayout.Bits64
          ? this.addNumbers(CellType.Mask, 8, cell, count, available)
          : this.addTexts(CellType.Mask, cell, count, available);
      case CellType.Word:
        return this.addTexts(CellType.Word, cell, count, available);
      case CellType.Span:
      case CellType.Text:
        return this.addTexts(CellType.Span, cell, count, available);
      case CellType.File:
        return this.addTexts(CellType.File, cell, count, available);
      case CellType.Field:
        return this.addTexts(CellType.Field, cell, count, firstRows(count));
      default:
        return unreachable();
    }
  }


  @inline private addNumbers(type: CellType, width: usize, cell: Cell, count: u32, valid: u64): u64 {
    this.bitWidth = <u32>(8 * width);
    this.values.reserve(width * count);
    let out = this.values.take(width * count);
    for (let index: u32 = 0; index < count; index++, out += width) {
      if ((valid >> index) & 1) if (writeValue(out, type, cell, writtenRow(index)) > out) continue;
      store<u64>(out, 0);
      valid &= ~((<u64>1) << index);
    }
    return valid;
  }

  private addBooleans(cell: Cell, count: u32, valid: u64): u64 {
    let bits: u64 = 0;
    for (let index: u32 = 0; index < count; index++) {
      writeValue(TRUTH, CellType.Boolean, cell, writtenRow(index));
      bits |= (<u64>(load<u8>(TRUTH) & 1)) << index;
    }
    this.bitWidth = 1;
    appendBits(this.values, this.rows, bits & valid, count);
    return valid;
  }

  /** An empty text is null, unless it is a field that the input has as text. */
  @inline private addTexts(type: CellType, cell: Cell, count: u32, valid: u64): u64 {
    const values = this.values;
    this.bitWidth = 0;
    this.offsets.reserve(4 * (count + 1));
    if (!this.rows) store<u32>(this.offsets.take(4), 0);
    const offsets = this.offsets.take(4 * count);
    let used = values.used;
    for (let index: u32 = 0; index < count; index++) {
      if ((valid >> index) & 1) {
        const row = writtenRow(index);
        const field = recordOf(row).field(cell.location);
        const room =
          type == CellType.Field ? REPLACEMENT_BYTES * (field.end - field.start) : maxTextBytes(type, cell, row);
        if (used + room >= values.capacity) this.growValues(used, room);
        const out = values.start + used;
        const end = type == CellType.Field ? copyUtf8(out, field.start, field.end) : writeValue(out, type, cell, row);
        if (end == out && (type != CellType.Field || field.kind != FieldKind.Text)) valid ^= (<u64>1) << index;
        used += end - out;
      }
      store<u32>(offsets + 4 * index, used);
    }
    values.next = values.start + used;
    return valid;
  }

  private growValues(used: usize, room: usize): void {
    this.values.next = this.values.start + used;
    this.values.reserve(room + 1);
  }
}
