// Reads one column chunk from its file, a batch of values at a time.

import { crc32 } from 'node:zlib';
import type { Encoding, PageHeader } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { readFully } from '../../io/body.js';
import { viewOf } from '../../io/byte-builder.js';
import type { Cells } from '../../parquet/cells.js';
import type { ChunkMetadata, ColumnChunk, Leaf, ParquetFile, RowGroup } from '../../parquet/plan.js';
import { BufferPool } from './buffer-pool.js';
import { decompress } from './codecs.js';
import { DataPage, isSize, MAX_PAGE_VALUES, type ValueBatch } from './data-page.js';
import { incrementalDecoder, type ValueDecoder } from './encodings.js';
import { check, toInputError } from './errors.js';
import { blocksOf, type CompressedBytes, SMALL_PAGE_BYTES } from './page-bytes.js';

/** Read sizes to try in turn: a page header is short unless it holds long statistics. */
const HEADER_READ_SIZES = [1 << 10, 64 << 10, 16 << 20];

export class PageReader {
  readonly leaf: Leaf;
  /** The number of nulls read so far. */
  nulls = 0;
  valuesLeft: number;
  /** The dictionary page's values, once the first batch has been read. */
  dictionary: Cells | undefined;
  readonly #file: ParquetFile;
  readonly #rowGroup: RowGroup;
  readonly #chunk: ColumnChunk;
  readonly #encodings = new Set<Encoding>(['RLE']);
  /** Holds the bytes of the open data page. */
  readonly #pool = new BufferPool();
  #page: DataPage | undefined;
  #offset = 0;
  #dataOffset = 0;
  #uncompressedLength = 0;

  constructor(file: ParquetFile, rowGroup: RowGroup, leaf: Leaf) {
    this.leaf = leaf;
    this.#file = file;
    this.#rowGroup = rowGroup;
    this.#chunk = rowGroup.columns[leaf.index] as ColumnChunk;
    this.valuesLeft = this.#chunk.valueCount;
  }

  /** The chunk's metadata as its pages show it, which is complete once all have been read. */
  get metadata(): ChunkMetadata {
    return {
      length: this.#offset,
      uncompressedLength: this.#uncompressedLength,
      dataOffset: this.#dataOffset,
      codec: this.#chunk.codec,
      encodings: [...this.#encodings],
    };
  }

  wrapError(error: unknown): unknown {
    const { firstRow, rows } = this.#rowGroup;
    const location = `column ${this.leaf.index + 1}, rows ${firstRow + 1} to ${firstRow + rows}`;
    return toInputError(error, this.#file.name, location);
  }

  /** Closes the open page, which invalidates its cells. */
  close(): void {
    this.#page?.close();
    this.#pool.releaseAll();
  }

  /** Returns a batch, valid until the next call. It skips each page after which `maxLeft` or more values remain. */
  next(maxLeft = this.valuesLeft): ValueBatch {
    try {
      const isPageNeeded = this.#page?.valuesLeft && this.valuesLeft - this.#page.valuesLeft < maxLeft;
      if (!isPageNeeded) this.#page = this.#openPage(maxLeft);
      const batch = (this.#page as DataPage).next();
      this.valuesLeft -= batch.cells.starts.length;
      this.nulls += batch.nulls;
      return batch;
    } catch (error) {
      throw this.wrapError(error);
    }
  }

  #openPage(maxLeft: number): DataPage {
    this.valuesLeft -= this.#page?.valuesLeft ?? 0;
    this.close();
    for (;;) {
      check(this.valuesLeft, 'it has too few values');
      const header = this.#readHeader();
      const start = this.#offset;
      this.#offset += header.compressed_page_size;
      if (header.type === 'DICTIONARY_PAGE') this.#readDictionary(header, start);
      if (header.type === 'DICTIONARY_PAGE' || header.type === 'INDEX_PAGE') continue;
      const count = (header.type === 'DATA_PAGE' ? header.data_page_header : header.data_page_header_v2)?.num_values;
      check(header.type && isSize(count, this.valuesLeft), 'a page has an impossible number of values');
      if (count && this.valuesLeft - count < maxLeft) {
        const column = { codec: this.#chunk.codec, leaf: this.leaf, dictionary: this.dictionary };
        const page = new DataPage(header, count, this.#readBody(header, start, this.#pool), column);
        this.#encodings.add(page.encoding);
        return page;
      }
      this.valuesLeft -= count;
    }
  }

  /** Fills `target` with the column chunk's bytes from `offset`. */
  readInto(target: Uint8Array, offset: number): void {
    readFully(this.#file.name, this.#file.fd, target, this.#chunk.start + offset);
  }

  #read(offset: number, length: number, pool?: BufferPool): Buffer {
    const bytes = pool?.acquire(length) ?? Buffer.allocUnsafe(length);
    this.readInto(bytes, offset);
    return bytes;
  }

  #readHeader(): PageHeader {
    const left = this.#chunk.length - this.#offset;
    for (const size of HEADER_READ_SIZES) {
      const reader = { view: viewOf(this.#read(this.#offset, Math.min(size, left))), offset: 0 };
      let header: PageHeader;
      try {
        header = parquetHeader(reader);
      } catch {
        continue;
      }
      if (!isSize(header.compressed_page_size, left - reader.offset) || !isSize(header.uncompressed_page_size)) break;
      this.#offset += reader.offset;
      this.#uncompressedLength += reader.offset + header.uncompressed_page_size;
      return header;
    }
    throw new Error("a page's header is damaged");
  }

  #readBody({ compressed_page_size: length, crc }: PageHeader, start: number, pool?: BufferPool): CompressedBytes {
    const whole = length <= SMALL_PAGE_BYTES ? this.#read(start, length, pool) : undefined;
    const read = (at: number, size: number): Buffer =>
      whole?.subarray(at, at + size) ?? this.#read(start + at, Math.min(size, length - at));
    if (crc !== undefined) {
      let found = 0;
      for (const block of blocksOf({ length, read })) found = crc32(block, found);
      check(crc === (found | 0), 'a page fails its checksum');
    }
    return { length, read, pool };
  }

  #readDictionary(header: PageHeader, start: number): void {
    const { num_values: count, encoding } = header.dictionary_page_header ?? {};
    const isFirst = !this.dictionary && this.valuesLeft === this.#chunk.valueCount;
    const isPlain = encoding === 'PLAIN' || encoding === 'PLAIN_DICTIONARY';
    check(isFirst && isPlain && isSize(count, MAX_PAGE_VALUES), 'a dictionary is damaged');
    const bytes = decompress(this.#chunk.codec, this.#readBody(header, start), header.uncompressed_page_size);
    bytes.ensure(bytes.remaining);
    this.dictionary = (incrementalDecoder(bytes, 'PLAIN', this.leaf.type) as ValueDecoder)(count, new BufferPool());
    this.#encodings.add(encoding);
    this.#dataOffset = this.#offset;
  }
}
