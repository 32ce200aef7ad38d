// A block's bytes, and the bit streams in them, which are read backwards. A stream's position is the address, in bits,
// of its next bit.

import { MAX_BLOCK_BYTES } from './abi';
import { check } from './check';

/** A stream is checked only when it should have ended, and a damaged one may by then have run this far past its start. */
const MAX_OVERRUN_BYTES = 2 << 20;
/** Where the host puts a compressed block. A damaged table's description may be read a little past its end. */
export const BLOCK = memory.data(MAX_OVERRUN_BYTES + MAX_BLOCK_BYTES + 512, 16) + MAX_OVERRUN_BYTES;

/** How many of the bits that `peekBits` returns are sure to be the stream's. */
export const PEEKED_BITS: u32 = 57;

export function highestBit(value: u32): u32 {
  return 31 - clz(value);
}

/** The first position of a stream, just under the bit that marks its end. */
export function openStream(start: usize, end: usize): u32 {
  check(start < end && load<u8>(end - 1) != 0);
  return <u32>(end - 1) * 8 + highestBit(load<u8>(end - 1)) - 1;
}

/** The position once all of a stream has been read. */
export function endOfStream(start: usize): u32 {
  return <u32>start * 8 - 1;
}

/** The next bits, from the highest down. */
@inline
export function peekBits(position: u32): u64 {
  return load<u64>((position >> 3) - 7) << ((<u64>~position) & 7);
}

export function bitsAt(position: u32, count: u32): u32 {
  return <u32>((peekBits(position) >> 1) >> (63 - count));
}
