// Finds a field by its key, in a time that does not grow with the number of fields.

import { Buffer } from '../core/buffers';
import { byteAt } from '../core/bytes';
import { GOLDEN } from '../core/hash';
import { plan, Text } from '../core/plan';


@unmanaged
class Slot {
  key: Text | null;
  field: i32;
}

/** An open hash table, at most half full, and then each field's key. */
const table = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
let slotBits: u32 = 0;
/** The seed depends on all the keys, so that an input cannot choose keys that collide. */
let seed: u64 = 0;
/** A Bloom filter of the keys. Most of a game's tags are not wanted, and need not be hashed to tell. */
let filter: u64 = 0;

function filterBitsOf(start: usize, end: usize): u64 {
  if (start == end) return 1;
  return ((<u64>1) << (byteAt(start) * 5 + <u32>(end - start))) | ((<u64>1) << (byteAt(start) + byteAt(end - 1) * 7));
}

function hashOf(at: usize, end: usize, hash: u64): u64 {
  for (; at < end; at++) hash = rotl<u64>((hash ^ byteAt(at)) * GOLDEN, 29);
  return hash * GOLDEN;
}

/** The slot that has the key, or else the free one where it belongs. */
function slotFor(start: usize, end: usize): Slot {
  let index = <usize>(hashOf(start, end, seed) >> (64 - slotBits));
  while (true) {
    const slot = changetype<Slot>(table.start + index * offsetof<Slot>());
    const key = slot.key;
    if (!key || key.equals(start, end)) return slot;
    index = (index + 1) & ((1 << slotBits) - 1);
  }
}

function indexKeys(): void {
  slotBits = 33 - clz(plan.fieldCount);
  const slotBytes = offsetof<Slot>() << slotBits;
  table.clear();
  table.reserve(slotBytes + plan.fieldCount * sizeof<usize>());
  memory.fill(table.take(slotBytes), 0, slotBytes);
  seed = filter = 0;
  for (let left = plan.fieldCount, key = plan.keys; left; left--, key = key.next)
    seed = hashOf(key.start, key.end, seed);
  for (let field: u32 = 0, key = plan.keys; field < plan.fieldCount; field++, key = key.next) {
    store<Text>(table.next + field * sizeof<usize>(), key);
    filter |= filterBitsOf(key.start, key.end);
    const slot = slotFor(key.start, key.end);
    if (slot.key) continue;
    slot.key = key;
    slot.field = field;
  }
  plan.areKeysIndexed = true;
}

/** The number of the first field with that key, or -1. */
export function findKey(start: usize, end: usize): i32 {
  if (!plan.areKeysIndexed) indexKeys();
  if (~filter & filterBitsOf(start, end)) return -1;
  const slot = slotFor(start, end);
  return slot.key ? slot.field : -1;
}

export function keyOf(field: u32): Text {
  if (!plan.areKeysIndexed) indexKeys();
  return load<Text>(table.next + field * sizeof<usize>());
}
