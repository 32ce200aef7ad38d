// Transposes a block of rows into slices, and back. A slice is a u64 with one bit from each row, the first row's lowest.
// Both ways take two steps: bits change places between the bytes of a few vectors, and bytes between eight vectors.

import { rowAt, SLOT_BYTES } from '../../core/block';
import { zipHigh, zipLow } from '../../core/bytes';
import { Analysis } from '../../core/row';
import { lowestRow } from '../../core/step';

/** Eight vectors. */
const TILE: usize = 128;
const TILES = memory.data(<i32>(24 * TILE), 64);

/** For each of the four bits of a piece: a slice for each point, and six of no meaning. */
export const PIECE_BIT_BYTES: usize = 96 * 8;
export const PIECE_BITS = memory.data(<i32>(4 * PIECE_BIT_BYTES), 64);

/** For each point, Red's attacks and Black's; then the safe points 0 to 63, each beside the one 64 further on. */
export const MAP_SLICES = memory.data((96 + 64) * 16, 64);
export const SAFE_SLICES = MAP_SLICES + 96 * 16;
const MAP_TILES = memory.data(<i32>(24 * TILE), 64);

/**
 * `lows` and `highs` transpose squares of two by two groups of `width` bits. With a width of 2, highest bit first:
 *
 *   first    aa bb cc dd      lows    ff bb hh dd
 *   second   ee ff gg hh      highs   ee aa gg cc
 */
function changes(first: v128, second: v128, width: i32): v128 {
  const lowGroups = i8x16.splat(<i8>(255 / ((1 << width) + 1)));
  return v128.and(v128.xor(i16x8.shr_u(first, width), second), lowGroups);
}

function lows(first: v128, second: v128, width: i32): v128 {
  return v128.xor(first, i16x8.shl(changes(first, second, width), width));
}

function highs(first: v128, second: v128, width: i32): v128 {
  return v128.xor(second, changes(first, second, width));
}

/** In each nibble, bit `b` of vector `v` becomes bit `v` of vector `b`. */
@inline
function storeNibblesTransposed(to: usize, stride: usize, v0: v128, v1: v128, v2: v128, v3: v128): void {
  v128.store(to, lows(lows(v0, v2, 2), lows(v1, v3, 2), 1));
  v128.store(to + stride, highs(lows(v0, v2, 2), lows(v1, v3, 2), 1));
  v128.store(to + 2 * stride, lows(highs(v0, v2, 2), highs(v1, v3, 2), 1));
  v128.store(to + 3 * stride, highs(highs(v0, v2, 2), highs(v1, v3, 2), 1));
}

/** The same for whole bytes, from a tile to one place in each of eight tiles. */
@inline
function transposeBits(from: usize, to: usize): void {
  const v0 = v128.load(from, 0);
  const v1 = v128.load(from, 16);
  const v2 = v128.load(from, 32);
  const v3 = v128.load(from, 48);
  const v4 = v128.load(from, 64);
  const v5 = v128.load(from, 80);
  const v6 = v128.load(from, 96);
  const v7 = v128.load(from, 112);
  storeNibblesTransposed(to, TILE, lows(v0, v4, 4), lows(v1, v5, 4), lows(v2, v6, 4), lows(v3, v7, 4));
  storeNibblesTransposed(to + 4 * TILE, TILE, highs(v0, v4, 4), highs(v1, v5, 4), highs(v2, v6, 4), highs(v3, v7, 4));
}


@inline
function storeZipped(to: usize, v0: v128, v1: v128, v2: v128, v3: v128): void {
  v128.store(to, zipLow(zipLow(v0, v2), zipLow(v1, v3)));
  v128.store(to, zipHigh(zipLow(v0, v2), zipLow(v1, v3)), 16);
  v128.store(to, zipLow(zipHigh(v0, v2), zipHigh(v1, v3)), 32);
  v128.store(to, zipHigh(zipHigh(v0, v2), zipHigh(v1, v3)), 48);
}

/** In each of 24 tiles, byte `b` of vector `v` becomes byte `v` of u64 `b`. */
function transposeBytes(from: usize, to: usize): void {
  for (const end = from + 24 * TILE; from < end; from += TILE, to += TILE) {
    const v0 = v128.load(from, 0);
    const v1 = v128.load(from, 16);
    const v2 = v128.load(from, 32);
    const v3 = v128.load(from, 48);
    const v4 = v128.load(from, 64);
    const v5 = v128.load(from, 80);
    const v6 = v128.load(from, 96);
    const v7 = v128.load(from, 112);
    storeZipped(to, zipLow(v0, v4), zipLow(v1, v5), zipLow(v2, v6), zipLow(v3, v7));
    storeZipped(to + 64, zipHigh(v0, v4), zipHigh(v1, v5), zipHigh(v2, v6), zipHigh(v3, v7));
  }
}

/** Fills PIECE_BITS. A bad or unused row may hold any bytes, which reach no other row's bit. */
export function sliceBoards(): void {
  for (let eighth: u32 = 0; eighth < 8; eighth++) {
    let to = PIECE_BITS + eighth * 16;
    for (let at = rowAt(eighth * 8).board.squares, end = at + 96; at < end; at += 16, to += TILE) {
      const v0 = lows(v128.load(at), v128.load(at, 4 * SLOT_BYTES), 4);
      const v1 = lows(v128.load(at, SLOT_BYTES), v128.load(at, 5 * SLOT_BYTES), 4);
      const v2 = lows(v128.load(at, 2 * SLOT_BYTES), v128.load(at, 6 * SLOT_BYTES), 4);
      const v3 = lows(v128.load(at, 3 * SLOT_BYTES), v128.load(at, 7 * SLOT_BYTES), 4);
      storeNibblesTransposed(to, PIECE_BIT_BYTES, v0, v1, v2, v3);
    }
  }
  transposeBytes(PIECE_BITS, PIECE_BITS);
}

/** Gives those rows their maps from MAP_SLICES. */
export function unsliceMaps(rows: u64): void {
  // Each 64 vectors become eight tiles. The attacks fill only one and a half such lots, and the rest stays zero.
  for (let tile: usize = 0; tile < 20; tile++) {
    const place = tile < 12 ? tile : tile + 4;
    transposeBits(MAP_SLICES + tile * TILE, MAP_TILES + (place >> 3) * 8 * TILE + (place & 7) * 16);
  }
  transposeBytes(MAP_TILES, TILES);
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const row = rowAt(index);
    const words = (index & 7) * TILE + (index >> 3) * 8;
    const lowSafe = load<u64>(words, TILES + 16 * TILE);
    const highSafe = load<u64>(words, TILES + 16 * TILE + 64);
    row.whiteAttacks = v128.load64_lane(words, v128.load64_zero(words, TILES), 1, TILES + 8 * TILE);
    row.blackAttacks = v128.load64_lane(words, v128.load64_zero(words, TILES + 64), 1, TILES + 8 * TILE + 64);
    store<u64>(changetype<usize>(row), lowSafe, offsetof<Analysis>('safeMap'));
    store<u64>(changetype<usize>(row), highSafe, offsetof<Analysis>('safeMap') + 8);
    row.safe = <u32>(popcnt(lowSafe) + popcnt(highSafe));
  }
}
