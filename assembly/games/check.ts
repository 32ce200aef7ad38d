// Reads and plays every move of a block's games before any of their rows is made, since a bad game gives none.

import { Fault, LAST_PLY, Moves, Want, Warning } from '../abi';
import { recordAt } from '../core/block';
import { Buffer, input } from '../core/buffers';
import { byteAt, OPEN_BRACE } from '../core/bytes';
import { countLines } from '../core/lines';
import { plan } from '../core/plan';
import { Record } from '../core/record';
import { skipBlanks } from '../core/scan';
import { tally, warn } from '../core/tally';
import { startsWithFirstMove } from '../notation/likely-moves';
import { findVariationEnd, OPEN_PARENTHESIS, skipAnnotation, skipCommonFiller, skipResult } from '../notation/movetext';
import { AMBIGUOUS, moveIn, textEndOf } from '../notation/parsed-move';
import { GameRules, RuleSet } from '../rules/rule-set';
import { readCounters } from './counters';
import { Game, GAME_BYTES } from './game';
import { MoveList, moveListOf, Ply, PLY_BYTES } from './move-list';

const plyStore = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
const scratchGame = changetype<Game>(memory.data(<i32>GAME_BYTES, 16));

/** The message names the move by its number and side. */
function failAt(record: Record, fault: Fault, at: usize, game: Game): void {
  record.fail(fault, at, game.moveNumber, game.board.side);
}

function failToRead(record: Record, at: usize, game: Game): void {
  const faultAt = byteAt(at) == OPEN_PARENTHESIS ? findVariationEnd(at, record.movesEnd) : at;
  let fault = Fault.BadMove;
  if (byteAt(faultAt) == OPEN_BRACE) fault = Fault.UnclosedComment;
  if (byteAt(faultAt) == OPEN_PARENTHESIS) fault = faultAt == at ? Fault.UnclosedVariation : Fault.VariationTooDeep;
  failAt(record, fault, faultAt, game);
}

/** Plays the main line, and fills in its plies from `ply` on. */
function playMainLine<R extends GameRules>(rules: R, record: Record, game: Game, ply: Ply, isChess960: bool): void {
  const board = game.board;
  const end = record.movesEnd;
  let at = (ply.annotationStart = record.movesStart);
  while ((at = skipCommonFiller(at, end)) < end) {
    const parsed = rules.readMove(board, at, end);
    if (!parsed) {
      const resultEnd = skipResult(at, end);
      if (resultEnd && startsWithFirstMove(skipBlanks(resultEnd, end), end)) warn(Warning.SecondGame);
      if (resultEnd) break;
      const after = skipAnnotation(at, end);
      if (!after) return failToRead(record, at, game);
      at = after;
      continue;
    }
    const move = moveIn(parsed);
    if (move >= AMBIGUOUS) return failAt(record, move == AMBIGUOUS ? Fault.AmbiguousMove : Fault.IllegalMove, at, game);
    ply.annotationEnd = at;
    ply.move = move;
    ply.spelled = rules.spellMove(board, move, isChess960);
    game.play(rules, move);
    ply = changetype<Ply>(changetype<usize>(ply) + PLY_BYTES);
    ply.annotationStart = at = textEndOf(parsed);
  }
  ply.annotationEnd = at;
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
  let game = moveList.game;
  game.board.copyFrom(record.board);
  game.ply = 0;
  readCounters(game, record.boardStart, record.boardEnd);
  if (!rules.loadGame(game.board)) return record.fail(Fault.IllegalStart, record.boardStart);
  // If only the last position is wanted, checking leaves the game there and no replay is needed.
  const isReplayed = plan.firstPly != LAST_PLY || plan.readsOtherPlies || plan.wants & Want.Repetitions;
  if (isReplayed) (game = scratchGame).copyFrom(moveList.game);
  record.isChess960 = record.isChess960 || rules.hasChess960Rights();
  const first = changetype<Ply>(plyStore.next);
  playMainLine(rules, record, game, first, record.isChess960);
  if (record.fault) return;
  moveList.moveCount = game.ply;
  moveList.plies = plyStore.take((game.ply + 1) * PLY_BYTES);
  const hasResult = moveList.plyAt(game.ply).annotationEnd < record.movesEnd;
  if (hasResult) return;
  if (!game.ply && shouldHaveMoves(record)) warn(Warning.NoMoves);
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
