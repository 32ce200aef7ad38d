// The functions of expressions that take a set of squares.

import { Op } from '../../abi';
import { BLACK, BLACK_PIECE, Board, KIND_BITS, WHITE } from '../../core/board';
import { attacksOf, bishopAttacks, kingAttacks, knightAttacks, lowest, pawnAttacks, rookAttacks } from './attacks';
import { kingMaps } from './maps';
import { loadPosition, position } from './position';


@inline
function attacksFrom(board: Board, square: u32, occupied: u64): u64 {
  return attacksOf(board.pieceAt(square) & KIND_BITS, board.pieceAt(square) / BLACK_PIECE, square, occupied);
}

function findAttacks(board: Board, squares: u64): u64 {
  let attacks: u64 = 0;
  for (let rest = squares & position.occupied; rest; rest &= rest - 1)
    attacks |= attacksFrom(board, lowest(rest), position.occupied);
  return attacks;
}

function findXrays(board: Board, squares: u64): u64 {
  let xrays: u64 = 0;
  for (let rest = squares & (position.diagonal | position.straight); rest; rest &= rest - 1) {
    const attacks = attacksFrom(board, lowest(rest), position.occupied);
    xrays |= attacksFrom(board, lowest(rest), position.occupied & ~attacks) & ~attacks;
  }
  return xrays;
}

function findAttackers(squares: u64): u64 {
  const pawnPosts = (pawnAttacks(squares, BLACK) & position.white) | (pawnAttacks(squares, WHITE) & position.black);
  let attackers = pawnPosts & position.pawns;
  for (; squares; squares &= squares - 1) {
    const square = lowest(squares);
    attackers |=
      (rookAttacks(square, position.occupied) & position.straight) |
      (bishopAttacks(square, position.occupied) & position.diagonal) |
      (knightAttacks(square) & position.knights) |
      (kingAttacks(square) & position.kings);
  }
  return attackers;
}

/** A queen counts as a bishop, a rook and one more. */
function weigh(squares: u64): u64 {
  const diagonal = squares & position.diagonal;
  const ones = (squares & position.pawns) | (diagonal & position.straight);
  return popcnt(ones) + 3 * popcnt((squares & position.knights) | diagonal) + 5 * popcnt(squares & position.straight);
}

/** Stores the answer at `out`: an f64 for `Op.Material`, else a mask. */
export function askOfChess(op: Op, board: Board, squares: u64, out: usize): void {
  if (op == Op.Around) return v128.store(out, kingMaps(i64x2(squares, 0)));
  loadPosition(board);
  if (op == Op.Material) store<f64>(out, <i32>weigh(squares));
  else if (op == Op.Attacks) v128.store(out, i64x2(findAttacks(board, squares), 0));
  else if (op == Op.Attackers) v128.store(out, i64x2(findAttackers(squares), 0));
  else if (op == Op.Xrays) v128.store(out, i64x2(findXrays(board, squares), 0));
  else unreachable();
}
