// Reads a field of one row group as a cell for each row, whether the field is flat, nested or not stored.

import { InputError } from '../../errors.js';
import { ByteBuilder, viewOf } from '../../io/byte-builder.js';
import type { Pause } from '../../io/pause.js';
import { MAX_RECORD_BYTES } from '../../limits.js';
import { type Cells, NULL } from '../../parquet/cells.js';
import type { FieldSource, FieldTree, Leaf, ParquetFile, RowGroup } from '../../parquet/plan.js';
import { INT64 } from '../../parquet/types.js';
import { EMPTY_BATCH } from './data-page.js';
import { fixedCells } from './encodings.js';
import { check } from './errors.js';
import { type JsonWriter, jsonWriterOf, writeString } from './json.js';
import { INCONSISTENT_LEVELS, LevelCursor, valueWriter } from './nested.js';
import { PageReader } from './page-reader.js';
import { leavesOf } from './schema.js';

export const MAX_BATCH_ROWS = 8192;
const LINE_FEED = 0x0a;
const NESTED_BATCH_BYTES = 1 << 20;
const MAX_SKIPPED_ROWS = 1 << 16;

export function recordTooLarge(file: ParquetFile, row: number): InputError {
  return new InputError('record-too-large', 'the row is over the limit of 16 MiB', { file: file.name, line: row + 1 });
}

/** Rows are relative to the row group, and must be asked for in ascending order. */
export abstract class FieldReader {
  cells = EMPTY_BATCH.cells;
  /** The row of the first cell. */
  firstRow = 0;
  /** The reader of the field's first leaf column. A virtual field has none. */
  abstract readonly pages: PageReader | undefined;
  readonly #writeJson: JsonWriter;

  constructor(writeJson: JsonWriter) {
    this.#writeJson = writeJson;
  }

  /** The row after the last cell. */
  get endRow(): number {
    return this.firstRow + this.cells.starts.length;
  }

  /** Takes one short step towards having the cell of `row`. Rows from `endRow` on are not wanted yet. */
  abstract advance(row: number, endRow: number): void;

  /** The first row that may be asked for. Reusing leftover cells would make batches, and so output, vary by thread. */
  get earliestRow(): number {
    return this.endRow;
  }

  /** Appends the row's cell as `Input.Cells` has it: text as it is, and any other value as JSON. */
  writeCell(out: ByteBuilder, row: number): void {
    const { view, starts, ends } = this.cells;
    const [start, end] = [starts[row - this.firstRow] as number, ends[row - this.firstRow] as number];
    const isText = start !== NULL && this.#writeJson === writeString;
    const header = out.length;
    out.reserve(4);
    out.length += 4;
    try {
      if (isText) out.addRange(view, start, end);
      else if (start === NULL) out.addAscii('null');
      else this.#writeJson(out, view, start, end);
    } catch (error) {
      throw this.pages?.wrapError(error) ?? error;
    }
    out.view.setInt32(header, 2 * (out.length - header - 4) + (isText ? 0 : 1), true);
    out.addByte(LINE_FEED);
  }
}

class FlatReader extends FieldReader {
  readonly pages: PageReader;
  readonly #rows: number;

  constructor(file: ParquetFile, rowGroup: RowGroup, leaf: Leaf) {
    super(jsonWriterOf(leaf.type));
    this.pages = new PageReader(file, rowGroup, leaf);
    this.#rows = rowGroup.rows;
  }

  override get earliestRow(): number {
    return this.firstRow;
  }

  advance(row: number): void {
    this.cells = this.pages.next(this.#rows - row).cells;
    this.firstRow = this.#rows - this.pages.valuesLeft - this.cells.starts.length;
  }
}

const copyRange: JsonWriter = (out, view, start, end) => out.addRange(view, start, end);

/** Appends the next value, and returns false for a null. The value is cut short once `out` is longer than `limit`. */
type Appender = (out: ByteBuilder, limit: number) => boolean;

function rawAppender(cursor: LevelCursor): Appender {
  return (out) => {
    cursor.advance();
    const { view, starts, ends } = cursor.batch.cells;
    const start = starts[cursor.at - 1] as number;
    if (start !== NULL) out.addRange(view, start, ends[cursor.at - 1] as number);
    return start !== NULL;
  };
}

function jsonAppender(tree: FieldTree, cursors: Map<Leaf, LevelCursor>): Appender {
  const write = valueWriter(tree, (leaf) => cursors.get(leaf) as LevelCursor);
  return (out, limit) => {
    const start = out.length;
    write(out, limit);
    return out.bytes[start] !== 'null'.charCodeAt(0);
  };
}

/** Reads `tree` at `positions` of the lists around it. The cells are JSON text, unless `tree` is a leaf. */
class NestedReader extends FieldReader {
  readonly pages: PageReader;
  readonly #file: ParquetFile;
  readonly #rowGroup: RowGroup;
  readonly #positions: number[];
  readonly #cursors: LevelCursor[];
  readonly #append: Appender;
  readonly #text = new ByteBuilder();

  constructor(file: ParquetFile, rowGroup: RowGroup, tree: FieldTree, positions: number[] = []) {
    super(tree.kind === 'leaf' ? jsonWriterOf(tree.type) : copyRange);
    const open = (leaf: Leaf): LevelCursor => new LevelCursor(new PageReader(file, rowGroup, leaf));
    const cursors = new Map(leavesOf(tree).map((leaf) => [leaf, open(leaf)]));
    const first = cursors.values().next().value as LevelCursor;
    this.#file = file;
    this.#rowGroup = rowGroup;
    this.#positions = positions;
    this.#cursors = [...cursors.values()];
    this.#append = tree.kind === 'leaf' ? rawAppender(first) : jsonAppender(tree, cursors);
    this.pages = first.pages;
  }

  advance(row: number, endRow: number): void {
    try {
      this.firstRow = this.endRow;
      this.cells = EMPTY_BATCH.cells;
      if (this.firstRow < row) this.#skipRows(Math.min(row - this.firstRow, MAX_SKIPPED_ROWS));
      else this.cells = this.#assemble(Math.min(endRow - row, MAX_BATCH_ROWS));
      if (this.endRow === this.#rowGroup.rows)
        for (const cursor of this.#cursors) check(cursor.isAtEnd, 'it has too many values');
    } catch (error) {
      throw this.pages.wrapError(error);
    }
  }

  #skipRows(rows: number): void {
    for (const cursor of this.#cursors) for (let row = 0; row < rows; row++) cursor.skipRow();
    this.firstRow += rows;
  }

  #appendItem(out: ByteBuilder, limit: number): boolean {
    const found = this.#cursors.filter((cursor) => cursor.seek(this.#positions)).length;
    check(!found || found === this.#cursors.length, INCONSISTENT_LEVELS);
    const isPresent = found > 0 && this.#append(out, limit);
    for (const cursor of this.#cursors) cursor.skipRestOfRow();
    return isPresent;
  }

  #assemble(maxRows: number): Cells {
    const text = this.#text;
    const isItem = this.#positions.length > 0;
    const starts = new Int32Array(maxRows);
    const ends = new Int32Array(maxRows);
    let rows = 0;
    let maxLength = 0;
    for (text.length = 0; rows < maxRows && text.length < NESTED_BATCH_BYTES; rows++) {
      const start = text.length;
      for (const cursor of this.#cursors) check(!cursor.repetition(), 'a row starts inside a list');
      const limit = start + MAX_RECORD_BYTES;
      const isNull = !(isItem ? this.#appendItem(text, limit) : this.#append(text, limit));
      maxLength = Math.max(maxLength, text.length - start);
      if (maxLength > MAX_RECORD_BYTES)
        throw recordTooLarge(this.#file, this.#rowGroup.firstRow + this.firstRow + rows);
      starts[rows] = isNull ? NULL : start;
      ends[rows] = isNull ? NULL : text.length;
    }
    return { view: text.view, starts: starts.subarray(0, rows), ends: ends.subarray(0, rows), maxLength };
  }
}

/** Reads a field that is computed by `cellsFor`, and not stored. */
class VirtualReader extends FieldReader {
  readonly pages = undefined;
  readonly #cellsFor: (row: number, count: number) => Cells;

  constructor(writeJson: JsonWriter, cellsFor: (row: number, count: number) => Cells) {
    super(writeJson);
    this.#cellsFor = cellsFor;
  }

  advance(row: number, endRow: number): void {
    this.firstRow = row;
    this.cells = this.#cellsFor(row, Math.min(endRow - row, MAX_BATCH_ROWS));
  }
}

function constantCells(text: string | null, count: number): Cells {
  const bytes = Buffer.from(text ?? '');
  const [start, end] = text === null ? [NULL, NULL] : [0, bytes.length];
  const filled = (value: number): Int32Array => new Int32Array(count).fill(value);
  return { view: viewOf(bytes), starts: filled(start), ends: filled(end), maxLength: bytes.length };
}

export function openField(file: ParquetFile, rowGroup: RowGroup, source: FieldSource): FieldReader {
  switch (source.kind) {
    case 'leaf':
      return new FlatReader(file, rowGroup, source);
    case 'item':
      return new NestedReader(file, rowGroup, source.tree, source.positions);
    case 'constant':
      return new VirtualReader(writeString, (_, count) => constantCells(source.text, count));
    case 'sequence':
      return new VirtualReader(jsonWriterOf(INT64), (row, count) => {
        const first = source.start + (rowGroup.firstRow + row) * source.step;
        const values = new BigInt64Array(count).map((_, index) => BigInt(first + index * source.step));
        return fixedCells(values, INT64.width, count);
      });
    default:
      return new NestedReader(file, rowGroup, source);
  }
}

/** Advances the reader until it has the cell of `row`. */
export async function advanceTo(reader: FieldReader, row: number, endRow: number, pause: Pause): Promise<void> {
  while (reader.endRow <= row) {
    reader.advance(row, endRow);
    await pause();
  }
}
