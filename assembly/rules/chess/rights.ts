// Turns castling letters and the en passant square into what the position can back up.

import { BLACK, Board, NO_SQUARE, WHITE } from '../../core/board';
import { ascii, LOWER } from '../../core/bytes';
import { bit, forward, highest, lowest, RANK_1, RANK_8 } from './attacks';
import { position } from './position';

/** Whether `findCastlingRooks` last met a right that has no king and rook. */
export let hasStaleRight = false;


@inline
export function backRankOf(side: u32): u64 {
  return side == WHITE ? RANK_1 : RANK_8;
}

/** The back rank's squares on one side of the king; none if the king has left that rank. */
function wingOf(side: u32, isKingside: bool): u64 {
  const king = bit(position.kingOf(side));
  if (!(king & backRankOf(side))) return 0;
  return backRankOf(side) & (isKingside ? ~(king | (king - 1)) : king - 1);
}


@inline
function rooksOf(side: u32): u64 {
  return position.straight & ~position.diagonal & position.piecesOf(side);
}

function outermostRook(side: u32, isKingside: bool): u64 {
  const rooks = rooksOf(side) & wingOf(side, isKingside);
  return rooks ? bit(isKingside ? highest(rooks) : lowest(rooks)) : 0;
}

/** The rooks, of both sides, that may castle. Each side must have one king. */
export function findCastlingRooks(board: Board): u64 {
  let rooks: u64 = 0;
  hasStaleRight = false;
  for (let letters = board.rights; letters; letters >>= 8) {
    const side = letters & LOWER ? BLACK : WHITE;
    const letter = (letters & 0xff) | LOWER;
    const isNamedByFile = letter <= ascii('h');
    const isKingside = isNamedByFile ? letter - ascii('a') > (position.kingOf(side) & 7) : letter == ascii('k');
    const wing = wingOf(side, isKingside);
    const rook = isNamedByFile
      ? bit(letter - ascii('a') + side * 56) & rooksOf(side) & wing
      : outermostRook(side, isKingside);
    if (rook && !(rooks & wing & ~rook)) rooks |= rook;
    else hasStaleRight = true;
  }
  return rooks;
}

/** The X-FEN letters for these rooks. */
export function spellRights(rooks: u64): u32 {
  let letters: u32 = 0;
  for (let wing: i32 = 3; wing >= 0; wing--) {
    const side = (<u32>wing) >> 1;
    const isKingside = !(wing & 1);
    const rook = rooks & wingOf(side, isKingside);
    if (!rook) continue;
    const wingLetter = isKingside ? ascii('K') : ascii('Q');
    const letter = rook == outermostRook(side, isKingside) ? wingLetter : ascii('A') + (lowest(rook) & 7);
    letters = (letters << 8) | letter | (side == BLACK ? LOWER : 0);
  }
  return letters;
}

/** The en passant square, if an enemy pawn can just have passed it. */
export function findPassedSquare(board: Board): u64 {
  if (board.passedSquare == NO_SQUARE) return 0;
  const side = board.side;
  const passed = bit(board.passedSquare) & (side == WHITE ? RANK_8 >> 16 : RANK_1 << 16);
  const pawn = forward(passed, side ^ 1) & position.pawns & position.piecesOf(side ^ 1);
  return pawn && !((passed | forward(passed, side)) & position.occupied) ? passed : 0;
}
