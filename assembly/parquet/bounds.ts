// A column's least and greatest values, by which readers pass over row groups.

import { Buffer } from '../core/buffers';
import { bitsOf, byteAt } from '../core/bytes';
import { MOST_BOUND_BYTES, Order } from './abi';
import { emptied } from './buffers';
import { valueEnd, valueStart } from './values';

/** `flip` is 0x80 if the first byte has a sign. */
@inline
function areBytesBefore(one: usize, oneLength: usize, other: usize, otherLength: usize, flip: u32): bool {
  const shared = min(oneLength, otherLength);
  let same: usize = 0;
  let different: u32;
  while (!(different = bitsOf(i8x16.ne(v128.load(one + same), v128.load(other + same)))) && same < shared) same += 16;
  same += ctz(different);
  if (same >= shared) return oneLength < otherLength;
  if (same) flip = 0;
  return (byteAt(one + same) ^ flip) < (byteAt(other + same) ^ flip);
}

/** The first seven bytes, padded with zeros, as a number that orders as they do. */
@inline
function headOf(at: usize, length: usize, flip: u32): u64 {
  const bits: u64 = 8 * min<usize>(length, 7);
  const word = (load<u64>(at) & (((<u64>1) << bits) - 1)) ^ flip;
  const lanes = i64x2.splat(word);
  return i64x2.extract_lane(i8x16.shuffle(lanes, lanes, 7, 6, 5, 4, 3, 2, 1, 0, 7, 6, 5, 4, 3, 2, 1, 0), 0);
}

/** Cutting a long value short keeps its order, and leaves it too long to be written. */
export const KEPT_BYTES = MOST_BOUND_BYTES + 1;

function keep(bound: Buffer, start: usize, length: usize): void {
  length = min<usize>(length, KEPT_BYTES);
  memory.copy(emptied(bound, length), start, length);
  bound.take(length);
}


@unmanaged
@final
export class Bounds {
  order: Order;
  hasValues: bool;
  min: Buffer;
  max: Buffer;

  /** Takes in the values from `at` to `end`. */
  widen(at: usize, end: usize, width: usize): void {
    if (at == end || this.order == Order.None) return;
    if (!this.hasValues) {
      const start = valueStart(at, width);
      keep(this.min, start, valueEnd(at, width) - start);
      keep(this.max, start, valueEnd(at, width) - start);
      this.hasValues = true;
    }
    switch (this.order) {
      case Order.Int32:
        return this.widenNumbers<i32>(at, end);
      case Order.Uint32:
        return this.widenNumbers<u32>(at, end);
      case Order.Int64:
        return this.widenNumbers<i64>(at, end);
      case Order.Uint64:
        return this.widenNumbers<u64>(at, end);
      case Order.Float:
        return this.widenNumbers<f32>(at, end);
      case Order.Double:
        return this.widenNumbers<f64>(at, end);
      default:
        return this.widenBytes(at, end, width);
    }
  }

  /** Readers disagree on where NaN belongs, so a column that has it gets no bounds. */
  private widenNumbers<T extends number>(at: usize, end: usize): void {
    let least = load<T>(this.min.start);
    let most = load<T>(this.max.start);
    for (; at < end; at += sizeof<T>()) {
      least = min<T>(least, load<T>(at));
      most = max<T>(most, load<T>(at));
    }
    if (isFloat<T>()) {
      if (isNaN(least)) this.order = Order.None;
      // The format wants a least value of zero to be -0, and a greatest to be +0.
      if (least == 0) least = <T>-0.0;
      if (most == 0) most = <T>0;
    }
    store<T>(this.min.start, least);
    store<T>(this.max.start, most);
  }

  private widenBytes(at: usize, end: usize, width: usize): void {
    const flip: u32 = this.order == Order.SignedBytes ? 0x80 : 0;
    let least = this.min.start;
    let leastLength = this.min.used;
    let most = this.max.start;
    let mostLength = this.max.used;
    let leastHead = headOf(least, leastLength, flip);
    let mostHead = headOf(most, mostLength, flip);
    while (at < end) {
      const start = valueStart(at, width);
      at = valueEnd(at, width);
      const head = headOf(start, at - start, flip);
      if (head <= leastHead) {
        if (areBytesBefore(start, at - start, least, leastLength, flip)) {
          least = start;
          leastLength = at - start;
          leastHead = head;
        }
      }
      if (head >= mostHead) {
        if (areBytesBefore(most, mostLength, start, at - start, flip)) {
          most = start;
          mostLength = at - start;
          mostHead = head;
        }
      }
    }
    keep(this.min, least, leastLength);
    keep(this.max, most, mostLength);
  }
}
