// Finds the legal move that a notation means.

import { Board, KIND_BITS } from '../../core/board';
import { moveOf, PASS, promotionOf, targetOf } from '../../core/moves';
import { AMBIGUOUS, ILLEGAL } from '../../notation/parsed-move';
import { between, bit, lowest } from './attacks';
import { canCastle, castledKing } from './moves';
import { KINGSIDE, namedKind, namedOrigins, NULL_MOVE, promotesRightly, UNNAMED } from './parse-move';
import { KING, PAWN } from './pieces';
import { findOrigins, isChessCheck, piecesAimedAt } from './play';
import { position } from './position';
import { backRankOf, wingOf } from './rights';

/** The bits of a notation that its move shares: the target and the promotion. */
const TARGET_BITS: u32 = 0xff_ff00;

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

function findCastlingOrPass(board: Board, notation: u32): u32 {
  if (notation != NULL_MOVE) return findCastling(board, notation == KINGSIDE);
  return isChessCheck(board.side) ? ILLEGAL : PASS;
}

function resolveSlowly(board: Board, notation: u32, kind: u32): u32 {
  const among = namedOrigins(notation);
  const origins = findOrigins(board, kind, among, targetOf(notation));
  if (origins & (origins - 1)) return AMBIGUOUS;
  if (origins) return (notation & TARGET_BITS) | lowest(origins);
  const king = position.kingOf(board.side);
  return kind == KING && among == bit(king) ? findCastlingTo(board, king, targetOf(notation)) : ILLEGAL;
}

/** Most moves fit one piece, which has a free way and has nothing to do with its king's safety. */
@inline
export function resolveChessMove(board: Board, notation: u32): u32 {
  const among = namedOrigins(notation);
  const to = targetOf(notation);
  let kind = namedKind(notation);
  if (kind - PAWN > KING - PAWN) {
    if (kind != UNNAMED) return findCastlingOrPass(board, notation);
    kind = max(board.pieceAt(lowest(among)) & KIND_BITS, PAWN);
    if (!promotesRightly(kind, to, promotionOf(notation & TARGET_BITS))) return ILLEGAL;
  }
  const aimed = among & piecesAimedAt(board, kind, to);
  const obstacles = (between(to, lowest(aimed)) & position.occupied) | (position.piecesOf(board.side) & bit(to));
  if (aimed)
    if (!((aimed & ((aimed - 1) | position.sensitive)) | obstacles)) return (notation & TARGET_BITS) | lowest(aimed);
  return resolveSlowly(board, notation, kind);
}
