// Turns a checked game into rows.

import { Fault, LAST_PLY, Want } from '../abi';
import { rowAt } from '../core/block';
import { scratch } from '../core/buffers';
import { plan } from '../core/plan';
import { Record } from '../core/record';
import { GameRow } from '../core/row';
import { findClock, findEvaluation, findMate, writeComments } from '../notation/comments';
import { GameRules } from '../rules/rule-set';
import { Game } from './game';
import { MoveList, Ply } from './move-list';

function addComment(row: GameRow, ply: Ply, out: usize): usize {
  const end = writeComments(out, ply.annotationStart, ply.annotationEnd);
  row.commentStart = out;
  row.commentEnd = end;
  row.isPlain = end == out;
  if (plan.wants & Want.Clock) row.clock = findClock(out, end);
  if (plan.wants & Want.Evaluation) {
    row.evaluation = findEvaluation(out, end);
    row.mate = findMate(out, end);
  }
  return end;
}

/** Makes the row for the game's position, and plays the move from it. */
@inline
function fillRow<R extends GameRules>(rules: R, row: GameRow, moveList: MoveList, game: Game, wants: u32): void {
  const board = game.board;
  const ply = moveList.plyAt(game.ply);
  const hasMove = game.ply < moveList.moveCount;
  rules.dropUnusableRights(board);
  row.board.copyFrom(board);
  row.fault = Fault.None;
  row.isWritten = row.isPlain = true;
  row.ply = game.ply;
  row.plies = moveList.moveCount;

  let out = scratch.next;
  if (wants & Want.BoardText) row.setBoardText(out, (out = game.writeFen(out)));
  row.moveStart = out;
  row.moveEnd = out = hasMove && wants & Want.Move ? rules.writeMove(out, ply.spelled) : out;
  row.lastMoveStart = out;
  row.lastMoveEnd = out =
    game.ply && wants & Want.LastMove ? rules.writeMove(out, moveList.plyAt(game.ply - 1).spelled) : out;
  if (wants & (Want.Comment | Want.Clock | Want.Evaluation)) out = addComment(row, ply, out);
  row.sanStart = out;
  if (hasMove) {
    if (wants & Want.San) out = rules.writePgnMove(out, board, ply.move);
    game.play(rules, ply.move);
    if (wants & Want.San) out = rules.writeCheckMark(out, board);
  } else {
    game.ply++;
  }
  scratch.next = row.sanEnd = out;
}

/** The first ply that is wanted of a record with that many moves. It may be past the record's end. */
export function firstWantedPly(moveCount: u32): u32 {
  return plan.firstPly == LAST_PLY ? moveCount : plan.firstPly;
}

export function countRowsLeft(moveList: MoveList): u32 {
  const next = max(moveList.game.ply, firstWantedPly(moveList.moveCount));
  const last = min(moveList.moveCount, plan.lastPly);
  return next <= last ? last + 1 - next : 0;
}

/** Fills the rows from `first` up to `end` with the game's next positions. It must have that many left. */
export function replay<R extends GameRules>(rules: R, record: Record, moveList: MoveList, first: u32, end: u32): void {
  const game = moveList.game;
  // The solver has loaded other boards since the last call.
  rules.loadGame(game.board);
  while (game.ply < firstWantedPly(moveList.moveCount)) game.play(rules, moveList.plyAt(game.ply).move);
  for (let index = first; index < end; index++) {
    const row = changetype<GameRow>(rowAt(index));
    row.recordIndex = record.recordIndex;
    fillRow(rules, row, moveList, game, plan.wants);
  }
}
