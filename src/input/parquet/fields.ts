// Reads a field of one row group as a cell for each row, whether the field is flat, nested or not stored.

import { InputError } from '../../errors.js';
import type { Pause } from '../../io/pause.js';
import { MAX_RECORD_BYTES } from '../../limits.js';
import { ByteList, viewOf } from '../../parquet/bytes.js';
import type { FieldSource, FieldTree, Leaf, ParquetFile, RowGroup } from '../../parquet/plan.js';
import { INT64 } from '../../parquet/types.js';
import { NO_ENTRIES } from './data-page.js';
import { type Cells, fixedCells, NULL } from './encodings.js';
import { check } from './failure.js';
import { type JsonWriter, jsonWriterOf, writeString } from './json.js';
import { DISAGREE, LevelCursor, valueWriter } from './nested.js';
import { PageReader } from './pages.js';
import { leavesOf } from './schema.js';

export const MOST_BATCH_ROWS = 8192;
const NESTED_BATCH_BYTES = 1 << 20;
const MOST_ROWS_PASSED = 1 << 16;

export function recordTooLarge(file: ParquetFile, row: number): InputError {
  return new InputError('record-too-large', 'the row is over the limit of 16 MiB', { file: file.name, line: row + 1 });
}

/** Rows count from the start of the group, and are asked for in rising order. */
export abstract class FieldReader {
  cells = NO_ENTRIES.cells;
  /** The row of the first cell. */
  firstRow = 0;
  /** Of its first stored column, if it has one. */
  abstract readonly pages: PageReader | undefined;
  protected abstract readonly writeJson: JsonWriter;

  /** The row after the last cell. */
  get endRow(): number {
    return this.firstRow + this.cells.starts.length;
  }

  /** Whether a cell's JSON is its bytes as a string. */
  get isText(): boolean {
    return this.writeJson === writeString;
  }

  /** Moves towards having cells from `row`, by a short step. Rows from `endRow` on are not wanted yet. */
  abstract advance(row: number, endRow: number): void;

  /** The rows before this one are out of reach. */
  abstract get earliestRow(): number;

  /** Adds the row's cell as JSON. */
  writeRow(out: ByteList, row: number): void {
    const { view, starts, ends } = this.cells;
    const start = starts[row - this.firstRow] as number;
    try {
      if (start === NULL) out.addAscii('null');
      else this.writeJson(out, view, start, ends[row - this.firstRow] as number);
    } catch (error) {
      throw this.pages?.blame(error) ?? error;
    }
  }
}

class FlatReader extends FieldReader {
  protected readonly writeJson: JsonWriter;
  readonly pages: PageReader;
  readonly #rows: number;

  constructor(file: ParquetFile, group: RowGroup, leaf: Leaf) {
    super();
    this.writeJson = jsonWriterOf(leaf.type);
    this.pages = new PageReader(file, group, leaf);
    this.#rows = group.rows;
  }

  get earliestRow(): number {
    return this.firstRow;
  }

  advance(row: number): void {
    this.cells = this.pages.next(this.#rows - row).cells;
    this.firstRow = this.#rows - this.pages.valuesLeft - this.cells.starts.length;
  }
}

const copyRange: JsonWriter = (out, view, start, end) => out.addRange(view, start, end);

/** Adds the next value, and returns whether it is not null. It cuts a value short once `out` is longer than `limit`. */
type AddValue = (out: ByteList, limit: number) => boolean;

function storedAdder(cursor: LevelCursor): AddValue {
  return (out) => {
    cursor.pass();
    const { view, starts, ends } = cursor.entries.cells;
    const start = starts[cursor.at - 1] as number;
    if (start !== NULL) out.addRange(view, start, ends[cursor.at - 1] as number);
    return start !== NULL;
  };
}

function jsonAdder(shape: FieldTree, cursors: Map<Leaf, LevelCursor>): AddValue {
  const write = valueWriter(shape, (leaf) => cursors.get(leaf) as LevelCursor);
  return (out, limit) => {
    const start = out.length;
    write(out, limit);
    return out.bytes[start] !== 'null'.charCodeAt(0);
  };
}

/** Reads a shape, at `positions` in any lists around it. Its cells are JSON text, unless the shape is a leaf. */
class NestedReader extends FieldReader {
  protected readonly writeJson: JsonWriter;
  readonly pages: PageReader;
  readonly #file: ParquetFile;
  readonly #group: RowGroup;
  readonly #positions: number[];
  readonly #cursors: LevelCursor[];
  readonly #addValue: AddValue;
  readonly #text = new ByteList();

  constructor(file: ParquetFile, group: RowGroup, shape: FieldTree, positions: number[] = []) {
    super();
    const cursors = new Map(leavesOf(shape).map((leaf) => [leaf, new LevelCursor(new PageReader(file, group, leaf))]));
    const first = cursors.values().next().value as LevelCursor;
    this.#file = file;
    this.#group = group;
    this.#positions = positions;
    this.#cursors = [...cursors.values()];
    this.#addValue = shape.kind === 'leaf' ? storedAdder(first) : jsonAdder(shape, cursors);
    this.writeJson = shape.kind === 'leaf' ? jsonWriterOf(shape.type) : copyRange;
    this.pages = first.pages;
  }

  /** Cells left over would make batches, and so the output's bytes, depend on what this thread did before. */
  get earliestRow(): number {
    return this.endRow;
  }

  advance(row: number, endRow: number): void {
    try {
      this.firstRow = this.endRow;
      this.cells = NO_ENTRIES.cells;
      if (this.firstRow < row) this.#pass(Math.min(row - this.firstRow, MOST_ROWS_PASSED));
      else this.cells = this.#assemble(Math.min(endRow - row, MOST_BATCH_ROWS));
      if (this.endRow === this.#group.rows)
        for (const cursor of this.#cursors) check(cursor.isAtEnd, 'it has too many values');
    } catch (error) {
      throw this.pages.blame(error);
    }
  }

  #pass(rows: number): void {
    for (const cursor of this.#cursors) for (let row = 0; row < rows; row++) cursor.passRow();
    this.firstRow += rows;
  }

  #addItem(out: ByteList, limit: number): boolean {
    const found = this.#cursors.filter((cursor) => cursor.seek(this.#positions)).length;
    check(!found || found === this.#cursors.length, DISAGREE);
    const isPresent = found > 0 && this.#addValue(out, limit);
    for (const cursor of this.#cursors) cursor.endRow();
    return isPresent;
  }

  #assemble(mostRows: number): Cells {
    const text = this.#text;
    const isItem = this.#positions.length > 0;
    const starts = new Int32Array(mostRows);
    const ends = new Int32Array(mostRows);
    let rows = 0;
    let longest = 0;
    for (text.length = 0; rows < mostRows && text.length < NESTED_BATCH_BYTES; rows++) {
      const start = text.length;
      for (const cursor of this.#cursors) check(!cursor.repetition(), 'a row starts inside a list');
      const limit = start + MAX_RECORD_BYTES;
      const isNull = !(isItem ? this.#addItem(text, limit) : this.#addValue(text, limit));
      longest = Math.max(longest, text.length - start);
      if (longest > MAX_RECORD_BYTES) throw recordTooLarge(this.#file, this.#group.rowsBefore + this.firstRow + rows);
      starts[rows] = isNull ? NULL : start;
      ends[rows] = isNull ? NULL : text.length;
    }
    return { view: text.view, starts: starts.subarray(0, rows), ends: ends.subarray(0, rows), longest };
  }
}

/** A field that is not stored: `cellsFor` makes the cells of some rows. */
class MadeReader extends FieldReader {
  protected readonly writeJson: JsonWriter;
  readonly pages = undefined;
  readonly #cellsFor: (row: number, count: number) => Cells;

  constructor(writeJson: JsonWriter, cellsFor: (row: number, count: number) => Cells) {
    super();
    this.writeJson = writeJson;
    this.#cellsFor = cellsFor;
  }

  get earliestRow(): number {
    return this.endRow;
  }

  advance(row: number, endRow: number): void {
    this.firstRow = row;
    this.cells = this.#cellsFor(row, Math.min(endRow - row, MOST_BATCH_ROWS));
  }
}

function constantCells(text: string | null, count: number): Cells {
  const bytes = Buffer.from(text ?? '');
  const [start, end] = text === null ? [NULL, NULL] : [0, bytes.length];
  const filled = (value: number): Int32Array => new Int32Array(count).fill(value);
  return { view: viewOf(bytes), starts: filled(start), ends: filled(end), longest: bytes.length };
}

export function openField(file: ParquetFile, group: RowGroup, source: FieldSource): FieldReader {
  switch (source.kind) {
    case 'leaf':
      return new FlatReader(file, group, source);
    case 'item':
      return new NestedReader(file, group, source.shape, source.positions);
    case 'constant':
      return new MadeReader(writeString, (_, count) => constantCells(source.text, count));
    case 'sequence':
      return new MadeReader(jsonWriterOf(INT64), (row, count) => {
        const first = source.start + (group.rowsBefore + row) * source.step;
        const values = new BigInt64Array(count).map((_, index) => BigInt(first + index * source.step));
        return fixedCells(values, INT64.width, count);
      });
    default:
      return new NestedReader(file, group, source);
  }
}

/** Makes sure that the reader has the cell of `row`. */
export async function reach(reader: FieldReader, row: number, endRow: number, pause: Pause): Promise<void> {
  while (reader.endRow <= row) {
    reader.advance(row, endRow);
    await pause();
  }
}
