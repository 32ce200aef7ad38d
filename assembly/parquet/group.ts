// The columns of the row group that is being made, and the ways in which the host fills them.

import { Buffer } from '../core/buffers';
import { Order, Trait } from './abi';
import { Bounds } from './bounds';
import { Column } from './column';
import { Dictionary } from './dictionary';
import { create, emptied } from './buffers';
import { Cell, CELL_BYTES } from './values';

/** Rows are taken apart this many at a time, so that their bytes stay in the cache from column to column. */
const BLOCK_ROWS: u32 = 128;

/** Their addresses. A column keeps its buffers for the next group. */
const columns = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
const blockCells = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));


@inline
function columnAt(index: u32): Column {
  return load<Column>(columns.start + 4 * index);
}

export function beginColumn(index: u32, count: u32, width: usize, order: Order, traits: Trait): void {
  if (columns.used == 4 * index) {
    columns.reserve(4);
    store<Column>(columns.take(4), newColumn());
  }
  columnAt(index).begin(index, count, width, order, traits);
}

function newColumn(): Column {
  const column = create<Column>();
  column.values = create<Buffer>();
  column.levels = create<Buffer>();
  column.bounds = create<Bounds>();
  column.bounds.min = create<Buffer>();
  column.bounds.max = create<Buffer>();
  column.dictionary = create<Dictionary>();
  column.dictionary.values = create<Buffer>();
  column.dictionary.slots = create<Buffer>();
  return column;
}

/** `cells` are `count` of `Cell`, whose starts count from `base`. */
export function addCells(index: u32, cells: usize, count: u32, base: usize, areCategories: bool): void {
  columnAt(index).add(cells, cells + count * CELL_BYTES, base, areCategories);
}

/** Takes `count` rows of `Output.Values`, whose cells are for the first `width` columns. Lists their records' numbers. */
export function addRows(at: usize, count: u32, width: u32, records: usize): void {
  const stride = BLOCK_ROWS * CELL_BYTES;
  const cells = emptied(blockCells, width * stride);
  const cellsEnd = cells + width * stride;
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
    for (let index: u32 = 0; index < width; index++)
      columnAt(index).add(cells + index * stride, cells + index * stride + used, 0, false);
  }
}

export function finishColumn(index: u32): void {
  columnAt(index).finish();
}
