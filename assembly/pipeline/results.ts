// Computes the results of a block's rows on demand: a row gets one when a step reads it, or when the row is written.

import { SOLVER_WANTS, Status, Want } from '../abi';
import { detailedRowAt, rowSets } from '../core/block';
import { BLACK_PIECE } from '../core/board';
import { scratch } from '../core/buffers';
import { ascii, byteAt, writeByte } from '../core/bytes';
import { mix } from '../core/hash';
import { DetailedRow } from '../core/row';
import { lowestRow } from '../core/step';
import { readCounters } from '../games/counters';
import {
  addCaptures,
  addFens,
  addLastMoves,
  addMovePieces,
  addMoves,
  addMoveSquares,
  addSans,
} from '../games/describe';
import { Game, GAME_BYTES } from '../games/game';
import { pieceOfLetter } from '../notation/dialect';
import { GameRules, RuleSet } from '../rules/rule-set';
import { addLegalMoves, addMoveIndex } from './legal-moves';

/** The results that `addDetail` knows. */
const DETAIL_WANTS =
  Want.Key | Want.Pieces | Want.Pins | Want.LegalMoves | Want.MoveIndex | Want.Halfmove | Want.Signature;

/** For each bit of `Want` that is in `begunWants`: the rows that have that result. */
const DONE_ROWS = memory.data(32 * 8, 8);
let begunWants: u32 = 0;

const counters = changetype<Game>(memory.data(<i32>GAME_BYTES, 16));

/** How many of each piece the board has, a byte for each. */
const PIECE_COUNTS = memory.data(16, 16);

function addSignature<R extends GameRules>(rules: R, row: DetailedRow): void {
  v128.store(PIECE_COUNTS, i8x16.splat(0));
  for (let square: u32 = 0; square < rules.files * rules.ranks; square++) {
    const piece = row.board.pieceAt(square);
    if (piece) writeByte(PIECE_COUNTS + piece, byteAt(PIECE_COUNTS + piece) + 1);
  }
  const letters = rules.signatureLetters;
  let out = (row.signatureStart = scratch.next);
  for (let colour: u32 = 0; colour <= BLACK_PIECE; colour += BLACK_PIECE) {
    if (colour) out = writeByte(out, ascii('v'));
    for (let index = 0; index < letters.length; index++) {
      const letter = letters.charCodeAt(index);
      for (let left = byteAt(PIECE_COUNTS + (pieceOfLetter(letter) | colour)); left; left--)
        out = writeByte(out, letter);
    }
  }
  row.signatureEnd = scratch.next = out;
}

function addDetail<R extends GameRules>(rules: R, want: u32, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const row = detailedRowAt(lowestRow(rows));
    if (want == Want.Key) row.key = mix(rules.hashPosition(row), row.board.side);
    else if (want == Want.Pieces) rules.addPieceMasks(row);
    else if (want == Want.MoveIndex) addMoveIndex(row);
    else if (want == Want.Signature) addSignature(rules, row);
    else if (want == Want.Halfmove)
      row.halfmove = readCounters(counters, row.boardStart, row.boardEnd) ? <f64>counters.board.halfmoveClock : NaN;
    else if (row.status == Status.Illegal) continue;
    else if (want == Want.Pins) row.pins = rules.findPins(row.board);
    else addLegalMoves(rules, row);
  }
}

/** Starts a new block, whose rows have no results yet. */
export function beginResults(): void {
  begunWants = 0;
}

/** `group` is one or more bits of `Want` whose results are computed together. */
@inline
function doneRowsOf(group: u32): u64 {
  return begunWants & group ? load<u64>(ctz(group) * 8, DONE_ROWS) : 0;
}

/** Returns those of `rows` that lack the results of `group`, and notes that they have them. */
function claim(group: u32, rows: u64): u64 {
  const done = doneRowsOf(group);
  begunWants |= group;
  store<u64>(ctz(group) * 8, done | rows, DONE_ROWS);
  return rows & ~done;
}

/** The replayed rows that can do without the solver: they know their status, and out of check they have no checkers. */
function findSettledRows(replayed: u64, solverWants: u32): u64 {
  if (solverWants != (Want.Status | Want.Checkers)) return solverWants == Want.Status ? replayed : 0;
  let settled: u64 = 0;
  for (let rest = replayed & ~doneRowsOf(SOLVER_WANTS); rest; rest &= rest - 1) {
    const row = detailedRowAt(lowestRow(rest));
    row.checkers = i64x2.splat(0);
    settled |= (<u64>(row.status == Status.None)) << lowestRow(rest);
  }
  return settled;
}

/** Gives `wants` to those of `rows` that have a board. A result is computed after those that it is made from. */
export function addResults<R extends RuleSet>(rules: R, rows: u64, wants: u32): void {
  if (!(rows &= rowSets.withBoard)) return;
  const replayed = rows & rowSets.replayed;
  if (wants & SOLVER_WANTS) {
    const unsolved = claim(SOLVER_WANTS, rows ^ findSettledRows(replayed, wants & SOLVER_WANTS));
    if (unsolved) rules.solve(unsolved);
  }
  if (!(rules instanceof GameRules)) return;
  if (replayed) {
    if (wants & Want.BoardText) addFens(rules, claim(Want.BoardText, replayed));
    if (wants & Want.Move) addMoves(rules, claim(Want.Move, replayed));
    if (wants & Want.LastMove) addLastMoves(rules, claim(Want.LastMove, replayed));
    if (wants & Want.San) addSans(rules, claim(Want.San, replayed));
    if (wants & Want.MoveSquares) addMoveSquares(rules, claim(Want.MoveSquares, replayed));
    if (wants & Want.MovePieces) addMovePieces(rules, claim(Want.MovePieces, replayed));
    if (wants & Want.Captured) addCaptures(rules, claim(Want.Captured, replayed));
  }
  for (let rest = wants & DETAIL_WANTS; rest; rest &= rest - 1)
    addDetail(rules, rest & -rest, claim(rest & -rest, rows));
  if (wants & Want.BoardQueries) rules.prepareQueries(claim(Want.BoardQueries, rows), doneRowsOf(SOLVER_WANTS));
}
