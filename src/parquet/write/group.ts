// Makes one row group from the core's rows and, for Parquet input, the input's own columns.

import { isUtf8 } from 'node:buffer';
import { Warning } from '../../../assembly/abi.js';
import { ValuesReader } from '../../engine/values.js';
import type { Pause } from '../../io/pause.js';
import { type ByteList, bytesAt, viewOf } from '../bytes.js';
import type { FieldSource, GroupPlan, Leaf, RowsBody, WrittenColumn, WrittenGroup } from '../plan.js';
import { type Cells, NULL } from '../read/encodings.js';
import type { FieldReader } from '../read/fields.js';
import { PageReader } from '../read/pages.js';
import type { RowReader } from '../read/rows.js';
import { BoundsFinder } from './bounds.js';
import { ColumnWriter } from './column.js';

export interface RowSource {
  body: RowsBody;
  reader: RowReader;
}

/** A stored column that goes to the output as it is. */
interface CopiedColumn {
  field: number;
  leaf: Leaf;
  bounds: BoundsFinder;
  /** The last that `bounds` was given. */
  cells?: Cells;
}

interface FieldColumn {
  field: number;
  isJson: boolean;
  mustBeNull: boolean | undefined;
  keepsDictionary: boolean | undefined;
  writer: ColumnWriter;
}

function isJson(source: FieldSource | undefined): boolean {
  return source?.kind === 'item' ? isJson(source.shape) : ['struct', 'list', 'map'].includes(source?.kind ?? '');
}

/** Decodes every page first, so that damage is not passed on. */
async function copyColumn(
  { field, leaf, bounds }: CopiedColumn,
  { body, reader }: RowSource,
  out: ByteList,
  pause: Pause,
): Promise<WrittenColumn> {
  const pages = (reader.has(field) && reader.field(field).pages) || new PageReader(body.file, body.group, leaf);
  while (pages.valuesLeft) {
    bounds.add(pages.next().cells);
    await pause();
  }
  const { description } = pages;
  out.reserve(description.length);
  pages.readInto(out.bytes.subarray(out.length, out.length + description.length), 0);
  out.length += description.length;
  return { ...description, statistics: { nulls: pages.nulls, bounds: bounds.finish() } };
}

export class GroupWriter {
  /** Bits of `Warning`. */
  warnings = 0;
  /** Whether it copies stored columns, and so must be given every row of its source. */
  readonly needsAllRows: boolean;
  readonly #source: RowSource | undefined;
  readonly #columns: (ColumnWriter | CopiedColumn)[];
  readonly #cellWriters: ColumnWriter[] = [];
  readonly #fieldColumns: FieldColumn[] = [];
  #rows = 0;

  constructor({ columns, keepsAllRows }: GroupPlan, source?: RowSource) {
    const canCopy = keepsAllRows && source?.body.length === source?.body.group.rows;
    this.#source = source;
    this.#columns = columns.map(({ type, field, isRequired = false, mustBeNull, keepsDictionary }) => {
      const shape = field === undefined ? undefined : source?.body.fields[field];
      // A nullable column's pages have levels of one bit, and a required one's have none.
      const fits = shape?.kind === 'leaf' && shape.definition === Number(!isRequired) && !mustBeNull;
      if (field !== undefined && canCopy && fits) return { field, leaf: shape, bounds: new BoundsFinder(type) };
      const writer = new ColumnWriter(type, isRequired);
      if (field === undefined) this.#cellWriters.push(writer);
      else this.#fieldColumns.push({ field, isJson: isJson(shape), mustBeNull, keepsDictionary, writer });
      return writer;
    });
    this.needsAllRows = this.#columns.some((column) => 'leaf' in column);
  }

  /** The fields whose cells `add` takes from the source's reader. */
  get fields(): number[] {
    return this.#fieldColumns.map(({ field }) => field);
  }

  get length(): number {
    return this.#columns.reduce((sum, column) => sum + ('leaf' in column ? 0 : column.length), 0);
  }

  /** Takes `Output.Values` that hold `count` rows. `firstRow` is the source's row for the core's first record. */
  add(output: Uint8Array, count: number, firstRow: number): void {
    const values = new ValuesReader(output);
    const rows = new Int32Array(count);
    for (let index = 0; index < count; index++) {
      rows[index] = firstRow + values.nextRow();
      for (const writer of this.#cellWriters) {
        if (values.nextCell()) writer.add(values.view, values.start, values.end);
        else writer.addNull();
      }
    }
    for (const column of this.#fieldColumns)
      this.#addField(column, this.#source?.reader.field(column.field) as FieldReader, rows);
    for (const column of this.#columns) if ('leaf' in column) this.#watch(column);
    this.#rows += count;
  }

  /** A copied column that the core is given too is decoded only once. */
  #watch(column: CopiedColumn): void {
    const { reader } = this.#source as RowSource;
    if (!reader.has(column.field) || reader.field(column.field).cells === column.cells) return;
    column.cells = reader.field(column.field).cells;
    column.bounds.add(column.cells);
  }

  #addField(column: FieldColumn, { cells, firstRow, pages }: FieldReader, rows: Int32Array): void {
    const { isJson, mustBeNull, keepsDictionary, writer } = column;
    const { view, starts, ends } = cells;
    if (mustBeNull && starts.some((start) => start !== NULL))
      throw pages?.blame(new Error('it has values, though the footer says that it has only nulls'));
    if (keepsDictionary && !this.#rows && rows.length && pages?.dictionary) writer.useDictionary(pages.dictionary);
    const bytesOf = (start: number, end: number): Buffer => bytesAt(view, start, end);
    const lastEnd = isJson ? (ends.findLast((end) => end !== NULL) ?? 0) : 0;
    const needsRepair = isJson && !isUtf8(bytesOf(0, lastEnd));
    for (let index = 0; index < rows.length; index++) {
      const at = (rows[index] as number) - firstRow;
      const start = starts[at] as number;
      const end = ends[at] as number;
      if (start === NULL) {
        writer.addNull();
      } else if (needsRepair && !isUtf8(bytesOf(start, end))) {
        const repaired = Buffer.from(bytesOf(start, end).toString());
        writer.add(viewOf(repaired), 0, repaired.length);
        this.warnings |= Warning.NotUtf8;
      } else if (keepsDictionary) {
        writer.addListed(view, start, end);
      } else {
        writer.add(view, start, end);
      }
    }
  }

  /** Adds the group's bytes to `out`. A group without rows is not written. */
  async finish(out: ByteList, pause: Pause): Promise<WrittenGroup | undefined> {
    if (!this.#rows) return undefined;
    const columns: WrittenColumn[] = [];
    for (const column of this.#columns)
      columns.push(
        'leaf' in column ? await copyColumn(column, this.#source as RowSource, out, pause) : column.finish(out),
      );
    return { rows: this.#rows, columns };
  }
}
