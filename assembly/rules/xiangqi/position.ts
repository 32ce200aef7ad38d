import { BLACK_PIECE, Board, KIND_BITS, WHITE } from '../../core/board';
import { bitsOf } from '../../core/bytes';
import { originOf, targetOf } from '../../core/moves';
import { horseOrigins, sliderAttacks } from './attacks';
import { beside, bit, complement, down, HALF, lowest, up } from './bitboard';
import { ADVISOR, CANNON, CHARIOT, ELEPHANT, GENERAL, HORSE, SOLDIER } from './pieces';

// The board that is being solved: a bitboard for each side, and for each kind with all pieces as kind 0.
const SIDES = memory.data(2 * 16, 16);
const KINDS = memory.data(8 * 16, 16);

export function piecesOf(side: u32): v128 {
  return v128.load(side * 16, SIDES);
}

export function all(kind: u32): v128 {
  return v128.load(kind * 16, KINDS);
}

export function occupied(): v128 {
  return all(0);
}

export function owned(kind: u32, side: u32): v128 {
  return v128.and(all(kind), piecesOf(side));
}

export function generalOf(side: u32): u32 {
  return lowest(owned(GENERAL, side));
}


@inline
function halfBit(squares: usize, index: i32): u64 {
  const first = bitsOf(i16x8.shl(v128.load(squares), 7 - index));
  const second = bitsOf(i16x8.shl(v128.load(squares, 16), 7 - index));
  return (<u64>(first | (second << 16))) | ((<u64>bitsOf(i16x8.shl(v128.load(squares, 32), 7 - index))) << 32);
}

/** The points whose piece has bit `index` set. */
@inline
function pieceBit(board: Board, index: i32): v128 {
  return v128.and(i64x2(halfBit(board.squares, index), halfBit(board.squares + 45, index)), i64x2.splat(HALF));
}

export function loadPosition(board: Board): void {
  const ones = pieceBit(board, 0);
  const twos = pieceBit(board, 1);
  const fours = pieceBit(board, 2);
  const black = pieceBit(board, 3);
  const pieces = v128.or(v128.or(ones, twos), fours);
  const onlyOnes = v128.andnot(ones, twos);
  const onlyTwos = v128.andnot(twos, ones);
  const both = v128.and(ones, twos);
  v128.store(SIDES, v128.andnot(pieces, black));
  v128.store(SIDES, black, 16);
  v128.store(KINDS, pieces);
  v128.store(KINDS + SOLDIER * 16, v128.andnot(onlyOnes, fours));
  v128.store(KINDS + HORSE * 16, v128.andnot(onlyTwos, fours));
  v128.store(KINDS + ELEPHANT * 16, v128.andnot(both, fours));
  v128.store(KINDS + CHARIOT * 16, v128.andnot(fours, v128.or(ones, twos)));
  v128.store(KINDS + CANNON * 16, v128.and(onlyOnes, fours));
  v128.store(KINDS + ADVISOR * 16, v128.and(onlyTwos, fours));
  v128.store(KINDS + GENERAL * 16, v128.and(both, fours));
}

function flip(bitboard: usize, points: v128): void {
  v128.store(bitboard, v128.xor(v128.load(bitboard), points));
}

/** Takes a piece off those of the points that have it, and puts it on the others, which must be empty. */
function toggle(piece: u32, points: v128): void {
  flip(SIDES + (piece / BLACK_PIECE) * 16, points);
  flip(KINDS + (piece & KIND_BITS) * 16, points);
  flip(KINDS, points);
}

/** Plays a move of the board on the bitboards alone. A second call takes it back. */
@inline
export function toggleMove(board: Board, move: u32): void {
  const to = targetOf(move);
  if (board.pieceAt(to)) toggle(board.pieceAt(to), bit(to));
  toggle(board.pieceAt(originOf(move)), v128.or(bit(originOf(move)), bit(to)));
}

/**
 * The enemy pieces that would check a general of `side` on a point of its palace, or face it, if the pieces stood
 * on `filled`. Advisors and elephants cannot reach that far.
 */
export function findThreats(point: u32, side: u32, filled: v128): v128 {
  const target = bit(point);
  const inLine = v128.and(sliderAttacks(point, false, filled), v128.or(all(CHARIOT), all(GENERAL)));
  const screened = v128.and(sliderAttacks(point, true, filled), all(CANNON));
  const horses = v128.and(horseOrigins(target, complement(filled)), all(HORSE));
  const soldiers = v128.and(v128.or(side == WHITE ? up(target) : down(target), beside(target)), all(SOLDIER));
  return v128.and(v128.or(v128.or(inLine, screened), v128.or(horses, soldiers)), piecesOf(side ^ 1));
}
