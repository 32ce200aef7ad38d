// Both sides' attack maps for a whole block. Short passes without branches let the processor overlap many boards.

import { BLOCK_SIZE, rowAt } from '../../core/block';
import { bitsOf, swapLanes } from '../../core/bytes';
import { lowestRow } from '../../core/step';
import { diagonalMaps, kingMaps, knightMaps, pawnMaps, straightMaps } from './maps';

/** Each vector has White's bitboard in lane 0 and Black's in lane 1. */
@unmanaged
export class Bitboards {
  pieces: v128;
  kings: v128;
  pawns: v128;
  knights: v128;
  straight: v128;
  diagonal: v128;
  kingSteps: v128;
  attacks: v128;
}

const BITBOARDS = memory.data(<i32>(BLOCK_SIZE * offsetof<Bitboards>()), 64);
/** For each record and each of a piece's four bits: the squares that have it. */
const PIECE_BITS = memory.data(<i32>(BLOCK_SIZE * 32), 64);

export function bitboardsAt(index: u32): Bitboards {
  return changetype<Bitboards>(BITBOARDS + index * offsetof<Bitboards>());
}


@inline
function splitQuarter(bits: usize, squares: usize, quarter: usize): void {
  const pieces = v128.load(squares + quarter * 16);
  store<u16>(bits + quarter * 2, bitsOf(i16x8.shl(pieces, 7)));
  store<u16>(bits + quarter * 2, bitsOf(i16x8.shl(pieces, 6)), 8);
  store<u16>(bits + quarter * 2, bitsOf(i16x8.shl(pieces, 5)), 16);
  store<u16>(bits + quarter * 2, bitsOf(i16x8.shl(pieces, 4)), 24);
}

/** Fills in where the pieces of those rows stand, and what all but the sliders attack. */
export function buildPieces(rows: u64): void {
  for (let rest = rows; rest; rest &= rest - 1) {
    const squares = rowAt(lowestRow(rest)).board.squares;
    const bits = PIECE_BITS + lowestRow(rest) * 32;
    splitQuarter(bits, squares, 0);
    splitQuarter(bits, squares, 1);
    splitQuarter(bits, squares, 2);
    splitQuarter(bits, squares, 3);
  }
  for (let rest = rows; rest; rest &= rest - 1) {
    const bits = PIECE_BITS + lowestRow(rest) * 32;
    const side = v128.xor(v128.load64_splat(bits, 24), i64x2(-1, 0));
    const ones = v128.and(v128.load64_splat(bits), side);
    const twos = v128.and(v128.load64_splat(bits, 8), side);
    const fours = v128.and(v128.load64_splat(bits, 16), side);
    const bitboards = bitboardsAt(lowestRow(rest));
    bitboards.pieces = v128.or(ones, v128.or(twos, fours));
    const kings = (bitboards.kings = v128.and(fours, twos));
    const knights = (bitboards.knights = v128.andnot(twos, v128.or(ones, fours)));
    const pawns = (bitboards.pawns = v128.andnot(ones, v128.or(twos, fours)));
    bitboards.straight = v128.andnot(fours, twos);
    bitboards.diagonal = v128.and(ones, v128.or(twos, fours));
    const kingSteps = (bitboards.kingSteps = kingMaps(kings));
    bitboards.attacks = v128.or(kingSteps, v128.or(knightMaps(knights), pawnMaps(pawns)));
  }
}

/** Adds what the sliders attack. V8 would run out of registers with all directions in one loop. */
export function addSliderMaps(rows: u64): void {
  for (let rest = rows; rest; rest &= rest - 1) {
    const bitboards = bitboardsAt(lowestRow(rest));
    bitboards.attacks = v128.or(bitboards.attacks, straightMaps(bitboards.straight, emptySquares(bitboards)));
  }
  for (let rest = rows; rest; rest &= rest - 1) {
    const bitboards = bitboardsAt(lowestRow(rest));
    bitboards.attacks = v128.or(bitboards.attacks, diagonalMaps(bitboards.diagonal, emptySquares(bitboards)));
  }
}

export function bothSides(sides: v128): u64 {
  return i64x2.extract_lane(v128.or(sides, swapLanes(sides)), 0);
}

export function emptySquares(bitboards: Bitboards): v128 {
  return v128.not(v128.or(bitboards.pieces, swapLanes(bitboards.pieces)));
}
