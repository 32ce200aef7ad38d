// Encodes one column of a row group as PLAIN pages, compressed with snappy.

import { crc32 } from 'node:zlib';
import { Encodings, PageTypes } from 'hyparquet/src/constants.js';
import { ByteList } from '../bytes.js';
import type { WrittenColumn } from '../plan.js';
import type { ValueType } from '../types.js';
import { snappy } from './snappy.js';
import { encodeStruct } from './thrift.js';

const PAGE_BYTES = 256 << 10;
const PAGE_ROWS = 1 << 15;

function addPackedBits(out: ByteList, bits: Uint8Array): void {
  for (let start = 0; start < bits.length; start += 8) {
    let byte = 0;
    for (let at = Math.min(start + 8, bits.length) - 1; at >= start; at--) byte = (byte << 1) | (bits[at] as number);
    out.addByte(byte);
  }
}

/** Definition levels, after their length: one run if all are alike, or else a bit each. */
function addLevels(out: ByteList, isPresent: Uint8Array): void {
  const first = isPresent[0] as number;
  out.addInt32(0);
  const start = out.length;
  if (isPresent.includes(1 - first)) {
    out.addVarint(Math.ceil(isPresent.length / 8) * 2 + 1);
    addPackedBits(out, isPresent);
  } else {
    out.addVarint(isPresent.length * 2);
    out.addByte(first);
  }
  out.view.setInt32(start - 4, out.length - start, true);
}

/** Shared, since a page is made in one go. */
const page = new ByteList();

export class ColumnWriter {
  readonly #type: ValueType;
  readonly #isRequired: boolean;
  readonly #isPresent = new Uint8Array(PAGE_ROWS);
  readonly #values = new ByteList();
  readonly #parts: Uint8Array[] = [];
  #pageRows = 0;
  #uncompressedLength = 0;
  /** Of the pages so far. */
  length = 0;

  constructor(type: ValueType, isRequired: boolean) {
    this.#isRequired = isRequired;
    this.#type = type;
  }

  addNull(): void {
    this.#endRow(0);
  }

  add(view: DataView, start: number, end: number): void {
    const values = this.#values;
    const { width } = this.#type;
    if (width === 4 || width === 8) {
      values.reserve(width);
      values.view.setInt32(values.length, view.getInt32(start, true), true);
      if (width === 8) values.view.setInt32(values.length + 4, view.getInt32(start + 4, true), true);
      values.length += width;
    } else {
      if (!width) values.addInt32(end - start);
      values.addRange(view, start, end);
    }
    this.#endRow(1);
  }

  #endRow(isPresent: number): void {
    this.#isPresent[this.#pageRows++] = isPresent;
    if (this.#pageRows === PAGE_ROWS || this.#values.length >= PAGE_BYTES) this.#endPage();
  }

  #endPage(): void {
    page.length = 0;
    if (!this.#isRequired) addLevels(page, this.#isPresent.subarray(0, this.#pageRows));
    if (this.#type.physical === 'BOOLEAN') addPackedBits(page, this.#values.contents);
    else page.add(this.#values.contents);
    const body = snappy(page.contents);
    const header = encodeStruct({
      field_1: PageTypes.indexOf('DATA_PAGE'),
      field_2: page.length,
      field_3: body.length,
      field_4: crc32(body) | 0,
      field_5: {
        field_1: this.#pageRows,
        field_2: Encodings.indexOf('PLAIN'),
        field_3: Encodings.indexOf('RLE'),
        field_4: Encodings.indexOf('RLE'),
      },
    });
    this.#parts.push(header, body);
    this.length += header.length + body.length;
    this.#uncompressedLength += header.length + page.length;
    this.#pageRows = this.#values.length = 0;
  }

  /** Adds the column's bytes to `out`. */
  finish(out: ByteList): WrittenColumn {
    if (this.#pageRows) this.#endPage();
    for (const part of this.#parts) out.add(part);
    return {
      length: this.length,
      uncompressedLength: this.#uncompressedLength,
      dataOffset: 0,
      codec: 'SNAPPY',
      encodings: ['PLAIN', 'RLE'],
    };
  }
}
