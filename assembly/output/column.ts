// One column of the open batch, in Arrow's buffers.

import { CellType, MaskLayout } from '../abi';
import { BLOCK_SIZE, recordOf } from '../core/block';
import { Buffer } from '../core/buffers';
import { bitsOf } from '../core/bytes';
import { Cell, wordAt, wordLength } from '../core/cell';
import { plan } from '../core/plan';
import { FieldKind } from '../core/record';
import { Row } from '../core/row';
import { firstRows, lowestRow } from '../core/step';
import { copyText, usualLength } from '../core/texts';
import { areaOf, numbering, writeMask } from './cells';
import { REPLACEMENT_BYTES, writeUtf8 } from './utf8';
import { writeValue } from './values';

/** The addresses of the block's rows that are written. */
export const WRITTEN_ROWS = memory.data(BLOCK_SIZE * 4, 4);
/** The start and the end of each written row's text. */
const SPANS = memory.data(BLOCK_SIZE * 8, 8);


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

/** Returns the text's length. */
@inline
function setSpan(index: u32, start: usize, end: usize): usize {
  store<usize>(8 * index, start, SPANS);
  store<usize>(8 * index, end, SPANS + 4);
  return end - start;
}

/** Writes up to 15 bytes past `end`. */
function isAscii(at: usize, end: usize): bool {
  let seen = i8x16.splat(0);
  v128.store(end, seen);
  for (; at < end; at += 16) seen = v128.or(seen, v128.load(at));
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
        return this.addFields(cell.location, count);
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
    for (let index: u32 = 0; index < count; index++)
      store<T>(out + index * sizeof<T>(), load<T>(changetype<usize>(writtenRow(index)) + location));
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

  /** An empty result is null. */
  @inline private addTexts(type: CellType, cell: Cell, count: u32, valid: u64): u64 {
    const location = cell.location;
    const firstWord = cell.firstWord;
    let bytes: u64 = 0;
    for (let index: u32 = 0; index < count; index++) {
      const address = changetype<usize>(writtenRow(index)) + location;
      if ((valid >> index) & 1) {
        let length: usize;
        if (type == CellType.Word) {
          const word = wordAt(firstWord + load<u32>(address));
          length = setSpan(index, word, word + wordLength(word));
        } else if (type == CellType.File) length = setSpan(index, plan.file.start, plan.file.end);
        else length = setSpan(index, load<usize>(address), load<usize>(address, 4));
        bytes += length;
        if (length) continue;
      }
      setSpan(index, 0, 0);
      valid &= ~((<u64>1) << index);
    }
    this.copySpans(count, bytes);
    return valid;
  }

  /** An empty field is null, unless the input has it as text. */
  private addFields(number: u32, count: u32): u64 {
    let valid = firstRows(count);
    let bytes: u64 = 0;
    for (let index: u32 = 0; index < count; index++) {
      const field = recordOf(writtenRow(index)).field(number);
      const length = setSpan(index, field.start, field.end);
      bytes += length;
      if (field.kind != FieldKind.Text) if (!length) valid ^= (<u64>1) << index;
    }
    this.copySpans(count, bytes);
    return valid;
  }

  /** Appends the texts of `SPANS`, which have `bytes` together. They are copied again if any is not ASCII. */
  private copySpans(count: u32, bytes: u64): void {
    const values = this.values;
    const offsets = this.takeOffsets(count);
    values.reserve(bytes);
    const start = values.start;
    const usual = usualLength(bytes, count);
    let out = values.next;
    for (let index: u32 = 0; index < count; index++) {
      out = copyText(out, load<usize>(8 * index, SPANS), load<usize>(8 * index, SPANS + 4), usual);
      store<usize>(offsets + 4 * index, out - start);
    }
    if (isAscii(values.next, out)) {
      values.next = out;
      return;
    }
    values.reserve(REPLACEMENT_BYTES * bytes);
    for (let index: u32 = 0; index < count; index++) {
      values.next = writeUtf8(values.next, load<usize>(8 * index, SPANS), load<usize>(8 * index, SPANS + 4), false);
      store<usize>(offsets + 4 * index, values.used);
    }
  }
}
