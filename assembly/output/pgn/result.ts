// The result of the game that is being written, in the standard's spelling.

import { BLACK, Board, BOARD_BYTES } from '../../core/board';
import { ascii, byteAt } from '../../core/bytes';
import { Record } from '../../core/record';
import { moveListOf } from '../../games/move-list';
import { skipWord } from '../../notation/characters';
import { skipResult } from '../../notation/movetext';
import { GameRules } from '../../rules/rule-set';

const board = changetype<Board>(memory.data(<i32>BOARD_BYTES, 16));
/** Empty until something has stated one. */
let result = '';

export function resetResult(): void {
  result = '';
}

export function hasResult(): bool {
  return result.length != 0;
}

export function resultText(): string {
  return hasResult() ? result : '*';
}

function isDecided(): bool {
  return result.length > 1;
}

/** Returns whether the text is a result that agrees with any decided one before it. */
export function takeResult(start: usize, end: usize): bool {
  if (skipResult(start, end) != end) return false;
  let spelled = byteAt(start) == ascii('*') ? '*' : '1/2-1/2';
  if (skipWord(start, end, '1-0')) spelled = '1-0';
  if (skipWord(start, end, '0-1')) spelled = '0-1';
  if (!isDecided()) result = spelled;
  return changetype<usize>(result) == changetype<usize>(spelled);
}

/** Returns whether the record's moves end with a result. */
export function takeResultOfMoves(record: Record): bool {
  const moveList = moveListOf(record);
  const at = moveList.plies ? moveList.plyAt(moveList.moveCount).annotationEnd : record.movesEnd;
  if (at < record.movesEnd) takeResult(at, skipResult(at, record.movesEnd));
  return at < record.movesEnd;
}

export function moveCountOf(record: Record): u32 {
  const moveList = moveListOf(record);
  return moveList.plies ? moveList.moveCount : 0;
}

/** A mate or stalemate settles an undecided game, and readers complain of a `*` after one. */
export function takeResultOfBoard<R extends GameRules>(rules: R, record: Record): void {
  board.copyFrom(record.board);
  if (isDecided() || !rules.loadGame(board)) return;
  for (let ply: u32 = 0; ply < moveCountOf(record); ply++) rules.playMove(board, moveListOf(record).plyAt(ply).move);
  if (!rules.listMoves(board)) result = rules.isDraw(board) ? '1/2-1/2' : board.side == BLACK ? '1-0' : '0-1';
}
