// Builds one row group from the core's rows and, for Parquet input, the input's own columns.

import { Warning } from '../../../assembly/abi.js';
import { type ColumnBatch, recordNumbersIn } from '../../engine/batches.js';
import { PageReader } from '../../input/parquet/page-reader.js';
import type { RowSource } from '../../input/parquet/row-reader.js';
import type { ByteBuilder } from '../../io/byte-builder.js';
import type { Pause } from '../../io/pause.js';
import type { Cells } from '../../parquet/cells.js';
import type { Leaf, PlannedColumn, RowGroupPlan, WrittenColumn, WrittenRowGroup } from '../../parquet/plan.js';
import { fieldCells } from '../field-cells.js';
import type { ColumnEncoder } from './column-encoder.js';

/** An output column that comes from a field of Parquet input. `column` is its index in the encoder. */
interface FieldColumn extends PlannedColumn {
  column: number;
  field: number;
  /** Set if the input's column chunk is copied to the output without being encoded again. */
  copied?: Leaf;
  /** For a copied column, the last batch that the encoder was given. */
  cells?: Cells;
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
      return { ...planned, column: nextField++, field, copied };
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

  /** `firstRow` is the source row of the core's first record. */
  add(batch: ColumnBatch, firstRow: number): void {
    this.#encoder.addBatch(batch, this.#cellCount);
    for (const column of this.#fieldColumns) {
      if (column.copied) this.#updateStatistics(column);
      else this.#addField(column, recordNumbersIn(batch), firstRow);
    }
    this.#rows += batch.rows;
  }

  /** Takes a copied column's statistics from the cells that were decoded for the core, to avoid decoding them twice. */
  #updateStatistics(column: FieldColumn): void {
    const { reader } = this.#source as RowSource;
    if (!reader.has(column.field) || reader.field(column.field).cells === column.cells) return;
    column.cells = reader.field(column.field).cells;
    this.#encoder.addCells(column.column, column.cells);
  }

  #addField(fieldColumn: FieldColumn, records: Int32Array, row: number): void {
    const { column, field, keepsDictionary } = fieldColumn;
    const source = this.#source as RowSource;
    const { cells, selection, wasMalformed } = fieldCells(source, fieldColumn, records, row);
    const dictionary = keepsDictionary && !this.#rows && source.reader.field(field).pages?.dictionary;
    if (dictionary) this.#encoder.addCells(column, dictionary, undefined, true);
    if (wasMalformed) this.warnings |= Warning.NotUtf8;
    this.#encoder.addCells(column, cells, selection);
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
