// One column of the open batch, in Arrow's buffers.

import { CellType, MaskLayout } from '../abi';
import { BLOCK_SIZE, recordOf } from '../core/block';
import { Buffer } from '../core/buffers';
import { bitsOf } from '../core/bytes';
import { Cell, wordAt, wordLength } from '../core/cell';
import { plan } from '../core/plan';
import { Field, FieldKind } from '../core/record';
import { Row } from '../core/row';
import { firstRows, lowestRow } from '../core/step';
import { areLong, copyText } from '../core/texts';
import { areaOf, indexOf, numbering, writeMask, writeWord } from './cells';
import { copyUtf8, REPLACEMENT_BYTES } from './utf8';
import { writeValue } from './values';

/** The addresses of the block's rows that are written. */
export const WRITTEN_ROWS = memory.data(BLOCK_SIZE * 4, 4);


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

/** The address of a text's source: a word, a pair of a start and an end, or a `Field`. */
@inline
function sourceOf(type: CellType, row: Row, location: u32, firstWord: u32): usize {
  if (type == CellType.Field) return changetype<usize>(recordOf(row).field(location));
  const address = changetype<usize>(row) + location;
  return type == CellType.Word ? wordAt(firstWord + load<u32>(address)) : address;
}


@inline
function startOf(type: CellType, source: usize): usize {
  if (type == CellType.Field) return changetype<Field>(source).start;
  return type == CellType.Word ? source : type == CellType.File ? plan.file.start : load<usize>(source);
}


@inline
function endOf(type: CellType, source: usize): usize {
  if (type == CellType.Field) return changetype<Field>(source).end;
  if (type == CellType.Word) return source + wordLength(source);
  return type == CellType.File ? plan.file.end : load<usize>(source, 4);
}

/** An empty text is null, unless it is a field that the input has as text. */
@inline
function isNull(type: CellType, source: usize, length: usize): bool {
  return (type != CellType.Field || changetype<Field>(source).kind != FieldKind.Text) && !length;
}

/** Writes up to 64 bytes past `end`. */
function isAscii(at: usize, end: usize): bool {
  let seen = i8x16.splat(0);
  for (let offset = 0; offset < 64; offset += 16) v128.store(end + offset, seen);
  for (; at < end; at += 64)
    seen = v128.or(
      v128.or(v128.or(v128.load(at), v128.load(at, 16)), v128.or(v128.load(at, 32), v128.load(at, 48))),
      seen,
    );
  return !bitsOf(seen);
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
    const out = this.takeValues(4, count);
    for (let index: u32 = 0; index < count; index++)
      store<u32>(out + 4 * index, numbering.firstInChunk + writtenRow(index).recordIndex);
  }

  /** Returns a bit for each row that has a value. The common types get loops of their own. */
  private addValues(cell: Cell, count: u32, available: u64): u64 {
    switch (cell.type) {
      case CellType.Count:
        return this.addStored<u32>(cell.location, count, available);
      case CellType.Int32:
        return this.addNumbers(CellType.Int32, 4, cell, count, available);
      case CellType.Index:
        return this.addIndices(count);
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
          ? this.addStored<u64>(cell.location, count, available)
          : this.addHexMasks(cell, count, available);
      case CellType.Word:
        return this.addTexts(CellType.Word, cell, count, available);
      case CellType.Span:
      case CellType.Text:
        return this.addTexts(CellType.Span, cell, count, available);
      case CellType.File:
        return this.addTexts(CellType.File, cell, count, available);
      case CellType.Field:
        return this.addTexts(CellType.Field, cell, count, available);
      default:
        return unreachable();
    }
  }

  /** Returns where `count` values of `width` bytes go. */
  private takeValues(width: usize, count: u32): usize {
    this.bitWidth = <u32>(8 * width);
    this.values.reserve(width * count);
    return this.values.take(width * count);
  }

  /** For a number that is written as the row has it, and is never empty. A null's slot is zero, as in all columns. */
  private addStored<T>(location: u32, count: u32, available: u64): u64 {
    const out = this.takeValues(sizeof<T>(), count);
    let at: usize = 0;
    do store<T>(out + at * (sizeof<T>() >> 2), load<T>(load<usize>(at, WRITTEN_ROWS) + location));
    while ((at += 4) < 4 * count);
    for (let nulls = firstRows(count) ^ available; nulls; nulls &= nulls - 1)
      store<T>(out + lowestRow(nulls) * sizeof<T>(), <T>0);
    return available;
  }


  @inline private addNumbers(type: CellType, width: usize, cell: Cell, count: u32, valid: u64): u64 {
    let out = this.takeValues(width, count);
    for (let index: u32 = 0; index < count; index++, out += width) {
      if ((valid >> index) & 1) if (writeValue(out, type, cell, writtenRow(index)) > out) continue;
      store<u64>(out, 0);
      valid &= ~((<u64>1) << index);
    }
    return valid;
  }

  private addIndices(count: u32): u64 {
    const out = this.takeValues(8, count);
    let at: usize = 0;
    do store<u64>(out + 2 * at, indexOf(load<Row>(at, WRITTEN_ROWS)));
    while ((at += 4) < 4 * count);
    return firstRows(count);
  }

  private addBooleans(cell: Cell, count: u32, available: u64): u64 {
    let bits: u64 = 0;
    for (let index: u32 = 0; index < count; index++)
      bits |= (<u64>(load<u8>(cell.address(writtenRow(index))) != 0)) << index;
    this.bitWidth = 1;
    appendBits(this.values, this.rows, bits & available, count);
    return available;
  }

  /** Returns where the end offsets of `count` texts go. */
  private takeOffsets(count: u32): usize {
    this.bitWidth = 0;
    this.offsets.reserve(4 * (count + 1));
    if (!this.rows) store<u32>(this.offsets.take(4), 0);
    return this.offsets.take(4 * count);
  }

  private addHexMasks(cell: Cell, count: u32, available: u64): u64 {
    const values = this.values;
    const offsets = this.takeOffsets(count);
    for (let index: u32 = 0; index < count; index++) {
      if ((available >> index) & 1) {
        values.reserve(3 + (areaOf(writtenRow(index)) >> 2));
        values.next = writeMask(values.next, cell, writtenRow(index));
      }
      store<usize>(offsets + 4 * index, values.used);
    }
    return available;
  }

  /** The fast path, for ASCII texts in rows that all meet the cell's needs, when the buffer has room for them. */
  @inline private addTexts(type: CellType, cell: Cell, count: u32, available: u64): u64 {
    const values = this.values;
    const offsets = this.takeOffsets(count);
    const location = cell.location;
    const firstWord = cell.firstWord;
    const isLong = areLong(values.used, this.rows);
    const base = values.start;
    const capacity = values.capacity;
    const last: usize = 4 * count;
    let used = values.used;
    let valid = available;
    let at: usize = 0;
    if (available == firstRows(count))
      do {
        const source = sourceOf(type, load<Row>(at, WRITTEN_ROWS), location, firstWord);
        const start = startOf(type, source);
        const length = endOf(type, source) - start;
        if (used + length >= capacity) break;
        if (type == CellType.Word) writeWord(base + used, source);
        else copyText(base + used, start, length, isLong);
        if (isNull(type, source, length)) valid ^= (<u64>1) << (at >> 2);
        store<usize>(offsets + at, (used += length));
      } while ((at += 4) < last);
    if (at < last || !isAscii(values.next, base + used)) return this.addAnyTexts(type, cell, count, available, offsets);
    values.next = base + used;
    return valid;
  }

  private addAnyTexts(type: CellType, cell: Cell, count: u32, valid: u64, offsets: usize): u64 {
    const values = this.values;
    for (let index: u32 = 0; index < count; index++) {
      if ((valid >> index) & 1) {
        const source = sourceOf(type, writtenRow(index), cell.location, cell.firstWord);
        const start = startOf(type, source);
        const end = endOf(type, source);
        values.reserve(<u64>REPLACEMENT_BYTES * (end - start) + 1);
        values.next = copyUtf8(values.next, start, end);
        if (isNull(type, source, end - start)) valid ^= (<u64>1) << index;
      }
      store<usize>(offsets + 4 * index, values.used);
    }
    return valid;
  }
}
