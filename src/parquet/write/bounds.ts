// A column's least and greatest values, by which readers pass over row groups.

import { isUtf8 } from 'node:buffer';
import { ByteList, bytesAt } from '../bytes.js';
import type { Statistics } from '../plan.js';
import { type Cells, NULL } from '../read/encodings.js';
import type { ValueType } from '../types.js';

/** Longer bounds are left out, since they would swell the footer. */
const MOST_BOUND_BYTES = 128;
const SIGN = 1 << 31;

/** Which cells are the least and the greatest, or none if they have no order. `first` is the first that is not null. */
type FindBounds = (cells: Cells, first: number) => [min: number, max: number] | undefined;

/** `flip` is `SIGN` for unsigned values, which then compare as signed ones do. */
function integerBounds(width: number, flip: number): FindBounds {
  return ({ view, starts }, first) => {
    let [min, max] = [first, first];
    let minHigh = view.getInt32((starts[first] as number) + width - 4, true) ^ flip;
    let minLow = view.getInt32(starts[first] as number, true) ^ SIGN;
    let maxHigh = minHigh;
    let maxLow = minLow;
    for (let index = first | 0, count = starts.length | 0; index < count; index++) {
      const at = starts[index] as number;
      if (at === NULL) continue;
      const high = view.getInt32(at + width - 4, true) ^ flip;
      if (high > minHigh && high < maxHigh) continue;
      const low = view.getInt32(at, true) ^ SIGN;
      if (high < minHigh || (high === minHigh && low < minLow)) {
        min = index;
        minHigh = high;
        minLow = low;
      } else if (high > maxHigh || (high === maxHigh && low > maxLow)) {
        max = index;
        maxHigh = high;
        maxLow = low;
      }
    }
    return [min, max];
  };
}

const floatAt = (view: DataView, at: number, width: number): number =>
  width === 4 ? view.getFloat32(at, true) : view.getFloat64(at, true);

/** Readers disagree on where NaN belongs, so a column that has it gets no bounds. */
function floatBounds(width: number): FindBounds {
  return ({ view, starts }, first) => {
    let [min, max, least, most] = [first, first, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    for (let index = first | 0, count = starts.length | 0; index < count; index++) {
      if (starts[index] === NULL) continue;
      const value = floatAt(view, starts[index] as number, width);
      if (value > least && value < most) continue;
      if (Number.isNaN(value)) return undefined;
      if (value < least) min = index;
      if (value > most) max = index;
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
    return [min, max];
  };
}

/** For values whose heads are the same. */
function compareTails(view: DataView, one: number, oneEnd: number, other: number, otherEnd: number): number {
  const end = one + Math.min(oneEnd - one, otherEnd - other);
  do {
    one += 4;
    other += 4;
  } while (one + 4 <= end && view.getInt32(one, true) === view.getInt32(other, true));
  for (; one < end; one++, other++) {
    const difference = view.getUint8(one) - view.getUint8(other);
    if (difference) return difference;
  }
  return oneEnd - one - (otherEnd - other);
}

/** The first four bytes, padded with zeros, as a number that orders as they do. */
function headOf(view: DataView, start: number, end: number): number {
  if (start + 4 <= end) return view.getInt32(start) ^ SIGN;
  let head = 0;
  for (let at = start; at < end; at++) head |= view.getUint8(at) << (24 - 8 * (at - start));
  return head ^ SIGN;
}

/** `flip` is `SIGN` for big-endian signed integers. */
function byteBounds(flip: number): FindBounds {
  return ({ view, starts, ends }, first) => {
    let [min, max] = [first, first];
    let minHead = headOf(view, starts[first] as number, ends[first] as number) ^ flip;
    let maxHead = minHead;
    for (let index = first | 0, count = starts.length | 0; index < count; index++) {
      const start = starts[index] as number;
      const end = ends[index] as number;
      if (start === NULL) continue;
      const head = headOf(view, start, end) ^ flip;
      if (head > minHead && head < maxHead) continue;
      if (
        head < minHead ||
        (head === minHead && compareTails(view, start, end, starts[min] as number, ends[min] as number) < 0)
      ) {
        min = index;
        minHead = head;
      } else if (
        head > maxHead ||
        (head === maxHead && compareTails(view, start, end, starts[max] as number, ends[max] as number) > 0)
      ) {
        max = index;
        maxHead = head;
      }
    }
    return [min, max];
  };
}

/** In the order that the format defines for the type. */
function finderFor({ physical, width, logical, wideInteger }: ValueType): FindBounds | undefined {
  if (physical === 'INT96' || wideInteger || ['INTERVAL', 'FLOAT16', 'NULL'].includes(logical?.type ?? ''))
    return undefined;
  if (physical === 'INT32' || physical === 'INT64')
    return integerBounds(width, logical?.type === 'INTEGER' && !logical.isSigned ? SIGN : 0);
  if (physical === 'FLOAT' || physical === 'DOUBLE') return floatBounds(width);
  if (logical?.type !== 'DECIMAL') return byteBounds(0);
  return width ? byteBounds(SIGN) : undefined;
}

/** The format wants a least value of zero to be -0, and a greatest to be +0. */
function signZero(bound: Buffer, isMin: boolean): void {
  const last = bound.length - 1;
  if (bound.every((byte, at) => !(at === last ? byte & 0x7f : byte))) bound[last] = isMin ? 0x80 : 0;
}

export class BoundsFinder {
  readonly #type: ValueType;
  #find: FindBounds | undefined;
  /** The bounds of each batch of cells. Cutting long values short keeps their order. */
  readonly #bounds = new ByteList();
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];

  constructor(type: ValueType) {
    this.#type = type;
    this.#find = finderFor(type);
  }

  add(cells: Cells): void {
    const { view, starts, ends } = cells;
    const first = starts.findIndex((start) => start !== NULL);
    if (first < 0) return;
    const found = this.#find?.(cells, first);
    if (!found) this.#find = undefined;
    for (const index of found ?? []) {
      const start = starts[index] as number;
      this.#starts.push(this.#bounds.length);
      this.#bounds.addRange(view, start, Math.min(ends[index] as number, start + MOST_BOUND_BYTES + 1));
      this.#ends.push(this.#bounds.length);
    }
  }

  finish(): Statistics['bounds'] {
    const { physical, logical } = this.#type;
    const { view } = this.#bounds;
    const [starts, ends] = [Int32Array.from(this.#starts), Int32Array.from(this.#ends)];
    const found = starts.length ? this.#find?.({ view, starts, ends, longest: MOST_BOUND_BYTES + 1 }, 0) : undefined;
    const [min, max] = found?.map((at) => Buffer.from(bytesAt(view, starts[at] as number, ends[at] as number))) ?? [];
    const isText = physical === 'BYTE_ARRAY' && logical && logical.type !== 'BSON';
    const isFit = (bound?: Buffer): bound is Buffer =>
      bound !== undefined && bound.length <= MOST_BOUND_BYTES && (!isText || isUtf8(bound));
    if (!isFit(min) || !isFit(max)) return undefined;
    if (physical === 'FLOAT' || physical === 'DOUBLE') for (const bound of [min, max]) signZero(bound, bound === min);
    // A small Buffer is part of a pool, all of which would be sent to the main thread.
    return [new Uint8Array(min), new Uint8Array(max)];
  }
}
