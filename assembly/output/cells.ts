// What the writers and expressions share: reading a cell's value from its row.

import { dtoa_buffered } from 'util/number';
import { Rules } from '../abi';
import { DASH, DOT, put, putAscii, putNumber, ZERO } from '../core/bytes';
import { Cell, wordLength } from '../core/cell';
import { plan } from '../core/plan';
import { Row } from '../core/row';

/** The `index` of the block's first record, and its number in the chunk. */
@unmanaged
@final
class Numbering {
  firstIndex: u64;
  firstInChunk: u32;
}

export const numbering = changetype<Numbering>(memory.data(offsetof<Numbering>(), 8));


@inline
export function indexOf(row: Row): u64 {
  return numbering.firstIndex + row.recordIndex;
}


@inline
export function areaOf(row: Row): u32 {
  return row.board.width * row.board.height;
}

/** The address of the bits of the mask whose slot in the analysis is at `slot`. */
@inline
export function maskBits(slot: usize): usize {
  return plan.rules == Rules.ChessCover ? load<usize>(slot) : slot;
}


@inline
function putSixteenDigits(out: usize, value: v128): void {
  const nibbles = i8x16.shuffle(i16x8.shr_u(value, 4), value, 7, 23, 6, 22, 5, 21, 4, 20, 3, 19, 2, 18, 1, 17, 0, 16);
  const digits = i8x16(48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 97, 98, 99, 100, 101, 102);
  v128.store(out, i8x16.swizzle(digits, v128.and(nibbles, i8x16.splat(15))));
}

function putDigits(out: usize, bits: usize, digits: u32): usize {
  let word = bits + ((digits - 1) >> 4) * 8;
  const leading = ((digits - 1) & 15) + 1;
  putSixteenDigits(out, i64x2.shl(v128.load64_zero(word), 64 - leading * 4));
  for (out += leading; word > bits; out += 16) putSixteenDigits(out, v128.load64_zero((word -= 8)));
  return out;
}


@inline
export function putKey(out: usize, address: usize): usize {
  store<u16>(out, 0x7830);
  putSixteenDigits(out + 2, v128.load64_zero(address));
  return out + 18;
}

/** `0x` and a digit for every four squares. */
@inline
export function putMask(out: usize, cell: Cell, row: Row): usize {
  if (plan.rules == Rules.Chess) return putKey(out, cell.address(row));
  store<u16>(out, 0x7830);
  return putDigits(out + 2, maskBits(cell.address(row)), (areaOf(row) + 3) >> 2);
}

/** Writes nothing for NaN. */
export function putThousandths(out: usize, value: f64): usize {
  if (isNaN(value)) return out;
  const thousandths = <u64>nearest(abs(value) * 1000);
  out = putNumber(value < 0 ? put(out, DASH) : out, thousandths / 1000);
  let rest = <u32>(thousandths % 1000);
  if (rest) out = put(out, DOT);
  for (; rest; rest = (rest % 100) * 10) out = put(out, ZERO + rest / 100);
  return out;
}

/** Room for the longest number, in UTF-16. */
const LONG_NUMBER = memory.data(64, 2);

/** Writes nothing for NaN, and else digits that read back as the same number. */
export function putReal(out: usize, value: f64): usize {
  if (isNaN(value)) return out;
  if (value == trunc(value) && abs(value) < 9e18) {
    // The sign is too hard to guess for a branch.
    put(out, DASH);
    return putNumber(out + <usize>(value < 0), <i64>abs(value));
  }
  const length = dtoa_buffered<f64>(LONG_NUMBER, value);
  for (let index: u32 = 0; index < length; index++) out = put(out, load<u16>(LONG_NUMBER + index * 2));
  return out;
}


@inline
export function putTruth(out: usize, address: usize): usize {
  return putAscii(out, load<u8>(address) ? 'true' : 'false');
}


@inline
export function putWord(out: usize, word: usize): usize {
  v128.store(out, v128.load(word));
  v128.store(out, v128.load(word, 16), 16);
  return out + wordLength(word);
}
