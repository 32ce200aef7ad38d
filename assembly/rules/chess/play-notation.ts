// Finds the legal move that a notation means, and plays it.

import { Board, KIND_BITS, NO_SQUARE } from '../../core/board';
import { moveOf, promotionOf, targetOf } from '../../core/moves';
import { AMBIGUOUS, ILLEGAL } from '../../notation/parsed-move';
import { between, bit, lowest } from './attacks';
import { canCastle, castledKing } from './moves';
import { KINGSIDE, namedKind, namedOrigins, promotesRightly, UNNAMED } from './parse-move';
import { KING, PAWN } from './pieces';
import { dropUnusableEnPassant, exposesKing, findOrigins, isChessCheck, piecesAimedAt, playChessMove, relocate } from './play';
import { position } from './position';
import { backRankOf, wingOf } from './rights';

/** The bits of a notation that its move shares: the target and the promotion. */
const TARGET_BITS: u32 = 0xff_ff00;
const PROMOTION_BITS: u32 = 0xff_0000;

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

function playIfLegal(board: Board, move: u32): u32 {
  if (move >= AMBIGUOUS) return move;
  playChessMove(board, move);
  dropUnusableEnPassant(board);
  return move;
}

/** `kind` is the piece that the notation moves. */
function findMove(board: Board, notation: u32, kind: u32): u32 {
  const among = namedOrigins(notation);
  const origins = findOrigins(board, kind, among, targetOf(notation), position.sensitive);
  if (origins & (origins - 1)) return AMBIGUOUS;
  if (origins) return (notation & TARGET_BITS) | lowest(origins);
  const king = position.kingOf(board.side);
  return kind == KING && among == bit(king) ? findCastlingTo(board, king, targetOf(notation)) : ILLEGAL;
}

/** Most notations fit one piece, which has a free way, does not shield its king, and changes no rights. */
@inline
export function playChessNotation(board: Board, notation: u32): u32 {
  const among = namedOrigins(notation);
  const to = targetOf(notation);
  let kind = namedKind(notation);
  if (kind - PAWN > KING - PAWN) {
    if (kind != UNNAMED) return playIfLegal(board, findCastling(board, notation == KINGSIDE));
    kind = max(board.pieceAt(lowest(among)) & KIND_BITS, PAWN);
    if (!promotesRightly(kind, to, promotionOf(notation & TARGET_BITS))) return ILLEGAL;
  }
  const side = board.side;
  const target = bit(to);
  let origin = among & piecesAimedAt(board, kind, to);
  const obstacles = (between(to, lowest(origin)) & position.occupied) | (position.piecesOf(side) & target);
  // Each test is a branch of its own, so that one that was mispredicted is found out soon.
  if (origin & (origin - 1)) origin = findOrigins(board, kind, among, to, position.sensitive);
  else if (kind == KING) origin = obstacles || exposesKing(side, origin, to) ? 0 : origin;
  else if ((origin & position.sensitive) | obstacles) origin = obstacles || exposesKing(side, origin, to) ? 0 : origin;

  const from = lowest(origin);
  const doubleStep = select<u64>(0, target, (kind ^ PAWN) | (from ^ to ^ 16));
  const mayBeTaken = ((doubleStep << 1) | (doubleStep >> 1)) & position.pawns & position.piecesOf(side ^ 1);
  const changesRights = mayBeTaken | ((origin | target) & position.rightsSquares);
  const isUnusual = (notation & PROMOTION_BITS) | ((<u32>popcnt(origin)) ^ 1) | (board.enPassantSquare ^ NO_SQUARE);
  if (changesRights | (<u64>isUnusual)) return playIfLegal(board, findMove(board, notation, kind));
  const taken = board.pieceAt(to);
  relocate(board, from, to, kind, taken);
  board.halfmoveClock = select<u32>(0, board.halfmoveClock + 1, taken | (<u32>(kind == PAWN)));
  board.side = side ^ 1;
  return moveOf(from, to);
}
