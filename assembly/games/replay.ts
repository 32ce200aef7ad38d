// Turns a checked game into rows. A row gets its board, its move and its status here, and the rest in describe.ts.

import { Fault, LAST_PLY, Want } from '../abi';
import { detailedRowAt, rowSets, SLOT_BYTES } from '../core/block';
import { Board } from '../core/board';
import { scratch } from '../core/buffers';
import { PASS } from '../core/moves';
import { plan } from '../core/plan';
import { Ply } from '../core/ply';
import { Record } from '../core/record';
import { GameRow } from '../core/row';
import { rowRange } from '../core/step';
import { findClock, findEvaluation, findMate, writeComments } from '../notation/comments';
import { GameRules } from '../rules/rule-set';
import { MoveList } from './move-list';
import { countRepetitions, repetitionsAt } from './repetitions';

const COMMENT_WANTS = Want.Comment | Want.Clock | Want.Evaluation;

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


@inline
function advance<R extends GameRules>(rules: R, board: Board, ply: Ply): void {
  board.enPassantSquare = ply.enPassantSquare;
  if (ply.move != PASS) rules.movePieces(board, ply.move);
  board.side ^= 1;
}

function fillRows<R extends GameRules>(rules: R, moveList: MoveList, recordIndex: u32, row: GameRow, count: u32): void {
  const game = moveList.game;
  let number = game.ply;
  const end = (game.ply += count);
  for (let ply = moveList.plyAt(number); number < end; ply = ply.next) {
    const board = row.board;
    board.width = rules.files;
    board.height = rules.ranks;
    board.side = game.board.side;
    board.rights = ply.rights;
    board.enPassantSquare = ply.enPassantSquare;
    board.halfmoveClock = ply.halfmoveClock;
    board.copySquares(game.board, rules.files * rules.ranks);
    row.status = ply.status;
    row.recordIndex = recordIndex;
    row.fault = Fault.None;
    row.isWritten = row.isPlain = true;
    row.ply = number++;
    row.plies = moveList.moveCount;
    row.move = ply.move;
    advance(rules, game.board, ply);
    row = changetype<GameRow>(changetype<usize>(row) + SLOT_BYTES);
  }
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
  if (plan.wants & Want.Repetitions && !game.ply) countRepetitions(rules, moveList);
  for (; game.ply < firstPly; game.ply++) advance(rules, game.board, moveList.plyAt(game.ply));
  fillRows(rules, moveList, record.recordIndex, detailedRowAt(first), end - first);
  rowSets.replayed |= rowRange(first, end - first);
  if (!(plan.wants & (Want.Repetitions | COMMENT_WANTS))) return;
  for (let index = first; index < end; index++) {
    const row = detailedRowAt(index);
    if (plan.wants & Want.Repetitions) row.repetitions = repetitionsAt(row.ply);
    if (plan.wants & COMMENT_WANTS) addComment(row, moveList.plyAt(row.ply));
  }
}
