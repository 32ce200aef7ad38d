// Reads and formats the values of cells, for the writers and for expressions.

import { dtoa_buffered } from 'util/number';
import { MaskLayout } from '../abi';
import { DASH, DOT, loadSplat, writeAscii, writeByte, ZERO, zipHigh, zipLow } from '../core/bytes';
import { Cell, wordLength } from '../core/cell';
import { EMPTY_KEY } from '../core/hash';
import { writeNumber } from '../core/numbers';
import { plan } from '../core/plan';
import { Row } from '../core/row';

/** The `index` of the block's first record, and its number in the chunk. */
@unmanaged
class Numbering {
  firstIndex: u64;
  firstInChunk: u32;
}

export const numbering = changetype<Numbering>(memory.data(offsetof<Numbering>(), 8));

export function indexOf(row: Row): u64 {
  return numbering.firstIndex + row.recordIndex;
}

export function areaOf(row: Row): u32 {
  return row.board.width * row.board.height;
}

/** The address of the bits of the mask whose slot in the analysis is at `slot`. */
export function maskBits(slot: usize): usize {
  return plan.maskLayout == MaskLayout.Indirect ? load<usize>(slot) : slot;
}

const HEX_DIGITS = memory.data<u8>([48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 97, 98, 99, 100, 101, 102], 16);
/** Byte orders that put the highest first: of each 64-bit lane, and of the twelve bytes that hold a 90-bit mask. */
const LANES_REVERSED = memory.data<u8>([7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8], 16);
const TWELVE_REVERSED = memory.data<u8>([11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0, 0, 0, 0], 16);
const HEX_PREFIX: u16 = 0x7830;

/** Writes the digits of the first eight bytes in that `order` to `first`, and of the rest to `second` unless it is 0. */
@inline
function storeDigits(first: usize, second: usize, value: v128, order: usize): void {
  const bytes = i8x16.swizzle(value, v128.load(order));
  const digits = v128.load(HEX_DIGITS);
  const nibble = loadSplat(15);
  const high = i8x16.swizzle(digits, v128.and(i16x8.shr_u(bytes, 4), nibble));
  const low = i8x16.swizzle(digits, v128.and(bytes, nibble));
  v128.store(first, zipLow(high, low));
  if (second) v128.store(second, zipHigh(high, low));
}

function writeDigits(out: usize, bits: usize, digits: u32): usize {
  let word = bits + ((digits - 1) >> 4) * 8;
  const leading = ((digits - 1) & 15) + 1;
  storeDigits(out, 0, i64x2.shl(v128.load64_zero(word), 64 - leading * 4), LANES_REVERSED);
  for (out += leading; word > bits; out += 16) storeDigits(out, 0, v128.load64_zero((word -= 8)), LANES_REVERSED);
  return out;
}

export function hasKey(address: usize): bool {
  return load<u64>(address) != EMPTY_KEY;
}

export function writeKey(out: usize, address: usize): usize {
  store<u16>(out, HEX_PREFIX);
  storeDigits(out + 2, 0, v128.load64_zero(address), LANES_REVERSED);
  return out + 18;
}

/** Twelve bytes make one digit too many, and the prefix overwrites it. */
function writeMask90(out: usize, mask: v128): usize {
  storeDigits(out + 1, out + 17, mask, TWELVE_REVERSED);
  store<u16>(out, HEX_PREFIX);
  return out + 25;
}

/** `0x` and a digit for every four squares. */
@inline
export function writeMask(out: usize, cell: Cell, row: Row): usize {
  if (plan.maskLayout == MaskLayout.Bits64) return writeKey(out, cell.address(row));
  if (plan.maskLayout == MaskLayout.Bits90) return writeMask90(out, v128.load(cell.address(row)));
  store<u16>(out, HEX_PREFIX);
  return writeDigits(out + 2, load<usize>(cell.address(row)), (areaOf(row) + 3) >> 2);
}

/** Writes both sides' attack maps, which must not be indirect. */
@inline
export function writeAttacks(out: usize, row: Row, delimiter: u32): usize {
  if (plan.maskLayout == MaskLayout.Bits90)
    return writeMask90(writeByte(writeMask90(out, row.whiteAttacks), delimiter), row.blackAttacks);
  store<u16>(out, HEX_PREFIX);
  store<u32>(out, delimiter | ((<u32>HEX_PREFIX) << 8), 18);
  storeDigits(out + 2, out + 21, i64x2.shuffle(row.whiteAttacks, row.blackAttacks, 0, 2), LANES_REVERSED);
  return out + 37;
}

/** Writes nothing for NaN. */
export function writeThousandths(out: usize, value: f64): usize {
  if (isNaN(value)) return out;
  const thousandths = <u64>nearest(abs(value) * 1000);
  out = writeNumber(value < 0 ? writeByte(out, DASH) : out, thousandths / 1000);
  let rest = <u32>(thousandths % 1000);
  if (rest) out = writeByte(out, DOT);
  for (; rest; rest = (rest % 100) * 10) out = writeByte(out, ZERO + rest / 100);
  return out;
}

/** Room for the longest number, in UTF-16. */
const LONG_NUMBER = memory.data(64, 2);

/** Writes nothing for NaN, and else digits that read back as the same number. */
export function writeReal(out: usize, value: f64): usize {
  if (isNaN(value)) return out;
  if (value == trunc(value) && abs(value) < 9e18) {
    // The sign is too unpredictable for a branch.
    writeByte(out, DASH);
    return writeNumber(out + <usize>(value < 0), <i64>abs(value));
  }
  const length = dtoa_buffered<f64>(LONG_NUMBER, value);
  for (let index: u32 = 0; index < length; index++) out = writeByte(out, load<u16>(LONG_NUMBER + index * 2));
  return out;
}

export function writeBoolean(out: usize, address: usize): usize {
  return writeAscii(out, load<u8>(address) ? 'true' : 'false');
}

export function writeWord(out: usize, word: usize): usize {
  v128.store(out, v128.load(word));
  v128.store(out, v128.load(word, 16), 16);
  return out + wordLength(word);
}
