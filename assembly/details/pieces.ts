// The masks of where the pieces stand, and of those that are pinned.

import { Rules } from '../abi';
import { BLACK, Board, GENERAL, WHITE } from '../core/board';
import { plan } from '../core/plan';
import { DetailedRow } from '../core/row';
import { findPinned as findChessPinned, loadPosition as loadChess, position } from '../rules/chess/position';
import { prepareAttacks } from '../rules/xiangqi/attacks';
import { asMask } from '../rules/xiangqi/bitboard';
import { findPinned as findXiangqiPinned } from '../rules/xiangqi/moves';
import { all, loadPosition as loadXiangqi, piecesOf } from '../rules/xiangqi/position';

function addChessPieces(row: DetailedRow): void {
  loadChess(row.board);
  row.whitePieces = i64x2.splat(position.white);
  row.blackPieces = i64x2.splat(position.black);
  row.pawns = i64x2.splat(position.pawns);
  row.knights = i64x2.splat(position.knights);
  row.bishops = i64x2.splat(position.diagonal & ~position.straight);
  row.rooks = i64x2.splat(position.straight & ~position.diagonal);
  row.queens = i64x2.splat(position.straight & position.diagonal);
  row.kings = i64x2.splat(position.kings);
}

function addXiangqiPieces(row: DetailedRow): void {
  loadXiangqi(row.board);
  row.whitePieces = asMask(piecesOf(WHITE));
  row.blackPieces = asMask(piecesOf(BLACK));
  for (let kind: u32 = 1; kind <= GENERAL; kind++)
    v128.store(changetype<usize>(row) + (kind - 1) * 16, asMask(all(kind)), offsetof<DetailedRow>('pawns'));
}

export function addPieces(row: DetailedRow): void {
  if (plan.rules == Rules.Chess) addChessPieces(row);
  else addXiangqiPieces(row);
  const whiteMoves = row.board.side == WHITE;
  row.ownPieces = whiteMoves ? row.whitePieces : row.blackPieces;
  row.enemyPieces = whiteMoves ? row.blackPieces : row.whitePieces;
  row.occupied = v128.or(row.whitePieces, row.blackPieces);
}

/** The position must be legal. */
export function findPins(board: Board): v128 {
  if (plan.rules == Rules.Chess) {
    loadChess(board);
    return i64x2.splat(findChessPinned(WHITE) | findChessPinned(BLACK));
  }
  prepareAttacks();
  loadXiangqi(board);
  return asMask(v128.or(findXiangqiPinned(WHITE), findXiangqiPinned(BLACK)));
}
