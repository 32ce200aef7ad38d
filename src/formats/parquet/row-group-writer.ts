// Builds one row group from the core's rows and, for Parquet input, the input's own columns.

import { isUtf8 } from 'node:buffer';
import { Warning } from '../../../assembly/abi.js';
import { PageReader } from '../../input/parquet/page-reader.js';
import type { RowSource } from '../../input/parquet/row-reader.js';
import { ByteBuilder, bytesAt } from '../../io/byte-builder.js';
import type { Pause } from '../../io/pause.js';
import { type Cells, cellBytes, NULL } from '../../parquet/cells.js';
import type {
  FieldSource,
  Leaf,
  PlannedColumn,
  RowGroupPlan,
  WrittenColumn,
  WrittenRowGroup,
} from '../../parquet/plan.js';
import type { ColumnEncoder } from './column-encoder.js';

/** An output column that comes from a field of Parquet input. `column` is its index in the encoder. */
interface FieldColumn extends PlannedColumn {
  column: number;
  field: number;
  isJson: boolean;
  /** Set if the input's column chunk is copied to the output without being encoded again. */
  copied?: Leaf;
  /** For a copied column, the last batch that the encoder was given. */
  cells?: Cells;
}

function isJson(source: FieldSource | undefined): boolean {
  return source?.kind === 'item' ? isJson(source.tree) : ['struct', 'list', 'map'].includes(source?.kind ?? '');
}

/** Replaces bytes that are not UTF-8 with U+FFFD. The cells must be contiguous. */
function toWellFormedUtf8(cells: Cells): Cells {
  const { view, starts, ends } = cells;
  if (isUtf8(bytesAt(view, 0, ends.findLast((end) => end !== NULL) ?? 0))) return cells;
  const text = new ByteBuilder();
  const newStarts = starts.slice();
  const newEnds = ends.map((end, index) => {
    if (end === NULL) return NULL;
    newStarts[index] = text.length;
    text.add(Buffer.from(cellBytes(cells, index).toString()));
    return text.length;
  });
  return { ...cells, view: text.view, starts: newStarts, ends: newEnds };
}

export class RowGroupWriter {
  /** A bit set of `Warning`. */
  warnings = 0;
  /** Whether any column chunk is copied, so that the row group must get every row of its source. */
  readonly needsAllRows: boolean;
  readonly #encoder: ColumnEncoder;
  readonly #source: RowSource | undefined;
  /** The output's columns. A number is the encoder's index of a cell of the core; those precede the fields there. */
  readonly #columns: (number | FieldColumn)[];
  readonly #cellCount: number;
  readonly #fieldColumns: FieldColumn[];
  #rows = 0;

  /** Nothing else may use `encoder` until `finish` has returned. */
  constructor({ columns, keepsAllRows }: RowGroupPlan, encoder: ColumnEncoder, source?: RowSource) {
    const canCopy = keepsAllRows && source?.body.length === source?.body.rowGroup.rows;
    const cellColumns = columns.filter(({ field }) => field === undefined);
    let [nextCell, nextField] = [0, cellColumns.length];
    this.#encoder = encoder;
    this.#source = source;
    this.#cellCount = cellColumns.length;
    this.#columns = columns.map((planned) => {
      const { field, isRequired, mustBeNull } = planned;
      if (field === undefined) return nextCell++;
      const from = source?.body.fields[field];
      // Pages can be copied only if their definition levels fit the output: one bit if it is nullable, else none.
      const hasSameLevels = from?.kind === 'leaf' && from.definition === Number(!isRequired);
      const copied = canCopy && hasSameLevels && !mustBeNull ? from : undefined;
      return { ...planned, column: nextField++, field, isJson: isJson(from), copied };
    });
    this.#fieldColumns = this.#columns.filter((column) => typeof column !== 'number');
    this.needsAllRows = this.#fieldColumns.some(({ copied }) => copied);
    encoder.begin([...cellColumns, ...this.#fieldColumns]);
  }

  /** The fields whose cells `add` takes from the source's reader. */
  get fields(): number[] {
    return this.#fieldColumns.filter(({ copied }) => !copied).map(({ field }) => field);
  }

  get length(): number {
    return this.#encoder.length;
  }

  /** Adds `count` rows of `Output.Values`. `firstRow` is the source row of the core's first record. */
  add(output: Uint8Array, count: number, firstRow: number): void {
    const records = this.#encoder.addRows(output, count, this.#cellCount);
    for (const column of this.#fieldColumns) {
      if (column.copied) this.#updateStatistics(column);
      else this.#addField(column, records, firstRow);
    }
    this.#rows += count;
  }

  /** Takes a copied column's statistics from the cells that were decoded for the core, to avoid decoding them twice. */
  #updateStatistics(column: FieldColumn): void {
    const { reader } = this.#source as RowSource;
    if (!reader.has(column.field) || reader.field(column.field).cells === column.cells) return;
    column.cells = reader.field(column.field).cells;
    this.#encoder.addCells(column.column, column.cells);
  }

  #addField(fieldColumn: FieldColumn, records: Int32Array, row: number): void {
    const { column, field, isJson, mustBeNull, keepsDictionary } = fieldColumn;
    const { cells, firstRow, pages } = (this.#source as RowSource).reader.field(field);
    if (mustBeNull && cells.starts.some((start) => start !== NULL))
      throw pages?.wrapError(new Error('it has values, though the footer says that it has only nulls'));
    if (keepsDictionary && !this.#rows && records.length && pages?.dictionary)
      this.#encoder.addCells(column, pages.dictionary, undefined, true);
    const selection = { first: row - firstRow, count: records.length, indices: records };
    const written = isJson ? toWellFormedUtf8(cells) : cells;
    const isChanged = (record: number): boolean => !isUtf8(cellBytes(cells, record + selection.first));
    if (written !== cells && records.some(isChanged)) this.warnings |= Warning.NotUtf8;
    this.#encoder.addCells(column, written, selection);
  }

  /** Decodes every page before copying the chunk, so that corruption is not passed on. */
  async #copyChunk({ column, field }: FieldColumn, leaf: Leaf, out: ByteBuilder, pause: Pause): Promise<WrittenColumn> {
    const { body, reader } = this.#source as RowSource;
    const pages = (reader.has(field) && reader.field(field).pages) || new PageReader(body.file, body.rowGroup, leaf);
    while (pages.valuesLeft) {
      this.#encoder.addCells(column, pages.next().cells);
      await pause();
    }
    pages.close();
    const { metadata } = pages;
    const { statistics } = this.#encoder.finish(column, out);
    out.reserve(metadata.length);
    pages.readInto(out.bytes.subarray(out.length, out.length + metadata.length), 0);
    out.length += metadata.length;
    return { ...metadata, statistics: { ...statistics, nulls: pages.nulls } };
  }

  /** Appends the row group to `out`, unless it has no rows. */
  async finish(out: ByteBuilder, pause: Pause): Promise<WrittenRowGroup | undefined> {
    if (!this.#rows) return undefined;
    const columns: WrittenColumn[] = [];
    for (const column of this.#columns) {
      if (typeof column === 'number') columns.push(this.#encoder.finish(column, out));
      else if (column.copied) columns.push(await this.#copyChunk(column, column.copied, out, pause));
      else columns.push(this.#encoder.finish(column.column, out));
    }
    return { rows: this.#rows, columns };
  }
}
