// Counts moves without visiting the pieces. No two pieces reach a square from one direction, so the count is the sum of
// a map for each direction. Lane 1 holds the board upside down, so that each map does for two directions.

import { FILE_A, FILE_H, forward, RANK_1, RANK_8 } from './attacks';
import { dueEastRays, east, eastwardRays, shift, slide, west, westwardRays } from './maps';
import { position } from './position';

const UPRIGHT_AND_FLIPPED = memory.data<u8>([0, 1, 2, 3, 4, 5, 6, 7, 7, 6, 5, 4, 3, 2, 1, 0], 16);

function bothWays(squares: u64): v128 {
  return i8x16.swizzle(i64x2.splat(squares), v128.load(UPRIGHT_AND_FLIPPED));
}

function countIn(map: v128, allowed: v128): u64 {
  const targets = v128.and(map, allowed);
  return popcnt(i64x2.extract_lane(targets, 0)) + popcnt(i64x2.extract_lane(targets, 1));
}

/** A pawn that reaches the last rank has four moves there. */
function countPawnTargets(targets: u64): u64 {
  return popcnt(targets) + popcnt(targets & (RANK_1 | RANK_8)) * 3;
}


@inline
function countPawnMoves(pawns: u64, side: u32, allowed: u64): u64 {
  const empty = ~position.occupied;
  const victims = position.piecesOf(side ^ 1) & allowed;
  const ahead = forward(pawns, side);
  const doublePushes = forward(ahead & empty & ((RANK_1 << 16) << (side * 24)), side);
  const captures =
    countPawnTargets(((ahead & ~FILE_A) >> 1) & victims) + countPawnTargets(((ahead & ~FILE_H) << 1) & victims);
  return captures + countPawnTargets((ahead | doublePushes) & empty & allowed);
}

/** Counts the moves onto `allowed` of unpinned `pieces` of the loaded position, apart from en passant and the king's. */
export function countMoves(pieces: u64, side: u32, allowed: u64): u32 {
  const targets = bothWays(allowed);
  const empty = bothWays(~position.occupied);
  const straight = bothWays(position.straight & pieces);
  const diagonal = bothWays(position.diagonal & pieces);
  const knights = bothWays(position.knights & pieces);
  let count = countIn(slide(straight, empty, 8), targets);
  count += countIn(i64x2.shuffle(dueEastRays(straight, empty), westwardRays(straight, empty, -1), 0, 3), targets);
  count += countIn(eastwardRays(diagonal, empty, 9), targets) + countIn(westwardRays(diagonal, empty, 7), targets);
  count += countIn(shift(east(knights), 16), targets) + countIn(shift(east(east(knights)), 8), targets);
  count += countIn(shift(west(knights), 16), targets) + countIn(shift(west(west(knights)), 8), targets);
  return <u32>(count + countPawnMoves(position.pawns & pieces, side, allowed));
}
