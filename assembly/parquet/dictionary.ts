// The dictionary of a column chunk: its distinct values, in order of first appearance.

import { Buffer } from '../core/buffers';
import { copyBytes, sameBytes } from '../core/bytes';
import { GOLDEN } from '../core/hash';
import { resetBuffer } from './memory';
import { Values, writeByteArray } from './values';

/** Only values crafted to collide need more probes than this. */
const MAX_PROBES: u32 = 256;

const entries = changetype<Values>(memory.data(offsetof<Values>(), 4));

/** Whether a key holds the whole value, with its length if that varies. */
@inline
function fitsKey(length: usize, width: usize): bool {
  return length < 8 || width == 8;
}

/** Returns the value itself if it fits a key, and otherwise a hash under a top byte that tells it apart from those. */
@inline
function keyOf(at: usize, length: usize, width: usize): u64 {
  if (width == 4) return load<u32>(at);
  let key = load<u64>(at);
  if (width == 8) return key;
  if (length < 8) return (key & (((<u64>1) << (length << 3)) - 1)) | ((<u64>length) << 56);
  const last = at + length - 8;
  for (at += 8; at < last; at += 8) key = rotl(key * GOLDEN, 29) ^ load<u64>(at);
  return ((((rotl(key * GOLDEN, 29) ^ load<u64>(last)) + length) * GOLDEN) >> 8) | ((<u64>0xff) << 56);
}


@unmanaged
@final
export class Dictionary {
  /** The body of the dictionary page: the distinct values, PLAIN-encoded. */
  page: Buffer;
  /** For BYTE_ARRAY: where each value's bytes start and end in the page. */
  starts: Buffer;
  ends: Buffer;
  /** The u64 key of each value. */
  keys: Buffer;
  count: u32;
  /** A hash table with linear probing, at most a quarter full. A u32 slot has a value's index plus 1, or 0. */
  slots: Buffer;
  private slotBits: u32;

  /** Keeps the first `count` values. Unless that is none, the dictionary must be given no more. */
  truncate(count: u32, width: usize): void {
    this.page.next = count ? this.values().end(count - 1, width) : this.page.start;
    this.starts.clear();
    this.ends.clear();
    this.keys.clear();
    this.count = count;
    this.slotBits = 0;
  }

  /** The result is valid until any dictionary is used again. */
  values(): Values {
    entries.count = this.count;
    entries.base = this.page.start;
    entries.starts = this.starts.start;
    entries.ends = this.ends.start;
    return entries;
  }

  /** Writes the u32 index of each value at `indices`, and adds the new ones. Returns false after too many collisions. */
  encode(values: Values, width: usize, indices: usize): bool {
    this.reserveSlots(values.count, width);
    // A constant width gives a loop without tests of the width.
    if (!width) return this.encodeAs(values, 0, indices);
    if (width == 4) return this.encodeAs(values, 4, indices);
    if (width == 8) return this.encodeAs(values, 8, indices);
    return this.encodeAs(values, width, indices);
  }


  @inline private encodeAs(values: Values, width: usize, indices: usize): bool {
    const slots = this.slots.start;
    const keys = this.keys.start;
    const shift: u64 = 64 - this.slotBits;
    const base = values.base;
    const starts = values.starts;
    const ends = values.ends;
    for (let at: usize = 0, end: usize = 4 * values.count; at < end; at += 4) {
      // The inner loop has no call, so its variables stay in registers.
      do {
        const offset = width ? (width & 3 ? (at >> 2) * width : at * (width >> 2)) : load<usize>(starts + at);
        const length = width ? width : load<usize>(ends + at) - offset;
        const key = keyOf(base + offset, length, width);
        const index = load<i32>(slots + 4 * <usize>((key * GOLDEN) >> shift)) - 1;
        if (index < 0) break;
        if (load<u64>(keys + 8 * index) != key) break;
        if (!fitsKey(length, width)) if (!this.isAt(index, base + offset, length, width)) break;
        store<i32>(indices + at, index);
      } while ((at += 4) < end);
      if (at == end) break;
      const index = this.findOrAdd(values.start(<u32>(at >> 2), width), values.end(<u32>(at >> 2), width), width);
      if (index < 0) return false;
      store<i32>(indices + at, index);
    }
    return true;
  }


  @inline private isAt(index: u32, at: usize, length: usize, width: usize): bool {
    const stored = this.page.start + (width ? index * width : load<usize>(this.starts.start + 4 * index));
    return (width != 0 || load<usize>(stored - 4) == length) && sameBytes(stored, at, length);
  }


  @inline private slotFor(key: u64, probe: u32): usize {
    const home = <u32>((key * GOLDEN) >> (64 - this.slotBits));
    return this.slots.start + 4 * ((home + probe) & ((1 << this.slotBits) - 1));
  }

  /** Returns the value's index, or -1 after too many collisions. */
  private findOrAdd(at: usize, end: usize, width: usize): i32 {
    const length = end - at;
    const key = keyOf(at, length, width);
    for (let probe: u32 = 0; probe < MAX_PROBES; probe++) {
      const slot = this.slotFor(key, probe);
      const index = load<i32>(slot) - 1;
      if (index < 0) {
        this.append(key, at, end, width);
        store<u32>(slot, this.count);
        return this.count - 1;
      }
      if (load<u64>(this.keys.start + 8 * index) != key) continue;
      if (fitsKey(length, width) || this.isAt(index, at, length, width)) return index;
    }
    return -1;
  }

  private append(key: u64, at: usize, end: usize, width: usize): void {
    const page = this.page;
    page.reserve(4 + end - at);
    page.next = width ? copyBytes(page.next, at, end) : writeByteArray(page.next, at, end);
    store<u64>(this.keys.take(8), key);
    this.count++;
    if (width) return;
    store<usize>(this.starts.take(4), page.used - (end - at));
    store<usize>(this.ends.take(4), page.used);
  }

  private reserveSlots(extra: u32, width: usize): void {
    this.keys.reserve(8 * extra);
    if (!width) {
      this.starts.reserve(4 * extra);
      this.ends.reserve(4 * extra);
    }
    const bits: u32 = 34 - clz(this.count + extra);
    if (bits <= this.slotBits) return;
    this.slotBits = bits + 1;
    memory.fill(resetBuffer(this.slots, 4 << this.slotBits), 0, 4 << this.slotBits);
    for (let index: u32 = 0; index < this.count; index++) {
      const key = load<u64>(this.keys.start + 8 * index);
      let probe: u32 = 0;
      while (probe < MAX_PROBES && load<u32>(this.slotFor(key, probe))) probe++;
      if (probe < MAX_PROBES) store<u32>(this.slotFor(key, probe), index + 1);
    }
  }

  /** PLAIN-encodes the values of the indices from `at` to `end`. */
  decode(out: usize, at: usize, end: usize, width: usize): usize {
    const values = this.values();
    for (; at < end; at += 4) {
      const start = values.start(load<u32>(at), width);
      out = copyBytes(out, width ? start : start - 4, values.end(load<u32>(at), width));
    }
    return out;
  }
}
