// What expressions ask of a chess board. The solver's survey already holds it as bitboards.

import { Op } from '../../abi';
import { BLACK, BLACK_PIECE, Board, KIND_BITS, WHITE } from '../../core/board';
import { DetailedRow, offsetOfKind } from '../../core/row';
import { attacksOf, bishopAttacks, kingAttacks, knightAttacks, lowest, pawnAttacks, rookAttacks } from './attacks';
import { ofBoth, Survey } from './bitboards';
import { BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK } from './pieces';


@inline
function ofSide(sides: v128, side: u32): u64 {
  return select<u64>(i64x2.extract_lane(sides, 1), i64x2.extract_lane(sides, 0), side);
}

/** The mask of pieces that `addPieceMasks` would put at `place` in the row. */
@inline
export function findChessPieces(survey: Survey, mover: u32, place: usize): u64 {
  if (place == offsetof<DetailedRow>('whitePieces')) return ofSide(survey.pieces, WHITE);
  if (place == offsetof<DetailedRow>('blackPieces')) return ofSide(survey.pieces, BLACK);
  if (place == offsetof<DetailedRow>('ownPieces')) return ofSide(survey.pieces, mover);
  if (place == offsetof<DetailedRow>('enemyPieces')) return ofSide(survey.pieces, mover ^ 1);
  if (place == offsetof<DetailedRow>('occupied')) return ofBoth(survey.pieces);
  if (place == offsetOfKind(PAWN)) return ofBoth(survey.pawns);
  if (place == offsetOfKind(KNIGHT)) return ofBoth(survey.knights);
  if (place == offsetOfKind(BISHOP)) return ofBoth(v128.andnot(survey.diagonal, survey.straight));
  if (place == offsetOfKind(ROOK)) return ofBoth(v128.andnot(survey.straight, survey.diagonal));
  if (place == offsetOfKind(QUEEN)) return ofBoth(v128.and(survey.straight, survey.diagonal));
  return place == offsetOfKind(KING) ? ofBoth(survey.kings) : unreachable();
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

function findAttackers(survey: Survey, squares: u64, occupied: u64): u64 {
  let attackers =
    (pawnAttacks(squares, BLACK) & ofSide(survey.pawns, WHITE)) |
    (pawnAttacks(squares, WHITE) & ofSide(survey.pawns, BLACK));
  for (; squares; squares &= squares - 1) {
    const square = lowest(squares);
    attackers |=
      (rookAttacks(square, occupied) & ofBoth(survey.straight)) |
      (bishopAttacks(square, occupied) & ofBoth(survey.diagonal)) |
      (knightAttacks(square) & ofBoth(survey.knights)) |
      (kingAttacks(square) & ofBoth(survey.kings));
  }
  return attackers;
}

/** A queen counts as a bishop, a rook and a pawn. */
@inline
export function weighChessPieces(survey: Survey, squares: u64): u32 {
  const ones = ofBoth(v128.or(survey.pawns, v128.and(survey.diagonal, survey.straight)));
  const threes = ofBoth(v128.or(survey.knights, survey.diagonal));
  return <u32>(popcnt(squares & ones) + 3 * popcnt(squares & threes) + 5 * popcnt(squares & ofBoth(survey.straight)));
}

/** For `Op.Attacks`, `Op.Attackers` and `Op.Xrays`. */
@inline
export function traceChessAttacks(op: Op, board: Board, survey: Survey, squares: u64): u64 {
  const occupied = ofBoth(survey.pieces);
  if (op == Op.Attacks) return findAttacks(board, squares, occupied);
  if (op == Op.Attackers) return findAttackers(survey, squares, occupied);
  return findXrays(board, squares & ofBoth(v128.or(survey.diagonal, survey.straight)), occupied);
}
