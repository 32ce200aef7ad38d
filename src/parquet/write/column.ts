// Encodes one column of a row group as pages that are compressed with snappy.

import { crc32 } from 'node:zlib';
import type { Encoding } from 'hyparquet';
import { Encodings, PageTypes } from 'hyparquet/src/constants.js';
import { ByteList } from '../bytes.js';
import type { WrittenColumn } from '../plan.js';
import { type Cells, fixedCells } from '../read/encodings.js';
import type { ValueType } from '../types.js';
import { BoundsFinder } from './bounds.js';
import { snappy } from './snappy.js';
import { encodeStruct, type Struct } from './thrift.js';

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
function addLevels(out: ByteList, rows: number, nulls: number[]): void {
  out.addInt32(0);
  const start = out.length;
  if (nulls.length && nulls.length < rows) {
    const isPresent = new Uint8Array(rows).fill(1);
    for (const row of nulls) isPresent[row] = 0;
    out.addVarint(Math.ceil(rows / 8) * 2 + 1);
    addPackedBits(out, isPresent);
  } else {
    out.addVarint(rows * 2);
    out.addByte(nulls.length ? 0 : 1);
  }
  out.view.setInt32(start - 4, out.length - start, true);
}

/** Shared, since a page is made in one go. */
const page = new ByteList();
const starts = new Int32Array(PAGE_ROWS);
const ends = new Int32Array(PAGE_ROWS);

/** Good until the next call. */
function cellsIn({ view }: ByteList, count: number): Cells {
  for (let index = 0, at = 0; index < count; index++) {
    starts[index] = at + 4;
    ends[index] = at += 4 + view.getInt32(at, true);
  }
  return { view, starts: starts.subarray(0, count), ends: ends.subarray(0, count), longest: view.byteLength };
}

/** A stored dictionary, and the place in it of each value by where that starts. */
interface Dictionary {
  view: DataView;
  places: Map<number, number>;
  /** The bytes of a place. */
  width: number;
}

export class ColumnWriter {
  readonly #type: ValueType;
  readonly #isRequired: boolean;
  /** The rows of the page that are null. */
  readonly #nulls: number[] = [];
  readonly #values = new ByteList();
  readonly #parts: Uint8Array[] = [];
  readonly #encodings = new Set<Encoding>(['RLE']);
  readonly #bounds: BoundsFinder;
  /** While it is set, the page's values are written as their `#places` in it. */
  #dictionary: Dictionary | undefined;
  readonly #places = new ByteList();
  #pageRows = 0;
  #nullCount = 0;
  #dataOffset = 0;
  #uncompressedLength = 0;
  /** Of the pages so far. */
  length = 0;

  constructor(type: ValueType, isRequired: boolean) {
    this.#isRequired = isRequired;
    this.#type = type;
    this.#bounds = new BoundsFinder(type);
  }

  /** Starts a column of byte arrays with the dictionary that its values will come from, through `addListed`. */
  useDictionary({ view, starts, ends }: Cells): void {
    const places = new Map<number, number>();
    page.length = 0;
    starts.forEach((start, place) => {
      places.set(start, place);
      page.addInt32((ends[place] as number) - start);
      page.addRange(view, start, ends[place] as number);
    });
    this.#addPage('DICTIONARY_PAGE', { field_7: { field_1: starts.length, field_2: this.#useEncoding('PLAIN') } });
    this.#dataOffset = this.length;
    this.#dictionary = { view, places, width: Math.max(Math.ceil(Math.log2(starts.length) / 8), 1) };
  }

  /** As `add`. After a value that is not from the dictionary, the pages are PLAIN. */
  addListed(view: DataView, start: number, end: number): void {
    if (this.#dictionary?.view === view) {
      this.#places.addInt32(this.#dictionary.places.get(start) as number);
      this.#places.length -= 4 - this.#dictionary.width;
    } else if (this.#dictionary) {
      this.#endPage();
      this.#dictionary = undefined;
    }
    this.add(view, start, end);
  }

  addNull(): void {
    this.#nulls.push(this.#pageRows);
    this.#endRow();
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
    this.#endRow();
  }

  #endRow(): void {
    if (++this.#pageRows === PAGE_ROWS || this.#values.length >= PAGE_BYTES) this.#endPage();
  }

  #useEncoding(encoding: Encoding): number {
    this.#encodings.add(encoding);
    return Encodings.indexOf(encoding);
  }

  /** One packed run: whole bytes need no packing. */
  #addPlaces({ width }: Dictionary, count: number): void {
    const groups = Math.ceil(count / 8);
    page.addByte(width * 8);
    page.addVarint(groups * 2 + 1);
    page.add(this.#places.contents);
    page.add(new Uint8Array(groups * 8 * width - this.#places.length));
  }

  #endPage(): void {
    const { physical, width } = this.#type;
    const [rows, count, values] = [this.#pageRows, this.#pageRows - this.#nulls.length, this.#values.contents];
    if (!rows) return;
    this.#bounds.add(width ? fixedCells(values, width, count) : cellsIn(this.#values, count));
    this.#nullCount += rows - count;
    page.length = 0;
    if (!this.#isRequired) addLevels(page, rows, this.#nulls);
    if (this.#dictionary) this.#addPlaces(this.#dictionary, count);
    else if (physical === 'BOOLEAN') addPackedBits(page, values);
    else page.add(values);
    const encoding = this.#useEncoding(this.#dictionary ? 'RLE_DICTIONARY' : 'PLAIN');
    const levels = this.#useEncoding('RLE');
    this.#addPage('DATA_PAGE', { field_5: { field_1: rows, field_2: encoding, field_3: levels, field_4: levels } });
    this.#nulls.length = this.#values.length = this.#places.length = this.#pageRows = 0;
  }

  #addPage(type: 'DATA_PAGE' | 'DICTIONARY_PAGE', details: Struct): void {
    const body = snappy(page.contents);
    const header = encodeStruct({
      field_1: PageTypes.indexOf(type),
      field_2: page.length,
      field_3: body.length,
      field_4: crc32(body) | 0,
      ...details,
    });
    this.#parts.push(header, body);
    this.length += header.length + body.length;
    this.#uncompressedLength += header.length + page.length;
  }

  /** Adds the column's bytes to `out`. */
  finish(out: ByteList): WrittenColumn {
    this.#endPage();
    for (const part of this.#parts) out.add(part);
    return {
      length: this.length,
      uncompressedLength: this.#uncompressedLength,
      dataOffset: this.#dataOffset,
      codec: 'SNAPPY',
      encodings: [...this.#encodings],
      statistics: { nulls: this.#nullCount, bounds: this.#bounds.finish() },
    };
  }
}
