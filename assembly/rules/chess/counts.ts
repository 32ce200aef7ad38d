// How many pieces attack each square. At most one can come from each of eight directions and eight knight's moves, so the
// counts are the sum of sixteen maps, added up as binary digits for all squares at once.

import { scratch } from '../../core/buffers';
import { Bitboards, emptySquares } from './bitboards';
import { advance, dueEastRays, east, eastwardRays, shift, slide, west, westwardRays } from './maps';

const MAPS = memory.data(16 * 16, 16);

function setMap(index: usize, squares: v128): void {
  v128.store(MAPS + index * 16, squares);
}

/** Kings and pawns attack along the same directions as rays do. */
function findMaps(bitboards: Bitboards): void {
  const empty = emptySquares(bitboards);
  const kings = bitboards.kings;
  const rising = v128.or(shift(kings, 8), v128.and(advance(bitboards.pawns), i64x2(-1, 0)));
  const falling = v128.or(shift(kings, -8), v128.and(advance(bitboards.pawns), i64x2(0, -1)));
  setMap(0, v128.or(eastwardRays(bitboards.diagonal, empty, 9), east(rising)));
  setMap(1, v128.or(westwardRays(bitboards.diagonal, empty, 7), west(rising)));
  setMap(2, v128.or(eastwardRays(bitboards.diagonal, empty, -7), east(falling)));
  setMap(3, v128.or(westwardRays(bitboards.diagonal, empty, -9), west(falling)));
  setMap(4, v128.or(dueEastRays(bitboards.straight, empty), east(kings)));
  setMap(5, v128.or(westwardRays(bitboards.straight, empty, -1), west(kings)));
  setMap(6, v128.or(slide(bitboards.straight, empty, 8), shift(kings, 8)));
  setMap(7, v128.or(slide(bitboards.straight, empty, -8), shift(kings, -8)));
  const eastern = east(bitboards.knights);
  const western = west(bitboards.knights);
  setMap(8, shift(eastern, 16));
  setMap(9, shift(western, 16));
  setMap(10, shift(eastern, -16));
  setMap(11, shift(western, -16));
  setMap(12, shift(east(eastern), 8));
  setMap(13, shift(west(western), 8));
  setMap(14, shift(east(eastern), -8));
  setMap(15, shift(west(western), -8));
}

/** Doubles sixteen counts, and adds the digit that `spread` picks for each out of a map. */
function appendDigit(counts: v128, map: v128, spread: v128): v128 {
  const ownBit = i64x2.splat(0x8040201008040201);
  return i8x16.sub(i8x16.add(counts, counts), i8x16.eq(v128.and(i8x16.swizzle(map, spread), ownBit), ownBit));
}

/** Returns the address of White's 64 counts, and then Black's. */
export function countAttackers(bitboards: Bitboards): usize {
  findMaps(bitboards);
  let ones = i64x2.splat(0);
  let twos = ones;
  let fours = ones;
  let eights = ones;
  let sixteens = ones;
  for (let offset: usize = 0; offset < 16 * 16; offset += 16) {
    const map = v128.load(offset, MAPS);
    const toTwos = v128.and(ones, map);
    const toFours = v128.and(twos, toTwos);
    const toEights = v128.and(fours, toFours);
    sixteens = v128.or(sixteens, v128.and(eights, toEights));
    eights = v128.xor(eights, toEights);
    fours = v128.xor(fours, toFours);
    twos = v128.xor(twos, toTwos);
    ones = v128.xor(ones, map);
  }

  const counts = scratch.take(128);
  let spread = i64x2(0, 0x0101010101010101);
  for (let offset: usize = 0; offset < 128; offset += 16) {
    const high = appendDigit(appendDigit(appendDigit(i8x16.splat(0), sixteens, spread), eights, spread), fours, spread);
    v128.store(counts + offset, appendDigit(appendDigit(high, twos, spread), ones, spread));
    spread = i8x16.add(spread, i8x16.splat(2));
  }
  return counts;
}
