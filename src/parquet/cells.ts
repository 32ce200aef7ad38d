// Copies cells into the Parquet module's memory.

import { ByteList, bytesAt } from './bytes.js';
import type { ParquetInstance } from './instance.js';

/** Each value is a range of `view`, as PLAIN would store it but without a length. A null starts at `NULL`. */
export interface Cells {
  view: DataView;
  starts: Int32Array;
  ends: Int32Array;
  /** No value has more bytes. */
  maxLength: number;
}

export const NULL = -1;

/** Returns no bytes for a null. */
export function cellBytes({ view, starts, ends }: Cells, index: number): Buffer {
  return bytesAt(view, Math.max(starts[index] as number, 0), Math.max(ends[index] as number, 0));
}

/** Copying a cell by itself takes as long as copying this many more bytes in bulk. */
const CELL_COST_BYTES = 128;

/** Some of a batch of cells: `count` of them from `first`, or each of the rising `indices` plus `first`. */
export interface Selection {
  first: number;
  count: number;
  indices?: Int32Array;
}

export interface CopiedCells {
  /** Of a start and a length for each. The starts count from `base`. */
  address: number;
  count: number;
  base: number;
  /** The sum of the lengths. */
  bytes: number;
}

const gathered = new ByteList();

/** Puts the cells side by side, and moves their starts to match. Each pair is a start and a length. */
function gather(view: DataView, pairs: Int32Array): Uint8Array {
  gathered.length = 0;
  for (let at = 0; at < pairs.length; at += 2) {
    const start = pairs[at] as number;
    pairs[at] = gathered.length;
    gathered.addRange(view, start, start + (pairs[at + 1] as number));
  }
  return gathered.contents;
}

/** It takes `shelf` and the one after it. */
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
  /** Returns the address of the copy. */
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
