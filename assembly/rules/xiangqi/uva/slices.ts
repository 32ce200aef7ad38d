// A block's boards, bit-sliced: for each point and each kind of piece, a bit from each of the 64 boards.

import { Input, Option, Want } from '../../../abi';
import { plan } from '../../../core/plan';
import { ADVISOR } from '../pieces';

/** A point has a set of boards for each red piece, at its number, and this one at a number that no red piece has. */
export const BLACK_GENERALS: u32 = ADVISOR;
const POINT_BYTES: usize = 8 * 8;
const SLICES = memory.data(<i32>(90 * POINT_BYTES), 64);

/** Whether the plan needs only the status of UVa cases, so that the slices can replace the records' boards. */
export function isSliced(): bool {
  const readsBoards = plan.planeCount != 0 || plan.refusal != null || plan.has(Option.PovMover);
  return plan.input == Input.Uva && plan.wants == Want.Status && !readsBoards;
}


@inline
export function pointAt(square: u32): usize {
  return SLICES + square * POINT_BYTES;
}


@inline
export function boardsWith(point: usize, kind: u32): u64 {
  return load<u64>(point + kind * 8);
}

/** `board` is the bit of one board. */
@inline
export function addToSlices(point: usize, kind: u32, board: u64): void {
  store<u64>(point + kind * 8, boardsWith(point, kind) | board);
}

/** A board's first piece must be its black general, so that a look at the last three ranks tells whether it has any. */
export function removeFromSlices(board: u64): void {
  let begun: u64 = 0;
  for (let point = pointAt(63); point < pointAt(90); point += POINT_BYTES) begun |= boardsWith(point, BLACK_GENERALS);
  if (!(begun & board)) return;
  const others = i64x2.splat(~board);
  for (let at = pointAt(0); at < pointAt(90); at += 16) v128.store(at, v128.and(v128.load(at), others));
}

export function clearSlices(): void {
  memory.fill(SLICES, 0, 90 * POINT_BYTES);
}
