// The dictionary of a column chunk: its distinct values, in order of first appearance.

import { Buffer } from '../core/buffers';
import { copyBytes, sameBytes } from '../core/bytes';
import { GOLDEN } from '../core/hash';
import { resetBuffer } from './memory';
import { Values, writeByteArray } from './values';

/** Only values crafted to collide need more probes than this. */
const MAX_PROBES: u32 = 256;

/** An entry of the hash table, which uses linear probing and is kept at most half full. */
@unmanaged
@final
class Slot {
  key: u64;
  /** The value's dictionary index plus 1, or 0 in an empty slot. */
  ordinal: u32;
  /** Where the value's bytes start in `Dictionary.page`. */
  offset: u32;
}

const SLOT_BYTES: u32 = offsetof<Slot>();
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
  count: u32;
  slots: Buffer;
  private slotBits: u32;

  /** Keeps the first `count` values. Unless that is none, the dictionary must be given no more. */
  truncate(count: u32, width: usize): void {
    this.page.next = count ? this.values().end(count - 1, width) : this.page.start;
    this.starts.clear();
    this.ends.clear();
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
    const shift: u64 = 64 - this.slotBits;
    const base = values.base;
    const starts = values.starts;
    const ends = values.ends;
    for (let index: u32 = 0, count = values.count; index < count;) {
      // The inner loop has no call, so its variables stay in registers.
      do {
        const offset = width ? index * width : load<usize>(starts + 4 * index);
        const length = width ? width : load<usize>(ends + 4 * index) - offset;
        const key = keyOf(base + offset, length, width);
        const slot = changetype<Slot>(slots + <usize>((key * GOLDEN) >> shift) * SLOT_BYTES);
        const ordinal = slot.ordinal;
        if (slot.key != key || !ordinal || !this.slotEquals(slot, base + offset, length, width)) break;
        store<u32>(indices + 4 * index, ordinal - 1);
      } while (++index < count);
      if (index == count) break;
      const ordinal = this.findOrAdd(values.start(index, width), values.end(index, width), width);
      if (!ordinal) return false;
      store<u32>(indices + 4 * index++, ordinal - 1);
    }
    return true;
  }

  /** Compares a value with that of a slot whose key already matches. */
  @inline private slotEquals(slot: Slot, at: usize, length: usize, width: usize): bool {
    if (fitsKey(length, width)) return true;
    const stored = this.page.start + slot.offset;
    return (width != 0 || load<usize>(stored - 4) == length) && sameBytes(stored, at, length);
  }

  /** Returns the value's slot, or the empty one that it would take, or 0 after too many collisions. */
  @inline private find(key: u64, at: usize, length: usize, width: usize): Slot {
    const first = <u32>((key * GOLDEN) >> (64 - this.slotBits));
    for (let index = first; index < first + MAX_PROBES; index++) {
      const slot = changetype<Slot>(this.slots.start + (index & ((1 << this.slotBits) - 1)) * SLOT_BYTES);
      if (!slot.ordinal || (slot.key == key && this.slotEquals(slot, at, length, width))) return slot;
    }
    return changetype<Slot>(0);
  }

  /** Returns the value's ordinal, or 0 after too many collisions. */
  private findOrAdd(at: usize, end: usize, width: usize): u32 {
    const key = keyOf(at, end - at, width);
    const slot = this.find(key, at, end - at, width);
    if (!changetype<usize>(slot)) return 0;
    if (slot.ordinal) return slot.ordinal;
    const page = this.page;
    page.reserve(4 + end - at);
    page.next = width ? copyBytes(page.next, at, end) : writeByteArray(page.next, at, end);
    slot.key = key;
    slot.offset = <u32>(page.used - (end - at));
    if (!width) {
      store<u32>(this.starts.take(4), slot.offset);
      store<usize>(this.ends.take(4), page.used);
    }
    return (slot.ordinal = ++this.count);
  }

  private reserveSlots(extra: u32, width: usize): void {
    if (!width) {
      this.starts.reserve(4 * extra);
      this.ends.reserve(4 * extra);
    }
    const bits: u32 = 33 - clz(this.count + extra);
    if (bits <= this.slotBits) return;
    this.slotBits = bits + 1;
    memory.fill(resetBuffer(this.slots, SLOT_BYTES << this.slotBits), 0, SLOT_BYTES << this.slotBits);
    const values = this.values();
    for (let index: u32 = 0; index < values.count; index++) {
      const at = values.start(index, width);
      const length = values.end(index, width) - at;
      const key = keyOf(at, length, width);
      const slot = this.find(key, at, length, width);
      if (!changetype<usize>(slot)) continue;
      slot.key = key;
      slot.offset = <u32>(at - values.base);
      slot.ordinal = index + 1;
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
