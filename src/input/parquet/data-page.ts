// Decodes a data page a window of entries at a time, so that memory does not grow with the page.

import type { CompressionCodec, Encoding, PageHeader } from 'hyparquet';
import { viewOf } from '../../parquet/bytes.js';
import type { Leaf } from '../../parquet/plan.js';
import { Loans } from './buffer-pool.js';
import { decompress } from './codecs.js';
import { type Cells, type ReadValues, readWhole, spreadCells, valuesInSteps, WINDOW_ENTRIES } from './encodings.js';
import { check, Unsupported } from './failure.js';
import { HybridReader } from './hybrid.js';
import { BLOCK_BYTES, PageBytes, SMALL_PAGE_BYTES, type StoredBytes } from './page-bytes.js';

/** Some of a page's entries, with a cell for each. `definitions` is empty if none is null, and `repetitions` if there is no list. */
export interface Entries {
  cells: Cells;
  nulls: number;
  definitions: Int32Array;
  repetitions: Int32Array;
}

/** Of those that must be decoded in one go. */
export const MOST_PAGE_VALUES = 1 << 26;
const NO_LEVELS = new Int32Array();

export const NO_ENTRIES: Entries = {
  cells: { view: viewOf(new Uint8Array()), starts: NO_LEVELS, ends: NO_LEVELS, longest: 0 },
  nulls: 0,
  definitions: NO_LEVELS,
  repetitions: NO_LEVELS,
};

export function isSize(size: unknown, most = 2 ** 31): size is number {
  return Number.isInteger(size) && (size as number) >= 0 && (size as number) <= most;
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

type PageParts = [repetitions: Buffer, definitions: Buffer, values: PageBytes, Encoding];

function split(header: PageHeader, body: StoredBytes, codec: CompressionCodec, leaf: Leaf): PageParts {
  const { uncompressed_page_size: length, data_page_header: old, data_page_header_v2: recent } = header;
  if (header.type === 'DATA_PAGE_V2' && recent) {
    const { repetition_levels_byte_length: first, definition_levels_byte_length: second } = recent;
    check(isSize(first) && isSize(second, Math.min(body.length, length) - first), 'a page has impossible levels');
    const start = first + second;
    const rest: StoredBytes = { ...body, length: body.length - start, read: (at, size) => body.read(start + at, size) };
    const values = decompress(recent.is_compressed ? codec : 'UNCOMPRESSED', rest, length - start);
    return [body.read(0, first), body.read(first, second), values, recent.encoding];
  }
  check(old, "a page's header is damaged");
  const bytes = decompress(codec, body, length);
  const takeLevels = (most: number, encoding: Encoding): Buffer => {
    if (most && encoding === 'BIT_PACKED')
      throw new Unsupported('it uses the obsolete BIT_PACKED levels; write it again with a recent tool');
    check(!most || encoding === 'RLE', 'a page has impossible levels');
    return bytes.take(most && bytes.take(4).readUInt32LE());
  };
  const repetitions = takeLevels(leaf.repetition, old.repetition_level_encoding);
  return [repetitions, takeLevels(leaf.definition, old.definition_level_encoding), bytes, old.encoding];
}

const levelReader = (bytes: Buffer, most: number): HybridReader | undefined =>
  most ? new HybridReader(PageBytes.of(bytes), 32 - Math.clz32(most)) : undefined;

export class DataPage {
  readonly encoding: Encoding;
  entriesLeft: number;
  readonly #definition: number;
  readonly #repetitions: HybridReader | undefined;
  readonly #definitions: HybridReader | undefined;
  readonly #bytes: PageBytes;
  readonly #readValues: ReadValues;
  readonly #window: number;
  /** Of the last entries. */
  readonly #loans = new Loans();

  constructor(
    header: PageHeader,
    count: number,
    body: StoredBytes,
    { codec, leaf, dictionary }: { codec: CompressionCodec; leaf: Leaf; dictionary: Cells | undefined },
  ) {
    const [repetitions, definitions, bytes, encoding] = split(header, body, codec, leaf);
    if (!encoding) throw new Unsupported('it uses an unknown encoding; write it again with the usual ones');
    const inSteps = valuesInSteps(bytes, encoding, leaf.type, dictionary);
    if (!inSteps && count > MOST_PAGE_VALUES)
      throw new Unsupported('a page has over 2^26 values; write it with smaller row groups');
    this.encoding = encoding;
    this.entriesLeft = count;
    this.#definition = leaf.definition;
    this.#repetitions = levelReader(repetitions, leaf.repetition);
    this.#definitions = levelReader(definitions, leaf.definition);
    this.#bytes = bytes;
    this.#readValues = inSteps ?? ((values) => readWhole(bytes.take(bytes.left), encoding, leaf.type, values));
    const share = bytes.left > SMALL_PAGE_BYTES ? BLOCK_BYTES / bytes.left : 1;
    this.#window = inSteps ? Math.min(Math.ceil(count * share), WINDOW_ENTRIES) : count;
  }

  close(): void {
    this.#bytes.close();
    this.#loans.giveBack();
  }

  next(): Entries {
    const count = Math.min(this.#window, this.entriesLeft);
    const definition = this.#definition;
    const loans = this.#loans;
    loans.giveBack();
    const repetitions = this.#repetitions?.read(count, loans) ?? NO_LEVELS;
    const definitions =
      !this.#definitions || this.#definitions.skipRun(definition, count)
        ? NO_LEVELS
        : this.#definitions.read(count, loans);
    const present = definitions.length ? countOf(definitions, definition) : count;
    const cells = present ? this.#readValues(present, loans) : NO_ENTRIES.cells;
    this.entriesLeft -= count;
    if (!this.entriesLeft) this.#bytes.finish();
    const nulls = count - present;
    return {
      cells: nulls ? spreadCells(cells, definitions, definition, loans) : cells,
      nulls,
      definitions,
      repetitions,
    };
  }
}
