// The maps and checks of a whole block, bit-sliced: a vector holds one fact about one point of 64 boards. Lane 0 is
// Red's. Lane 1 is Black's, with the board turned round, so that both sides play upwards and share every instruction.

import { rowAt } from '../../core/block';
import { WHITE } from '../../core/board';
import { swapLanes } from '../../core/bytes';
import { countUpToLast } from '../../core/step';
import { attacksOf, legalPointsOf, rankOf } from './attacks';
import { bit, highHalf, lowest, lowHalf, overlap, POINTS, withoutLowest } from './bitboard';
import { ADVISOR, CANNON, CHARIOT, ELEPHANT, GENERAL, HORSE, SOLDIER } from './pieces';
import { MAP_SLICES, PIECE_BIT_BYTES, PIECE_BITS, SAFE_SLICES, sliceBoards, unsliceMaps } from './transpose';

// A plane has a cell for each point, named by its offset. A spare cell after each rank, and a spare rank, are never
// empty, so no horse jumps over the edge. In the other side's lane, a cell's point is `LAST_CELL - cell`.
const FILE: usize = 16;
const RANK: usize = 10 * FILE;
const LAST_CELL: usize = 9 * RANK + 8 * FILE;
const MARGIN: usize = RANK + FILE;
const PLANE: usize = LAST_CELL + FILE + MARGIN;
const PALACE_FILE: usize = 3 * FILE;
const FAR_PALACE_RANK: usize = 7 * RANK;

const EMPTY = memory.data(<i32>(MARGIN + 11 * PLANE), 16) + MARGIN;
// The lane's own pieces. The last three kinds are kept only for its own half.
const SOLDIERS = EMPTY + SOLDIER * PLANE;
const HORSES = EMPTY + HORSE * PLANE;
const CHARIOTS = EMPTY + CHARIOT * PLANE;
const CANNONS = EMPTY + CANNON * PLANE;
const ELEPHANTS = EMPTY + ELEPHANT * PLANE;
const ADVISORS = EMPTY + ADVISOR * PLANE;
const GENERALS = EMPTY + GENERAL * PLANE;
/** In the lane's own half: the pieces, of either side, that are not yet known to stand on a legal point. */
const MISPLACED = GENERALS + PLANE;
const ATTACKS = MISPLACED + PLANE;
const SAVED_ATTACKS = ATTACKS + PLANE;

/** Each field is a set of rows. */
@unmanaged
class CheckSets {
  /** The maps of these rows, and their bits in the other sets, may be wrong. */
  illegal: u64;
  checked: u64;
  /** The mover's general has no safe step. */
  cornered: u64;
}

export const checkSets = changetype<CheckSets>(memory.data(offsetof<CheckSets>(), 8));

/** A step from one of the legal points of a piece in its own half. */
@unmanaged
class Step {
  /** The addresses of the pieces that take it, and of the boards on which nothing blocks it. */
  pieces: usize;
  unblocked: usize;
  from: usize;
  to: usize;
}

/** Soldiers have 10, elephants 16, advisors 8 and generals 24. */
const STEP_BYTES = 58 * offsetof<Step>();
const STEPS = memory.data(<i32>STEP_BYTES, 16);
const ALL_BOARDS = memory.data<i64>([-1, -1], 16);

function cellOf(point: u32): usize {
  return (point + rankOf(point)) * FILE;
}

function listSteps(): void {
  let step = changetype<Step>(STEPS);
  for (let kind = SOLDIER; kind <= GENERAL; kind++) {
    if (kind == HORSE || kind == CHARIOT || kind == CANNON) continue;
    for (let from: u32 = 0; from < POINTS / 2; from++) {
      if (!overlap(legalPointsOf(kind, WHITE), bit(from))) continue;
      for (let rest = attacksOf(kind, WHITE, from, bit(from)); v128.any_true(rest); rest = withoutLowest(rest)) {
        step.from = cellOf(from);
        step.to = cellOf(lowest(rest));
        step.pieces = EMPTY + kind * PLANE + step.from;
        step.unblocked = kind == ELEPHANT ? EMPTY + (step.from + step.to) / 2 : ALL_BOARDS;
        step = changetype<Step>(changetype<usize>(step) + offsetof<Step>());
      }
    }
  }
}


@inline
function pieceBit(point: u32, index: usize): v128 {
  const red = v128.load64_zero(point * 8 + index * PIECE_BIT_BYTES, PIECE_BITS);
  return v128.load64_lane((POINTS - 1 - point) * 8 + index * PIECE_BIT_BYTES, red, 1, PIECE_BITS);
}

/** Where the piece on a point, if there is one, is the lane's own. */
function ownAt(point: u32): v128 {
  return v128.xor(pieceBit(point, 3), i64x2(-1, 0));
}

function attack(cell: usize, boards: v128): void {
  v128.store(cell, v128.or(v128.load(cell, ATTACKS), boards), ATTACKS);
}

/** A lane's first 45 points are the other lane's last. `guards` are elephants, advisors and generals. */
function fillPlanes(): void {
  for (let point: u32 = 0; point < POINTS / 2; point++) {
    const near = cellOf(point);
    const far = LAST_CELL - near;
    const ones = pieceBit(point, 0);
    const twos = pieceBit(point, 1);
    const fours = pieceBit(point, 2);
    const own = ownAt(point);
    const empty = v128.not(v128.or(v128.or(ones, fours), twos));
    v128.store(near, empty, EMPTY);
    v128.store(far, swapLanes(empty), EMPTY);
    const horses = v128.andnot(twos, v128.or(ones, fours));
    v128.store(near, v128.and(horses, own), HORSES);
    v128.store(far, swapLanes(v128.andnot(horses, own)), HORSES);
    const chariots = v128.andnot(v128.andnot(fours, twos), ones);
    v128.store(near, v128.and(chariots, own), CHARIOTS);
    v128.store(far, swapLanes(v128.andnot(chariots, own)), CHARIOTS);
    const cannons = v128.and(v128.andnot(fours, twos), ones);
    v128.store(near, v128.and(cannons, own), CANNONS);
    v128.store(far, swapLanes(v128.andnot(cannons, own)), CANNONS);
    const soldiers = v128.andnot(ones, v128.or(twos, fours));
    v128.store(near, v128.and(soldiers, own), SOLDIERS);
    v128.store(far, swapLanes(v128.andnot(soldiers, own)), SOLDIERS);
    const guards = v128.xor(twos, horses);
    v128.store(near, v128.andnot(v128.and(guards, own), fours), ELEPHANTS);
    v128.store(near, v128.andnot(v128.and(guards, own), ones), ADVISORS);
    v128.store(near, v128.and(v128.and(guards, own), v128.and(ones, fours)), GENERALS);
    v128.store(near, v128.or(guards, v128.and(soldiers, own)), MISPLACED);
  }
}

/** Each leg is diagonally next to the target, and serves two horses. */
@inline
function horsesOnto(cell: usize): v128 {
  const northEast = v128.or(v128.load(cell, HORSES + 2 * RANK + FILE), v128.load(cell, HORSES + RANK + 2 * FILE));
  const northWest = v128.or(v128.load(cell, HORSES + 2 * RANK - FILE), v128.load(cell, HORSES + RANK - 2 * FILE));
  const north = v128.or(
    v128.and(northEast, v128.load(cell, EMPTY + RANK + FILE)),
    v128.and(northWest, v128.load(cell, EMPTY + RANK - FILE)),
  );
  const southEast = v128.or(v128.load(cell, HORSES - 2 * RANK + FILE), v128.load(cell, HORSES - RANK + 2 * FILE));
  const southWest = v128.or(v128.load(cell, HORSES - 2 * RANK - FILE), v128.load(cell, HORSES - RANK - 2 * FILE));
  const south = v128.or(
    v128.and(southEast, v128.load(cell, EMPTY - RANK + FILE)),
    v128.and(southWest, v128.load(cell, EMPTY - RANK - FILE)),
  );
  return v128.or(north, south);
}

/** Starts ATTACKS with all pieces but chariots and cannons, and clears MISPLACED for those on legal points. */
function mapLeapers(): void {
  for (let cell: usize = 0; cell <= LAST_CELL; cell += FILE) v128.store(cell, horsesOnto(cell), ATTACKS);
  for (let cell: usize = 5 * RANK; cell <= LAST_CELL; cell += FILE) {
    const beside = v128.or(v128.load(cell, SOLDIERS - FILE), v128.load(cell, SOLDIERS + FILE));
    attack(cell, v128.or(beside, v128.load(cell, SOLDIERS - RANK)));
  }
  for (let at = STEPS; at < STEPS + STEP_BYTES; at += offsetof<Step>()) {
    const step = changetype<Step>(at);
    const pieces = v128.load(step.pieces);
    const from = step.from;
    attack(step.to, v128.and(pieces, v128.load(step.unblocked)));
    v128.store(from, v128.andnot(v128.load(from, MISPLACED), pieces), MISPLACED);
  }
}

/** What leaves a cell along a line: a chariot's ray, or a cannon's once it has had its screen. */
function rayPast(cell: usize, empty: v128, ray: v128, aim: v128): v128 {
  return v128.or(v128.or(v128.load(cell, CHARIOTS), v128.andnot(aim, empty)), v128.and(ray, empty));
}

/** The cannons that still look for a screen. */
function aimPast(cell: usize, empty: v128, aim: v128): v128 {
  return v128.or(v128.load(cell, CANNONS), v128.and(aim, empty));
}

/**
 * Adds the attacks of chariots and cannons along a line, from both ends at once. From the left end:
 *
 *   pieces   . C . p . p . R . .
 *   aim      . . 1 1 . . . . . .
 *   ray      . . . . 1 1 . . 1 1
 */
@inline
function sweep(first: usize, last: usize, stride: usize): void {
  let ray = v128.load(first, CHARIOTS);
  let aim = v128.load(first, CANNONS);
  let backRay = v128.load(last, CHARIOTS);
  let backAim = v128.load(last, CANNONS);
  for (let cell = first + stride, back = last - stride; cell != last; cell += stride, back -= stride) {
    attack(cell, ray);
    const empty = v128.load(cell, EMPTY);
    ray = rayPast(cell, empty, ray, aim);
    aim = aimPast(cell, empty, aim);
    attack(back, backRay);
    const backEmpty = v128.load(back, EMPTY);
    backRay = rayPast(back, backEmpty, backRay, backAim);
    backAim = aimPast(back, backEmpty, backAim);
  }
  attack(last, ray);
  attack(first, backRay);
}

function sweepFiles(first: usize, count: usize): void {
  for (let cell = first; cell < first + count * FILE; cell += FILE) sweep(cell, cell + 9 * RANK, RANK);
}

function sweepRanks(first: usize, count: usize): void {
  for (let cell = first; cell < first + count * RANK; cell += RANK) sweep(cell, cell + 8 * FILE, FILE);
}

/** The point of the own palace with that number, from 0 to 8. */
function palacePoint(index: u32): u32 {
  return 3 + index + (index / 3) * 6;
}

/** From here on the other side's general blocks nothing, and the own one attacks up its file as a chariot. */
function liftGenerals(): void {
  for (let index: u32 = 0; index < 9; index++) {
    const near = cellOf(palacePoint(index));
    const far = LAST_CELL - near;
    const generals = v128.load(near, GENERALS);
    v128.store(far, v128.or(v128.load(far, EMPTY), swapLanes(generals)), EMPTY);
    v128.store(near, v128.or(v128.load(near, CHARIOTS), generals), CHARIOTS);
  }
  for (let rank = FAR_PALACE_RANK - RANK; rank < LAST_CELL; rank += RANK) {
    for (let cell = rank + PALACE_FILE - FILE; cell <= rank + PALACE_FILE + 3 * FILE; cell += FILE)
      attack(cell, horsesOnto(cell));
  }
}

/** For each row, its bit of the lane that `lanes` has it in. */
function pick(sides: v128, lanes: v128): u64 {
  return lowHalf(v128.and(sides, lanes)) | highHalf(v128.and(sides, lanes));
}

/** Fills in `checkSets`. Here a lane looks at its own general, and `movers` has the rows in which its side is to move. */
function findChecks(movers: v128): void {
  let one = i64x2.splat(0);
  let flawed = one;
  let checked = one;
  let canStep = one;
  for (let index: u32 = 0; index < 9; index++) {
    const cell = cellOf(palacePoint(index));
    const generals = v128.load(cell, GENERALS);
    const danger = swapLanes(v128.load(LAST_CELL - cell, ATTACKS));
    flawed = v128.or(flawed, v128.and(one, generals));
    one = v128.or(one, generals);
    checked = v128.or(checked, v128.and(generals, danger));
    const next = v128.or(
      v128.or(v128.load(cell, GENERALS - FILE), v128.load(cell, GENERALS + FILE)),
      v128.or(v128.load(cell, GENERALS - RANK), v128.load(cell, GENERALS + RANK)),
    );
    const taken = v128.andnot(ownAt(palacePoint(index)), v128.load(cell, EMPTY));
    canStep = v128.or(canStep, v128.andnot(next, v128.or(taken, danger)));
  }
  for (let cell: usize = 0; cell < 5 * RANK; cell += FILE) flawed = v128.or(flawed, v128.load(cell, MISPLACED));
  flawed = v128.or(v128.or(flawed, v128.not(one)), v128.andnot(checked, movers));
  checkSets.illegal = lowHalf(flawed) | highHalf(flawed);
  checkSets.checked = pick(checked, movers);
  checkSets.cornered = ~pick(canStep, movers);
}

function keepAttacks(): void {
  for (let point: u32 = 0; point < POINTS; point++) {
    const attacks = v128.load(cellOf(point), ATTACKS);
    v128.store64_lane(point * 16, attacks, 0, MAP_SLICES);
    v128.store64_lane((POINTS - 1 - point) * 16, attacks, 1, MAP_SLICES + 8);
  }
}

function safeSliceOf(point: u32): usize {
  return (point & 63) * 16 + (point >> 6) * 8;
}

function keepSafePoints(movers: v128): void {
  for (let point: u32 = 0; point < POINTS / 2; point++) {
    const near = cellOf(point);
    const danger = v128.bitselect(swapLanes(v128.load(LAST_CELL - near, ATTACKS)), v128.load(near, ATTACKS), movers);
    const safe = v128.andnot(v128.load(near, EMPTY), danger);
    v128.store64_lane(point * 16, safe, 0, SAFE_SLICES);
    v128.store64_lane(safeSliceOf(POINTS - 1 - point), safe, 1, SAFE_SLICES);
  }
}

/** Gives those rows their maps and `safe`, and fills in `checkSets`. */
export function solveBitSliced(rows: u64): void {
  if (!changetype<Step>(STEPS).pieces) listSteps();
  let blackMoves: u64 = 0;
  for (let index = countUpToLast(rows); index; index--) blackMoves = blackMoves * 2 + (rowAt(index - 1).board.side & 1);
  const movers = i64x2(~blackMoves, blackMoves);
  sliceBoards();
  fillPlanes();
  mapLeapers();
  sweepFiles(0, 3);
  sweepFiles(PALACE_FILE + 3 * FILE, 3);
  sweepRanks(0, 7);

  // Only the lines through the far palace are swept twice: for the attack maps, and for the danger to its general.
  memory.copy(SAVED_ATTACKS, ATTACKS, PLANE);
  sweepFiles(PALACE_FILE, 3);
  sweepRanks(FAR_PALACE_RANK, 3);
  keepAttacks();
  memory.copy(ATTACKS, SAVED_ATTACKS, PLANE);
  liftGenerals();
  sweepFiles(PALACE_FILE, 3);
  sweepRanks(FAR_PALACE_RANK, 3);

  findChecks(movers);
  keepSafePoints(movers);
  unsliceMaps(rows);
}
