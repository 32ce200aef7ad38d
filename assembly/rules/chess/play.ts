// Plays moves on a board whose position stays loaded from `loadGame` on.

import { BLACK_PIECE, Board, KIND_BITS, NO_SQUARE } from '../../core/board';
import { originOf, PASS, promotionOf, targetOf } from '../../core/moves';
import { between, bit, FILE_A, FILE_H, lowest, pseudoOrigins, RANK_1, RANK_8 } from './attacks';
import { castledKing, castledRook, findEnPassantTakers } from './moves';
import { KING, PAWN, ROOK } from './pieces';
import { attackersOf, position } from './position';
import { backRankOf, spellRights } from './rights';

export function isChessCheck(side: u32): bool {
  return attackersOf(position.kingOf(side), side, position.occupied) != 0;
}

/** The mover's pieces of one kind on `among` that can legally move to `to`, other than by castling. */
export function findOrigins(board: Board, kind: u32, among: u64, to: u32): u64 {
  if (to == board.enPassantSquare && kind == PAWN) return among & findEnPassantTakers(board);
  const side = board.side;
  const occupied = position.occupied;
  const target = bit(to);
  if (position.piecesOf(side) & target) return 0;
  const pieces = among & position.piecesOf(side) & position.ofKind(kind);
  let origins = pieces & pseudoOrigins(kind, side, to, (occupied & target) != 0);
  const king = select<u32>(to, position.kingOf(side), kind == KING);
  for (let rest = origins; rest; rest &= rest - 1) {
    const origin = bit(lowest(rest));
    const after = (occupied ^ origin) | target;
    if (between(lowest(rest), to) & occupied || attackersOf(king, side, after) & ~target) origins ^= origin;
  }
  return origins;
}

/** Puts one of the mover's pieces, or nothing, on a square. */
@inline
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

/** Changes the board's squares, and with `isLoaded` the position too. The move is no pass. */
function moveAnyPieces(board: Board, move: u32, isLoaded: bool): void {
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

/** Changes only the squares. The move is no pass. */
@inline
export function moveChessPieces(board: Board, move: u32): void {
  const to = targetOf(move);
  if (board.pieceAt(to) == (ROOK | (board.side * BLACK_PIECE))) return moveAnyPieces(board, move, false);
  if (promotionOf(move) | (<u32>(to == board.enPassantSquare))) return moveAnyPieces(board, move, false);
  board.moveBeforeCopy(originOf(move), to, board.pieceAt(originOf(move)));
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
    moveAnyPieces(board, move, true);
    const lost = touched | (kind == KING ? backRankOf(board.side) : 0);
    if (touched & position.rightsSquares && board.rights) setCastlingRooks(board, position.castlingRooks & ~lost);
  }
  board.enPassantSquare = select<i32>((from + to) >> 1, NO_SQUARE, !((kind ^ PAWN) | (from ^ to ^ 16)));
  board.side ^= 1;
}
