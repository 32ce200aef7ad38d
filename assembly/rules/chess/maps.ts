// Whole attack maps, for both sides at once: White's bitboard is lane 0 of each vector, and Black's is lane 1.

import { FILE_A, FILE_H } from './attacks';


@inline
export function shift(squares: v128, distance: i32): v128 {
  return distance > 0 ? i64x2.shl(squares, distance) : i64x2.shr_u(squares, -distance);
}

/** A rank is a byte, so doubling each byte steps east without wrapping. */
export function east(squares: v128): v128 {
  return i8x16.add(squares, squares);
}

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
export function dueEastRays(sliders: v128, empty: v128): v128 {
  return v128.xor(i8x16.add(empty, east(sliders)), empty);
}


@inline
export function diagonalMaps(sliders: v128, empty: v128): v128 {
  const eastern = v128.or(eastwardRays(sliders, empty, 9), eastwardRays(sliders, empty, -7));
  return v128.or(eastern, v128.or(westwardRays(sliders, empty, 7), westwardRays(sliders, empty, -9)));
}


@inline
export function straightMaps(sliders: v128, empty: v128): v128 {
  const level = v128.or(dueEastRays(sliders, empty), westwardRays(sliders, empty, -1));
  return v128.or(level, v128.or(slide(sliders, empty, 8), slide(sliders, empty, -8)));
}

function upAndDown(squares: v128, ranks: i32): v128 {
  return v128.or(shift(squares, ranks * 8), shift(squares, ranks * -8));
}

export function kingMaps(kings: v128): v128 {
  const beside = v128.or(east(kings), west(kings));
  return v128.or(beside, upAndDown(v128.or(beside, kings), 1));
}

export function knightMaps(knights: v128): v128 {
  const eastern = east(knights);
  const western = west(knights);
  return v128.or(upAndDown(v128.or(eastern, western), 2), upAndDown(v128.or(east(eastern), west(western)), 1));
}

/** Up the board for White, and down for Black. */
export function advance(squares: v128): v128 {
  return i64x2.shuffle(shift(squares, 8), shift(squares, -8), 0, 3);
}

export function pawnMaps(pawns: v128): v128 {
  return advance(v128.or(east(pawns), west(pawns)));
}
