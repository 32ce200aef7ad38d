// Shared by the bitboard solvers: turns letters into bits, and rows into a mask.

import { scratch } from '../../core/buffers';
import { bitsOf } from '../../core/bytes';

// With 12 added, three bits tell the letters apart, in either case:
//          U  Q  R  B  K  P
//   bit 0  1  1  .  .  1  .
//   bit 1  .  .  1  1  1  .
//   bit 4  .  1  1  .  1  1
const SPREAD: i8 = 12;

/** The given bit of each of sixteen letters. */
export function letterBits(letters: v128, bit: i32): u32 {
  return bitsOf(i16x8.shl(i8x16.add(letters, i8x16.splat(SPREAD)), 7 - bit));
}

/**
 * Strings `height` rows together as a mask in `scratch`, last row first, and returns its address.
 * A row is in words of 64 bits that lie `wordBytes` apart.
 */
export function packRows(rows: usize, width: u32, height: u32, rowBytes: usize, wordBytes: usize): usize {
  const mask = scratch.take(((width * height) >> 3) + 16);
  let out = mask;
  let pending: u64 = 0;
  let pendingBits: u32 = 0;
  for (let row = height; row; row--) {
    for (let file: u32 = 0; file < width; file += 32) {
      const count = min<u32>(width - file, 32);
      const bits = <u64>load<u32>(rows + (row - 1) * rowBytes + (file >> 6) * wordBytes + ((file >> 3) & 4));
      pending |= (bits & (((<u64>1) << count) - 1)) << pendingBits;
      pendingBits += count;
      store<u64>(out, pending);
      out += pendingBits >> 3;
      pending >>= pendingBits & ~7;
      pendingBits &= 7;
    }
  }
  return mask;
}
