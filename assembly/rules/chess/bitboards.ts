// Both sides' attack maps for a whole block. Short passes without branches let the processor overlap many boards.

import { BLOCK, rowAt } from '../../core/block';
import { bitsOf } from '../../core/bytes';
import { diagonalMaps, kingMaps, knightMaps, pawnMaps, straightMaps } from './maps';

/** Each vector has White's bitboard in lane 0 and Black's in lane 1. */
@unmanaged
@final
export class Survey {
  pieces: v128;
  kings: v128;
  pawns: v128;
  knights: v128;
  straight: v128;
  diagonal: v128;
  kingSteps: v128;
  attacks: v128;
}

const SURVEYS = memory.data(<i32>(BLOCK * offsetof<Survey>()), 64);
/** For each record and each of a piece's four bits: the squares that have it. */
const PIECE_BITS = memory.data(<i32>(BLOCK * 32), 64);


@inline
export function surveyAt(index: u32): Survey {
  return changetype<Survey>(SURVEYS + index * offsetof<Survey>());
}


@inline
function splitQuarter(bits: usize, squares: usize, quarter: usize): void {
  const pieces = v128.load(squares + quarter * 16);
  store<u16>(bits + quarter * 2, bitsOf(i16x8.shl(pieces, 7)));
  store<u16>(bits + quarter * 2, bitsOf(i16x8.shl(pieces, 6)), 8);
  store<u16>(bits + quarter * 2, bitsOf(i16x8.shl(pieces, 5)), 16);
  store<u16>(bits + quarter * 2, bitsOf(i16x8.shl(pieces, 4)), 24);
}

export function surveyBoards(count: u32): void {
  const end = changetype<usize>(surveyAt(count));
  for (let index: u32 = 0; index < count; index++) {
    const squares = rowAt(index).board.squares;
    splitQuarter(PIECE_BITS + index * 32, squares, 0);
    splitQuarter(PIECE_BITS + index * 32, squares, 1);
    splitQuarter(PIECE_BITS + index * 32, squares, 2);
    splitQuarter(PIECE_BITS + index * 32, squares, 3);
  }
  for (let index: u32 = 0; index < count; index++) {
    const bits = PIECE_BITS + index * 32;
    const side = v128.xor(v128.load64_splat(bits, 24), i64x2(-1, 0));
    const ones = v128.and(v128.load64_splat(bits), side);
    const twos = v128.and(v128.load64_splat(bits, 8), side);
    const fours = v128.and(v128.load64_splat(bits, 16), side);
    const survey = surveyAt(index);
    const kings = v128.and(fours, twos);
    const pawns = v128.andnot(ones, v128.or(twos, fours));
    survey.pieces = v128.or(ones, v128.or(twos, fours));
    const knights = v128.andnot(twos, v128.or(ones, fours));
    survey.kings = kings;
    survey.knights = knights;
    survey.pawns = pawns;
    survey.straight = v128.andnot(fours, twos);
    survey.diagonal = v128.and(ones, v128.or(twos, fours));
    const kingSteps = kingMaps(kings);
    survey.kingSteps = kingSteps;
    survey.attacks = v128.or(kingSteps, v128.or(knightMaps(knights), pawnMaps(pawns)));
  }
  // V8 would work on all eight directions side by side, and run out of registers.
  for (let at = SURVEYS; at < end; at += offsetof<Survey>()) {
    const survey = changetype<Survey>(at);
    survey.attacks = v128.or(survey.attacks, straightMaps(survey.straight, emptySquares(survey)));
  }
  for (let at = SURVEYS; at < end; at += offsetof<Survey>()) {
    const survey = changetype<Survey>(at);
    survey.attacks = v128.or(survey.attacks, diagonalMaps(survey.diagonal, emptySquares(survey)));
  }
}


@inline
export function swapped(sides: v128): v128 {
  return i64x2.shuffle(sides, sides, 1, 0);
}


@inline
export function ofBoth(sides: v128): u64 {
  return i64x2.extract_lane(v128.or(sides, swapped(sides)), 0);
}


@inline
export function emptySquares(survey: Survey): v128 {
  return v128.not(v128.or(survey.pieces, swapped(survey.pieces)));
}
