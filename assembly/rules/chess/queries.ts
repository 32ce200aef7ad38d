// The functions of expressions for chess. They use the block's `Bitboards`.

import { Op } from '../../abi';
import { BLACK, BLACK_PIECE, Board, KIND_BITS, WHITE } from '../../core/board';
import { attacksOf, bishopAttacks, kingAttacks, knightAttacks, lowest, pawnAttacks, rookAttacks } from './attacks';
import { Bitboards, bothSides } from './bitboards';

function ofSide(sides: v128, side: u32): u64 {
  return select<u64>(i64x2.extract_lane(sides, 1), i64x2.extract_lane(sides, 0), side);
}


@inline
function attacksFrom(board: Board, square: u32, occupied: u64): u64 {
  return attacksOf(board.pieceAt(square) & KIND_BITS, board.pieceAt(square) / BLACK_PIECE, square, occupied);
}

function findAttacks(board: Board, squares: u64, occupied: u64): u64 {
  let attacks: u64 = 0;
  for (let rest = squares & occupied; rest; rest &= rest - 1) attacks |= attacksFrom(board, lowest(rest), occupied);
  return attacks;
}

function findXrays(board: Board, sliders: u64, occupied: u64): u64 {
  let xrays: u64 = 0;
  for (; sliders; sliders &= sliders - 1) {
    const attacks = attacksFrom(board, lowest(sliders), occupied);
    xrays |= attacksFrom(board, lowest(sliders), occupied & ~attacks) & ~attacks;
  }
  return xrays;
}

function findAttackers(bitboards: Bitboards, squares: u64, occupied: u64): u64 {
  let attackers =
    (pawnAttacks(squares, BLACK) & ofSide(bitboards.pawns, WHITE)) |
    (pawnAttacks(squares, WHITE) & ofSide(bitboards.pawns, BLACK));
  for (; squares; squares &= squares - 1) {
    const square = lowest(squares);
    attackers |=
      (rookAttacks(square, occupied) & bothSides(bitboards.straight)) |
      (bishopAttacks(square, occupied) & bothSides(bitboards.diagonal)) |
      (knightAttacks(square) & bothSides(bitboards.knights)) |
      (kingAttacks(square) & bothSides(bitboards.kings));
  }
  return attackers;
}

/** A queen counts as a bishop, a rook and a pawn. */
@inline
export function countMaterial(bitboards: Bitboards, squares: u64): u32 {
  const ones = bothSides(v128.or(bitboards.pawns, v128.and(bitboards.diagonal, bitboards.straight)));
  const threes = bothSides(v128.or(bitboards.knights, bitboards.diagonal));
  return <u32>(
    (popcnt(squares & ones) + 3 * popcnt(squares & threes) + 5 * popcnt(squares & bothSides(bitboards.straight)))
  );
}

/** For `Op.Attacks`, `Op.Attackers` and `Op.Xrays`. */
@inline
export function traceAttacks(op: Op, board: Board, bitboards: Bitboards, squares: u64): u64 {
  const occupied = bothSides(bitboards.pieces);
  if (op == Op.Attacks) return findAttacks(board, squares, occupied);
  if (op == Op.Attackers) return findAttackers(bitboards, squares, occupied);
  return findXrays(board, squares & bothSides(v128.or(bitboards.diagonal, bitboards.straight)), occupied);
}
