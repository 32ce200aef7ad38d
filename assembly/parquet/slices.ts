// Hands a column writer its rows a slice at a time, from Arrow's buffers or from the cells of Parquet input.

import { NULL_LENGTH } from '../abi';
import { Buffer } from '../core/buffers';
import { copyBytes, writeByte } from '../core/bytes';
import { ColumnFlag } from './abi';
import { ColumnWriter, SLICE_ROWS } from './column-writer';
import { resetBuffer } from './memory';
import { Cell, CELL_BYTES } from './select-cells';
import { Values } from './values';

/** Cells can repeat a long value any number of times, so a slice of them also ends at this size. */
const MAX_SLICE_BYTES: i32 = 128 << 10;

const LEVELS = memory.data(SLICE_ROWS);
const STARTS = memory.data(4 * SLICE_ROWS, 4);
const ENDS = memory.data(4 * SLICE_ROWS, 4);
const FALSE_AND_TRUE = memory.data<u8>([0, 1]);

const slice = changetype<Values>(memory.data(offsetof<Values>(), 4));
const gathered = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));

/** Notes a row, whose value is kept if it is the next after `count` that are not null. Returns the new count. */
@inline
function noteRow(row: u32, count: u32, level: u32, start: usize, end: usize): u32 {
  writeByte(LEVELS + row, level);
  store<usize>(STARTS + 4 * count, start);
  store<usize>(ENDS + 4 * count, end);
  return count + level;
}

/** Makes the slice the `count` values that were noted. */
function gatherSlice(count: u32, base: usize, width: usize): Values {
  slice.count = count;
  slice.starts = STARTS;
  slice.ends = ENDS;
  slice.base = width ? resetBuffer(gathered, count * width) : base;
  for (let index: u32 = 0, out = slice.base; width && index < count; index++) {
    const start = base + load<usize>(STARTS + 4 * index);
    out = copyBytes(out, start, start + width);
  }
  return slice;
}

/** The starts of the cells are relative to `base`. With `areCategories`, they only seed the dictionary. */
export function addCellSlices(column: ColumnWriter, cells: usize, total: u32, base: usize, areCategories: bool): void {
  for (const end = cells + total * CELL_BYTES; cells < end;) {
    const maxRows = min(<u32>((end - cells) / CELL_BYTES), SLICE_ROWS);
    let rows: u32 = 0;
    let count: u32 = 0;
    for (let bytes: i32 = 0; rows < maxRows && bytes < MAX_SLICE_BYTES; cells += CELL_BYTES) {
      const start = changetype<Cell>(cells).start;
      const length = changetype<Cell>(cells).length;
      count = noteRow(rows++, count, <u32>(length != NULL_LENGTH), start, start + length);
      bytes += min(length, MAX_SLICE_BYTES);
    }
    if (areCategories) column.addCategories(gatherSlice(count, base, column.width));
    else column.add(gatherSlice(count, base, column.width), rows, LEVELS);
  }
}


@inline
function bitAt(bitmap: usize, index: u32): u32 {
  return (load<u8>(bitmap + (index >> 3)) >> (index & 7)) & 1;
}

/** `validity` is 0 if there are no nulls. The values are then taken where they lie, unless they are bits. */
export function addArrowSlices(column: ColumnWriter, total: u32, validity: usize, offsets: usize, values: usize): void {
  const width = column.width;
  const isBoolean = (column.flags & ColumnFlag.Boolean) != 0;
  for (let first: u32 = 0; first < total; first += SLICE_ROWS) {
    const rows = min(total - first, SLICE_ROWS);
    if (validity || isBoolean) {
      let count: u32 = 0;
      for (let row = first; row < first + rows; row++) {
        const start = isBoolean ? bitAt(values, row) : width ? row * width : load<usize>(offsets + 4 * row);
        const end = width ? 0 : load<usize>(offsets + 4 * row, 4);
        count = noteRow(row - first, count, validity ? bitAt(validity, row) : 1, start, end);
      }
      gatherSlice(count, isBoolean ? FALSE_AND_TRUE : values, width);
    } else {
      slice.count = rows;
      slice.base = values + first * width;
      slice.starts = offsets + 4 * first;
      slice.ends = slice.starts + 4;
    }
    column.add(slice, rows, LEVELS);
  }
}
