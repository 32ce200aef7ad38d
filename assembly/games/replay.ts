// Turns a checked game into rows. A row gets its board, its counters and its status here, and the rest in describe.ts.

import { Fault, LAST_PLY, Want } from '../abi';
import { detailedRowAt, rowSets } from '../core/block';
import { scratch } from '../core/buffers';
import { PASS } from '../core/moves';
import { plan } from '../core/plan';
import { Record } from '../core/record';
import { GameRow } from '../core/row';
import { rowRange } from '../core/step';
import { findClock, findEvaluation, findMate, writeComments } from '../notation/comments';
import { GameRules } from '../rules/rule-set';
import { Game } from './game';
import { MoveList, Ply } from './move-list';
import { countRepetitions, repetitionsAt } from './repetitions';

/** A comment may give a warning, so it is read even if its row is not written. */
function addComment(row: GameRow, ply: Ply): void {
  const out = scratch.next;
  const end = (scratch.next = writeComments(out, ply.annotationStart, ply.annotationEnd));
  row.commentStart = out;
  row.commentEnd = end;
  row.isPlain = end == out;
  if (plan.wants & Want.Clock) row.clock = findClock(out, end);
  if (plan.wants & Want.Evaluation) {
    row.evaluation = findEvaluation(out, end);
    row.mate = findMate(out, end);
  }
}

/** Takes the game from `ply` to the next. After the last there is none, but the game then counts as done. */
@inline
function advance<R extends GameRules>(rules: R, game: Game, ply: Ply): void {
  const board = game.board;
  const move = ply.move;
  board.enPassantSquare = ply.enPassantSquare;
  game.count(rules, move);
  if (move != PASS) rules.movePieces(board, move);
  board.side ^= 1;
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

/** Fills the rows from `first` up to `end` with the game's positions from `firstPly` on, or from its next if it is past that. */
export function replay<R extends GameRules>(
  rules: R,
  record: Record,
  moveList: MoveList,
  firstPly: u32,
  first: u32,
  end: u32,
): void {
  const game = moveList.game;
  const wants = plan.wants;
  if (wants & Want.Repetitions && !game.ply) countRepetitions(rules, moveList);
  let ply = moveList.plyAt(game.ply);
  for (; game.ply < firstPly; ply = ply.next) advance(rules, game, ply);
  rowSets.replayed |= rowRange(first, end - first);
  for (let index = first; index < end; index++, ply = ply.next) {
    const row = detailedRowAt(index);
    const board = row.board;
    board.width = rules.files;
    board.height = rules.ranks;
    board.side = game.board.side;
    board.rights = ply.rights;
    board.enPassantSquare = ply.enPassantSquare;
    board.copySquares(game.board, rules.files * rules.ranks);
    row.move = ply.move;
    row.status = ply.status;
    row.recordIndex = record.recordIndex;
    row.fault = Fault.None;
    row.isWritten = row.isPlain = true;
    row.ply = game.ply;
    row.plies = moveList.moveCount;
    row.halfmoveClock = game.halfmoveClock;
    row.moveNumber = game.moveNumber;
    if (wants & Want.Repetitions) row.repetitions = repetitionsAt(game.ply);
    if (wants & (Want.Comment | Want.Clock | Want.Evaluation)) addComment(row, ply);
    advance(rules, game, ply);
  }
}
