// Whole attack maps, for both sides at once: White's bitboard is lane 0 of each vector, and Black's is lane 1.

import { FILE_A, FILE_H } from './attacks';


@inline
export function shift(squares: v128, distance: i32): v128 {
  return distance > 0 ? i64x2.shl(squares, distance) : i64x2.shr_u(squares, -distance);
}

/** A rank is a byte, so doubling each byte steps east without wrapping. */
@inline
export function east(squares: v128): v128 {
  return i8x16.add(squares, squares);
}


@inline
export function west(squares: v128): v128 {
  return v128.and(shift(squares, -1), i64x2.splat(~FILE_H));
}

/** A Kogge-Stone fill: the sliders and the `open` squares that they reach, moved one step further. */
@inline
export function slide(sliders: v128, open: v128, step: i32): v128 {
  sliders = v128.or(sliders, v128.and(open, shift(sliders, step)));
  open = v128.and(open, shift(open, step));
  sliders = v128.or(sliders, v128.and(open, shift(sliders, step * 2)));
  open = v128.and(open, shift(open, step * 2));
  return shift(v128.or(sliders, v128.and(open, shift(sliders, step * 4))), step);
}

/** Rays that step `step` bits, and with that one file east. */
@inline
export function eastwardRays(sliders: v128, empty: v128, step: i32): v128 {
  return v128.and(slide(sliders, v128.and(empty, i64x2.splat(~FILE_A)), step), i64x2.splat(~FILE_A));
}


@inline
export function westwardRays(sliders: v128, empty: v128, step: i32): v128 {
  return v128.and(slide(sliders, v128.and(empty, i64x2.splat(~FILE_H)), step), i64x2.splat(~FILE_H));
}

/** Adding a bit just east of a rook carries through the empty squares and stops on the first piece. */
@inline
export function dueEastRays(sliders: v128, empty: v128): v128 {
  return v128.xor(i8x16.add(empty, east(sliders)), empty);
}


@inline
export function sliderMaps(straight: v128, diagonal: v128, empty: v128): v128 {
  const eastern = v128.or(eastwardRays(diagonal, empty, 9), eastwardRays(diagonal, empty, -7));
  const western = v128.or(westwardRays(diagonal, empty, 7), westwardRays(diagonal, empty, -9));
  const level = v128.or(dueEastRays(straight, empty), westwardRays(straight, empty, -1));
  const vertical = v128.or(slide(straight, empty, 8), slide(straight, empty, -8));
  return v128.or(v128.or(eastern, western), v128.or(level, vertical));
}


@inline
function upAndDown(squares: v128, ranks: i32): v128 {
  return v128.or(shift(squares, ranks * 8), shift(squares, ranks * -8));
}


@inline
export function kingMaps(kings: v128): v128 {
  const beside = v128.or(east(kings), west(kings));
  return v128.or(beside, upAndDown(v128.or(beside, kings), 1));
}


@inline
export function knightMaps(knights: v128): v128 {
  const eastern = east(knights);
  const western = west(knights);
  return v128.or(upAndDown(v128.or(eastern, western), 2), upAndDown(v128.or(east(eastern), west(western)), 1));
}

/** Up the board for White, and down for Black. */
@inline
export function advance(squares: v128): v128 {
  return i64x2.shuffle(shift(squares, 8), shift(squares, -8), 0, 3);
}


@inline
export function pawnMaps(pawns: v128): v128 {
  return advance(v128.or(east(pawns), west(pawns)));
}
