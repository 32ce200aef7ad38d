// Plays moves on a board whose position stays loaded from `loadGame` on.

import { BLACK_PIECE, Board, KIND_BITS, NO_SQUARE } from '../../core/board';
import { originOf, PASS, promotionOf, targetOf } from '../../core/moves';
import { between, bit, FILE_A, FILE_H, lowest, pseudoAttacks, pseudoOrigins, RANK_1, RANK_8 } from './attacks';
import { castledKing, castledRook, findEnPassantTakers } from './moves';
import { BISHOP, KING, KNIGHT, PAWN, ROOK } from './pieces';
import { attackersOf, position } from './position';
import { backRankOf, spellRights } from './rights';

export function isChessCheck(side: u32): bool {
  return attackersOf(position.kingOf(side), side, position.occupied) != 0;
}

/** A faster `isChessCheck` for a legal position, which also fills in `position.sensitive`. */
@inline
export function scanChessThreats(side: u32): bool {
  const king = position.kingOf(side);
  const enemies = position.piecesOf(side ^ 1);
  const occupied = position.occupied;
  const aimed =
    ((pseudoAttacks(ROOK, king) & position.straight) | (pseudoAttacks(BISHOP, king) & position.diagonal)) & enemies;
  const others = aimed & (aimed - 1);
  // More than two sliders are seldom aimed at a king.
  if (others & (others - 1)) {
    position.sensitive = u64.MAX_VALUE;
    return isChessCheck(side);
  }
  const firstLine = between(king, lowest(aimed));
  const secondLine = between(king, lowest(others));
  const leapers =
    (pseudoAttacks(KNIGHT, king) & position.knights) | (pseudoOrigins(PAWN, side ^ 1, king, true) & position.pawns);
  const isSafe = select<u64>(0, min(firstLine & occupied, secondLine & occupied), (leapers & enemies) != 0) != 0;
  position.sensitive = select<u64>(position.kings | firstLine | secondLine, u64.MAX_VALUE, isSafe);
  return !isSafe;
}

/** The mover's pieces of one kind that could move to `to` if nothing stood in their way. */
@inline
export function piecesAimedAt(board: Board, kind: u32, to: u32): u64 {
  const side = board.side;
  return position.piecesOf(side) & position.ofKind(kind) & pseudoOrigins(kind, side, to, board.pieceAt(to) != 0);
}

/** Whether a move that is neither castling nor en passant leaves its own king attacked. */
@inline
export function exposesKing(side: u32, origin: u64, to: u32): bool {
  const king = select<u32>(to, position.kingOf(side), (origin & position.kings) != 0);
  return (attackersOf(king, side, (position.occupied ^ origin) | bit(to)) & ~bit(to)) != 0;
}

/**
 * The mover's pieces of one kind on `among` that can legally move to `to`, other than by castling. Only those on
 * `sensitive` may leave their king in check.
 */
export function findOrigins(board: Board, kind: u32, among: u64, to: u32, sensitive: u64): u64 {
  if (to == board.enPassantSquare && kind == PAWN) return among & findEnPassantTakers(board);
  if (position.piecesOf(board.side) & bit(to)) return 0;
  let origins = among & piecesAimedAt(board, kind, to);
  for (let rest = origins; rest; rest &= rest - 1) {
    const origin = bit(lowest(rest));
    if (between(to, lowest(rest)) & position.occupied) origins ^= origin;
    else if (origin & sensitive && exposesKing(board.side, origin, to)) origins ^= origin;
  }
  return origins;
}

/** Puts a piece or nothing on a square. */
function replace(board: Board, square: u32, piece: u32, isLoaded: bool): void {
  if (isLoaded) {
    position.toggleKind(board.pieceAt(square) & KIND_BITS, bit(square));
    position.toggleKind(piece & KIND_BITS, bit(square));
    position.white &= ~bit(square);
    position.black &= ~bit(square);
    if (piece) position.setPieces(board.side, position.piecesOf(board.side) | bit(square));
  }
  board.place(square, piece);
}


@inline
export function isCastling(board: Board, move: u32): bool {
  return board.pieceAt(targetOf(move)) == (ROOK | (board.side * BLACK_PIECE)) && move != PASS;
}

/** Castling, promotion, and any move to the en passant square. */
function moveUnusually(board: Board, move: u32, isLoaded: bool): void {
  const from = originOf(move);
  const to = targetOf(move);
  const piece = board.pieceAt(from);
  const colour = piece & BLACK_PIECE;
  const castles = isCastling(board, move);
  replace(board, from, 0, isLoaded);
  if (castles) {
    replace(board, to, 0, isLoaded);
    replace(board, castledRook(from, to), ROOK | colour, isLoaded);
    replace(board, castledKing(from, to), piece, isLoaded);
    return;
  }
  if (to == board.enPassantSquare && (piece & KIND_BITS) == PAWN) replace(board, (from & 56) | (to & 7), 0, isLoaded);
  replace(board, to, promotionOf(move) ? promotionOf(move) | colour : piece, isLoaded);
}

/** Moves one of the mover's pieces onto a square that has `taken`, on the board and in the position. */
@inline
export function relocate(board: Board, from: u32, to: u32, kind: u32, taken: u32): void {
  const side = board.side;
  const target = bit(to);
  const changed = bit(from) | target;
  position.toggleKind(taken & KIND_BITS, target);
  position.toggleKind(kind, changed);
  position.setPieces(side, position.piecesOf(side) ^ changed);
  position.setPieces(side ^ 1, position.piecesOf(side ^ 1) & ~target);
  board.place(to, kind | (side * BLACK_PIECE));
  board.place(from, 0);
}

/** Changes the board's squares, and with `isLoaded` the position too. The move is no pass. */
@inline
export function moveChessPieces(board: Board, move: u32, isLoaded: bool): void {
  const from = originOf(move);
  const to = targetOf(move);
  const side = board.side;
  const piece = board.pieceAt(from);
  const taken = board.pieceAt(to);
  if (taken == (ROOK | (side * BLACK_PIECE))) return moveUnusually(board, move, isLoaded);
  if (promotionOf(move)) return moveUnusually(board, move, isLoaded);
  if (to == board.enPassantSquare) return moveUnusually(board, move, isLoaded);
  if (isLoaded) relocate(board, from, to, piece & KIND_BITS, taken);
  else board.moveBeforeCopy(from, to, piece);
}

export function setCastlingRooks(board: Board, rooks: u64): void {
  const ranks = (rooks & RANK_1 ? RANK_1 : 0) | (rooks & RANK_8 ? RANK_8 : 0);
  position.castlingRooks = rooks;
  // The letter K or Q names the outermost rook, so it depends on the others unless that stands in a corner.
  position.rightsSquares = rooks & ~(FILE_A | FILE_H) ? ranks : rooks | (position.kings & ranks);
  board.rights = spellRights(rooks);
}

export function playChessMove(board: Board, move: u32): void {
  const from = originOf(move);
  const to = targetOf(move);
  const kind = board.pieceAt(from) & KIND_BITS;
  board.halfmoveClock++;
  if (move != PASS) {
    const touched = bit(from) | bit(to);
    if (touched & (position.pawns | position.piecesOf(board.side ^ 1))) board.halfmoveClock = 0;
    moveChessPieces(board, move, true);
    if (touched & position.rightsSquares)
      if (board.rights)
        setCastlingRooks(board, position.castlingRooks & ~touched & ~(kind == KING ? backRankOf(board.side) : 0));
  }
  board.enPassantSquare = select<i32>((from + to) >> 1, NO_SQUARE, !((kind ^ PAWN) | (from ^ to ^ 16)));
  board.side ^= 1;
}

export function dropUnusableEnPassant(board: Board): void {
  if (board.enPassantSquare != NO_SQUARE && !findEnPassantTakers(board)) board.enPassantSquare = NO_SQUARE;
}
