// Snappy's raw format. It compares and moves words, not bytes: hyparquet-writer's took most of a run's time.

import { ByteList, viewOf } from '../bytes.js';

const HASH_BITS = 14;
const MOST_BACK = 0xffff;
const LONGEST_COPY = 64;
const LONG_LITERAL = 60;
/** A copy of fewer bytes saves next to nothing, and costs time at both ends. */
const LEAST_MATCH = 6;
/** After each 32 misses in a row the search takes longer steps, so that it hurries through noise. */
const MISS_SHIFT = 5;
/** Words are read this far past a position. */
const MARGIN = 8;

const lastSeen = new Int32Array(1 << HASH_BITS);
const packed = new ByteList();

function addLiteral(source: DataView, start: number, end: number): void {
  const size = end - start;
  if (size <= LONG_LITERAL) {
    packed.addByte((size - 1) << 2);
  } else {
    const sizeBytes = (39 - Math.clz32(size - 1)) >> 3;
    packed.addByte((LONG_LITERAL - 1 + sizeBytes) << 2);
    packed.addInt32(size - 1);
    packed.length -= 4 - sizeBytes;
  }
  packed.addRange(source, start, end);
}

function addCopy(back: number, size: number): void {
  if (size < 12 && back < 2048) {
    packed.addInt32(1 | ((size - 4) << 2) | ((back >> 8) << 5) | ((back & 0xff) << 8));
    packed.length -= 2;
    return;
  }
  for (; size > 0; size -= LONGEST_COPY) {
    packed.addInt32(2 | ((Math.min(size, LONGEST_COPY) - 1) << 2) | (back << 8));
    packed.length -= 1;
  }
}

/** Where the bytes from `at` stop repeating those `back` before them. */
function matchEnd(source: DataView, at: number, back: number, limit: number): number {
  for (; at < limit; at += 4) {
    const difference = source.getInt32(at, true) ^ source.getInt32(at - back, true);
    if (difference) return at + ((31 - Math.clz32(difference & -difference)) >> 3);
  }
  return at;
}

export function snappy(input: Uint8Array): Uint8Array {
  const source = viewOf(input);
  const limit = input.length - MARGIN;
  packed.length = 0;
  packed.addVarint(input.length);
  lastSeen.fill(0);
  let written = 0;
  let misses = 0;
  for (let at = 1; at < limit; ) {
    const word = source.getInt32(at, true);
    const next = source.getUint16(at + 4, true);
    const slot = Math.imul(word ^ Math.imul(next, 0x2545f491), 0x1e35a7bd) >>> (32 - HASH_BITS);
    const earlier = lastSeen[slot] as number;
    const back = at - earlier;
    lastSeen[slot] = at;
    if (source.getInt32(earlier, true) !== word || source.getUint16(earlier + 4, true) !== next || back > MOST_BACK) {
      at += 1 + (misses++ >> MISS_SHIFT);
      continue;
    }
    if (at > written) addLiteral(source, written, at);
    written = matchEnd(source, at + LEAST_MATCH, back, limit);
    addCopy(back, written - at);
    at = written;
    misses = 0;
  }
  if (written < input.length) addLiteral(source, written, input.length);
  return Buffer.from(packed.contents);
}
