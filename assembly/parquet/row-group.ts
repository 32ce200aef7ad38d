// The column writers of the open row group, and the exports through which the host fills them.

import { Buffer } from '../core/buffers';
import { ColumnFlag, SortOrder } from './abi';
import { ColumnWriter } from './column-writer';
import { Dictionary } from './dictionary';
import { allocateZeroed, resetBuffer } from './memory';
import { MinMax } from './min-max';
import { Cell, CELL_BYTES } from './values';

/** Rows are transposed this many at a time, so that their bytes stay in the cache from column to column. */
const BLOCK_ROWS: u32 = 128;

/** The address of each `ColumnWriter`. A writer keeps its buffers for the next row group. */
const columns = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
const blockCells = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));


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
  column.dictionary.values = allocateZeroed<Buffer>();
  column.dictionary.slots = allocateZeroed<Buffer>();
  return column;
}

/** `cells` is an array of `count` `Cell`s, whose starts are relative to `base`. */
export function addCells(index: u32, cells: usize, count: u32, base: usize, areCategories: bool): void {
  columnAt(index).add(cells, cells + count * CELL_BYTES, base, areCategories);
}

/** Adds `count` rows of `Output.Values` to the first columns, and writes each row's record number to `records`. */
export function addRows(at: usize, count: u32, columnCount: u32, records: usize): void {
  const stride = BLOCK_ROWS * CELL_BYTES;
  const cells = resetBuffer(blockCells, columnCount * stride);
  const cellsEnd = cells + columnCount * stride;
  for (; count; count -= min(count, BLOCK_ROWS)) {
    const used = min(count, BLOCK_ROWS) * CELL_BYTES;
    for (let row = cells; row < cells + used; row += CELL_BYTES, records += 4) {
      store<u32>(records, load<u32>(at));
      at += 4;
      for (let cell = row; cell < cellsEnd; cell += stride) {
        const length = load<i32>(at);
        changetype<Cell>(cell).start = at += 4;
        changetype<Cell>(cell).length = length;
        at += max(length, 0);
      }
    }
    for (let index: u32 = 0; index < columnCount; index++)
      columnAt(index).add(cells + index * stride, cells + index * stride + used, 0, false);
  }
}

export function finishColumn(index: u32): void {
  columnAt(index).finish();
}
