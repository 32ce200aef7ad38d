// Reads a field of one row group as a cell for each row, whether the field is flat or nested.

import { InputError } from '../../errors.js';
import type { Pause } from '../../io/pause.js';
import { MAX_RECORD_BYTES } from '../../limits.js';
import { ByteList } from '../bytes.js';
import type { FieldTree, Leaf, ParquetFile, RowGroup } from '../plan.js';
import { type Cells, NULL } from './encodings.js';
import { check } from './failure.js';
import { type JsonWriter, jsonWriterOf } from './json.js';
import { LevelCursor, type ValueWriter, valueWriter } from './nested.js';
import { NO_PAGE, PageReader } from './pages.js';
import { leavesOf } from './schema.js';

export const MOST_BATCH_ROWS = 4096;
const NESTED_BATCH_BYTES = 1 << 20;
const MOST_ROWS_PASSED = 1 << 16;

export function recordTooLarge(file: ParquetFile, row: number): InputError {
  return new InputError('record-too-large', 'the row is over the limit of 16 MiB', { file: file.name, line: row + 1 });
}

/** Rows count from the start of the group, and are asked for in rising order. */
export abstract class FieldReader {
  cells = NO_PAGE.cells;
  /** The row of the first cell. */
  firstRow = 0;
  /** Of its first stored column. */
  abstract readonly pages: PageReader;
  protected abstract readonly writeJson: JsonWriter;

  /** The row after the last cell. */
  get endRow(): number {
    return this.firstRow + this.cells.starts.length;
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
      throw this.pages.blame(error);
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

/** Its cells are JSON text. */
class NestedReader extends FieldReader {
  protected readonly writeJson: JsonWriter = (out, view, start, end) => out.addRange(view, start, end);
  readonly pages: PageReader;
  readonly #file: ParquetFile;
  readonly #group: RowGroup;
  readonly #cursors: LevelCursor[];
  readonly #write: ValueWriter;
  readonly #text = new ByteList();

  constructor(file: ParquetFile, group: RowGroup, shape: FieldTree) {
    super();
    const cursors = new Map(leavesOf(shape).map((leaf) => [leaf, new LevelCursor(new PageReader(file, group, leaf))]));
    this.#file = file;
    this.#group = group;
    this.#cursors = [...cursors.values()];
    this.#write = valueWriter(shape, (leaf) => cursors.get(leaf) as LevelCursor);
    this.pages = (this.#cursors[0] as LevelCursor).pages;
  }

  /** Cells left over would make batches, and so the output's bytes, depend on what this thread did before. */
  get earliestRow(): number {
    return this.endRow;
  }

  advance(row: number, endRow: number): void {
    try {
      this.firstRow = this.endRow;
      this.cells = NO_PAGE.cells;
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

  #assemble(mostRows: number): Cells {
    const text = this.#text;
    const starts = new Int32Array(mostRows);
    const ends = new Int32Array(mostRows);
    let rows = 0;
    let longest = 0;
    for (text.length = 0; rows < mostRows && text.length < NESTED_BATCH_BYTES; rows++) {
      const start = text.length;
      for (const cursor of this.#cursors) check(!cursor.repetition(), 'a row starts inside a list');
      this.#write(text, start + MAX_RECORD_BYTES);
      longest = Math.max(longest, text.length - start);
      if (longest > MAX_RECORD_BYTES) throw recordTooLarge(this.#file, this.#group.rowsBefore + this.firstRow + rows);
      const isNull = text.bytes[start] === 'null'.charCodeAt(0);
      starts[rows] = isNull ? NULL : start;
      ends[rows] = isNull ? NULL : text.length;
    }
    return { view: text.view, starts: starts.subarray(0, rows), ends: ends.subarray(0, rows), longest };
  }
}

/** The shape must not be inside a list. */
export function openField(file: ParquetFile, group: RowGroup, shape: FieldTree): FieldReader {
  return shape.kind === 'leaf' ? new FlatReader(file, group, shape) : new NestedReader(file, group, shape);
}

/** Makes sure that the reader has the cell of `row`. */
export async function reach(reader: FieldReader, row: number, endRow: number, pause: Pause): Promise<void> {
  while (reader.endRow <= row) {
    reader.advance(row, endRow);
    await pause();
  }
}
