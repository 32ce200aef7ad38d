// Turns a checked game into rows.

import { Fault, LAST_PLY, Want } from '../abi';
import { detailedRowAt } from '../core/block';
import { Board, KIND_BITS } from '../core/board';
import { scratch } from '../core/buffers';
import { maskOfSquare, originOf, PASS, promotionOf, targetOf } from '../core/moves';
import { plan } from '../core/plan';
import { Record } from '../core/record';
import { DetailedRow, GameRow } from '../core/row';
import { findClock, findEvaluation, findMate, writeComments } from '../notation/comments';
import { GameRules } from '../rules/rule-set';
import { Game } from './game';
import { MoveList, Ply } from './move-list';
import { countRepetitions, repetitionsAt } from './repetitions';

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

export function clearMoveDetails(row: DetailedRow): void {
  row.moveFrom = row.moveTo = i64x2.splat(0);
  row.piece = row.captured = row.promotion = 0;
}

function nameOf<R extends GameRules>(rules: R, kind: u32): u32 {
  return select<u32>(kind + rules.namesBefore, 0, kind);
}


@inline
function addMoveDetails<R extends GameRules>(rules: R, row: DetailedRow, board: Board, move: u32): void {
  if (move == PASS) return clearMoveDetails(row);
  row.moveFrom = maskOfSquare(originOf(move));
  row.moveTo = maskOfSquare(targetOf(rules.spellMove(board, move, false)));
  row.piece = nameOf(rules, board.pieceAt(originOf(move)) & KIND_BITS);
  row.captured = nameOf(rules, rules.kindTakenBy(board, move));
  row.promotion = nameOf(rules, promotionOf(move));
}

/** Makes the row for the game's position, and plays the move from it. */
@inline
function fillRow<R extends GameRules>(rules: R, row: DetailedRow, moveList: MoveList, game: Game, wants: u32): void {
  const board = game.board;
  const ply = moveList.plyAt(game.ply);
  const hasMove = game.ply < moveList.moveCount;
  rules.dropUnusableRights(board);
  row.board.copyFrom(board);
  row.fault = Fault.None;
  row.isWritten = row.isPlain = true;
  row.ply = game.ply;
  row.plies = moveList.moveCount;
  if (wants & Want.MoveDetails) addMoveDetails(rules, row, board, hasMove ? ply.move : PASS);
  if (wants & Want.Repetitions) row.repetitions = repetitionsAt(game.ply);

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

/** Fills the rows from `first` up to `end` with the game's positions from `ply` on, or from its next if it is past that. */
export function replay<R extends GameRules>(
  rules: R,
  record: Record,
  moveList: MoveList,
  ply: u32,
  first: u32,
  end: u32,
): void {
  const game = moveList.game;
  if (plan.wants & Want.Repetitions && !game.ply) countRepetitions(rules, moveList);
  // The solver has loaded other boards since the last call.
  rules.loadGame(game.board);
  while (game.ply < ply) game.play(rules, moveList.plyAt(game.ply).move);
  for (let index = first; index < end; index++) {
    const row = detailedRowAt(index);
    row.recordIndex = record.recordIndex;
    fillRow(rules, row, moveList, game, plan.wants);
  }
}
