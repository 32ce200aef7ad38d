// The texts of replayed rows, and the details of their moves. Each function takes a set of rows.

import { Option, Status } from '../abi';
import { detailedRowAt, recordOf } from '../core/block';
import { BLACK, KIND_BITS } from '../core/board';
import { scratch } from '../core/buffers';
import { ascii, PLUS, writeByte } from '../core/bytes';
import { maskOfSquare, moveOf, originOf, PASS, promotionOf, targetOf } from '../core/moves';
import { plan } from '../core/plan';
import { Ply } from '../core/ply';
import { DetailedRow } from '../core/row';
import { lowestRow } from '../core/step';
import { writeCounters, writePosition } from '../notation/fen';
import { GameRules } from '../rules/rule-set';
import { moveListOf } from './move-list';


@inline
function plyOf(row: DetailedRow, ply: u32): Ply {
  return moveListOf(row).plyAt(ply);
}

function mirrorSquare<R extends GameRules>(rules: R, square: u32): u32 {
  return square + (rules.ranks - 1 - 2 * (square / rules.files)) * rules.files;
}

/** A move of the game as it lies on the row's board, which `--pov` may have mirrored. */
@inline
function onBoardOf<R extends GameRules>(rules: R, row: DetailedRow, move: u32): u32 {
  if (!plan.has(Option.PovMover) || row.side != BLACK || move == PASS) return move;
  return moveOf(mirrorSquare(rules, originOf(move)), mirrorSquare(rules, targetOf(move)), promotionOf(move));
}

export function addFens<R extends GameRules>(rules: R, rows: u64): void {
  let out = scratch.next;
  for (; rows; rows &= rows - 1) {
    const row = detailedRowAt(lowestRow(rows));
    row.boardStart = out;
    row.boardEnd = out = writeCounters(
      writePosition(out, row.board, rules.files, rules.ranks),
      row.board.halfmoveClock,
      moveListOf(row).moveNumberAt(row.ply),
    );
  }
  scratch.next = out;
}

export function addMoves<R extends GameRules>(rules: R, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const row = detailedRowAt(lowestRow(rows));
    const out = (row.moveStart = scratch.next);
    const move = rules.spellMove(row.board, onBoardOf(rules, row, row.move), recordOf(row).isChess960);
    if (row.ply < row.plies) scratch.next = rules.writeMove(out, move);
    row.moveEnd = scratch.next;
  }
}

export function addLastMoves<R extends GameRules>(rules: R, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const row = detailedRowAt(lowestRow(rows));
    const out = (row.lastMoveStart = scratch.next);
    if (row.ply) {
      const move = onBoardOf(rules, row, plyOf(row, row.ply - 1).move);
      scratch.next = rules.writeMove(out, rules.spellPlayedMove(row.board, move, recordOf(row).isChess960));
    }
    row.lastMoveEnd = scratch.next;
  }
}

function writeSan<R extends GameRules>(rules: R, out: usize, row: DetailedRow): usize {
  rules.loadBoard(row.board);
  out = rules.writePgnMove(out, row.board, onBoardOf(rules, row, row.move));
  const status = <Status>plyOf(row, row.ply + 1).status;
  return status == Status.Check ? writeByte(out, PLUS) : status == Status.Checkmate ? writeByte(out, ascii('#')) : out;
}

export function addSans<R extends GameRules>(rules: R, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const row = detailedRowAt(lowestRow(rows));
    row.sanStart = scratch.next;
    if (row.ply < row.plies) scratch.next = writeSan(rules, scratch.next, row);
    row.sanEnd = scratch.next;
  }
}

export function addMoveSquares<R extends GameRules>(rules: R, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const row = detailedRowAt(lowestRow(rows));
    const move = rules.spellMove(row.board, onBoardOf(rules, row, row.move), false);
    row.moveFrom = move == PASS ? i64x2.splat(0) : maskOfSquare(originOf(move));
    row.moveTo = move == PASS ? i64x2.splat(0) : maskOfSquare(targetOf(move));
  }
}

function nameOf<R extends GameRules>(rules: R, kind: u32): u32 {
  return select<u32>(kind + rules.namesBefore, 0, kind);
}

export function addMovePieces<R extends GameRules>(rules: R, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const row = detailedRowAt(lowestRow(rows));
    const move = onBoardOf(rules, row, row.move);
    row.piece = move == PASS ? 0 : nameOf(rules, row.board.pieceAt(originOf(move)) & KIND_BITS);
    row.promotion = nameOf(rules, promotionOf(move));
  }
}

export function addCaptures<R extends GameRules>(rules: R, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const row = detailedRowAt(lowestRow(rows));
    const move = onBoardOf(rules, row, row.move);
    row.captured = move == PASS ? 0 : nameOf(rules, rules.kindTakenBy(row.board, move));
  }
}
