// Checks castling letters and the en passant square against the loaded position.

import { BLACK, Board, NO_SQUARE, WHITE } from '../../core/board';
import { ascii, LOWER } from '../../core/bytes';
import { bit, FILE_A, FILE_H, forward, highest, lowest, RANK_1, RANK_8 } from './attacks';
import { position } from './position';

export function backRankOf(side: u32): u64 {
  return side == WHITE ? RANK_1 : RANK_8;
}

/** The back rank's squares on one side of the king; none if the king has left that rank. */
export function wingOf(side: u32, isKingside: bool): u64 {
  const king = bit(position.kingOf(side));
  if (!(king & backRankOf(side))) return 0;
  return backRankOf(side) & (isKingside ? ~(king | (king - 1)) : king - 1);
}

function rooksOf(side: u32): u64 {
  return position.rooks & position.piecesOf(side);
}


@inline
function outermost(squares: u64, isKingside: bool): u64 {
  return squares ? bit(isKingside ? highest(squares) : lowest(squares)) : 0;
}

function outermostRook(side: u32, isKingside: bool): u64 {
  return outermost(rooksOf(side) & wingOf(side, isKingside), isKingside);
}

function sideOfRight(letter: u32): u32 {
  return letter & LOWER ? BLACK : WHITE;
}

/** The rook that a castling letter names, if the board has it and its king. */
function rookOfRight(letter: u32): u64 {
  const side = sideOfRight(letter);
  const file = (letter | LOWER) - ascii('a');
  if (file >= 8) return outermostRook(side, (letter | LOWER) == ascii('k'));
  return bit(file + side * 56) & rooksOf(side) & wingOf(side, file > (position.kingOf(side) & 7));
}

/** The rooks, of both sides, that may castle: of two on one wing, the outer. Each side must have one king. */
export function findCastlingRooks(board: Board): u64 {
  let rooks: u64 = 0;
  for (let letters = board.rights; letters; letters >>= 8) {
    const side = sideOfRight(letters);
    const rook = rookOfRight(letters & 0xff);
    const isKingside = rook > bit(position.kingOf(side));
    const wing = wingOf(side, isKingside);
    rooks = (rooks & ~wing) | outermost((rooks & wing) | rook, isKingside);
  }
  return rooks;
}

/** Whether a castling letter names no rook, or a second one on its wing. */
export function hasStaleRight(board: Board): bool {
  let rooks: u64 = 0;
  for (let letters = board.rights; letters; letters >>= 8) {
    const side = sideOfRight(letters);
    const rook = rookOfRight(letters & 0xff);
    if (!rook || rooks & ~rook & wingOf(side, rook > bit(position.kingOf(side)))) return true;
    rooks |= rook;
  }
  return false;
}

/** The X-FEN letters for rooks that may castle. They are gathered from the last, which is Black's on the queenside. */
export function spellRights(rooks: u64): u32 {
  let letters: u32 = 0;
  for (let rest = bswap(rooks); rest; rest &= rest - 1) {
    const rook = lowest(rest) ^ 56;
    const side = rook >> 5;
    const isKingside = rook > position.kingOf(side);
    const isOutermost = (bit(rook) & (FILE_A | FILE_H)) != 0 || bit(rook) == outermostRook(side, isKingside);
    const letter = !isOutermost ? ascii('A') + (rook & 7) : isKingside ? ascii('K') : ascii('Q');
    letters = (letters << 8) | letter | (side * LOWER);
  }
  return letters;
}

/** The en passant square, if an enemy pawn can just have passed it. */
export function findEnPassantSquare(board: Board): u64 {
  if (board.enPassantSquare == NO_SQUARE) return 0;
  const side = board.side;
  const passed = bit(board.enPassantSquare) & (side == WHITE ? RANK_8 >> 16 : RANK_1 << 16);
  const pawn = forward(passed, side ^ 1) & position.pawns & position.piecesOf(side ^ 1);
  return pawn && !((passed | forward(passed, side)) & position.occupied) ? passed : 0;
}

/** Gives each side the other's castling letters. White's still come first. */
export function swapRights(rights: u32): u32 {
  let swapped: u32 = 0;
  for (let colour: u32 = 0; colour <= LOWER; colour += LOWER) {
    for (let shift = 24; shift >= 0; shift -= 8) {
      const letter = (rights >> shift) & 0xff;
      if (letter && (letter & LOWER) == colour) swapped = (swapped << 8) | (letter ^ LOWER);
    }
  }
  return swapped;
}
