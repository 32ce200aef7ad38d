// Computes the results of a block's rows on demand: each only for the rows that a step reads it of, or that are written.

import { SOLVER_WANTS, Status, Want } from '../abi';
import { detailedRowAt, rowSets } from '../core/block';
import { BLACK_PIECE } from '../core/board';
import { scratch } from '../core/buffers';
import { ascii, byteAt, writeByte } from '../core/bytes';
import { mix } from '../core/hash';
import { DetailedRow } from '../core/row';
import { lowestRow } from '../core/step';
import { readCounters } from '../games/counters';
import { addFens, addLastMoves, addMoveDetails, addMoves, addSans } from '../games/describe';
import { Game } from '../games/game';
import { pieceOfLetter } from '../notation/dialect';
import { GameRules, RuleSet } from '../rules/rule-set';
import { addLegalMoves, addMoveIndex } from './legal-moves';

const QUERY_WANTS = Want.PieceQueries | Want.BoardQueries;
/** The results that `addDetail` knows. */
const DETAIL_WANTS =
  Want.Key | Want.Pieces | Want.Pins | Want.LegalMoves | Want.MoveIndex | Want.Halfmove | Want.Signature;

/** For each bit of `Want` that is in `begunWants`: the rows that have that result. */
const DONE_ROWS = memory.data(32 * 8, 8);
let begunWants: u32 = 0;

const counters = changetype<Game>(memory.data(offsetof<Game>(), 4));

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
      row.halfmove = readCounters(counters, row.boardStart, row.boardEnd) ? <f64>counters.halfmoveClock : NaN;
    else if (row.status == Status.Illegal) continue;
    else if (want == Want.Pins) row.pins = rules.findPins(row.board);
    else addLegalMoves(rules, row);
  }
}

/** Call it when the block's rows are new. */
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

/** Gives `wants` to those of `rows` that have a board. A result is computed after those that it is made from. */
export function addResults<R extends RuleSet>(rules: R, rows: u64, wants: u32): void {
  if (!(rows &= rowSets.withBoard)) return;
  const replayed = rows & rowSets.replayed;
  if (wants & SOLVER_WANTS) {
    const unsolved = claim(SOLVER_WANTS, (wants & SOLVER_WANTS) == Want.Status ? rows ^ replayed : rows);
    if (unsolved) rules.solve(unsolved);
  }
  if (!(rules instanceof GameRules)) return;
  if (replayed) {
    if (wants & Want.BoardText) addFens(rules, claim(Want.BoardText, replayed));
    if (wants & Want.Move) addMoves(rules, claim(Want.Move, replayed));
    if (wants & Want.LastMove) addLastMoves(rules, claim(Want.LastMove, replayed));
    if (wants & Want.San) addSans(rules, claim(Want.San, replayed));
    if (wants & Want.MoveDetails) addMoveDetails(rules, claim(Want.MoveDetails, replayed));
  }
  for (let rest = wants & DETAIL_WANTS; rest; rest &= rest - 1)
    addDetail(rules, rest & -rest, claim(rest & -rest, rows));
  if (wants & QUERY_WANTS) rules.prepareQueries(claim(QUERY_WANTS, rows), doneRowsOf(SOLVER_WANTS));
}
