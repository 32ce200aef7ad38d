// `--pov mover`: a position with Black to move has its colours swapped and its ranks mirrored.

import { Option, Rules } from '../abi';
import { detailedRowAt } from '../core/block';
import { BLACK, BLACK_PIECE, Board, NO_SQUARE, WHITE } from '../core/board';
import { scratch } from '../core/buffers';
import { byteAt, copyBytes, isBlank, isDigit, LOWER, ZERO } from '../core/bytes';
import { putPosition } from '../core/fen-text';
import { plan } from '../core/plan';
import { DetailedRow } from '../core/row';

/** A FEN's two counters, of ten digits each, and their spaces. */
const COUNTER_BYTES: usize = 22;
const ORIGINAL = memory.data(112, 16);

function turnPieces(board: Board): void {
  const width = board.width;
  const area = width * board.height;
  memory.copy(ORIGINAL, board.squares, area);
  // Each store runs into the next rank, which is written after it.
  for (let rank: usize = 0; rank < area; rank += width) {
    const pieces = v128.load(ORIGINAL + area - width - rank);
    const swap = v128.and(i8x16.gt_s(pieces, i8x16.splat(0)), i8x16.splat(<i8>BLACK_PIECE));
    v128.store(board.squares + rank, v128.xor(pieces, swap));
  }
}

/** White's letters still come first. */
function turnRights(rights: u32): u32 {
  let turned: u32 = 0;
  for (let colour: u32 = 0; colour <= LOWER; colour += LOWER) {
    for (let shift = 24; shift >= 0; shift -= 8) {
      const letter = (rights >> shift) & 0xff;
      if (letter && (letter & LOWER) == colour) turned = (turned << 8) | (letter ^ LOWER);
    }
  }
  return turned;
}

function turnBoard(board: Board): void {
  const isChess = plan.rules == Rules.Chess;
  turnPieces(board);
  board.side = WHITE;
  board.rights = isChess ? turnRights(board.rights) : 0;
  board.passedSquare = isChess && board.passedSquare != NO_SQUARE ? board.passedSquare ^ 56 : NO_SQUARE;
}

/** The counters stay as they were written. */
function rewriteFen(row: DetailedRow): void {
  const end = row.boardEnd;
  const floor = max(row.boardStart, end - COUNTER_BYTES);
  let counters = end;
  while (counters > floor && (isDigit(byteAt(counters - 1)) || isBlank(byteAt(counters - 1)))) counters--;
  while (counters < end && !isBlank(byteAt(counters))) counters++;
  row.boardStart = scratch.next;
  row.boardEnd = scratch.next = copyBytes(putPosition(scratch.next, row.board, plan.rules), counters, end);
}

/** Every digit of a move is a rank, and ranks 1 to 8 and 0 to 9 both mirror to nine less themselves. A pass stays. */
function turnMove(start: usize, end: usize): void {
  if (byteAt(start) == ZERO) return;
  for (let at = start; at < end; at++) if (isDigit(byteAt(at))) store<u8>(at, 2 * ZERO + 9 - byteAt(at));
}

function turnRow(row: DetailedRow): void {
  turnBoard(row.board);
  if (plan.wantsBoardText) rewriteFen(row);
  if (!plan.gameWants) return;
  turnMove(row.moveStart, row.moveEnd);
  turnMove(row.lastMoveStart, row.lastMoveEnd);
  turnMove(row.sanStart, row.sanEnd);
  row.evaluation = 0 - row.evaluation;
  row.mate = 0 - row.mate;
}

/** Notes who really moves, before the board may be turned. */
export function orientRows(count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    if (row.fault) continue;
    row.side = row.board.side;
    if (row.side == BLACK && plan.has(Option.MoverView)) turnRow(row);
  }
}
