// Reads one stored column from its file, a page at a time.

import { crc32 } from 'node:zlib';
import type { Encoding, PageHeader } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { readFully } from '../../io/body.js';
import { viewOf } from '../bytes.js';
import type { Leaf, ParquetFile, RowGroup, StoredColumn, WrittenColumn } from '../plan.js';
import { decompress } from './codecs.js';
import { type Cells, readCells, readHybrid, spreadCells } from './encodings.js';
import { blameFile, check, Unsupported } from './failure.js';

/** A cell for each entry. The levels are empty when they can only be 0. */
export interface Page {
  cells: Cells;
  definitions: Int32Array;
  repetitions: Int32Array;
}

/** A header is short unless it holds long statistics. */
const HEADER_GUESSES = [1 << 10, 64 << 10, 16 << 20];
const MOST_PAGE_VALUES = 1 << 26;
const NO_LEVELS = new Int32Array();

export const NO_PAGE: Page = {
  cells: { view: viewOf(new Uint8Array()), starts: NO_LEVELS, ends: NO_LEVELS, longest: 0 },
  definitions: NO_LEVELS,
  repetitions: NO_LEVELS,
};

function isSize(size: unknown, most = 2 ** 31): size is number {
  return Number.isInteger(size) && (size as number) >= 0 && (size as number) <= most;
}

function readLevels(bytes: Buffer, most: number, count: number): Int32Array {
  return most ? readHybrid(bytes, 32 - Math.clz32(most), count) : NO_LEVELS;
}

function countOf(levels: Int32Array, most: number): number {
  let count = 0;
  for (let index = 0; index < levels.length; index++) {
    const level = levels[index] as number;
    if (level === most) count++;
    else check(level < most, 'a value is nested deeper than its column');
  }
  return count;
}

export class PageReader {
  readonly leaf: Leaf;
  readonly #file: ParquetFile;
  readonly #group: RowGroup;
  readonly #stored: StoredColumn;
  readonly #encodings = new Set<Encoding>(['RLE']);
  #dictionary: Cells | undefined;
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

  /** Once every page has been read: what they turned out to be, in the terms of a footer. */
  get description(): WrittenColumn {
    return {
      length: this.#offset,
      uncompressedLength: this.#uncompressedLength,
      dataOffset: this.#dataOffset,
      codec: this.#stored.codec,
      encodings: [...this.#encodings],
    };
  }

  blame(error: unknown): Error {
    const { rowsBefore, rows } = this.#group;
    const place = `column ${this.leaf.index + 1}, rows ${rowsBefore + 1} to ${rowsBefore + rows}`;
    return blameFile(error, this.#file.name, place);
  }

  /** The next page that has values. Pages that leave no fewer than `mostLeft` values to come are passed over. */
  next(mostLeft = this.#valuesLeft): Page {
    try {
      for (;;) {
        check(this.#valuesLeft, 'it has too few values');
        const header = this.#readHeader();
        const start = this.#offset;
        this.#offset += header.compressed_page_size;
        if (header.type === 'DICTIONARY_PAGE') this.#readDictionary(header, start);
        if (header.type === 'DICTIONARY_PAGE' || header.type === 'INDEX_PAGE') continue;
        const count = (header.type === 'DATA_PAGE' ? header.data_page_header : header.data_page_header_v2)?.num_values;
        check(header.type && isSize(count, this.#valuesLeft), 'a page has an impossible number of values');
        if (count > MOST_PAGE_VALUES)
          throw new Unsupported('a page has over 2^26 values; write it with smaller row groups');
        this.#valuesLeft -= count;
        if (count && this.#valuesLeft < mostLeft) return this.#readData(header, this.#readBody(header, start), count);
      }
    } catch (error) {
      throw this.blame(error);
    }
  }

  /** Fills `target` with the column's bytes from `offset`. */
  readInto(target: Uint8Array, offset: number): void {
    readFully(this.#file.name, this.#file.fd, target, this.#stored.start + offset);
  }

  #read(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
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

  #readBody({ compressed_page_size: length, crc }: PageHeader, start: number): Buffer {
    const bytes = this.#read(start, length);
    check(crc === undefined || crc === (crc32(bytes) | 0), 'a page fails its checksum');
    return bytes;
  }

  #readDictionary(header: PageHeader, start: number): void {
    const { num_values: count, encoding } = header.dictionary_page_header ?? {};
    const isFirst = !this.#dictionary && this.#valuesLeft === this.#stored.values;
    const isPlain = encoding === 'PLAIN' || encoding === 'PLAIN_DICTIONARY';
    check(isFirst && isPlain && isSize(count, MOST_PAGE_VALUES), 'a dictionary is damaged');
    const bytes = decompress(this.#stored.codec, this.#readBody(header, start), header.uncompressed_page_size);
    this.#dictionary = readCells(bytes, 'PLAIN', this.leaf.type, count);
    this.#encodings.add(encoding);
    this.#dataOffset = this.#offset;
  }

  #split(header: PageHeader, body: Buffer): [repetitions: Buffer, definitions: Buffer, values: Buffer, Encoding] {
    const { uncompressed_page_size: length, data_page_header: old, data_page_header_v2: recent } = header;
    if (header.type === 'DATA_PAGE_V2' && recent) {
      const { repetition_levels_byte_length: first, definition_levels_byte_length: second } = recent;
      check(isSize(first) && isSize(second, Math.min(body.length, length) - first), 'a page has impossible levels');
      const codec = recent.is_compressed ? this.#stored.codec : 'UNCOMPRESSED';
      const values = decompress(codec, body.subarray(first + second), length - first - second);
      return [body.subarray(0, first), body.subarray(first, first + second), values, recent.encoding];
    }
    check(old, "a page's header is damaged");
    let rest = decompress(this.#stored.codec, body, length);
    const takeLevels = (most: number, encoding: Encoding): Buffer => {
      if (most && encoding === 'BIT_PACKED')
        throw new Unsupported('it uses the obsolete BIT_PACKED levels; write it again with a recent tool');
      check(!most || encoding === 'RLE', 'a page has impossible levels');
      const end = most ? 4 + rest.readUInt32LE() : 0;
      const levels = rest.subarray(4, end);
      rest = rest.subarray(end);
      return levels;
    };
    const repetitions = takeLevels(this.leaf.repetition, old.repetition_level_encoding);
    const definitions = takeLevels(this.leaf.definition, old.definition_level_encoding);
    return [repetitions, definitions, rest, old.encoding];
  }

  #readData(header: PageHeader, body: Buffer, count: number): Page {
    const { type, definition, repetition } = this.leaf;
    const [repetitionBytes, definitionBytes, values, encoding] = this.#split(header, body);
    const repetitions = readLevels(repetitionBytes, repetition, count);
    const definitions = readLevels(definitionBytes, definition, count);
    const present = definition ? countOf(definitions, definition) : count;
    const cells = readCells(values, encoding, type, present, this.#dictionary);
    check(encoding, "a page's header is damaged");
    this.#encodings.add(encoding);
    return { cells: present < count ? spreadCells(cells, definitions, definition) : cells, definitions, repetitions };
  }
}
