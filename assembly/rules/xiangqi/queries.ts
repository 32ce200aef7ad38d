import { Op } from '../../abi';
import { BLACK_PIECE, Board, KIND_BITS } from '../../core/board';
import { attacksOf, prepareAttacks, sliderAttacks } from './attacks';
import { asMask, beside, bit, countPoints, lowest, overlap, pointsOf, upAndDown, withoutLowest } from './bitboard';
import { ADVISOR, CANNON, CHARIOT, ELEPHANT, HORSE, SOLDIER } from './pieces';
import { all, loadPosition, occupied } from './position';

function around(points: v128): v128 {
  return v128.or(beside(points), upAndDown(v128.or(beside(points), points)));
}


@inline
function attacksFrom(board: Board, point: u32): v128 {
  return attacksOf(board.pieceAt(point) & KIND_BITS, board.pieceAt(point) / BLACK_PIECE, point, occupied());
}

function findAttacks(board: Board, points: v128): v128 {
  let attacks = i64x2.splat(0);
  for (let rest = v128.and(points, occupied()); v128.any_true(rest); rest = withoutLowest(rest))
    attacks = v128.or(attacks, attacksFrom(board, lowest(rest)));
  return attacks;
}

/** Behind a chariot's first piece lies just what a cannon in its place would attack. */
function findXrays(points: v128): v128 {
  let xrays = i64x2.splat(0);
  for (let rest = v128.and(points, all(CHARIOT)); v128.any_true(rest); rest = withoutLowest(rest))
    xrays = v128.or(xrays, sliderAttacks(lowest(rest), true, occupied()));
  return xrays;
}

/** Only chariots and cannons attack from more than two steps away. */
function findAttackers(board: Board, points: v128): v128 {
  let candidates = v128.and(around(around(points)), occupied());
  let attackers = i64x2.splat(0);
  for (; v128.any_true(candidates); candidates = withoutLowest(candidates))
    if (overlap(attacksFrom(board, lowest(candidates)), points))
      attackers = v128.or(attackers, bit(lowest(candidates)));
  for (; v128.any_true(points); points = withoutLowest(points)) {
    const chariots = v128.and(sliderAttacks(lowest(points), false, occupied()), all(CHARIOT));
    const cannons = v128.and(sliderAttacks(lowest(points), true, occupied()), all(CANNON));
    attackers = v128.or(attackers, v128.or(chariots, cannons));
  }
  return attackers;
}

function countMaterial(points: v128): u32 {
  return (
    countPoints(v128.and(points, all(SOLDIER))) +
    2 * countPoints(v128.and(points, v128.or(all(ADVISOR), all(ELEPHANT)))) +
    4 * countPoints(v128.and(points, v128.or(all(HORSE), all(CANNON)))) +
    9 * countPoints(v128.and(points, all(CHARIOT)))
  );
}

/** Stores the answer at `out`: an f64 for `Op.Material`, else a mask. */
export function queryBoard(op: Op, board: Board, mask: v128, out: usize): void {
  const points = pointsOf(mask);
  if (op == Op.Around) return v128.store(out, asMask(around(points)));
  prepareAttacks();
  loadPosition(board);
  if (op == Op.Material) store<f64>(out, countMaterial(points));
  else if (op == Op.Attacks) v128.store(out, asMask(findAttacks(board, points)));
  else if (op == Op.Attackers) v128.store(out, asMask(findAttackers(board, points)));
  else if (op == Op.Xrays) v128.store(out, asMask(findXrays(points)));
  else unreachable();
}
