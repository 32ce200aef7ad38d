// Cells, the form in which values pass from the reader to the writer, and their copying into the Parquet module.

import { ByteBuilder, bytesAt } from '../io/byte-builder.js';
import type { ParquetInstance } from './instance.js';

/** A batch of values. Each is a range of `view`, PLAIN-encoded but with no length prefix. A null starts at `NULL`. */
export interface Cells {
  view: DataView;
  starts: Int32Array;
  ends: Int32Array;
  /** An upper limit on the length of the values. */
  maxLength: number;
}

export const NULL = -1;

/** Returns no bytes for a null. */
export function cellBytes({ view, starts, ends }: Cells, index: number): Buffer {
  return bytesAt(view, Math.max(starts[index] as number, 0), Math.max(ends[index] as number, 0));
}

/** Copying a cell by itself takes as long as copying this many more bytes in bulk. */
const CELL_COST_BYTES = 128;

/** The `count` cells from `first`; or, with ascending `indices`, the cell at `first` plus each index. */
export interface Selection {
  first: number;
  count: number;
  indices?: Int32Array;
}

export interface CopiedCells {
  /** The address of the module's `Cell` array, whose starts are relative to `base`. */
  address: number;
  count: number;
  base: number;
  /** The sum of the cells' lengths. */
  bytes: number;
}

const gathered = new ByteBuilder();

/** Packs scattered values together. `pairs` holds a start and a length for each, and the starts are updated. */
function gather(view: DataView, pairs: Int32Array): Uint8Array {
  gathered.length = 0;
  for (let at = 0; at < pairs.length; at += 2) {
    const start = pairs[at] as number;
    pairs[at] = gathered.length;
    gathered.addRange(view, start, start + (pairs[at + 1] as number));
  }
  return gathered.contents;
}

/** Uses the module's buffers `slot` and `slot + 1`. */
export function copyCells(
  instance: ParquetInstance,
  slot: number,
  cells: Cells,
  { first, count, indices }: Selection = { first: 0, count: cells.starts.length },
): CopiedCells {
  const from = indices?.[0] ?? 0;
  const span = indices ? (indices.at(-1) ?? -1) + 1 - from : count;
  const address = instance.exports.reserve(slot, 4 * (3 * count + 2 * span));
  const words = instance.int32View(address, 3 * count + 2 * span);
  const copyArray = (list: Int32Array, at: number): number => {
    words.set(list, at);
    return address + 4 * at;
  };
  const starts = copyArray(cells.starts.subarray(first + from, first + from + span), 3 * count) - 4 * from;
  const ends = copyArray(cells.ends.subarray(first + from, first + from + span), 3 * count + span) - 4 * from;
  const selected = indices ? copyArray(indices, 2 * count) : 0;
  const extent = instance.exports.selectCells(address, count, selected, starts, ends);
  const [start = 0, end = 0, bytes = 0] = new Float64Array(words.buffer, extent, 3);
  const areScattered = end - start > bytes + CELL_COST_BYTES * count;
  const base = areScattered
    ? instance.copyIn(slot + 1, gather(cells.view, words.subarray(0, 2 * count)))
    : instance.copyIn(slot + 1, bytesAt(cells.view, start, end)) - start;
  return { address, count, base, bytes };
}
