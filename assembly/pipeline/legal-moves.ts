// The legal moves of a row's position, which must be legal itself, as the `move` column spells them.

import { Rules } from '../abi';
import { recordOf } from '../core/block';
import { scratch } from '../core/buffers';
import { ascii, byteAt, LOWER_A, put, SPACE, ZERO } from '../core/bytes';
import { listMove, MAX_MOVES, MOVES, originOf } from '../core/moves';
import { plan } from '../core/plan';
import { DetailedRow } from '../core/row';
import { asSpelled, putIccs, putUci } from '../rules/chess/san';
import { hasChess960Rights } from '../rules/chess/play';
import { position } from '../rules/chess/position';
import { findCastlingRooks } from '../rules/chess/rights';
import { listMoves } from '../games/perft';

/** Each move's text as a number whose highest byte is its first letter, so that the numbers sort as the texts do. */
const TEXTS = memory.data(<i32>(MAX_MOVES * 8), 8);


@inline
export function listedMove(index: u32): u32 {
  return load<u32>(MOVES + index * 4);
}

/** Returns how many there are. */
export function listSpelledMoves(row: DetailedRow): u32 {
  const board = row.board;
  const count = listMoves(plan.rules, board);
  if (plan.rules != Rules.Chess || !board.rights) return count;
  position.castlingRooks = findCastlingRooks(board);
  const isChess960 = recordOf(row).isChess960 || hasChess960Rights();
  const king = position.kingOf(board.side);
  // Castling is listed last.
  for (let end = count; end && originOf(listedMove(end - 1)) == king; end--)
    listMove(end - 1, asSpelled(board, listedMove(end - 1), isChess960));
  return count;
}

export function addLegalMoves(row: DetailedRow): void {
  const end = TEXTS + listSpelledMoves(row) * 8;
  for (let slot = TEXTS, index: u32 = 0; slot < end; slot += 8, index++) {
    store<u64>(slot, 0);
    if (plan.rules == Rules.Chess) putUci(slot, listedMove(index));
    else putIccs(slot, listedMove(index));
    const text = bswap(load<u64>(slot));
    let at = slot;
    for (; at > TEXTS && load<u64>(at - 8) > text; at -= 8) store<u64>(at, load<u64>(at - 8));
    store<u64>(at, text);
  }
  let out = (row.legalStart = scratch.next);
  for (let slot = TEXTS; slot < end; slot += 8) {
    store<u64>(out, bswap(load<u64>(slot)));
    out = put(out + 8 - <usize>(ctz(load<u64>(slot)) >> 3), SPACE);
  }
  row.legalEnd = scratch.next = max(out - 1, row.legalStart);
}


@inline
function squareAt(text: usize, width: u32): u32 {
  return (byteAt(text + 1) - (plan.rules == Rules.Chess ? ascii('1') : ZERO)) * width + byteAt(text) - LOWER_A;
}

/** Read from the move's text, which `--pov` has turned already. A pass has none. */
export function addMoveIndex(row: DetailedRow): void {
  const move = row.moveStart;
  const width = row.board.width;
  row.moveIndex = NaN;
  if (move < row.moveEnd && byteAt(move) != ZERO)
    row.moveIndex = <f64>(squareAt(move, width) * width * row.board.height + squareAt(move + 2, width));
}
