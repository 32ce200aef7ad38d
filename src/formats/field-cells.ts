// The cells of Parquet input that go to a columnar output without passing through the core.

import { isUtf8 } from 'node:buffer';
import type { RowSource } from '../input/parquet/row-reader.js';
import { ByteBuilder, bytesAt } from '../io/byte-builder.js';
import { type Cells, cellBytes, NULL, type Selection } from '../parquet/cells.js';
import type { FieldSource, PlannedColumn } from '../parquet/plan.js';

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

interface FieldCells {
  cells: Cells;
  selection: Required<Selection>;
  /** Whether the JSON text of a selected cell had bytes that are not UTF-8. */
  wasMalformed: boolean;
}

/** A column's cells for `records`, which count from the source's row `row`. */
export function fieldCells(
  { body, reader }: RowSource,
  { field = -1, mustBeNull }: PlannedColumn,
  records: Int32Array,
  row: number,
): FieldCells {
  const { cells: stored, firstRow, pages } = reader.field(field);
  if (mustBeNull && stored.starts.some((start) => start !== NULL))
    throw pages?.wrapError(new Error('it has values, though the footer says that it has only nulls'));
  const selection = { first: row - firstRow, count: records.length, indices: records };
  const cells = isJson(body.fields[field]) ? toWellFormedUtf8(stored) : stored;
  const isChanged = (record: number): boolean => !isUtf8(cellBytes(stored, record + selection.first));
  return { cells, selection, wasMalformed: cells !== stored && records.some(isChanged) };
}
