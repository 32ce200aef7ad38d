// Puts a field of Parquet input into Arrow's buffers.

import { isUtf8 } from 'node:buffer';
import { DataType } from 'apache-arrow/type';
import type { BatchColumn, Region } from '../../engine/batches.js';
import { UnsupportedError } from '../../input/parquet/errors.js';
import { int96Nanoseconds } from '../../input/parquet/times.js';
import { type ByteBuilder, bytesAt } from '../../io/byte-builder.js';
import { type Cells, NULL, type Selection } from '../../parquet/cells.js';
import type { ValueType } from '../../parquet/types.js';
import { defaultArrowType } from '../parquet/arrow-schema.js';
import { aligned } from './messages.js';

/** Arrow's offsets have 31 bits. */
const MAX_BODY_BYTES = 1 << 30;
const TOO_LARGE = "a game's rows repeat over 1 GiB of its fields; leave the long ones out with --columns";

/** Writes the value that is stored from `start` to `end` into zeros at `at`. */
type Converter = (out: ByteBuilder, at: number, view: DataView, start: number, end: number) => void;

/** Widens a signed integer. It throws for one that does not fit. */
function decimalConverter(width: number, isBigEndian: boolean): Converter {
  return ({ bytes }, at, view, start, end) => {
    const byteAt = (place: number): number => view.getUint8(isBigEndian ? end - 1 - place : start + place);
    const kept = Math.min(end - start, width);
    const sign = kept && byteAt(kept - 1) & 0x80 ? 0xff : 0;
    for (let place = 0; place < width; place++) bytes[at + place] = place < kept ? byteAt(place) : sign;
    for (let place = kept; place < end - start; place++)
      if (byteAt(place) !== sign) throw new Error('a decimal is longer than its precision allows');
  };
}

function int96Converter(out: ByteBuilder, at: number, view: DataView, start: number): void {
  const nanoseconds = int96Nanoseconds(view, start);
  if (nanoseconds !== BigInt.asIntN(64, nanoseconds))
    throw new UnsupportedError(
      "an INT96 time is outside the years of Arrow's nanoseconds; leave it out with --columns",
    );
  out.view.setBigInt64(at, nanoseconds, true);
}

/** The bytes of a value in Arrow, and how to write one. Both formats are little-endian, apart from decimals. */
function fixedLayout({ physical, width: storedWidth }: ValueType, type: DataType): [width: number, Converter] {
  if (physical === 'INT96') return [8, int96Converter];
  const width = DataType.isInt(type) || DataType.isDecimal(type) ? type.bitWidth / 8 : storedWidth;
  if (DataType.isDecimal(type)) return [width, decimalConverter(width, physical.endsWith('BYTE_ARRAY'))];
  const copy: Converter = (out, at, view, start) => {
    let done = 0;
    for (; done + 4 <= width; done += 4) out.view.setInt32(at + done, view.getInt32(start + done, true), true);
    for (; done < width; done++) out.bytes[at + done] = view.getUint8(start + done);
  };
  return [width, copy];
}

/** Appends the buffers of fields to a batch's body. */
export class FieldColumnWriter {
  /** Whether a text had bytes that are not UTF-8. */
  hasReplacedText = false;
  readonly #body: ByteBuilder;

  constructor(body: ByteBuilder) {
    this.#body = body;
  }

  /** Ends the buffer that starts at `offset`. */
  #endBuffer(offset: number): Region {
    const length = this.#body.length - offset;
    this.#addZeros(aligned(length) - length);
    return { offset, length };
  }

  #addZeros(length: number): void {
    const body = this.#body;
    body.reserve(length);
    body.bytes.fill(0, body.length, body.length + length);
    body.length += length;
  }

  #zeroedBuffer(length: number): Region {
    this.#addZeros(length);
    return this.#endBuffer(this.#body.length - length);
  }

  #bitmap(starts: Int32Array, isSet: (start: number) => boolean): Region {
    const region = this.#zeroedBuffer(Math.ceil(starts.length / 8));
    const { bytes } = this.#body;
    for (let row = 0; row < starts.length; row++)
      if (isSet(starts[row] as number)) (bytes[region.offset + (row >> 3)] as number) |= 1 << (row & 7);
    return region;
  }

  #fixedValues({ view, starts, ends }: Cells, [width, convert]: [number, Converter]): Region {
    const region = this.#zeroedBuffer(width * starts.length);
    for (let row = 0; row < starts.length; row++) {
      const start = starts[row] as number;
      if (start !== NULL) convert(this.#body, region.offset + row * width, view, start, ends[row] as number);
    }
    return region;
  }

  /** Fills in `offsets`. With `repairs`, bytes that are not UTF-8 become U+FFFD. */
  #variableValues({ view, starts, ends }: Cells, offsets: Region, isText: boolean, repairs = false): Region {
    const body = this.#body;
    const first = body.length;
    let splitsCharacter = false;
    for (let row = 0; row < starts.length; row++) {
      const [start, end] = [starts[row] as number, ends[row] as number];
      if (start < end) {
        splitsCharacter ||= view.getInt8(start) < -0x40;
        if (repairs) body.add(Buffer.from(bytesAt(view, start, end).toString()));
        else body.addRange(view, start, end);
      }
      if (body.length > MAX_BODY_BYTES) throw new UnsupportedError(TOO_LARGE);
      body.view.setInt32(offsets.offset + 4 * (row + 1), body.length - first, true);
    }
    if (!isText || repairs || (!splitsCharacter && isUtf8(body.contents.subarray(first))))
      return this.#endBuffer(first);
    this.hasReplacedText = true;
    body.length = first;
    return this.#variableValues({ view, starts, ends, maxLength: 0 }, offsets, isText, true);
  }

  /** A column of Arrow's null type has no buffers, and gives undefined. */
  add(stored: ValueType, all: Cells, { first, indices }: Required<Selection>): BatchColumn | undefined {
    const type = defaultArrowType(stored);
    if (DataType.isNull(type)) return undefined;
    const cells = { ...all, starts: indices.slice(), ends: indices.slice() };
    const { view, starts, ends } = cells;
    let nulls = 0;
    for (let row = 0; row < indices.length; row++) {
      starts[row] = all.starts[first + (indices[row] as number)] as number;
      ends[row] = all.ends[first + (indices[row] as number)] as number;
      if (starts[row] === NULL) nulls++;
    }
    const validity = nulls ? this.#bitmap(starts, (start) => start !== NULL) : this.#zeroedBuffer(0);
    const isVariable = DataType.isUtf8(type) || DataType.isBinary(type);
    const offsets = this.#zeroedBuffer(isVariable ? 4 * (starts.length + 1) : 0);
    const column = { nulls, validity, offsets };
    if (isVariable)
      return { ...column, bitWidth: 0, values: this.#variableValues(cells, offsets, DataType.isUtf8(type)) };
    if (DataType.isBool(type))
      return { ...column, bitWidth: 1, values: this.#bitmap(starts, (at) => at !== NULL && view.getUint8(at) > 0) };
    const layout = fixedLayout(stored, type);
    return { ...column, bitWidth: 8 * layout[0], values: this.#fixedValues(cells, layout) };
  }
}
