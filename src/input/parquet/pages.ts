// Reads one stored column from its file, a few entries at a time.

import { crc32 } from 'node:zlib';
import type { Encoding, PageHeader } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { readFully } from '../../io/body.js';
import { viewOf } from '../../parquet/bytes.js';
import type { Leaf, ParquetFile, RowGroup, StoredColumn, StoredPages } from '../../parquet/plan.js';
import { Loans } from './buffer-pool.js';
import { decompress } from './codecs.js';
import { DataPage, type Entries, isSize, MOST_PAGE_VALUES } from './data-page.js';
import { type Cells, type ReadValues, valuesInSteps } from './encodings.js';
import { blameFile, check } from './failure.js';
import { blocksOf, SMALL_PAGE_BYTES, type StoredBytes } from './page-bytes.js';

/** A header is short unless it holds long statistics. */
const HEADER_GUESSES = [1 << 10, 64 << 10, 16 << 20];

export class PageReader {
  readonly leaf: Leaf;
  /** Among the entries that have been read. */
  nulls = 0;
  readonly #file: ParquetFile;
  readonly #group: RowGroup;
  readonly #stored: StoredColumn;
  readonly #encodings = new Set<Encoding>(['RLE']);
  /** Of the data page that is open. */
  readonly #loans = new Loans();
  #dictionary: Cells | undefined;
  #page: DataPage | undefined;
  #offset = 0;
  #dataOffset = 0;
  #uncompressedLength = 0;
  #valuesLeft: number;

  constructor(file: ParquetFile, group: RowGroup, leaf: Leaf) {
    this.leaf = leaf;
    this.#file = file;
    this.#group = group;
    this.#stored = group.columns[leaf.index] as StoredColumn;
    this.#valuesLeft = this.#stored.values;
  }

  get valuesLeft(): number {
    return this.#valuesLeft;
  }

  /** Known once some entries have been read. */
  get dictionary(): Cells | undefined {
    return this.#dictionary;
  }

  /** Once every page has been read: what they turned out to be, in the terms of a footer. */
  get description(): StoredPages {
    return {
      length: this.#offset,
      uncompressedLength: this.#uncompressedLength,
      dataOffset: this.#dataOffset,
      codec: this.#stored.codec,
      encodings: [...this.#encodings],
    };
  }

  blame(error: unknown): unknown {
    const { rowsBefore, rows } = this.#group;
    const place = `column ${this.leaf.index + 1}, rows ${rowsBefore + 1} to ${rowsBefore + rows}`;
    return blameFile(error, this.#file.name, place);
  }

  /** Ends the page that is open, and with it the cells that it gave. */
  close(): void {
    this.#page?.close();
    this.#loans.giveBack();
  }

  /** The next entries, which are good until the next call. Pages that leave no fewer than `mostLeft` values to come are passed over. */
  next(mostLeft = this.#valuesLeft): Entries {
    try {
      const isOfUse = this.#page?.entriesLeft && this.#valuesLeft - this.#page.entriesLeft < mostLeft;
      if (!isOfUse) this.#page = this.#openPage(mostLeft);
      const entries = (this.#page as DataPage).next();
      this.#valuesLeft -= entries.cells.starts.length;
      this.nulls += entries.nulls;
      return entries;
    } catch (error) {
      throw this.blame(error);
    }
  }

  #openPage(mostLeft: number): DataPage {
    this.#valuesLeft -= this.#page?.entriesLeft ?? 0;
    this.close();
    for (;;) {
      check(this.#valuesLeft, 'it has too few values');
      const header = this.#readHeader();
      const start = this.#offset;
      this.#offset += header.compressed_page_size;
      if (header.type === 'DICTIONARY_PAGE') this.#readDictionary(header, start);
      if (header.type === 'DICTIONARY_PAGE' || header.type === 'INDEX_PAGE') continue;
      const count = (header.type === 'DATA_PAGE' ? header.data_page_header : header.data_page_header_v2)?.num_values;
      check(header.type && isSize(count, this.#valuesLeft), 'a page has an impossible number of values');
      if (count && this.#valuesLeft - count < mostLeft) {
        const column = { codec: this.#stored.codec, leaf: this.leaf, dictionary: this.#dictionary };
        const page = new DataPage(header, count, this.#body(header, start, this.#loans), column);
        this.#encodings.add(page.encoding);
        return page;
      }
      this.#valuesLeft -= count;
    }
  }

  /** Fills `target` with the column's bytes from `offset`. */
  readInto(target: Uint8Array, offset: number): void {
    readFully(this.#file.name, this.#file.fd, target, this.#stored.start + offset);
  }

  #read(offset: number, length: number, loans?: Loans): Buffer {
    const bytes = loans?.borrow(length) ?? Buffer.allocUnsafe(length);
    this.readInto(bytes, offset);
    return bytes;
  }

  #readHeader(): PageHeader {
    const left = this.#stored.length - this.#offset;
    for (const guess of HEADER_GUESSES) {
      const reader = { view: viewOf(this.#read(this.#offset, Math.min(guess, left))), offset: 0 };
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

  #body({ compressed_page_size: length, crc }: PageHeader, start: number, loans?: Loans): StoredBytes {
    const whole = length <= SMALL_PAGE_BYTES ? this.#read(start, length, loans) : undefined;
    const read = (at: number, size: number): Buffer =>
      whole?.subarray(at, at + size) ?? this.#read(start + at, Math.min(size, length - at));
    if (crc !== undefined) {
      let found = 0;
      for (const block of blocksOf({ length, read })) found = crc32(block, found);
      check(crc === (found | 0), 'a page fails its checksum');
    }
    return { length, read, loans };
  }

  #readDictionary(header: PageHeader, start: number): void {
    const { num_values: count, encoding } = header.dictionary_page_header ?? {};
    const isFirst = !this.#dictionary && this.#valuesLeft === this.#stored.values;
    const isPlain = encoding === 'PLAIN' || encoding === 'PLAIN_DICTIONARY';
    check(isFirst && isPlain && isSize(count, MOST_PAGE_VALUES), 'a dictionary is damaged');
    const bytes = decompress(this.#stored.codec, this.#body(header, start), header.uncompressed_page_size);
    bytes.need(bytes.left);
    this.#dictionary = (valuesInSteps(bytes, 'PLAIN', this.leaf.type) as ReadValues)(count, new Loans());
    this.#encodings.add(encoding);
    this.#dataOffset = this.#offset;
  }
}
