// The keys that `--unique` has seen: many small hash tables, so that growing one takes little memory beside the rest.

import { spareMemory } from '#platform';
import { IoError, isOutOfMemory } from '../errors.js';
import { plural } from '../text.js';

const TABLE_BITS = 6;
const TABLES = 1 << TABLE_BITS;
const FIRST_SLOTS = 64;
/** A table doubles when it is this full. The tables start at different sizes, so all together stay near 16 bytes a key. */
const MAX_LOAD = 0.75;
/** Free memory is checked once for this many bytes, and as many again must remain for the rest of the run. */
const MAX_GRANT_BYTES = 128 << 20;

/** The first-level cache has room to prefetch this many keys. */
export const PREFETCHED_KEYS = 64;
const CACHE_LINE_WORDS = 16;
const homeSlots = new Int32Array(2 * PREFETCHED_KEYS);

const tableOf = (high: number): number => high >>> (32 - TABLE_BITS);

/** Slots are in the order of the keys' low halves, so a table is copied to a larger one from front to back. */
function homeSlot(table: Int32Array, low: number): number {
  return ((low >>> 0) * table.length * 2 ** -32) & ~1;
}

/** Returns whether the key is new. Key 0 marks an empty slot. */
function insert(table: Int32Array, low: number, high: number): boolean {
  for (let at = homeSlot(table, low); ; at = at + 2 === table.length ? 0 : at + 2) {
    const foundLow = table[at] as number;
    const foundHigh = table[at + 1] as number;
    if (foundLow === low && foundHigh === high) return false;
    if (foundLow | foundHigh) continue;
    table[at] = low;
    table[at + 1] = high;
    return true;
  }
}

/** A key is given as its low half and then its high half. */
export class KeySet {
  /** What `prefetch` has read, kept so that the reads are not optimised away. */
  prefetched = 0;
  readonly #tables = Array.from(
    { length: TABLES },
    (_, index) => new Int32Array(2 * Math.round(FIRST_SLOTS * 2 ** (index / TABLES))),
  );
  readonly #sizes = new Int32Array(TABLES);
  readonly #maxSpareBytes: number;
  #grantedBytes = 0;

  constructor(maxSpareBytes: number) {
    this.#maxSpareBytes = maxSpareBytes;
  }

  /**
   * Reads the slots that up to `PREFETCHED_KEYS` keys will need, without using them, so that the processor fetches them
   * all at once. The shorter the loop that reads, the more it has under way. A search often runs into the next cache line.
   */
  prefetch(keys: Int32Array, start: number, end: number): void {
    const tables = this.#tables;
    for (let at = start; at < end; at += 2)
      homeSlots[at - start] = homeSlot(tables[tableOf(keys[at + 1] as number)] as Int32Array, keys[at] as number);
    let read = 0;
    for (let at = start; at < end; at += 2) {
      const table = tables[tableOf(keys[at + 1] as number)] as Int32Array;
      const home = homeSlots[at - start] as number;
      read ^= (table[home] as number) ^ (table[Math.min(home + CACHE_LINE_WORDS, table.length) - 1] as number);
    }
    this.prefetched = read;
  }

  /** Returns whether the key is new. Key 0 always is. */
  add(low: number, high: number): boolean {
    if (!(low | high)) return true;
    const index = tableOf(high);
    const table = this.#tables[index] as Int32Array;
    if (!insert(table, low, high)) return false;
    const size = (this.#sizes[index] as number) + 1;
    this.#sizes[index] = size;
    if (2 * size >= table.length * MAX_LOAD) this.#tables[index] = this.#grown(table);
    return true;
  }

  #grown(table: Int32Array): Int32Array<ArrayBuffer> {
    const larger = this.#allocate(2 * table.length);
    for (let at = 0; at < table.length; at += 2) {
      const low = table[at] as number;
      const high = table[at + 1] as number;
      if (low | high) insert(larger, low, high);
    }
    return larger;
  }

  #allocate(length: number): Int32Array<ArrayBuffer> {
    const bytes = length * Int32Array.BYTES_PER_ELEMENT;
    if (bytes > this.#grantedBytes) {
      this.#grantedBytes = Math.max(Math.min(bytes * TABLES, MAX_GRANT_BYTES), bytes);
      if (2 * this.#grantedBytes > Math.min(spareMemory(), this.#maxSpareBytes)) throw this.#outOfMemory();
    }
    this.#grantedBytes -= bytes;
    try {
      return new Int32Array(length);
    } catch (error) {
      throw isOutOfMemory(error) ? this.#outOfMemory() : error;
    }
  }

  #outOfMemory(): IoError {
    const count = plural(
      this.#sizes.reduce((sum, size) => sum + size),
      'distinct position',
    );
    const advice =
      'keep fewer with --where, --plies or --sample, or write the column key and drop the repeats afterwards';
    return new IoError('out-of-memory', `--unique ran out of memory after ${count}; ${advice}`);
  }
}
