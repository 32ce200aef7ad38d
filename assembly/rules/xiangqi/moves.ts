// The legal moves of the loaded position, which must be legal itself.

import { Board, KIND_BITS, WHITE } from '../../core/board';
import { GenerationMode, listMove, moveOf } from '../../core/moves';
import { attacksOf, between, crossOf, generalAttacks, halfOf, sliderAttacks } from './attacks';
import {
  beside,
  bit,
  complement,
  countPoints,
  down,
  east,
  lowest,
  overlap,
  up,
  upAndDown,
  west,
  withoutLowest,
} from './bitboard';
import { ADVISOR, CANNON, CHARIOT, ELEPHANT, GENERAL, HORSE, SOLDIER } from './pieces';
import { all, findThreats, generalOf, occupied, owned, piecesOf } from './position';

/** The points between the general and a cannon that lacks only a screen. `findSensitivePoints` fills it in. */
const BARRED = memory.data(16, 16);

/**
 * The only points where a piece can expose the general by leaving, or end a check by arriving: the legs of horses that
 * aim at it, and the lines to it that have at most one piece too many.
 */
function findSensitivePoints(general: u32, side: u32): v128 {
  const legs = upAndDown(beside(bit(general)));
  const horses = owned(HORSE, side ^ 1);
  let sensitive = v128.and(legs, v128.or(upAndDown(horses), beside(horses)));
  let barred = i64x2.splat(0);
  const sliders = v128.and(v128.or(v128.or(all(CHARIOT), all(CANNON)), all(GENERAL)), piecesOf(side ^ 1));
  for (let rest = v128.and(sliders, crossOf(general)); v128.any_true(rest); rest = withoutLowest(rest)) {
    const line = between(general, lowest(rest));
    const surplus = <i32>countPoints(v128.and(line, occupied())) - <i32>overlap(all(CANNON), bit(lowest(rest)));
    sensitive = v128.or(sensitive, v128.and(line, i32x4.splat(-(<i32>(<u32>surplus <= 1)))));
    barred = v128.or(barred, v128.and(line, i32x4.splat(surplus >> 31)));
  }
  v128.store(BARRED, barred);
  return sensitive;
}


@inline
function pseudoTargets(kind: u32, side: u32, from: u32): v128 {
  const attacks = attacksOf(kind, side, from, occupied());
  if (kind != CANNON) return v128.andnot(attacks, piecesOf(side));
  return v128.or(
    v128.and(attacks, piecesOf(side ^ 1)),
    v128.andnot(sliderAttacks(from, false, occupied()), occupied()),
  );
}


@inline
function add(found: u32, from: u32, targets: v128, mode: GenerationMode): u32 {
  if (mode != GenerationMode.List) return found + countPoints(targets);
  for (; v128.any_true(targets); targets = withoutLowest(targets)) listMove(found++, moveOf(from, lowest(targets)));
  return found;
}


@inline
function countMovesOf(kind: u32, side: u32, pieces: v128, allowed: v128): u32 {
  let count: u32 = 0;
  for (let rest = v128.and(pieces, all(kind)); v128.any_true(rest); rest = withoutLowest(rest))
    count += countPoints(v128.and(pseudoTargets(kind, side, lowest(rest)), allowed));
  return count;
}

/** Counts kind by kind, because in the order of the points each piece's kind would be an unpredictable branch. */
function countFreeMoves(side: u32, pieces: v128): u32 {
  const allowed = complement(v128.or(piecesOf(side), v128.load(BARRED)));
  const soldiers = v128.and(pieces, all(SOLDIER));
  const crossed = v128.andnot(soldiers, halfOf(side));
  return (
    countPoints(v128.and(side == WHITE ? up(soldiers) : down(soldiers), allowed)) +
    countPoints(v128.and(east(crossed), allowed)) +
    countPoints(v128.and(west(crossed), allowed)) +
    countMovesOf(HORSE, side, pieces, allowed) +
    countMovesOf(ELEPHANT, side, pieces, allowed) +
    countMovesOf(CHARIOT, side, pieces, allowed) +
    countMovesOf(CANNON, side, pieces, allowed) +
    countMovesOf(ADVISOR, side, pieces, allowed)
  );
}

/** `generalSteps` are the general's legal steps. */
export function generateMoves(board: Board, generalSteps: v128, isCheck: bool, mode: GenerationMode): u32 {
  if (mode == GenerationMode.Any && v128.any_true(generalSteps)) return 1;
  const side = board.side;
  const general = generalOf(side);
  const sensitive = findSensitivePoints(general, side);
  // Out of check, a move from any other point is legal unless it is barred; in check, it must block or take a checker.
  const doubtful = isCheck ? v128.or(sensitive, findThreats(general, side, occupied())) : v128.load(BARRED);
  let found = add(0, general, generalSteps, mode);
  let rest = v128.xor(piecesOf(side), bit(general));
  if (mode == GenerationMode.Count && !isCheck) {
    found += countFreeMoves(side, v128.andnot(rest, sensitive));
    rest = v128.and(rest, sensitive);
  }
  for (; v128.any_true(rest); rest = withoutLowest(rest)) {
    const from = lowest(rest);
    const targets = pseudoTargets(board.pieceAt(from) & KIND_BITS, side, from);
    let untried = overlap(sensitive, bit(from)) ? targets : v128.and(targets, doubtful);
    let legal = isCheck ? i64x2.splat(0) : v128.xor(targets, untried);
    for (; v128.any_true(untried); untried = withoutLowest(untried)) {
      if (mode == GenerationMode.Any && v128.any_true(legal)) break;
      const to = bit(lowest(untried));
      const threats = findThreats(general, side, v128.or(v128.xor(occupied(), bit(from)), to));
      if (!v128.any_true(v128.andnot(threats, to))) legal = v128.or(legal, to);
    }
    found = add(found, from, legal, mode);
    if (found && mode == GenerationMode.Any) break;
  }
  return found;
}

export function findPinned(side: u32): v128 {
  const general = generalOf(side);
  let pinned = i64x2.splat(0);
  let rest = v128.and(findSensitivePoints(general, side), piecesOf(side));
  const checkers = v128.any_true(rest) ? findThreats(general, side, occupied()) : pinned;
  for (; v128.any_true(rest); rest = withoutLowest(rest)) {
    const piece = bit(lowest(rest));
    const threats = findThreats(general, side, v128.xor(occupied(), piece));
    if (v128.any_true(v128.andnot(threats, checkers))) pinned = v128.or(pinned, piece);
  }
  return pinned;
}

/** The enemy pieces that would check or face the mover's general on a point of its palace. */
export function findThreatsAfterStep(side: u32, point: u32): v128 {
  return findThreats(point, side, v128.andnot(occupied(), owned(GENERAL, side)));
}

/** The points next to the general that its own pieces leave free. */
export function generalTargets(side: u32): v128 {
  return v128.andnot(generalAttacks(owned(GENERAL, side), side), piecesOf(side));
}

/** Those of the points next to the general to which it can legally go. */
export function findLegalSteps(side: u32, steps: v128): v128 {
  for (let rest = steps; v128.any_true(rest); rest = withoutLowest(rest)) {
    if (v128.any_true(findThreatsAfterStep(side, lowest(rest)))) steps = v128.xor(steps, bit(lowest(rest)));
  }
  return steps;
}

/** Generals that face each other count as being in check. */
export function isXiangqiCheck(side: u32): bool {
  return v128.any_true(findThreats(generalOf(side), side, occupied()));
}

/** Whether the side to move on the loaded board has a legal move. */
export function hasLegalMove(board: Board): bool {
  const side = board.side;
  for (let steps = generalTargets(side); v128.any_true(steps); steps = withoutLowest(steps)) {
    if (!v128.any_true(findThreatsAfterStep(side, lowest(steps)))) return true;
  }
  return generateMoves(board, i64x2.splat(0), isXiangqiCheck(side), GenerationMode.Any) != 0;
}
