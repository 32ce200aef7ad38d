// The column writers of the open row group, and the exports through which the host fills them.

import { NULL_LENGTH } from '../abi';
import { Buffer } from '../core/buffers';
import { ColumnFlag, SortOrder } from './abi';
import { ColumnWriter } from './column-writer';
import { Dictionary } from './dictionary';
import { allocateZeroed, resetBuffer } from './memory';
import { MinMax } from './min-max';
import { Cell, CELL_BYTES } from './values';

const FALSE_AND_TRUE = memory.data<u8>([0, 1]);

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


@inline
function bitAt(bitmap: usize, index: u32): u32 {
  return (load<u8>(bitmap + (index >> 3)) >> (index & 7)) & 1;
}

/** Adds a column in Arrow's buffers. `validity` is 0 if it has no nulls. */
export function addColumn(index: u32, rows: u32, validity: usize, offsets: usize, values: usize): void {
  const column = columnAt(index);
  const width = column.width;
  const cells = resetBuffer(blockCells, rows * CELL_BYTES);
  for (let row: u32 = 0; row < rows; row++) {
    const cell = changetype<Cell>(cells + row * CELL_BYTES);
    const offset = width ? row * width : load<usize>(offsets + 4 * row);
    cell.start = column.flags & ColumnFlag.Boolean ? FALSE_AND_TRUE + bitAt(values, row) : values + offset;
    cell.length = <i32>(width ? width : load<usize>(offsets + 4 * row, 4) - offset);
    if (validity && !bitAt(validity, row)) cell.length = NULL_LENGTH;
  }
  column.add(cells, cells + rows * CELL_BYTES, 0, false);
}

export function finishColumn(index: u32): void {
  columnAt(index).finish();
}
