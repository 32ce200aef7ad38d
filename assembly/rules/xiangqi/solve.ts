import { Flaw, Status, Want } from '../../abi';
import { Analysis } from '../../core/analysis';
import { rowAt } from '../../core/block';
import {
  ADVISOR,
  BLACK,
  BLACK_PIECE,
  Board,
  CANNON,
  CHARIOT,
  ELEPHANT,
  GENERAL,
  HORSE,
  KIND_BITS,
  SOLDIER,
  WHITE,
} from '../../core/board';
import { scratch } from '../../core/buffers';
import { addBitsToBytes } from '../../core/bytes';
import { Search } from '../../core/moves';
import { plan } from '../../core/plan';
import {
  advisorAttacks,
  attacksOf,
  crossOf,
  elephantAttacks,
  fileAttacks,
  generalAttacks,
  horseAttacks,
  palaceOf,
  prepareAttacks,
  sliderAttacks,
  soldierAttacks,
} from './attacks';
import {
  asMask,
  beside,
  complement,
  highHalf,
  lowest,
  lowHalf,
  overlap,
  POINTS,
  size,
  upAndDown,
  withoutLowest,
} from './bitboard';
import { solveLoneGenerals } from './lone-general';
import { findMovesBesides, findPinned, findThreatsAfterStep } from './moves';
import { all, findThreats, generalOf, loadPosition, occupied, owned, piecesOf } from './position';

/**
 * Where Red's advisors, elephants and soldiers can ever stand; then the same for Black, upside down.
 *
 *     ADVISOR_POSTS       ELEPHANT_POSTS      SOLDIER_POSTS
 * 9   . . . . . . . . .   . . . . . . . . .   S S S S S S S S S
 * 8   . . . . . . . . .   . . . . . . . . .   S S S S S S S S S
 * 7   . . . . . . . . .   . . . . . . . . .   S S S S S S S S S
 * 6   . . . . . . . . .   . . . . . . . . .   S S S S S S S S S
 * 5   . . . . . . . . .   . . . . . . . . .   S S S S S S S S S
 * 4   . . . . . . . . .   . . E . . . E . .   S . S . S . S . S
 * 3   . . . . . . . . .   . . . . . . . . .   S . S . S . S . S
 * 2   . . . A . A . . .   E . . . E . . . E   . . . . . . . . .
 * 1   . . . . A . . . .   . . . . . . . . .   . . . . . . . . .
 * 0   . . . A . A . . .   . . E . . . E . .   . . . . . . . . .
 *     a b c d e f g h i   a b c d e f g h i   a b c d e f g h i
 */
const ADVISOR_POSTS = memory.data<u64>([0xa02028, 0, 0, 0x28080a00000], 16);
const ELEPHANT_POSTS = memory.data<u64>([0x44004440044, 0, 0, 0x44004440044], 16);
const SOLDIER_POSTS = memory.data<u64>([0x155aa8000000, 0x1fffffffffff, 0x1fffffffffff, 0x2ab55], 16);


@inline
function misplaced(side: u32): v128 {
  const advisors = v128.andnot(all(ADVISOR), v128.load(ADVISOR_POSTS + side * 16));
  const elephants = v128.andnot(all(ELEPHANT), v128.load(ELEPHANT_POSTS + side * 16));
  const soldiers = v128.andnot(all(SOLDIER), v128.load(SOLDIER_POSTS + side * 16));
  const generals = v128.andnot(all(GENERAL), palaceOf(side));
  return v128.and(v128.or(v128.or(advisors, elephants), v128.or(soldiers, generals)), piecesOf(side));
}

function leaperMap(side: u32, filled: v128): v128 {
  const empty = complement(filled);
  const blockable = v128.or(
    horseAttacks(owned(HORSE, side), empty),
    elephantAttacks(owned(ELEPHANT, side), side, empty),
  );
  const palace = v128.or(advisorAttacks(owned(ADVISOR, side), side), generalAttacks(owned(GENERAL, side), side));
  return v128.or(v128.or(blockable, palace), soldierAttacks(owned(SOLDIER, side), side));
}


@inline
function slidersOf(side: u32): v128 {
  return v128.and(v128.or(all(CHARIOT), all(CANNON)), piecesOf(side));
}

function sliderMap(board: Board, side: u32, filled: v128): v128 {
  let attacks = i64x2.splat(0);
  for (let rest = slidersOf(side); v128.any_true(rest); rest = withoutLowest(rest)) {
    const point = lowest(rest);
    attacks = v128.or(attacks, sliderAttacks(point, (board.pieceAt(point) & KIND_BITS) == CANNON, filled));
  }
  return attacks;
}

/** The points that face a general of `side`. */
@inline
function facingMap(side: u32, filled: v128): v128 {
  let facing = i64x2.splat(0);
  for (let rest = owned(GENERAL, side); v128.any_true(rest); rest = withoutLowest(rest)) {
    facing = v128.or(facing, fileAttacks(lowest(rest), false, filled));
  }
  return facing;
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
  if (size(owned(GENERAL, WHITE)) != 1 || size(owned(GENERAL, BLACK)) != 1) return Flaw.Kings;
  return v128.any_true(v128.or(misplaced(WHITE), misplaced(BLACK))) ? Flaw.Placement : Flaw.None;
}

export function solveXiangqiBoard(board: Board, analysis: Analysis, wants: u32): void {
  prepareAttacks();
  loadPosition(board);
  const side = board.side;
  const enemy = side ^ 1;
  const generals = owned(GENERAL, side);
  let flaw = findSetupFlaw();
  const own = v128.or(leaperMap(side, occupied()), sliderMap(board, side, occupied()));
  let enemyLeapers = leaperMap(enemy, occupied());
  let enemySliders = sliderMap(board, enemy, occupied());
  const theirs = v128.or(enemyLeapers, enemySliders);
  v128.store(changetype<usize>(analysis) + side * 16, asMask(own), offsetof<Analysis>('whiteAttacks'));
  v128.store(changetype<usize>(analysis) + enemy * 16, asMask(theirs), offsetof<Analysis>('whiteAttacks'));

  // In a sound setup, lifting the general can only free a horse next to it or change the lines through it.
  const lifted = v128.xor(occupied(), generals);
  if (flaw || overlap(v128.or(beside(generals), upAndDown(generals)), owned(HORSE, enemy))) {
    enemyLeapers = leaperMap(enemy, lifted);
  }
  if (flaw || overlap(crossOf(lowest(generals)), slidersOf(enemy))) enemySliders = sliderMap(board, enemy, lifted);
  const facing = facingMap(enemy, lifted);
  const danger = v128.or(v128.or(enemyLeapers, enemySliders), facing);
  const safeMap = complement(v128.or(occupied(), danger));
  analysis.safeMap = asMask(safeMap);
  analysis.safe = size(safeMap);
  if (wants & Want.Hanging) {
    const ours = v128.andnot(v128.and(piecesOf(side), theirs), own);
    analysis.hanging = asMask(
      v128.andnot(v128.or(ours, v128.andnot(v128.and(piecesOf(enemy), own), theirs)), all(GENERAL)),
    );
  }
  if (wants & Want.Counts) analysis.counts = countAttackers(board);
  if (!(wants & Want.Status)) return;

  if (!flaw && (overlap(own, owned(GENERAL, enemy)) || overlap(facing, generals))) flaw = Flaw.OppositeCheck;
  analysis.flaw = flaw;
  if (flaw) {
    analysis.status = Status.Illegal;
    return;
  }
  const isCheck = overlap(theirs, generals);
  const steps = v128.andnot(generalAttacks(generals, side), v128.or(piecesOf(side), danger));
  const canMove = v128.any_true(steps) || findMovesBesides(board, steps, isCheck, Search.Any) != 0;
  if (canMove) analysis.status = isCheck ? Status.Check : Status.None;
  else analysis.status = isCheck ? Status.Checkmate : Status.Stalemate;
  if (wants & Want.Moves) analysis.moves = findMovesBesides(board, steps, isCheck, Search.Count);
  if (wants & Want.Checkers) analysis.checkers = asMask(findThreats(generalOf(side), side, occupied()));
  if (wants & Want.Pinned) analysis.pinned = asMask(findPinned(side));
}

export function solveXiangqi(count: u32): void {
  if (plan.isSliced) return solveLoneGenerals(count);
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    if (!row.fault) solveXiangqiBoard(row.board, row, plan.wants);
  }
}

/** The enemy pieces that would check or face the mover's general on a point of its palace. */
export function findXiangqiThreats(board: Board, point: u32): v128 {
  loadPosition(board);
  return asMask(findThreatsAfterStep(board.side, point));
}
