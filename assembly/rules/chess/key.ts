// A position's key, and the rights that go into it.

import { Rules } from '../../abi';
import { BLACK, NO_SQUARE, WHITE } from '../../core/board';
import { mix } from '../../core/hash';
import { plan } from '../../core/plan';
import { DetailedRow } from '../../core/row';
import { bit } from './attacks';
import { findEnPassantTakers } from './moves';
import { loadPosition, position } from './position';
import { findCastlingRooks } from './rights';


@inline
function hasOneKing(side: u32): bool {
  return popcnt(position.kings & position.piecesOf(side)) == 1;
}

/** Returns both masks as one: they lie on different ranks. */
function findRights(row: DetailedRow): u64 {
  const board = row.board;
  let rooks: u64 = 0;
  let passed: u64 = 0;
  if (board.rights || board.passedSquare != NO_SQUARE) {
    loadPosition(board);
    if (hasOneKing(WHITE) && hasOneKing(BLACK)) {
      rooks = findCastlingRooks(board);
      if (board.passedSquare != NO_SQUARE && findEnPassantTakers(board)) passed = bit(board.passedSquare);
    }
  }
  row.castlingRooks = rooks;
  row.enPassant = passed;
  return rooks | passed;
}

/** A piece takes four bits, so a word holds sixteen squares. `upper` masks the last eight. */
@inline
function packSquares(squares: usize, upper: u64 = u64.MAX_VALUE): u64 {
  return load<u64>(squares) | ((load<u64>(squares, 8) & upper) << 4);
}

export function addKey(row: DetailedRow): void {
  const squares = row.board.squares;
  let key = mix(mix(0, packSquares(squares)), packSquares(squares + 16));
  key = mix(mix(key, packSquares(squares + 32)), packSquares(squares + 48));
  if (plan.rules == Rules.Chess) key = mix(key, findRights(row));
  else key = mix(mix(key, packSquares(squares + 64)), packSquares(squares + 80, 0xffff));
  row.key = mix(key, row.board.side);
}
