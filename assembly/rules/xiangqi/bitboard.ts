// A Xiangqi bitboard is a vector with Red's half of the board in lane 0 and Black's in lane 1. Each half is five
// ranks of nine bits, so a point's number is its bit in lane 0, or 45 more than its bit in lane 1.
//
//       A half's bits                  FIRST_FILE
//       36 37 38 39 40 41 42 43 44     # . . . . . . . .
//       27 28 29 30 31 32 33 34 35     # . . . . . . . .
//       18 19 20 21 22 23 24 25 26     # . . . . . . . .
//        9 10 11 12 13 14 15 16 17     # . . . . . . . .
//        0  1  2  3  4  5  6  7  8     # . . . . . . . .
//        a  b  c  d  e  f  g  h  i

import { swapLanes } from '../../core/bytes';

export const HALF: u64 = 0x1fff_ffff_ffff;
export const FIRST_FILE: u64 = 0x10_0804_0201;
const LAST_FILE: u64 = FIRST_FILE << 8;
export const POINTS: u32 = 90;

const POINT_BITS = memory.data(<i32>(POINTS * 16), 16);
for (let point: u32 = 0; point < POINTS; point++) {
  store<u64>(POINT_BITS + point * 16 + (point / 45) * 8, (<u64>1) << (point % 45));
}

export function bit(point: u32): v128 {
  return v128.load(point * 16, POINT_BITS);
}

/** The points with lower numbers, and maybe the unused bits of lane 0. */
export function pointsBelow(point: u32): v128 {
  return v128.and(i64x2.sub(bit(point), i64x2.splat(1)), i64x2(-1, -(<i64>(point >= 45))));
}

export function fileOf(file: u32): v128 {
  return i64x2.splat(FIRST_FILE << file);
}

export function lowHalf(points: v128): u64 {
  return i64x2.extract_lane(points, 0);
}

export function highHalf(points: v128): u64 {
  return i64x2.extract_lane(points, 1);
}

export function lowest(points: v128): u32 {
  const low = lowHalf(points);
  return select<u32>(<u32>ctz(low), 45 + <u32>ctz(highHalf(points)), low != 0);
}

export function withoutLowest(points: v128): v128 {
  return v128.xor(points, bit(lowest(points)));
}

export function countPoints(points: v128): u32 {
  return <u32>(popcnt(lowHalf(points)) + popcnt(highHalf(points)));
}

export function overlap(left: v128, right: v128): bool {
  return v128.any_true(v128.and(left, right));
}

export function complement(points: v128): v128 {
  return v128.xor(points, i64x2.splat(HALF));
}

/** Towards Black. The top rank of Red's half crosses the river to the other lane. */
export function up(points: v128): v128 {
  const crossing = i64x2.shr_u(i64x2.shuffle(i64x2.splat(0), points, 0, 2), 36);
  return v128.or(v128.and(i64x2.shl(points, 9), i64x2.splat(HALF)), crossing);
}

export function down(points: v128): v128 {
  const crossing = v128.and(i64x2.shl(i64x2.shuffle(points, i64x2.splat(0), 1, 2), 36), i64x2.splat(HALF));
  return v128.or(i64x2.shr_u(points, 9), crossing);
}

export function east(points: v128): v128 {
  return i64x2.shl(v128.andnot(points, i64x2.splat(LAST_FILE)), 1);
}

export function west(points: v128): v128 {
  return i64x2.shr_u(v128.andnot(points, i64x2.splat(FIRST_FILE)), 1);
}

export function beside(points: v128): v128 {
  return v128.or(east(points), west(points));
}

export function upAndDown(points: v128): v128 {
  return v128.or(up(points), down(points));
}

/** The same points with the ranks in reverse order. */
export function mirrorPoints(points: v128): v128 {
  let mirrored = i64x2.splat(0);
  for (let shift = 0; shift < 45; shift += 9)
    mirrored = v128.or(i64x2.shl(mirrored, 9), v128.and(i64x2.shr_u(points, shift), i64x2.splat(511)));
  return swapLanes(mirrored);
}

/** The same points as 90 bits in a row. */
export function asMask(points: v128): v128 {
  return i64x2(lowHalf(points) | (highHalf(points) << 45), highHalf(points) >> 19);
}

export function pointsOf(mask: v128): v128 {
  return i64x2(lowHalf(mask) & HALF, (lowHalf(mask) >> 45) | (highHalf(mask) << 19));
}
