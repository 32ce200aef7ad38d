// The dictionary of a column chunk: its distinct values, in order of first appearance.

import { Buffer } from '../core/buffers';
import { copyBytes, sameBytes } from '../core/bytes';
import { GOLDEN } from '../core/hash';
import { resetBuffer } from './memory';
import { valueEnd, valueStart } from './values';

const MAX_DICTIONARY_BYTES: usize = 1 << 20;
/** Values are encoded this many at a time, so a column that does not repeat falls back to PLAIN early. */
const BATCH_VALUES: u32 = 1024;
/** Only values crafted to collide need more probes than this. */
const MAX_PROBES: u32 = 256;

/** An entry of the hash table, which uses linear probing and is kept at most half full. */
@unmanaged
@final
class Slot {
  key: u64;
  /** The value's dictionary index plus 1, or 0 in an empty slot. */
  ordinal: u32;
  /** Where the value starts in `Dictionary.values`. */
  offset: u32;
}

const SLOT_BYTES: u32 = offsetof<Slot>();

/** Whether a key holds the whole value, with its length if that varies. */
@inline
function fitsKey(length: usize, width: usize): bool {
  return length < 8 || width == 8;
}

/** Returns the value itself if it fits a key, and otherwise its hash with the top byte set to 0xff. */
@inline
function keyOf(at: usize, end: usize, width: usize): u64 {
  at = valueStart(at, width);
  let key = load<u64>(at);
  const length: u64 = end - at;
  if (width == 8) return key;
  if (length < 8) return (key & (((<u64>1) << (length << 3)) - 1)) | (length << 56);
  for (at += 8; at < end; at += 8) key = rotl(key * GOLDEN, 29) ^ load<u64>(min(at, end - 8));
  return (((key + length) * GOLDEN) >> 8) | ((<u64>0xff) << 56);
}


@unmanaged
@final
export class Dictionary {
  /** The body of the dictionary page: the distinct values, PLAIN-encoded. */
  values: Buffer;
  count: u32;
  slots: Buffer;
  private slotBits: u32;

  clear(): void {
    this.values.clear();
    this.count = this.slotBits = 0;
  }

  /**
   * Writes a u32 index at `indices` for each of `count` values from `at`, and adds the new values. Unless `isForced`,
   * it returns false if too many are distinct; the dictionary then keeps its earlier values, but must be given no more.
   */
  encode(at: usize, count: u32, width: usize, indices: usize, isForced: bool): bool {
    const countBefore = this.count;
    const bytesBefore = this.values.used;
    for (let seen: u32 = 0; seen < count;) {
      const batchSize = min(BATCH_VALUES, count - seen);
      this.reserveSlots(batchSize, width);
      const next = indices + 4 * seen;
      // The constant 0 gives BYTE_ARRAY its own inlined loop, without tests of the width.
      at = width
        ? this.encodeBatch(at, width, next, next + 4 * batchSize)
        : this.encodeBatch(at, 0, next, next + 4 * batchSize);
      seen += batchSize;
      // At least 1 in 32 of the values so far must be repeats, and over half of a whole page.
      const added = this.count - countBefore;
      const isTooDistinct = seen < count ? added > seen - (seen >> 5) : added + 8 > seen >> 1;
      if (at && (isForced || !added || !(isTooDistinct || this.values.used > MAX_DICTIONARY_BYTES))) continue;
      this.count = countBefore;
      this.values.next = this.values.start + bytesBefore;
      return false;
    }
    return true;
  }

  /** Returns the end of the values that it encoded, or 0 after too many collisions. */
  @inline private encodeBatch(at: usize, width: usize, indices: usize, indicesEnd: usize): usize {
    const slots = this.slots.start;
    const shift: u64 = 64 - this.slotBits;
    for (; indices < indicesEnd; indices += 4) {
      const end = valueEnd(at, width);
      const key = keyOf(at, end, width);
      let slot = changetype<Slot>(slots + <usize>((key * GOLDEN) >> shift) * SLOT_BYTES);
      if (slot.key != key || !slot.ordinal || !this.slotEquals(slot, at, end, width)) {
        slot = this.find(key, at, end, width);
        if (!changetype<usize>(slot)) return 0;
        if (!slot.ordinal) this.append(slot, key, at, end);
      }
      store<u32>(indices, slot.ordinal - 1);
      at = end;
    }
    return at;
  }

  /** Compares a value with that of a slot whose key already matches. */
  @inline private slotEquals(slot: Slot, at: usize, end: usize, width: usize): bool {
    return fitsKey(end - valueStart(at, width), width) || sameBytes(this.values.start + slot.offset, at, end - at);
  }

  /** Returns the value's slot, or the empty one that it would take, or 0 after too many collisions. */
  private find(key: u64, at: usize, end: usize, width: usize): Slot {
    const first = <u32>((key * GOLDEN) >> (64 - this.slotBits));
    for (let index = first; index < first + MAX_PROBES; index++) {
      const slot = changetype<Slot>(this.slots.start + (index & ((1 << this.slotBits) - 1)) * SLOT_BYTES);
      if (!slot.ordinal || (slot.key == key && this.slotEquals(slot, at, end, width))) return slot;
    }
    return changetype<Slot>(0);
  }

  private append(slot: Slot, key: u64, at: usize, end: usize): void {
    const values = this.values;
    slot.key = key;
    slot.offset = <u32>values.used;
    slot.ordinal = ++this.count;
    values.reserve(end - at);
    values.next = copyBytes(values.next, at, end);
  }

  private reserveSlots(extra: u32, width: usize): void {
    const bits: u32 = 33 - clz(this.count + extra);
    if (bits <= this.slotBits) return;
    this.slotBits = bits + 1;
    memory.fill(resetBuffer(this.slots, SLOT_BYTES << this.slotBits), 0, SLOT_BYTES << this.slotBits);
    const start = this.values.start;
    for (let at = start, ordinal: u32 = 1; ordinal <= this.count; ordinal++) {
      const end = valueEnd(at, width);
      const key = keyOf(at, end, width);
      const slot = this.find(key, at, end, width);
      if (changetype<usize>(slot)) {
        slot.key = key;
        slot.offset = <u32>(at - start);
        slot.ordinal = ordinal;
      }
      at = end;
    }
  }
}
