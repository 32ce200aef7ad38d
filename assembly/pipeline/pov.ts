// `--pov mover`: a position with Black to move has its colours swapped and its ranks mirrored. The texts and moves
// of a replayed row follow from that board: see games/describe.ts.

import { Option, Want } from '../abi';
import { detailedRowAt, rowSets } from '../core/block';
import { BLACK, BLACK_PIECE, Board, WHITE } from '../core/board';
import { scratch } from '../core/buffers';
import { byteAt, copyBytes } from '../core/bytes';
import { plan } from '../core/plan';
import { DetailedRow } from '../core/row';
import { isBlank, isDigit } from '../core/scan';
import { writePosition } from '../notation/fen';
import { GameRules } from '../rules/rule-set';

/** A FEN's two counters, of ten digits each, and their spaces. */
const COUNTER_BYTES: usize = 22;
const ORIGINAL = memory.data(112, 16);

export function mirrorPieces(board: Board): void {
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

/** The counters stay as they were written. */
function rewriteFen(row: DetailedRow): void {
  const end = row.boardEnd;
  const floor = max(row.boardStart, end - COUNTER_BYTES);
  let counters = end;
  while (counters > floor && (isDigit(byteAt(counters - 1)) || isBlank(byteAt(counters - 1)))) counters--;
  while (counters < end && !isBlank(byteAt(counters))) counters++;
  row.boardStart = scratch.next;
  row.boardEnd = scratch.next = copyBytes(writePosition(scratch.next, row.board), counters, end);
}

function mirrorRow<R extends GameRules>(rules: R, row: DetailedRow, isReplayed: bool): void {
  mirrorPieces(row.board);
  rules.mirrorRights(row.board);
  row.board.side = WHITE;
  if (isReplayed) {
    row.evaluation = 0 - row.evaluation;
    row.mate = 0 - row.mate;
  } else if (plan.wants & Want.BoardText) {
    rewriteFen(row);
  }
}

/** Records the side to move, and then mirrors the board if `--pov` asks for it. */
export function applyPov<R extends GameRules>(rules: R, count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    if (row.fault) continue;
    row.side = row.board.side;
    if (row.side == BLACK && plan.has(Option.PovMover)) mirrorRow(rules, row, <bool>((rowSets.replayed >> index) & 1));
  }
}
