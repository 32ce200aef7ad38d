// `status` for a block of bit-sliced boards on which Black has only its general and is to move. Each value is a set of
// boards. Only the nine points of Black's palace matter.

import { Status } from '../../../abi';
import { rowAt } from '../../../core/block';
import { CANNON, CHARIOT, GENERAL, HORSE } from '../pieces';
import { BLACK_GENERALS, boardsWith, pointAt } from './slices';

const FIRST_RANK = 7;
const FIRST_FILE = 3;

/** For each point of the palace: where Red attacks it, with the black general lifted. */
const DANGER = memory.data(90 * 8, 8);

/** The status for three bits: whether Black is in check, cannot step, and faces the red general. */
const STATUSES = memory.data<u8>([
  <u8>Status.None,
  <u8>Status.Check,
  <u8>Status.Stalemate,
  <u8>Status.Checkmate,
  <u8>Status.Illegal,
  <u8>Status.Illegal,
  <u8>Status.Illegal,
  <u8>Status.Illegal,
]);


@inline
function having(square: i32, kind: u32): u64 {
  return boardsWith(pointAt(square), kind);
}

/** The black general counts as lifted. */
@inline
function blockedAt(square: i32): u64 {
  return having(square, CHARIOT) | having(square, HORSE) | having(square, CANNON) | having(square, GENERAL);
}

function dangerAt(square: i32): u64 {
  return load<u64>(square * 8, DANGER);
}

/**
 * Walks a line that ends with three points of the palace, and marks what chariots, cannons and the red general
 * attack there. Returns the boards on which the red general sees the black one.
 */
function walk(start: i32, step: i32, length: i32): u64 {
  let chariot: u64 = 0;
  let general: u64 = 0;
  let aiming: u64 = 0;
  let firing: u64 = 0;
  let facing: u64 = 0;
  for (let left = length, square = start; left; left--, square += step) {
    if (left <= 3) {
      store<u64>(square * 8, dangerAt(square) | chariot | general | firing, DANGER);
      facing |= general & having(square, BLACK_GENERALS);
    }
    const vacant = ~blockedAt(square);
    chariot = having(square, CHARIOT) | (chariot & vacant);
    general = having(square, GENERAL) | (general & vacant);
    firing = (firing & vacant) | (aiming & ~vacant);
    aiming = having(square, CANNON) | (aiming & vacant);
  }
  return facing;
}

/** The horses that reach a point over the leg diagonally next to it. */
@inline
function horsesBeyond(square: i32, rankStep: i32, fileStep: i32): u64 {
  const leg = square + rankStep * 9 + fileStep;
  if (leg >= 90) return 0;
  let horses = having(leg + fileStep, HORSE);
  if (leg + rankStep * 9 < 90) horses |= having(leg + rankStep * 9, HORSE);
  return horses & ~blockedAt(leg);
}

function markHorses(): void {
  for (let rank = FIRST_RANK; rank < 10; rank++) {
    for (let square = rank * 9 + FIRST_FILE; square < rank * 9 + FIRST_FILE + 3; square++) {
      const below = horsesBeyond(square, -1, -1) | horsesBeyond(square, -1, 1);
      store<u64>(square * 8, below | horsesBeyond(square, 1, -1) | horsesBeyond(square, 1, 1), DANGER);
    }
  }
}

export function solveLoneGenerals(count: u32): void {
  markHorses();
  let facing: u64 = 0;
  for (let line = 0; line < 3; line++) {
    facing |= walk(FIRST_FILE + line, 9, 10);
    walk(81 + FIRST_FILE + line, -9, 3);
    walk((FIRST_RANK + line) * 9, 1, 6);
    walk((FIRST_RANK + line) * 9 + 8, -1, 6);
  }

  let checked: u64 = 0;
  let stuck = u64.MAX_VALUE;
  for (let rank = FIRST_RANK; rank < 10; rank++) {
    for (let square = rank * 9 + FIRST_FILE; square < rank * 9 + FIRST_FILE + 3; square++) {
      // The general is always in the palace, so the points around it need no other bound.
      let beside = having(square - 1, BLACK_GENERALS) | having(square + 1, BLACK_GENERALS);
      beside |= having(square - 9, BLACK_GENERALS) | (rank < 9 ? having(square + 9, BLACK_GENERALS) : 0);
      stuck &= ~beside | dangerAt(square);
      checked |= having(square, BLACK_GENERALS) & dangerAt(square);
    }
  }
  for (let index: u32 = 0; index < count; index++, checked >>= 1, stuck >>= 1, facing >>= 1)
    rowAt(index).status = load<u8>(<usize>((checked & 1) + (stuck & 1) * 2 + (facing & 1) * 4), STATUSES);
}
