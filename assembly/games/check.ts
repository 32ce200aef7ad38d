// Reads and plays every move of a block's games before any of their rows is made, since a bad game gives none.

import { Fault, LAST_PLY, Moves, Status, Want, Warning } from '../abi';
import { recordAt } from '../core/block';
import { Board, BOARD_BYTES } from '../core/board';
import { Buffer, input } from '../core/buffers';
import { byteAt, OPEN_BRACE } from '../core/bytes';
import { countLines } from '../core/lines';
import { PASS } from '../core/moves';
import { plan } from '../core/plan';
import { Ply, PLY_BYTES } from '../core/ply';
import { Record } from '../core/record';
import { skipBlanks } from '../core/scan';
import { tally, warn } from '../core/tally';
import { startsWithFirstMove } from '../notation/likely-moves';
import { findVariationEnd, OPEN_PARENTHESIS, skipResult } from '../notation/movetext';
import { AMBIGUOUS, ILLEGAL, NULL_MOVE } from '../notation/parsed-move';
import { GameRules, RuleSet } from '../rules/rule-set';
import { readCounters } from './counters';
import { MoveList, moveListOf } from './move-list';
import { scanMainLine } from './scan';

const plyStore = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
/** The position that the game being checked has reached. */
const board = changetype<Board>(memory.data(<i32>BOARD_BYTES, 16));

function countPliesBefore(ply: Ply): u32 {
  return <u32>((changetype<usize>(ply) - plyStore.next) / PLY_BYTES);
}

/** The message names the move by its number and side. */
function failAt(record: Record, fault: Fault, at: usize, ply: Ply): void {
  record.fail(fault, at, moveListOf(record).moveNumberAt(countPliesBefore(ply)), board.side);
}

function failToRead(record: Record, ply: Ply): void {
  const at = ply.annotationEnd;
  const faultAt = byteAt(at) == OPEN_PARENTHESIS ? findVariationEnd(at, record.movesEnd) : at;
  let fault = Fault.BadMove;
  if (byteAt(faultAt) == OPEN_BRACE) fault = Fault.UnclosedComment;
  if (byteAt(faultAt) == OPEN_PARENTHESIS) fault = faultAt == at ? Fault.UnclosedVariation : Fault.VariationTooDeep;
  failAt(record, fault, faultAt, ply);
}

/** Sets the status of a position from which no piece is moved, and which may therefore have no legal move. */
function settleStatus<R extends GameRules>(rules: R, ply: Ply): void {
  if (!(plan.wants & (Want.Status | Want.San)) || rules.canMove(board)) return;
  ply.status = <u8>(ply.status == Status.Check ? Status.Checkmate : Status.Stalemate);
}

/** Turns the notations of the plies up to `last` into moves, and plays them. */
function playMainLine<R extends GameRules>(rules: R, record: Record, ply: Ply, last: Ply): void {
  for (; ; ply = ply.next) {
    ply = rules.playPlainMoves(board, ply, last);
    const isCheck = rules.scanThreats(board);
    ply.notePosition(board, isCheck ? Status.Check : Status.None);
    if (ply == last) break;
    const move = ply.move != NULL_MOVE ? rules.resolveMove(board, ply.move) : isCheck ? ILLEGAL : PASS;
    if (move >= AMBIGUOUS)
      return failAt(record, move == AMBIGUOUS ? Fault.AmbiguousMove : Fault.IllegalMove, ply.annotationEnd, ply);
    if ((ply.move = move) == PASS) settleStatus(rules, ply);
    rules.playMove(board, move);
    rules.dropUnusableRights(board);
  }
  ply.move = PASS;
  settleStatus(rules, ply);
}

/** Whether a lack of moves is suspect: it may be a table's row of totals, or a list that was taken for a comment. */
function shouldHaveMoves(record: Record): bool {
  return plan.moves == Moves.InPlaceOfBoard || (plan.moves == Moves.InField && record.movesStart < record.movesEnd);
}

function warnOfCutOff(record: Record): void {
  if (!(tally.warnings & Warning.CutOff)) tally.cutOffLine = countLines(input.start, record.start);
  warn(Warning.CutOff);
}

function checkGame<R extends GameRules>(rules: R, record: Record, moveList: MoveList): void {
  const game = moveList.game;
  game.board.copyFrom(record.board);
  readCounters(game, record.boardStart, record.boardEnd);
  if (!rules.loadGame(game.board)) return record.fail(Fault.IllegalStart, record.boardStart);
  rules.dropUnusableRights(game.board);
  board.copyFrom(game.board);
  game.ply = 0;
  moveList.firstTurn = board.side + 2 * game.moveNumber;
  record.isChess960 = record.isChess960 || rules.hasChess960Rights();
  const first = changetype<Ply>(plyStore.next);
  const end = record.movesEnd;
  const last = scanMainLine(rules, first, record.movesStart, end);
  playMainLine(rules, record, first, last);
  if (record.fault) return;
  const resultEnd = last.annotationEnd < end ? skipResult(last.annotationEnd, end) : 0;
  if (last.annotationEnd < end && !resultEnd) return failToRead(record, last);
  moveList.moveCount = countPliesBefore(last);
  moveList.plies = plyStore.take((moveList.moveCount + 1) * PLY_BYTES);
  // If only the last position is wanted, there is nothing to replay.
  if (plan.firstPly == LAST_PLY && !plan.readsOtherPlies && !(plan.wants & Want.Repetitions)) {
    game.board.copyFrom(board);
    game.ply = moveList.moveCount;
  }
  if (resultEnd && startsWithFirstMove(skipBlanks(resultEnd, end), end)) warn(Warning.SecondGame);
  if (resultEnd) return;
  if (!moveList.moveCount && shouldHaveMoves(record)) warn(Warning.NoMoves);
  if (plan.moves == Moves.AfterTags && record.mayBeCutOff) warnOfCutOff(record);
}

/** `games` has a bit for each record that has moves to play. */
export function checkGames<R extends RuleSet>(rules: R, count: u32, games: u64): void {
  plyStore.clear();
  // No move is shorter than two bytes.
  plyStore.reserve(((recordAt(count - 1).end - recordAt(0).start) / 2 + count) * PLY_BYTES);
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    const moveList = moveListOf(record);
    moveList.plies = 0;
    if (rules instanceof GameRules) if ((games >> index) & 1 && !record.fault) checkGame(rules, record, moveList);
    // A bad game's row has no position. A `fen` line keeps its text, since nothing else identifies it.
    if (record.fault && plan.moves != Moves.AfterFen) record.setBoardText(0, 0);
  }
}
