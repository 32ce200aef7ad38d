// Plays moves on a board whose position stays loaded from `loadXiangqiGame` on.

import { Board, KIND_BITS } from '../../core/board';
import { originOf, PASS, targetOf } from '../../core/moves';
import { prepareAttacks } from './attacks';
import { bit, overlap } from './bitboard';
import { pseudoTargets } from './moves';
import { findThreats, generalOf, loadPosition, occupied, piecesOf, toggle } from './position';
import { findSetupFlaw } from './solve';

/** Generals that face each other count as being in check. */
export function isXiangqiCheck(side: u32): bool {
  return v128.any_true(findThreats(generalOf(side), side, occupied()));
}

/** Returns false for an illegal position. */
export function loadXiangqiGame(board: Board): bool {
  prepareAttacks();
  loadPosition(board);
  return !findSetupFlaw() && !isXiangqiCheck(board.side ^ 1);
}

export function isLegalXiangqiMove(board: Board, from: u32, to: u32): bool {
  const side = board.side;
  const target = bit(to);
  if (!overlap(piecesOf(side), bit(from))) return false;
  if (!overlap(pseudoTargets(board.pieceAt(from) & KIND_BITS, side, from), target)) return false;
  const general = generalOf(side);
  const threats = findThreats(from == general ? to : general, side, v128.or(v128.xor(occupied(), bit(from)), target));
  return !v128.any_true(v128.andnot(threats, target));
}

export function playXiangqiMove(board: Board, move: u32): void {
  if (move != PASS) {
    const from = originOf(move);
    const to = targetOf(move);
    const piece = board.pieceAt(from);
    if (board.pieceAt(to)) toggle(board.pieceAt(to), bit(to));
    toggle(piece, v128.or(bit(from), bit(to)));
    board.place(to, piece);
    board.place(from, 0);
  }
  board.side ^= 1;
}
