import { Flaw, Input, MOVE_WANTS, Status, Want } from '../../abi';
import { rowAt } from '../../core/block';
import { BLACK, BLACK_PIECE, Board, KIND_BITS, WHITE } from '../../core/board';
import { scratch } from '../../core/buffers';
import { addBitsToBytes } from '../../core/bytes';
import { GenerationMode } from '../../core/moves';
import { plan } from '../../core/plan';
import { Analysis } from '../../core/row';
import { countUpToLast, lowestRow } from '../../core/step';
import {
  advisorAttacks,
  attacksOf,
  elephantAttacks,
  fileAttacks,
  generalAttacks,
  horseAttacks,
  legalPointsOf,
  prepareAttacks,
  sliderAttacks,
  soldierAttacks,
} from './attacks';
import { checkSets, solveBitSliced } from './bit-sliced';
import {
  asMask,
  complement,
  countPoints,
  highHalf,
  lowest,
  lowHalf,
  overlap,
  POINTS,
  pointsOf,
  withoutLowest,
} from './bitboard';
import { findLegalSteps, findPinned, generateMoves, isXiangqiCheck } from './moves';
import { ADVISOR, CANNON, CHARIOT, ELEPHANT, GENERAL, HORSE, SOLDIER } from './pieces';
import { all, findThreats, generalOf, loadPosition, occupied, owned, piecesOf } from './position';
import { isSliced } from './uva/slices';
import { solveLoneGenerals } from './uva/solve';

/** The bit-sliced solver costs about as much as this many boards solved one by one. */
const MIN_SLICED_BOARDS: u32 = 12;

function offLegalPoints(kind: u32, side: u32): v128 {
  return v128.andnot(all(kind), legalPointsOf(kind, side));
}


@inline
function misplaced(side: u32): v128 {
  const guards = v128.or(offLegalPoints(ADVISOR, side), offLegalPoints(ELEPHANT, side));
  return v128.and(
    v128.or(guards, v128.or(offLegalPoints(SOLDIER, side), offLegalPoints(GENERAL, side))),
    piecesOf(side),
  );
}

function attackMap(board: Board, side: u32, filled: v128): v128 {
  const empty = complement(filled);
  const blockable = v128.or(
    horseAttacks(owned(HORSE, side), empty),
    elephantAttacks(owned(ELEPHANT, side), side, empty),
  );
  const palace = v128.or(advisorAttacks(owned(ADVISOR, side), side), generalAttacks(owned(GENERAL, side), side));
  let attacks = v128.or(v128.or(blockable, palace), soldierAttacks(owned(SOLDIER, side), side));
  for (let rest = v128.or(owned(CHARIOT, side), owned(CANNON, side)); v128.any_true(rest); rest = withoutLowest(rest)) {
    const point = lowest(rest);
    attacks = v128.or(attacks, sliderAttacks(point, (board.pieceAt(point) & KIND_BITS) == CANNON, filled));
  }
  return attacks;
}

function countAttackers(board: Board): usize {
  const counts = scratch.take(2 * POINTS + 16);
  memory.fill(counts, 0, 2 * POINTS + 16);
  for (let rest = occupied(); v128.any_true(rest); rest = withoutLowest(rest)) {
    const piece = board.pieceAt(lowest(rest));
    const side = piece / BLACK_PIECE;
    const attacks = asMask(attacksOf(piece & KIND_BITS, side, lowest(rest), occupied()));
    for (let point: u32 = 0; point < POINTS; point += 16) {
      addBitsToBytes(
        counts + side * POINTS + point,
        <u32>((point < 64 ? lowHalf(attacks) : highHalf(attacks)) >> (point & 63)),
      );
    }
  }
  return counts;
}


@inline
export function findSetupFlaw(): Flaw {
  if (countPoints(owned(GENERAL, WHITE)) != 1 || countPoints(owned(GENERAL, BLACK)) != 1) return Flaw.Kings;
  return v128.any_true(v128.or(misplaced(WHITE), misplaced(BLACK))) ? Flaw.Placement : Flaw.None;
}

/** Computes the maps and the flaw of the loaded position alone, even an illegal one. */
function mapBoard(board: Board, analysis: Analysis): void {
  const enemy = board.side ^ 1;
  analysis.whiteAttacks = asMask(attackMap(board, WHITE, occupied()));
  analysis.blackAttacks = asMask(attackMap(board, BLACK, occupied()));
  const lifted = v128.xor(occupied(), owned(GENERAL, board.side));
  let danger = attackMap(board, enemy, lifted);
  for (let rest = owned(GENERAL, enemy); v128.any_true(rest); rest = withoutLowest(rest)) {
    danger = v128.or(danger, fileAttacks(lowest(rest), false, lifted));
  }
  const safeMap = complement(v128.or(occupied(), danger));
  analysis.safeMap = asMask(safeMap);
  analysis.safe = countPoints(safeMap);
  analysis.flaw = findSetupFlaw();
  if (!analysis.flaw && isXiangqiCheck(enemy)) {
    analysis.flaw = Flaw.OppositeCheck;
  }
}

/** `None`, `Check`, `Checkmate` and `Stalemate` are 0 to 3, so this needs no branch. */
function statusOf(isCheck: u32, isStuck: u32): Status {
  return isCheck ^ (isStuck * Status.Stalemate);
}

/** Computes the other results from the loaded position, its maps and its flaw. */
function finishBoard(board: Board, analysis: Analysis, wants: u32): void {
  const side = board.side;
  const red = pointsOf(analysis.whiteAttacks);
  const black = pointsOf(analysis.blackAttacks);
  if (wants & Want.Hanging) {
    const attacked = v128.bitselect(red, black, piecesOf(BLACK));
    analysis.hanging = asMask(v128.and(v128.and(attacked, v128.xor(red, black)), v128.xor(occupied(), all(GENERAL))));
  }
  if (wants & Want.Counts) analysis.counts = countAttackers(board);
  if (!(wants & Want.Status)) return;
  if (analysis.flaw) {
    analysis.status = Status.Illegal;
    return;
  }
  const isCheck = overlap(side == WHITE ? black : red, owned(GENERAL, side));
  const next = generalAttacks(owned(GENERAL, side), side);
  const captures = findLegalSteps(side, v128.and(next, piecesOf(side ^ 1)));
  const steps = v128.or(v128.and(next, pointsOf(analysis.safeMap)), captures);
  const moves = generateMoves(board, steps, isCheck, wants & Want.Moves ? GenerationMode.Count : GenerationMode.Any);
  analysis.moves = moves;
  analysis.status = statusOf(<u32>isCheck, <u32>!moves);
  if (wants & Want.Checkers) {
    analysis.checkers = isCheck ? asMask(findThreats(generalOf(side), side, occupied())) : i64x2.splat(0);
  }
  if (wants & Want.Pinned) analysis.pinned = asMask(findPinned(side));
}

export function solveXiangqiBoard(board: Board, analysis: Analysis, wants: u32): void {
  prepareAttacks();
  loadPosition(board);
  mapBoard(board, analysis);
  finishBoard(board, analysis, wants);
}

/** Runs the bit-sliced solver, and returns the rows whose `status` it leaves open. */
function solveTogether(rows: u64): u64 {
  solveBitSliced(rows);
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const row = rowAt(index);
    row.flaw = Flaw.None;
    row.status = statusOf((<u32>(checkSets.checked >> index)) & 1, (<u32>(checkSets.cornered >> index)) & 1);
  }
  // In `uva` the mover has nothing but its general.
  return plan.input == Input.Uva || !(plan.wants & Want.Status) ? 0 : checkSets.cornered;
}

export function solveXiangqi(rows: u64): void {
  if (isSliced()) return solveLoneGenerals(countUpToLast(rows));
  prepareAttacks();
  let unmapped = u64.MAX_VALUE;
  let unfinished = u64.MAX_VALUE;
  if (popcnt(rows) >= MIN_SLICED_BOARDS) {
    const open = solveTogether(rows);
    unmapped = checkSets.illegal;
    if (!(plan.wants & (MOVE_WANTS | Want.Hanging | Want.Counts))) unfinished = open;
  }
  for (let rest = (unmapped | unfinished) & rows; rest; rest &= rest - 1) {
    const row = rowAt(lowestRow(rest));
    loadPosition(row.board);
    if (unmapped & rest & -rest) mapBoard(row.board, row);
    finishBoard(row.board, row, plan.wants);
  }
}
