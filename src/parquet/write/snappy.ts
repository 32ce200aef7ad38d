// Snappy's raw format. It compares and moves words, not bytes: hyparquet-writer's took most of a run's time.

import { ByteList, bytesAt, SHORT_COPY, viewOf } from '../bytes.js';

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

/** These write at `out`, perhaps past their end, and return that end. */
function putLiteral(target: DataView, out: number, source: DataView, start: number, end: number): number {
  const size = end - start;
  if (size <= LONG_LITERAL) {
    target.setUint8(out++, (size - 1) << 2);
  } else {
    const sizeBytes = (39 - Math.clz32(size - 1)) >> 3;
    target.setUint8(out++, (LONG_LITERAL - 1 + sizeBytes) << 2);
    target.setInt32(out, size - 1, true);
    out += sizeBytes;
  }
  if (size > SHORT_COPY || end + MARGIN > source.byteLength) {
    packed.bytes.set(bytesAt(source, start, end), out);
  } else {
    for (let done = 0; done < size; done += 8) {
      target.setInt32(out + done, source.getInt32(start + done, true), true);
      target.setInt32(out + done + 4, source.getInt32(start + done + 4, true), true);
    }
  }
  return out + size;
}

function putCopy(target: DataView, out: number, back: number, size: number): number {
  if (size < 12 && back < 2048) {
    target.setUint16(out, 1 | ((size - 4) << 2) | ((back >> 8) << 5) | ((back & 0xff) << 8), true);
    return out + 2;
  }
  for (; size > 0; size -= LONGEST_COPY, out += 3)
    target.setInt32(out, 2 | ((Math.min(size, LONGEST_COPY) - 1) << 2) | (back << 8), true);
  return out;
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
  // Only a long literal can add more than the copy after it saves.
  packed.reserve(input.length + (input.length >> 5) + 2 * MARGIN);
  const target = packed.view;
  let out = packed.length;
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
    if (at > written) out = putLiteral(target, out, source, written, at);
    written = matchEnd(source, at + LEAST_MATCH, back, limit);
    out = putCopy(target, out, back, written - at);
    at = written;
    misses = 0;
  }
  if (written < input.length) out = putLiteral(target, out, source, written, input.length);
  packed.length = out;
  return Buffer.from(packed.contents);
}
