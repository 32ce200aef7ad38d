// Drives the Parquet module to encode a row group's column chunks, and puts a header on each page.

import { isUtf8 } from 'node:buffer';
import { crc32 } from 'node:zlib';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { ColumnFlag, MAX_STATISTIC_BYTES, PageKind, SortOrder } from '../../../assembly/parquet/abi.js';
import type { ColumnBatch } from '../../engine/batches.js';
import { ByteBuilder } from '../../io/byte-builder.js';
import { type Cells, copyCells, type Selection } from '../../parquet/cells.js';
import { type PageListener, ParquetInstance } from '../../parquet/instance.js';
import type { PlannedColumn, Statistics, WrittenColumn } from '../../parquet/plan.js';
import type { ValueType } from '../../parquet/types.js';

function sortOrderOf({ physical, width, logical, wideInteger }: ValueType): SortOrder {
  const isUnsigned = logical?.type === 'INTEGER' && !logical.isSigned;
  if (physical === 'INT96' || wideInteger || ['INTERVAL', 'FLOAT16', 'NULL'].includes(logical?.type ?? ''))
    return SortOrder.None;
  if (physical === 'INT32') return isUnsigned ? SortOrder.Uint32 : SortOrder.Int32;
  if (physical === 'INT64') return isUnsigned ? SortOrder.Uint64 : SortOrder.Int64;
  if (physical === 'FLOAT') return SortOrder.Float;
  if (physical === 'DOUBLE') return SortOrder.Double;
  if (logical?.type !== 'DECIMAL') return SortOrder.Bytes;
  return width ? SortOrder.SignedBytes : SortOrder.None;
}

function isValidStatistic(value: Uint8Array, { physical, logical }: ValueType): boolean {
  const isText = physical === 'BYTE_ARRAY' && logical && logical.type !== 'BSON';
  return value.length <= MAX_STATISTIC_BYTES && (!isText || isUtf8(value));
}

type Encoding = 'PLAIN' | 'RLE_DICTIONARY';

function pageHeader(kind: PageKind, count: number, encoding: Encoding, size: number, body: Uint8Array): Uint8Array {
  const writer = new ByteWriter(64);
  const page = { uncompressed_page_size: size, compressed_page_size: body.length, crc: crc32(body) | 0 };
  const values = { num_values: count, encoding };
  const levels = { definition_level_encoding: 'RLE', repetition_level_encoding: 'RLE' } as const;
  if (kind === PageKind.Dictionary)
    writePageHeader(writer, { ...page, type: 'DICTIONARY_PAGE', dictionary_page_header: values });
  else writePageHeader(writer, { ...page, type: 'DATA_PAGE', data_page_header: { ...values, ...levels } });
  return writer.getBytes();
}

interface ColumnState extends Omit<WrittenColumn, 'codec' | 'length'> {
  type: ValueType;
  /** Each page's byte range in the encoder's page buffer, in file order. */
  pages: [start: number, end: number][];
}

/** Encodes one row group at a time. Each thread has one encoder. */
export class ColumnEncoder {
  readonly #pages = new ByteBuilder();
  #columns: ColumnState[] = [];
  readonly #listener: PageListener = {
    onPage: (index, kind, valueCount, size, start, length) => {
      const column = this.#columns[index] as ColumnState;
      const body = this.#instance.view(start, length);
      const encoding = kind === PageKind.DictionaryIndices ? 'RLE_DICTIONARY' : 'PLAIN';
      const header = pageHeader(kind, valueCount, encoding, size, body);
      const range: [number, number] = [this.length, this.length + header.length + length];
      this.#pages.add(header);
      this.#pages.add(body);
      column.uncompressedLength += header.length + size;
      if (!column.encodings.includes(encoding)) column.encodings.push(encoding);
      // The dictionary page is encoded last, but stored first.
      if (kind === PageKind.Dictionary) column.dataOffset = header.length + length;
      column.pages[kind === PageKind.Dictionary ? 'unshift' : 'push'](range);
    },
    onStatistics: (index, nulls, min, minLength, max, maxLength) => {
      const column = this.#columns[index] as ColumnState;
      const copy = (start: number, length: number): Uint8Array => this.#instance.view(start, length).slice();
      const minMax: Statistics['minMax'] = min ? [copy(min, minLength), copy(max, maxLength)] : undefined;
      const isValid = minMax?.every((value) => isValidStatistic(value, column.type));
      column.statistics = { nulls, minMax: isValid ? minMax : undefined };
    },
  };
  #instance = new ParquetInstance(this.#listener);

  /** The bytes of the row group's pages so far. */
  get length(): number {
    return this.#pages.length;
  }

  /** Starts a row group. For a `copied` column, only the statistics are computed. */
  begin(columns: (PlannedColumn & { copied?: unknown })[]): void {
    if (this.#instance.isOversized) this.#instance = new ParquetInstance(this.#listener);
    this.#pages.length = 0;
    this.#columns = columns.map(({ type, isRequired, copied }, index) => {
      const flags =
        (isRequired ? ColumnFlag.Required : 0) |
        (type.physical === 'BOOLEAN' ? ColumnFlag.Boolean : 0) |
        (copied ? ColumnFlag.Copied : 0);
      this.#instance.exports.beginColumn(index, columns.length, type.width, sortOrderOf(type), flags);
      return { type, pages: [], uncompressedLength: 0, dataOffset: 0, encodings: ['RLE'], statistics: { nulls: 0 } };
    });
  }

  /** Adds the first `columnCount` columns of a batch to the first columns. */
  addBatch({ rows, columns, body }: ColumnBatch, columnCount: number): void {
    const base = this.#instance.copyIn(1, body);
    for (const [index, { nulls, validity, offsets, values }] of columns.slice(0, columnCount).entries())
      this.#instance.exports.addColumn(
        index,
        rows,
        nulls && base + validity.offset,
        base + offsets.offset,
        base + values.offset,
      );
  }

  /** With `areCategories`, the cells are not rows: they start the column's dictionary, in their order. */
  addCells(column: number, cells: Cells, selection?: Selection, areCategories = false): void {
    const { address, count, base } = copyCells(this.#instance, 0, cells, selection);
    this.#instance.exports.addCells(column, address, count, base, areCategories);
  }

  /** Appends the column chunk to `out`. */
  finish(index: number, out: ByteBuilder): WrittenColumn {
    this.#instance.exports.finishColumn(index);
    const { type, pages, ...column } = this.#columns[index] as ColumnState;
    const start = out.length;
    for (const page of pages) out.add(this.#pages.bytes.subarray(...page));
    return { ...column, length: out.length - start, codec: 'SNAPPY' };
  }
}
