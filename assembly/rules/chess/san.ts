// Writes moves: UCI and ICCS, which differ only in their squares, and SAN.

import { Rules } from '../../abi';
import { Board, KIND_BITS, kindLetters, PAWN } from '../../core/board';
import { ascii, LOWER, LOWER_A, put, putAscii, ZERO } from '../../core/bytes';
import { moveOf, originOf, PASS, promotionOf, targetOf } from '../../core/moves';
import { bit, FILE_A, RANK_1 } from './attacks';
import { castledKing, listChessMoves } from './moves';
import { findChessOrigins, isCastling, isChessCheck } from './play';


@inline
function putSquare(out: usize, square: u32): usize {
  return put(put(out, LOWER_A + (square & 7)), ZERO + 1 + (square >> 3));
}


@inline
function putPoint(out: usize, point: u32): usize {
  return put(put(out, LOWER_A + (point % 9)), ZERO + point / 9);
}


@inline
function letterOf(kind: u32): u32 {
  return load<u16>(changetype<usize>(kindLetters(Rules.Chess)) + (kind - 1) * 2);
}

/** The move as users spell it: outside Chess960, the king castles to its square and not onto its rook. */
@inline
export function asSpelled(board: Board, move: u32, isChess960: bool): u32 {
  if (isChess960 || !isCastling(board, move)) return move;
  return moveOf(originOf(move), castledKing(originOf(move), targetOf(move)));
}

export function putUci(out: usize, move: u32): usize {
  if (move == PASS) return putAscii(out, '0000');
  out = putSquare(putSquare(out, originOf(move)), targetOf(move));
  return promotionOf(move) ? put(out, letterOf(promotionOf(move)) | LOWER) : out;
}

export function putIccs(out: usize, move: u32): usize {
  return move == PASS ? putAscii(out, '0000') : putPoint(putPoint(out, originOf(move)), targetOf(move));
}

/** SAN for a move that is yet to be played on the loaded board. `putCheckMark` ends it afterwards. */
export function putSan(out: usize, board: Board, move: u32): usize {
  const from = originOf(move);
  const to = targetOf(move);
  if (move == PASS) return putAscii(out, '--');
  if (isCastling(board, move)) return putAscii(out, to > from ? 'O-O' : 'O-O-O');
  const kind = board.pieceAt(from) & KIND_BITS;
  if (kind == PAWN) {
    if ((from ^ to) & 7) out = put(put(out, LOWER_A + (from & 7)), ascii('x'));
  } else {
    out = put(out, letterOf(kind));
    const rivals = findChessOrigins(board, kind, ~bit(from), to);
    const sharesFile = rivals & (FILE_A << (from & 7));
    if (rivals && (!sharesFile || rivals & (RANK_1 << (from & 56)))) out = put(out, LOWER_A + (from & 7));
    if (sharesFile) out = put(out, ZERO + 1 + (from >> 3));
    if (board.pieceAt(to)) out = put(out, ascii('x'));
  }
  out = putSquare(out, to);
  return promotionOf(move) ? put(put(out, ascii('=')), letterOf(promotionOf(move))) : out;
}

export function putCheckMark(out: usize, board: Board): usize {
  return isChessCheck(board.side) ? put(out, listChessMoves(board) ? ascii('+') : ascii('#')) : out;
}
