import { Rules } from '../abi';
import { BLACK, BLACK_PIECE, Board, filesOf, KIND_BITS, kindLetters, NO_SQUARE, ranksOf } from './board';
import { ascii, DASH, LOWER, put, putNumber, SLASH, SPACE, ZERO } from './bytes';

/** The longest FEN that `putFen` writes, rounded up. */
export const FEN_BYTES: usize = 128;

function putPlacement(out: usize, board: Board, rules: Rules): usize {
  const files = filesOf(rules);
  const letters = changetype<usize>(kindLetters(rules));
  for (let rank = <i32>ranksOf(rules) - 1; rank >= 0; rank--) {
    let gap: u32 = 0;
    for (let file: u32 = 0; file < files; file++) {
      const piece = board.pieceAt(rank * files + file);
      if (!piece) {
        gap++;
        continue;
      }
      if (gap) out = put(out, ZERO + gap);
      gap = 0;
      out = put(out, load<u16>(letters + ((piece & KIND_BITS) - 1) * 2) | (piece & BLACK_PIECE ? LOWER : 0));
    }
    if (gap) out = put(out, ZERO + gap);
    if (rank) out = put(out, SLASH);
  }
  return out;
}

export function putFen(out: usize, board: Board, rules: Rules, quietPlies: u32, moveNumber: u32): usize {
  out = put(putPlacement(out, board, rules), SPACE);
  out = put(put(out, board.side == BLACK ? ascii('b') : ascii('w')), SPACE);
  if (!board.rights) out = put(out, DASH);
  for (let rights = board.rights; rights; rights >>= 8) out = put(out, rights);
  out = put(out, SPACE);
  const passed = board.passedSquare;
  out = passed == NO_SQUARE ? put(out, DASH) : put(put(out, ascii('a') + (passed & 7)), ascii('1') + (passed >> 3));
  return putNumber(put(putNumber(put(out, SPACE), quietPlies), SPACE), moveNumber);
}
