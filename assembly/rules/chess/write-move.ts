import { Board, KIND_BITS } from '../../core/board';
import { ascii, LOWER, LOWER_A, writeByte, writeAscii, ZERO } from '../../core/bytes';
import { originOf, PASS, promotionOf, targetOf } from '../../core/moves';
import { bit, FILE_A, RANK_1 } from './attacks';
import { LETTERS, PAWN } from './pieces';
import { findOrigins, isCastling } from './play';

function writeSquare(out: usize, square: u32): usize {
  return writeByte(writeByte(out, LOWER_A + (square & 7)), ZERO + 1 + (square >> 3));
}

function letterOf(kind: u32): u32 {
  return load<u16>(changetype<usize>(LETTERS) + (kind - 1) * 2);
}


@inline
export function writeUci(out: usize, move: u32): usize {
  if (move == PASS) return writeAscii(out, '0000');
  // Each square becomes its file and its rank, which are added to `a1a1`.
  const squares = originOf(move) | (targetOf(move) << 16);
  store<u32>(out, ((squares & 0x07_0007) | ((squares & 0x38_0038) << 5)) + 0x3161_3161);
  return promotionOf(move) ? writeByte(out + 4, letterOf(promotionOf(move)) | LOWER) : out + 4;
}

/** SAN for a move that is yet to be played on the loaded board. It has no check mark. */
export function writeSan(out: usize, board: Board, move: u32): usize {
  const from = originOf(move);
  const to = targetOf(move);
  if (move == PASS) return writeAscii(out, '--');
  if (isCastling(board, move)) return writeAscii(out, to > from ? 'O-O' : 'O-O-O');
  const kind = board.pieceAt(from) & KIND_BITS;
  if (kind == PAWN) {
    if ((from ^ to) & 7) out = writeByte(writeByte(out, LOWER_A + (from & 7)), ascii('x'));
  } else {
    out = writeByte(out, letterOf(kind));
    const rivals = findOrigins(board, kind, ~bit(from), to);
    const sharesFile = rivals & (FILE_A << (from & 7));
    if (rivals && (!sharesFile || rivals & (RANK_1 << (from & 56)))) out = writeByte(out, LOWER_A + (from & 7));
    if (sharesFile) out = writeByte(out, ZERO + 1 + (from >> 3));
    if (board.pieceAt(to)) out = writeByte(out, ascii('x'));
  }
  out = writeSquare(out, to);
  return promotionOf(move) ? writeByte(writeByte(out, ascii('=')), letterOf(promotionOf(move))) : out;
}
