// Byte helpers. Every buffer has PADDING spare bytes after it, so a vector may be read or written past an end.

export const PADDING: usize = 512;

export const TAB: u32 = 0x09;
export const LF: u32 = 0x0a;
export const CR: u32 = 0x0d;
export const SPACE: u32 = 0x20;
export const QUOTE: u32 = 0x22;
export const PLUS: u32 = 0x2b;
export const COMMA: u32 = 0x2c;
export const DASH: u32 = 0x2d;
export const DOT: u32 = 0x2e;
export const SLASH: u32 = 0x2f;
export const ZERO: u32 = 0x30;
export const COLON: u32 = 0x3a;
export const SEMICOLON: u32 = 0x3b;
export const OPEN_BRACKET: u32 = 0x5b;
export const BACKSLASH: u32 = 0x5c;
export const CLOSE_BRACKET: u32 = 0x5d;
export const UNDERSCORE: u32 = 0x5f;
export const LOWER_A: u32 = 0x61;
export const OPEN_BRACE: u32 = 0x7b;
export const CLOSE_BRACE: u32 = 0x7d;
/** The bit that makes an ASCII letter lower-case. */
export const LOWER: u32 = 0x20;

/** The code of a string's first character, at the cost of a load. */
export function ascii(letter: string): u32 {
  return load<u16>(changetype<usize>(letter));
}

export function byteAt(at: usize): u32 {
  return load<u8>(at);
}

const SPLATS = memory.data(128 * 16, 16);
for (let byte = 0; byte < 128; byte++) v128.store(SPLATS + byte * 16, i8x16.splat(<i8>byte));

/** Sixteen copies of an ASCII byte, in one load. V8 spends three instructions on a vector constant that it cannot hoist. */
export function loadSplat(byte: u32): v128 {
  return v128.load(SPLATS + byte * 16);
}

export function matches(bytes: v128, byte: u32): v128 {
  return i8x16.eq(bytes, i8x16.splat(<i8>byte));
}

/** 1 in each lane that is not 0. */
export function asOnes(bytes: v128): v128 {
  return i8x16.min_u(bytes, i8x16.splat(1));
}

export function bitsOf(lanes: v128): u32 {
  return <u32>i8x16.bitmask(lanes);
}

export function inRange(bytes: v128, first: u32, count: u32): u32 {
  return bitsOf(i8x16.lt_s(i8x16.add(bytes, i8x16.splat(<i8>(0x80 - first))), i8x16.splat(<i8>(count - 128))));
}

export function zipLow(first: v128, second: v128): v128 {
  return i8x16.shuffle(first, second, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

export function zipHigh(first: v128, second: v128): v128 {
  return i8x16.shuffle(first, second, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

export function swapLanes(lanes: v128): v128 {
  return i64x2.shuffle(lanes, lanes, 1, 0);
}

/** A bit for each of 64 lanes. */
export function bitsOfFour(a: v128, b: v128, c: v128, d: v128): u64 {
  return (<u64>(bitsOf(a) | (bitsOf(b) << 16))) | ((<u64>(bitsOf(c) | (bitsOf(d) << 16))) << 32);
}

/** Copies to `out`, writing up to 31 bytes too many, and returns the end of the copy. */
@inline
export function copyBytes(out: usize, start: usize, end: usize): usize {
  const outEnd = out + (end - start);
  do {
    v128.store(out, v128.load(start));
    v128.store(out, v128.load(start, 16), 16);
    out += 32;
    start += 32;
  } while (start < end);
  return outEnd;
}


@inline
export function sameBytes(left: usize, right: usize, length: usize): bool {
  let same: usize = 0;
  let run: usize;
  do same += run = ctz(~bitsOf(i8x16.eq(v128.load(left + same), v128.load(right + same))));
  while (run == 16 && same < length);
  return same >= length;
}

export function writeByte(out: usize, byte: u32): usize {
  store<u8>(out, byte);
  return out + 1;
}

export function writeAscii(out: usize, text: string): usize {
  for (let index = 0; index < text.length; index++) out = writeByte(out, text.charCodeAt(index));
  return out;
}

/** Adds one to each of the 16 bytes at `at` whose bit is set in `bits`. */
@inline
export function addBitsToBytes(at: usize, bits: u32): void {
  const pair = i16x8.splat(<i16>bits);
  const spread = i8x16.shuffle(pair, pair, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1);
  const ownBit = i64x2.splat(0x8040201008040201);
  v128.store(at, i8x16.sub(v128.load(at), i8x16.eq(v128.and(spread, ownBit), ownBit)));
}
