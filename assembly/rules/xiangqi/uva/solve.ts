// `status` for boards on which Black has only its general and is to move, sixteen at a time: each vector holds one
// point of sixteen boards. Only the nine points of Black's palace matter.

import { Input, Option, Status, Want } from '../../../abi';
import { BLOCK_SIZE, rowAt } from '../../../core/block';
import { BLACK_PIECE } from '../../../core/board';
import { matches } from '../../../core/bytes';
import { plan } from '../../../core/plan';
import { CANNON, CHARIOT, GENERAL, HORSE } from '../pieces';

/** The block's boards, transposed: for each point, a byte from each record. It replaces `Board.squares` when `isSliced`. */
export const SLICES = memory.data(<i32>(90 * BLOCK_SIZE), 64);

/** Whether the plan needs only the status of UVa cases, so that nothing else reads their boards. */
export function isSliced(): bool {
  const readsBoards = plan.planeCount != 0 || plan.refusal != null || plan.has(Option.PovMover);
  return plan.input == Input.Uva && plan.wants == Want.Status && !readsBoards;
}

const FIRST_RANK = 7;
const FIRST_FILE = 3;

/** For each point: whether Red attacks it, with the black general lifted. Only the palace is complete. */
const DANGER = memory.data(90 * 16, 16);
const STATUSES = memory.data(16, 16);

function piecesAt(lanes: usize, point: i32): v128 {
  return v128.load(lanes + point * BLOCK_SIZE);
}

/** The black general counts as lifted. */
function isVacant(pieces: v128): v128 {
  return v128.or(matches(pieces, 0), matches(pieces, GENERAL | BLACK_PIECE));
}

function dangerAt(point: i32): v128 {
  return v128.load(point * 16, DANGER);
}

function addDanger(point: i32, lanes: v128): void {
  v128.store(point * 16, v128.or(dangerAt(point), lanes), DANGER);
}

/**
 * Walks a line that ends with three points of the palace, and marks what chariots, cannons and the red general
 * attack there. Returns the boards on which the red general sees the black one.
 */
@inline
function walk(lanes: usize, start: i32, step: i32, length: i32): v128 {
  let chariot = i8x16.splat(0);
  let general = chariot;
  let aiming = chariot;
  let firing = chariot;
  let facing = chariot;
  for (let index = 0, point = start; index < length; index++, point += step) {
    const pieces = piecesAt(lanes, point);
    if (index >= length - 3) {
      addDanger(point, v128.or(v128.or(chariot, general), firing));
      facing = v128.or(facing, v128.and(general, matches(pieces, GENERAL | BLACK_PIECE)));
    }
    const vacant = isVacant(pieces);
    chariot = v128.or(matches(pieces, CHARIOT), v128.and(chariot, vacant));
    general = v128.or(matches(pieces, GENERAL), v128.and(general, vacant));
    firing = v128.bitselect(firing, aiming, vacant);
    aiming = v128.or(matches(pieces, CANNON), v128.and(aiming, vacant));
  }
  return facing;
}

/** The horses that reach a point over the leg diagonally next to it. */
@inline
function horsesBeyond(lanes: usize, point: i32, rankStep: i32, fileStep: i32): v128 {
  const leg = point + rankStep * 9 + fileStep;
  if (leg >= 90) return i8x16.splat(0);
  let horses = matches(piecesAt(lanes, leg + fileStep), HORSE);
  if (leg + rankStep * 9 < 90) horses = v128.or(horses, matches(piecesAt(lanes, leg + rankStep * 9), HORSE));
  return v128.and(horses, isVacant(piecesAt(lanes, leg)));
}

function markHorses(lanes: usize): void {
  for (let rank = FIRST_RANK; rank < 10; rank++) {
    for (let point = rank * 9 + FIRST_FILE; point < rank * 9 + FIRST_FILE + 3; point++) {
      const below = v128.or(horsesBeyond(lanes, point, -1, -1), horsesBeyond(lanes, point, -1, 1));
      const above = v128.or(horsesBeyond(lanes, point, 1, -1), horsesBeyond(lanes, point, 1, 1));
      v128.store(point * 16, v128.or(below, above), DANGER);
    }
  }
}

function blackGeneralAt(lanes: usize, point: i32): v128 {
  return matches(piecesAt(lanes, point), GENERAL | BLACK_PIECE);
}

function findStatuses(lanes: usize): v128 {
  markHorses(lanes);
  let facing = i8x16.splat(0);
  for (let line = 0; line < 3; line++) {
    facing = v128.or(facing, walk(lanes, FIRST_FILE + line, 9, 10));
    walk(lanes, 81 + FIRST_FILE + line, -9, 3);
    walk(lanes, (FIRST_RANK + line) * 9, 1, 6);
    walk(lanes, (FIRST_RANK + line) * 9 + 8, -1, 6);
  }

  let isCheck = i8x16.splat(0);
  let canStep = isCheck;
  for (let rank = FIRST_RANK; rank < 10; rank++) {
    for (let point = rank * 9 + FIRST_FILE; point < rank * 9 + FIRST_FILE + 3; point++) {
      // The general is always in the palace, so the points around it need no other bound.
      let isNext = v128.or(blackGeneralAt(lanes, point - 1), blackGeneralAt(lanes, point + 1));
      isNext = v128.or(isNext, blackGeneralAt(lanes, point - 9));
      if (rank < 9) isNext = v128.or(isNext, blackGeneralAt(lanes, point + 9));
      canStep = v128.or(canStep, v128.andnot(isNext, dangerAt(point)));
      isCheck = v128.or(isCheck, v128.and(blackGeneralAt(lanes, point), dangerAt(point)));
    }
  }
  const free = v128.bitselect(i8x16.splat(<i8>Status.Check), i8x16.splat(<i8>Status.None), isCheck);
  const stuck = v128.bitselect(i8x16.splat(<i8>Status.Checkmate), i8x16.splat(<i8>Status.Stalemate), isCheck);
  return v128.bitselect(i8x16.splat(<i8>Status.Illegal), v128.bitselect(free, stuck, canStep), facing);
}

export function solveLoneGenerals(count: u32): void {
  for (let first: u32 = 0; first < count; first += 16) {
    v128.store(STATUSES, findStatuses(SLICES + first));
    for (let lane: u32 = 0; lane < 16; lane++) rowAt(first + lane).status = load<u8>(STATUSES + lane);
  }
}
