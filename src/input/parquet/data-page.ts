// Decodes a data page a batch of values at a time, so that memory does not grow with the page.

import type { CompressionCodec, Encoding, PageHeader } from 'hyparquet';
import { viewOf } from '../../io/byte-builder.js';
import type { Cells } from '../../parquet/cells.js';
import type { Leaf } from '../../parquet/plan.js';
import { BufferPool } from './buffer-pool.js';
import { decompress } from './codecs.js';
import { decodeWhole, incrementalDecoder, insertNulls, MAX_BATCH_VALUES, type ValueDecoder } from './encodings.js';
import { check, UnsupportedError } from './errors.js';
import { BLOCK_BYTES, type CompressedBytes, PageBytes, SMALL_PAGE_BYTES } from './page-bytes.js';
import { HybridReader } from './rle-hybrid.js';

/** Values with their levels. `definitions` is empty if no value is null, and `repetitions` if there is no list. */
export interface ValueBatch {
  cells: Cells;
  nulls: number;
  definitions: Int32Array;
  repetitions: Int32Array;
}

/** The limit for a dictionary page, and for a page whose encoding cannot be decoded incrementally. */
export const MAX_PAGE_VALUES = 1 << 26;
const NO_LEVELS = new Int32Array();

export const EMPTY_BATCH: ValueBatch = {
  cells: { view: viewOf(new Uint8Array()), starts: NO_LEVELS, ends: NO_LEVELS, maxLength: 0 },
  nulls: 0,
  definitions: NO_LEVELS,
  repetitions: NO_LEVELS,
};

export function isSize(size: unknown, max = 2 ** 31): size is number {
  return Number.isInteger(size) && (size as number) >= 0 && (size as number) <= max;
}

function countDefined(levels: Int32Array, maxLevel: number): number {
  let count = 0;
  for (let index = 0; index < levels.length; index++) {
    const level = levels[index] as number;
    if (level === maxLevel) count++;
    else check(level < maxLevel, 'a value is nested deeper than its column');
  }
  return count;
}

type PageParts = [repetitions: Buffer, definitions: Buffer, values: PageBytes, Encoding];

function splitPage(header: PageHeader, body: CompressedBytes, codec: CompressionCodec, leaf: Leaf): PageParts {
  const { uncompressed_page_size: length, data_page_header: v1, data_page_header_v2: v2 } = header;
  if (header.type === 'DATA_PAGE_V2' && v2) {
    const { repetition_levels_byte_length: repetitionBytes, definition_levels_byte_length: definitionBytes } = v2;
    const maxBytes = Math.min(body.length, length) - repetitionBytes;
    check(isSize(repetitionBytes) && isSize(definitionBytes, maxBytes), 'a page has impossible levels');
    const start = repetitionBytes + definitionBytes;
    const read = (at: number, size: number): Buffer => body.read(start + at, size);
    const rest = { ...body, length: body.length - start, read };
    const values = decompress(v2.is_compressed ? codec : 'UNCOMPRESSED', rest, length - start);
    return [body.read(0, repetitionBytes), body.read(repetitionBytes, definitionBytes), values, v2.encoding];
  }
  check(v1, "a page's header is damaged");
  const bytes = decompress(codec, body, length);
  const takeLevels = (maxLevel: number, encoding: Encoding): Buffer => {
    if (maxLevel && encoding === 'BIT_PACKED')
      throw new UnsupportedError('it uses the obsolete BIT_PACKED levels; write it again with a recent tool');
    check(!maxLevel || encoding === 'RLE', 'a page has impossible levels');
    return bytes.take(maxLevel && bytes.take(4).readUInt32LE());
  };
  const repetitions = takeLevels(leaf.repetition, v1.repetition_level_encoding);
  return [repetitions, takeLevels(leaf.definition, v1.definition_level_encoding), bytes, v1.encoding];
}

const levelReader = (bytes: Buffer, maxLevel: number): HybridReader | undefined =>
  maxLevel ? new HybridReader(PageBytes.of(bytes), 32 - Math.clz32(maxLevel)) : undefined;

export class DataPage {
  readonly encoding: Encoding;
  valuesLeft: number;
  readonly #definition: number;
  readonly #repetitions: HybridReader | undefined;
  readonly #definitions: HybridReader | undefined;
  readonly #bytes: PageBytes;
  readonly #decode: ValueDecoder;
  readonly #batchSize: number;
  /** Holds the arrays of the latest batch. */
  readonly #pool = new BufferPool();

  constructor(
    header: PageHeader,
    count: number,
    body: CompressedBytes,
    { codec, leaf, dictionary }: { codec: CompressionCodec; leaf: Leaf; dictionary: Cells | undefined },
  ) {
    const [repetitions, definitions, bytes, encoding] = splitPage(header, body, codec, leaf);
    if (!encoding) throw new UnsupportedError('it uses an unknown encoding; write it again with the usual ones');
    const incremental = incrementalDecoder(bytes, encoding, leaf.type, dictionary);
    if (!incremental && count > MAX_PAGE_VALUES)
      throw new UnsupportedError('a page has over 2^26 values; write it with smaller row groups');
    this.encoding = encoding;
    this.valuesLeft = count;
    this.#definition = leaf.definition;
    this.#repetitions = levelReader(repetitions, leaf.repetition);
    this.#definitions = levelReader(definitions, leaf.definition);
    this.#bytes = bytes;
    this.#decode = incremental ?? ((values) => decodeWhole(bytes.take(bytes.remaining), encoding, leaf.type, values));
    const fraction = bytes.remaining > SMALL_PAGE_BYTES ? BLOCK_BYTES / bytes.remaining : 1;
    this.#batchSize = incremental ? Math.min(Math.ceil(count * fraction), MAX_BATCH_VALUES) : count;
  }

  close(): void {
    this.#bytes.close();
    this.#pool.releaseAll();
  }

  next(): ValueBatch {
    const count = Math.min(this.#batchSize, this.valuesLeft);
    const definition = this.#definition;
    const pool = this.#pool;
    pool.releaseAll();
    const repetitions = this.#repetitions?.read(count, pool) ?? NO_LEVELS;
    const levels = this.#definitions;
    const definitions = !levels || levels.skipRun(definition, count) ? NO_LEVELS : levels.read(count, pool);
    const present = definitions.length ? countDefined(definitions, definition) : count;
    let cells = present ? this.#decode(present, pool) : EMPTY_BATCH.cells;
    this.valuesLeft -= count;
    if (!this.valuesLeft) this.#bytes.drain();
    const nulls = count - present;
    if (nulls) cells = insertNulls(cells, definitions, definition, pool);
    return { cells, nulls, definitions, repetitions };
  }
}
