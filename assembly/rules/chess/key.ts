// The rights that go into a position's key.

import { BLACK, NO_SQUARE, WHITE } from '../../core/board';
import { DetailedRow } from '../../core/row';
import { bit } from './attacks';
import { findEnPassantTakers } from './moves';
import { loadPosition, position } from './position';
import { findCastlingRooks } from './rights';


@inline
function hasOneKing(side: u32): bool {
  return popcnt(position.kings & position.piecesOf(side)) == 1;
}

/** Stores the castling rooks and the en passant square in the row, and returns their union. They lie on different ranks. */
export function findRights(row: DetailedRow): u64 {
  const board = row.board;
  let rooks: u64 = 0;
  let enPassant: u64 = 0;
  if (board.rights || board.enPassantSquare != NO_SQUARE) {
    loadPosition(board);
    if (hasOneKing(WHITE) && hasOneKing(BLACK)) {
      rooks = findCastlingRooks(board);
      if (board.enPassantSquare != NO_SQUARE && findEnPassantTakers(board)) enPassant = bit(board.enPassantSquare);
    }
  }
  row.castlingRooks = rooks;
  row.enPassant = enPassant;
  return rooks | enPassant;
}
