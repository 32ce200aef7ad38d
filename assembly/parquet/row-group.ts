// The column writers of the open row group, and the exports through which the host fills them.

import { allocateZeroed, Buffer } from '../core/buffers';
import { ColumnFlag, SortOrder } from './abi';
import { ColumnWriter } from './column-writer';
import { Dictionary } from './dictionary';
import { MinMax } from './min-max';
import { addArrowSlices, addCellSlices } from './slices';

/** The address of each `ColumnWriter`. A writer keeps its buffers for the next row group. */
const columns = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));


@inline
function columnAt(index: u32): ColumnWriter {
  return load<ColumnWriter>(columns.start + 4 * index);
}

export function beginColumn(index: u32, columnCount: u32, width: usize, order: SortOrder, flags: ColumnFlag): void {
  if (columns.used == 4 * index) {
    columns.reserve(4);
    store<ColumnWriter>(columns.take(4), newColumn());
  }
  columnAt(index).begin(index, columnCount, width, order, flags);
}

function newColumn(): ColumnWriter {
  const column = allocateZeroed<ColumnWriter>();
  column.values = allocateZeroed<Buffer>();
  column.levels = allocateZeroed<Buffer>();
  column.minMax = allocateZeroed<MinMax>();
  column.minMax.min = allocateZeroed<Buffer>();
  column.minMax.max = allocateZeroed<Buffer>();
  column.dictionary = allocateZeroed<Dictionary>();
  column.dictionary.page = allocateZeroed<Buffer>();
  column.dictionary.starts = allocateZeroed<Buffer>();
  column.dictionary.ends = allocateZeroed<Buffer>();
  column.dictionary.keys = allocateZeroed<Buffer>();
  column.dictionary.slots = allocateZeroed<Buffer>();
  return column;
}

/** `cells` is an array of `count` `Cell`s, whose starts are relative to `base`. */
export function addCells(index: u32, cells: usize, count: u32, base: usize, areCategories: bool): void {
  addCellSlices(columnAt(index), cells, count, base, areCategories);
}

/** Adds a column in Arrow's buffers. `validity` is 0 if it has no nulls. */
export function addColumn(index: u32, rows: u32, validity: usize, offsets: usize, values: usize): void {
  addArrowSlices(columnAt(index), rows, validity, offsets, values);
}

export function finishColumn(index: u32): void {
  columnAt(index).finish();
}
