// Finds the legal move that a notation means.

import { Board, KIND_BITS } from '../../core/board';
import { moveOf, targetOf } from '../../core/moves';
import { AMBIGUOUS, ILLEGAL } from '../../notation/parsed-move';
import { bit, lowest } from './attacks';
import { canCastle, castledKing } from './moves';
import { KINGSIDE, namedKind, namedOrigins, namedPromotion, promotesRightly, QUEENSIDE, UNNAMED } from './parse-move';
import { KING, PAWN } from './pieces';
import { findOrigins, isChessCheck } from './play';
import { position } from './position';
import { backRankOf, wingOf } from './rights';

function findCastling(board: Board, isKingside: bool): u32 {
  const side = board.side;
  const king = position.kingOf(side);
  const rook = position.castlingRooks & wingOf(side, isKingside);
  return rook && !isChessCheck(side) && canCastle(side, king, lowest(rook)) ? moveOf(king, lowest(rook)) : ILLEGAL;
}

/** Castling as the king's move: onto its rook, or more than a step to where castling puts it. */
function findCastlingTo(board: Board, king: u32, to: u32): u32 {
  const isOntoRook = position.castlingRooks & backRankOf(board.side) & bit(to);
  const isLeap = to == castledKing(king, to) && abs(<i32>(to - king)) > 1;
  return isOntoRook || isLeap ? findCastling(board, to > king) : ILLEGAL;
}

export function resolveChessMove(board: Board, notation: u32): u32 {
  if (notation == KINGSIDE || notation == QUEENSIDE) return findCastling(board, notation == KINGSIDE);
  const among = namedOrigins(notation);
  const to = targetOf(notation);
  let kind = namedKind(notation);
  if (kind == UNNAMED) kind = max(board.pieceAt(lowest(among)) & KIND_BITS, PAWN);
  if (!promotesRightly(kind, to, namedPromotion(notation))) return ILLEGAL;
  const origins = findOrigins(board, kind, among, to);
  if (origins & (origins - 1)) return AMBIGUOUS;
  if (origins) return moveOf(lowest(origins), to, namedPromotion(notation));
  const king = position.kingOf(board.side);
  return kind == KING && among == bit(king) ? findCastlingTo(board, king, to) : ILLEGAL;
}
