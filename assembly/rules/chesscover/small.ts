// Boards of up to 16×16, eight at a time: a row is a 16-bit mask, and each lane holds a different board.

import { Want } from '../../abi';
import { maskAt } from '../../core/analysis';
import { BLOCK, rowAt } from '../../core/block';
import { Board } from '../../core/board';
import { scratch } from '../../core/buffers';
import { bitsOf } from '../../core/bytes';
import { plan } from '../../core/plan';

export const SMALL_SIDE: u32 = 16;

/** A 16-bit value for each record of the block. */
const LANES: usize = BLOCK * 2;
const HEIGHTS = memory.data(<i32>LANES, 16);
const FILES = memory.data(<i32>LANES, 16);

// With 12 added, three bits tell the letters apart, in either case:
//          U  Q  R  B  K  P
//   bit 0  1  1  .  .  1  .
//   bit 1  .  .  1  1  1  .
//   bit 4  .  1  1  .  1  1
const SPREAD: i8 = 12;
const BIT_0: usize = 0;
const BIT_1: usize = LANES;
const BIT_4: usize = 2 * LANES;
const ROW_BYTES: usize = 3 * LANES;
const ROWS = memory.data(<i32>(SMALL_SIDE * ROW_BYTES), 16);

/** What the sweep down leaves for the sweep up. */
@unmanaged
@final
class SweptRow {
  empty: v128;
  straight: v128;
  diagonal: v128;
  /** What this row's knights and pawns attack in a row one away, and two away. */
  near: v128;
  far: v128;
  attacked: v128;
  safe: v128;
}

const SWEPT = memory.data(<i32>(SMALL_SIDE * offsetof<SweptRow>()), 16);
const SAFE_COUNTS = memory.data(16, 16);


@inline
function sweptRow(row: u32): SweptRow {
  return changetype<SweptRow>(SWEPT + row * offsetof<SweptRow>());
}


@inline
export function loadLane(lane: u32, board: Board): void {
  store<u16>(lane * 2, board.height, HEIGHTS);
  store<u16>(lane * 2, ((<u32>1) << board.width) - 1, FILES);
  const stride = board.stride;
  let letters = board.rows;
  let row = ROWS + lane * 2;
  const end = row + board.height * ROW_BYTES;
  do {
    const bits = i8x16.add(v128.load(letters), i8x16.splat(SPREAD));
    store<u16>(row, bitsOf(i16x8.shl(bits, 7)), BIT_0);
    store<u16>(row, bitsOf(i16x8.shl(bits, 6)), BIT_1);
    store<u16>(row, bitsOf(i16x8.shl(bits, 3)), BIT_4);
    letters += stride;
    row += ROW_BYTES;
  } while (row < end);
}


@inline
export function clearLane(lane: u32): void {
  store<u16>(lane * 2, 0, HEIGHTS);
}


@inline
function bothWays(pieces: v128, distance: i32): v128 {
  return v128.or(i16x8.shl(pieces, distance), i16x8.shr_u(pieces, distance));
}


@inline
function alongRow(sliders: v128, empty: v128): v128 {
  // Adding a bit just right of a slider carries through the empty squares and stops on the first piece.
  const rightwards = v128.xor(i16x8.add(empty, i16x8.shl(sliders, 1)), empty);
  let reach = v128.or(sliders, v128.and(empty, i16x8.shr_u(sliders, 1)));
  let open = v128.and(empty, i16x8.shr_u(empty, 1));
  reach = v128.or(reach, v128.and(open, i16x8.shr_u(reach, 2)));
  open = v128.and(open, i16x8.shr_u(open, 2));
  reach = v128.or(reach, v128.and(open, i16x8.shr_u(reach, 4)));
  open = v128.and(open, i16x8.shr_u(open, 4));
  reach = v128.or(reach, v128.and(open, i16x8.shr_u(reach, 8)));
  return v128.or(rightwards, i16x8.shr_u(reach, 1));
}

function splitKinds(first: u32, height: u32): void {
  const files = v128.load(first * 2, FILES);
  const heights = v128.load(first * 2, HEIGHTS);
  for (let index: u32 = 0; index < height; index++) {
    const bits = ROWS + index * ROW_BYTES + first * 2;
    const inside = v128.and(files, i16x8.gt_s(heights, i16x8.splat(<i16>index)));
    const bit0 = v128.and(v128.load(bits, BIT_0), inside);
    const bit1 = v128.and(v128.load(bits, BIT_1), inside);
    const bit4 = v128.and(v128.load(bits, BIT_4), inside);
    const knights = v128.and(bit0, bit1);
    const straight = v128.and(bit4, v128.xor(bit0, bit1));
    const empty = v128.andnot(bit0, bit4);
    const row = sweptRow(index);
    row.empty = empty;
    row.straight = straight;
    row.diagonal = v128.bitselect(v128.andnot(bit0, bit1), bit1, bit4);
    row.near = v128.or(bothWays(knights, 2), bothWays(v128.andnot(bit4, v128.or(bit0, bit1)), 1));
    row.far = bothWays(knights, 1);
    row.attacked = alongRow(straight, empty);
  }
}

/** Carries the rays and leaps from row to row. The last sweep also counts the safe squares. */
@inline
function sweep(from: u32, height: u32, step: i32, isLast: bool): void {
  let vertical = i16x8.splat(0);
  let leftwards = vertical;
  let rightwards = vertical;
  let near = vertical;
  let far = vertical;
  let safeCounts = vertical;
  for (let index = from; index < height; index += step) {
    const row = sweptRow(index);
    const empty = row.empty;
    const attacked = v128.or(v128.or(v128.or(row.attacked, near), vertical), v128.or(leftwards, rightwards));
    row.attacked = attacked;
    if (isLast) {
      row.safe = v128.andnot(empty, attacked);
      safeCounts = i8x16.add(safeCounts, i8x16.popcnt(v128.andnot(empty, attacked)));
    }
    vertical = v128.or(row.straight, v128.and(vertical, empty));
    leftwards = i16x8.shr_u(v128.or(row.diagonal, v128.and(leftwards, empty)), 1);
    rightwards = i16x8.shl(v128.or(row.diagonal, v128.and(rightwards, empty)), 1);
    near = v128.or(far, row.near);
    far = row.far;
  }
  if (isLast) v128.store(SAFE_COUNTS, i16x8.extadd_pairwise_i8x16_u(safeCounts));
}

/** Strings one lane's rows together as a mask in `scratch`, last row first. */
function packRows(board: Board, lane: u32, offset: usize): v128 {
  const mask = scratch.take(40);
  const files: u32 = (1 << board.width) - 1;
  let out = mask;
  let pending: u64 = 0;
  let pendingBits: u32 = 0;
  for (let row = board.height; row; row--) {
    const bits: u32 = load<u16>(changetype<usize>(sweptRow(row - 1)) + offset + lane * 2);
    pending |= (<u64>(bits & files)) << pendingBits;
    pendingBits += board.width;
    store<u64>(out, pending);
    out += pendingBits >> 3;
    pending >>= pendingBits & ~7;
    pendingBits &= 7;
  }
  return maskAt(mask);
}

/** Solves the loaded lanes among the eight from `first`. */
export function solveLanes(first: u32): void {
  let height: u32 = 0;
  for (let lane: u32 = 0; lane < 8; lane++) height = max<u32>(height, load<u16>((first + lane) * 2, HEIGHTS));
  splitKinds(first, height);
  sweep(0, height, 1, false);
  sweep(height - 1, height, -1, true);
  for (let lane: u32 = 0; lane < 8; lane++) {
    if (!load<u16>((first + lane) * 2, HEIGHTS)) continue;
    const row = rowAt(first + lane);
    row.safe = load<u16>(lane * 2, SAFE_COUNTS);
    if (!(plan.wants & Want.Maps)) continue;
    row.whiteAttacks = packRows(row.board, lane, offsetof<SweptRow>('attacked'));
    row.safeMap = packRows(row.board, lane, offsetof<SweptRow>('safe'));
  }
}
