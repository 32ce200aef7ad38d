// Reads and writes numbers as text. A text to read has no blanks around it.

import { CellType } from '../abi';
import { ascii, byteAt, copyBytes, DASH, DOT, LOWER, PLUS, writeByte, ZERO } from './bytes';
import { parseDecimal } from './host';
import { skipDigits, skipLetters } from './scan';

/** A number of this many digits, and a power of ten of as many, are exact in an f64. */
const EXACT_DIGITS: usize = 15;

/** How data files say that a number is not known. */
export function isMissingNumber(start: usize, end: usize): bool {
  return start == end || (end - start == 1 && byteAt(start) == ascii('?'));
}

export function skipSign(at: usize, end: usize): usize {
  return at + <usize>(at < end && (byteAt(at) == DASH || byteAt(at) == PLUS));
}

/** Keeps the last digit, if all are zeros. */
function skipLeadingZeros(at: usize, digitsEnd: usize): usize {
  while (at + 1 < digitsEnd && byteAt(at) == ZERO) at++;
  return at;
}

function valueOfDigits(at: usize, end: usize, value: u64 = 0): u64 {
  for (; at < end; at++) value = value * 10 + (byteAt(at) - ZERO);
  return value;
}

/** Whether the text is an integer that fits an i64. pandas writes a column of integers with gaps as `1800.0`. */
function isInteger(start: usize, end: usize): bool {
  let digits = skipSign(start, end);
  const digitsEnd = skipDigits(digits, end);
  if (digitsEnd == digits || (digitsEnd < end && byteAt(digitsEnd) != DOT)) return false;
  for (let at = digitsEnd + 1; at < end; at++) if (byteAt(at) != ZERO) return false;
  digits = skipLeadingZeros(digits, digitsEnd);
  const largest = <u64>i64.MAX_VALUE + <u64>(byteAt(start) == DASH);
  return digitsEnd - digits < 19 || (digitsEnd - digits == 19 && valueOfDigits(digits, digitsEnd) <= largest);
}

export function integerOf(start: usize, end: usize): i64 {
  const digits = skipSign(start, end);
  const value = <i64>valueOfDigits(digits, skipDigits(digits, end));
  return byteAt(start) == DASH ? -value : value;
}

/** Such as `12`, `-.5` and `1.5e-7`. */
export function isDecimal(start: usize, end: usize): bool {
  const digits = skipSign(start, end);
  let at = skipDigits(digits, end);
  const hasPoint = at < end && byteAt(at) == DOT;
  if (hasPoint) at = skipDigits(at + 1, end);
  if (at - digits == <usize>hasPoint) return false;
  if (at == end) return true;
  const exponent = skipSign(at + 1, end);
  return (byteAt(at) | LOWER) == ascii('e') && exponent < end && skipDigits(exponent, end) == end;
}

function isFloat(start: usize, end: usize): bool {
  if (isDecimal(start, end)) return true;
  const word = skipSign(start, end);
  return (
    skipLetters(word, end, 'nan') == end ||
    skipLetters(word, end, 'inf') == end ||
    skipLetters(word, end, 'infinity') == end
  );
}

/** `type` is `CellType.Integer` or `CellType.Float`. */
export function fitsType(type: CellType, start: usize, end: usize): bool {
  return start < end && (type == CellType.Integer ? isInteger(start, end) : isFloat(start, end));
}

export function floatOf(start: usize, end: usize): f64 {
  const sign: f64 = byteAt(start) == DASH ? -1 : 1;
  const digits = skipSign(start, end);
  const first = byteAt(digits) | LOWER;
  if (first == ascii('n') || first == ascii('i')) return first == ascii('n') ? NaN : sign * Infinity;
  const point = skipDigits(digits, end);
  const fraction = point + <usize>(point < end && byteAt(point) == DOT);
  if (end - digits > EXACT_DIGITS || skipDigits(fraction, end) != end) return parseDecimal(start, end);
  let scale: f64 = 1;
  for (let at = fraction; at < end; at++) scale *= 10;
  return (sign * <f64>valueOfDigits(fraction, end, valueOfDigits(digits, point))) / scale;
}

/** Writes a decimal as JSON spells it, with no plus, leading zero or bare point; or only its whole part. */
export function writeDecimal(out: usize, start: usize, end: usize, isWhole: bool): usize {
  if (byteAt(start) == DASH) out = writeByte(out, DASH);
  const digits = skipSign(start, end);
  let rest = skipDigits(digits, end);
  out = rest == digits ? writeByte(out, ZERO) : copyBytes(out, skipLeadingZeros(digits, rest), rest);
  if (rest < end && byteAt(rest) == DOT && skipDigits(rest + 1, end) == rest + 1) rest++;
  return isWhole ? out : copyBytes(out, rest, end);
}

/** Each step splits the lanes of the one before: 12345678, then 1234 and 5678, then 12, 34, 56 and 78, then digits. */
@inline
function eightDigitsOf(value: u32): u64 {
  const fours = (<u64>(value / 10_000)) | ((<u64>(value % 10_000)) << 32);
  const highTwos = ((fours * 5243) >> 19) & 0x7f_0000_007f;
  const twos = highTwos | ((fours - highTwos * 100) << 16);
  const tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
  return tens | ((twos - tens * 10) << 8);
}

function writeLargeNumber(out: usize, value: u64): usize {
  const isLong = value >= 100_000_000;
  if (isLong) {
    out = writeLargeNumber(out, value / 100_000_000);
    value %= 100_000_000;
  }
  const digits = eightDigitsOf(<u32>value);
  const leadingZeros = isLong ? 0 : (<usize>ctz(digits)) >> 3;
  store<u64>(out, (digits | 0x3030_3030_3030_3030) >> (leadingZeros << 3));
  return out + 8 - leadingZeros;
}


@inline
export function writeNumber(out: usize, value: u64): usize {
  if (value >= 100) return writeLargeNumber(out, value);
  const tens = (<u32>value * 103) >> 10;
  const isShort = <u32>(tens == 0);
  store<u16>(out, (tens | ((<u32>value - tens * 10) << 8) | 0x3030) >> (isShort << 3));
  return out + 2 - isShort;
}
