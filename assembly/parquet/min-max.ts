// The minimum and maximum of a column chunk, which let readers skip row groups.

import { Buffer } from '../core/buffers';
import { bitsOf, byteAt } from '../core/bytes';
import { MAX_STATISTIC_BYTES, SortOrder } from './abi';
import { resetBuffer } from './memory';
import { Values } from './values';

/** Compares lexicographically. `signBit` is 0x80 if the first byte is signed, and otherwise 0. */
@inline
function bytesLessThan(a: usize, aLength: usize, b: usize, bLength: usize, signBit: u32): bool {
  const common = min(aLength, bLength);
  let matched: usize = 0;
  let mismatch: u32;
  while (!(mismatch = bitsOf(i8x16.ne(v128.load(a + matched), v128.load(b + matched)))) && matched < common)
    matched += 16;
  matched += ctz(mismatch);
  if (matched >= common) return aLength < bLength;
  if (matched) signBit = 0;
  return (byteAt(a + matched) ^ signBit) < (byteAt(b + matched) ^ signBit);
}

/** Returns a value's first seven bytes, zero-padded, as an integer that sorts as they do. */
@inline
function sortPrefix(at: usize, length: usize, signBit: u32): u64 {
  const bits: u64 = 8 * min<usize>(length, 7);
  const word = (load<u64>(at) & (((<u64>1) << bits) - 1)) ^ signBit;
  const vector = i64x2.splat(word);
  return i64x2.extract_lane(i8x16.shuffle(vector, vector, 7, 6, 5, 4, 3, 2, 1, 0, 7, 6, 5, 4, 3, 2, 1, 0), 0);
}

/** A value truncated to this length keeps its order, and is still too long to be written as a statistic. */
const TRUNCATED_BYTES = MAX_STATISTIC_BYTES + 1;

function copyTruncated(target: Buffer, start: usize, length: usize): void {
  length = min<usize>(length, TRUNCATED_BYTES);
  memory.copy(resetBuffer(target, length), start, length);
  target.take(length);
}


@unmanaged
@final
export class MinMax {
  order: SortOrder;
  hasValues: bool;
  min: Buffer;
  max: Buffer;

  update(values: Values, width: usize): void {
    if (!values.count || this.order == SortOrder.None) return;
    if (!this.hasValues) {
      const start = values.start(0, width);
      copyTruncated(this.min, start, values.end(0, width) - start);
      copyTruncated(this.max, start, values.end(0, width) - start);
      this.hasValues = true;
    }
    const at = values.base;
    const end = at + values.count * width;
    switch (this.order) {
      case SortOrder.Int32:
        return this.updateNumbers<i32>(at, end);
      case SortOrder.Uint32:
        return this.updateNumbers<u32>(at, end);
      case SortOrder.Int64:
        return this.updateNumbers<i64>(at, end);
      case SortOrder.Uint64:
        return this.updateNumbers<u64>(at, end);
      case SortOrder.Float:
        return this.updateNumbers<f32>(at, end);
      case SortOrder.Double:
        return this.updateNumbers<f64>(at, end);
      default:
        return this.updateBytes(values, width);
    }
  }

  /** Readers disagree on how NaN sorts, so a column chunk with a NaN gets no minimum or maximum. */
  private updateNumbers<T extends number>(at: usize, end: usize): void {
    let lowest = load<T>(this.min.start);
    let highest = load<T>(this.max.start);
    for (; at < end; at += sizeof<T>()) {
      lowest = min<T>(lowest, load<T>(at));
      highest = max<T>(highest, load<T>(at));
    }
    if (isFloat<T>()) {
      if (isNaN(lowest)) this.order = SortOrder.None;
      // The specification requires a zero minimum to be -0, and a zero maximum to be +0.
      if (lowest == 0) lowest = <T>-0.0;
      if (highest == 0) highest = <T>0;
    }
    store<T>(this.min.start, lowest);
    store<T>(this.max.start, highest);
  }

  private updateBytes(values: Values, width: usize): void {
    const signBit: u32 = this.order == SortOrder.SignedBytes ? 0x80 : 0;
    let lowest = this.min.start;
    let lowestLength = this.min.used;
    let highest = this.max.start;
    let highestLength = this.max.used;
    let lowestPrefix = sortPrefix(lowest, lowestLength, signBit);
    let highestPrefix = sortPrefix(highest, highestLength, signBit);
    for (let index: u32 = 0; index < values.count; index++) {
      const start = values.start(index, width);
      const length = values.end(index, width) - start;
      const prefix = sortPrefix(start, length, signBit);
      if (prefix <= lowestPrefix) {
        if (bytesLessThan(start, length, lowest, lowestLength, signBit)) {
          lowest = start;
          lowestLength = length;
          lowestPrefix = prefix;
        }
      }
      if (prefix >= highestPrefix) {
        if (bytesLessThan(highest, highestLength, start, length, signBit)) {
          highest = start;
          highestLength = length;
          highestPrefix = prefix;
        }
      }
    }
    copyTruncated(this.min, lowest, lowestLength);
    copyTruncated(this.max, highest, highestLength);
  }
}
