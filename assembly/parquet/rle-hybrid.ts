// Writes Parquet's RLE/bit-packing hybrid, the encoding of definition levels and dictionary indices.

import { writeByte } from '../core/bytes';
import { writeVarint } from './values';

/** Repeats become an RLE run when bit-packing them would take at least this many bits. */
const MIN_RLE_BITS: u32 = 48;
/** A bit-packed run has at most this many groups of eight values, so that its header is one byte. */
const MAX_GROUPS: u32 = 63;


@inline
export function writeBitPacked<T>(out: usize, at: usize, count: u32, bitWidth: u32): usize {
  let pending: u64 = 0;
  let pendingBits: u32 = 0;
  for (const end = at + count * sizeof<T>(); at < end; at += sizeof<T>()) {
    pending |= (<u64>load<T>(at)) << pendingBits;
    pendingBits += bitWidth;
    store<u64>(out, pending);
    out += pendingBits >> 3;
    pending >>= pendingBits & ~7;
    pendingBits &= 7;
  }
  return out + <usize>(pendingBits > 0);
}

export function writeRleRun(out: usize, value: u32, count: u32, bitWidth: u32): usize {
  out = writeVarint(out, count << 1);
  store<u32>(out, value);
  return out + ((bitWidth + 7) >> 3);
}

/** Overwrites eight values after `end` with zeros, which pad the last bit-packed group. */
export function writeHybrid<T>(out: usize, at: usize, end: usize, bitWidth: u32): usize {
  memory.fill(end, 0, 8 * sizeof<T>());
  let header: usize = 0;
  let groups: u32 = 0;
  while (at < end) {
    const value = load<T>(at);
    let next = at + sizeof<T>();
    while (next < end && load<T>(next) == value) next += sizeof<T>();
    const count = <u32>((next - at) / sizeof<T>());
    if (count * bitWidth >= MIN_RLE_BITS || next == end) {
      out = writeRleRun(out, value, count, bitWidth);
      at = next;
      groups = 0;
      continue;
    }
    if (!groups) header = out++;
    writeByte(header, (++groups << 1) | 1);
    if (groups == MAX_GROUPS) groups = 0;
    out = writeBitPacked<T>(out, at, 8, bitWidth);
    at += 8 * sizeof<T>();
  }
  return out;
}
