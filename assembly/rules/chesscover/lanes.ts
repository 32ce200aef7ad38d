// Small boards, several at a time: a row is a mask of type T, and each lane of a vector holds a different board.

import { Want } from '../../abi';
import { rowAt } from '../../core/block';
import { Board } from '../../core/board';
import { plan } from '../../core/plan';
import { indirectMask } from '../../core/row';
import { letterBits, packRows } from './bit-rows';

export const MAX_LANE_BITS: u32 = 32;

/** A row of each board. */
@unmanaged
class LaneRow {
  bit0: v128;
  bit1: v128;
  bit4: v128;
  empty: v128;
  straight: v128;
  diagonal: v128;
  /** What this row's knights and pawns attack in a row one away, and two away. */
  near: v128;
  far: v128;
  attacked: v128;
  safe: v128;
}

const ROW_BYTES = offsetof<LaneRow>();
/** Rows are loaded in pairs, so there may be one too many. */
const ROWS = memory.data(<i32>((MAX_LANE_BITS + 1) * ROW_BYTES), 16);
const HEIGHTS = memory.data(16, 16);
const FILES = memory.data(16, 16);
const SAFE_COUNTS = memory.data(16, 16);

function loadLetters(row: usize, letters: v128): void {
  store<u16>(row, letterBits(letters, 0), offsetof<LaneRow>('bit0'));
  store<u16>(row, letterBits(letters, 1), offsetof<LaneRow>('bit1'));
  store<u16>(row, letterBits(letters, 4), offsetof<LaneRow>('bit4'));
}

function loadRow<T>(row: usize, letters: usize): void {
  loadLetters(row, v128.load(letters));
  if (sizeof<T>() > 2) loadLetters(row + 2, v128.load(letters, 16));
}

/** `lane` is a byte offset. */
@inline
function loadLane<T>(lane: usize, board: Board): void {
  store<T>(lane, <T>board.height, HEIGHTS);
  store<T>(lane, <T>(((<u64>1) << board.width) - 1), FILES);
  const stride = board.stride;
  let letters = board.rows;
  let row = ROWS + lane;
  const end = row + board.height * ROW_BYTES;
  do {
    loadRow<T>(row, letters);
    loadRow<T>(row + ROW_BYTES, letters + stride);
    letters += 2 * stride;
    row += 2 * ROW_BYTES;
  } while (row < end);
}

function bothWays<T>(pieces: v128, distance: i32): v128 {
  return v128.or(v128.shl<T>(pieces, distance), v128.shr<T>(pieces, distance));
}


@inline
function alongRow<T>(sliders: v128, empty: v128): v128 {
  // Adding a bit just right of a slider carries through the empty squares and stops on the first piece.
  const rightwards = v128.xor(v128.add<T>(empty, v128.shl<T>(sliders, 1)), empty);
  let reach = v128.or(sliders, v128.and(empty, v128.shr<T>(sliders, 1)));
  let open = v128.and(empty, v128.shr<T>(empty, 1));
  reach = v128.or(reach, v128.and(open, v128.shr<T>(reach, 2)));
  open = v128.and(open, v128.shr<T>(open, 2));
  reach = v128.or(reach, v128.and(open, v128.shr<T>(reach, 4)));
  open = v128.and(open, v128.shr<T>(open, 4));
  reach = v128.or(reach, v128.and(open, v128.shr<T>(reach, 8)));
  if (sizeof<T>() > 2) {
    open = v128.and(open, v128.shr<T>(open, 8));
    reach = v128.or(reach, v128.and(open, v128.shr<T>(reach, 16)));
  }
  return v128.or(rightwards, v128.shr<T>(reach, 1));
}

/** Tells the kinds apart on the squares that are `inside` their boards, and finds the attacks along the row. */
@inline
function splitKinds<T>(row: LaneRow, inside: v128): void {
  const bit0 = v128.and(row.bit0, inside);
  const bit1 = v128.and(row.bit1, inside);
  const bit4 = v128.and(row.bit4, inside);
  const knights = v128.and(bit0, bit1);
  const straight = v128.and(bit4, v128.xor(bit0, bit1));
  const empty = v128.andnot(bit0, bit4);
  row.empty = empty;
  row.straight = straight;
  row.diagonal = v128.bitselect(v128.andnot(bit0, bit1), bit1, bit4);
  row.near = v128.or(bothWays<T>(knights, 2), bothWays<T>(v128.andnot(bit4, v128.or(bit0, bit1)), 1));
  row.far = bothWays<T>(knights, 1);
  row.attacked = alongRow<T>(straight, empty);
}

/** Carries the rays and leaps from row to row. The sweep up comes last, and counts the safe squares. */
@inline
function sweep<T>(height: u32, isDownwards: bool): void {
  const files = v128.load(FILES);
  let rowsLeft = v128.load(HEIGHTS);
  let vertical = i16x8.splat(0);
  let leftwards = vertical;
  let rightwards = vertical;
  let near = vertical;
  let far = vertical;
  let safeCounts = vertical;
  const end = height * ROW_BYTES;
  for (
    let offset: usize = isDownwards ? 0 : end - ROW_BYTES;
    offset < end;
    offset += isDownwards ? ROW_BYTES : -ROW_BYTES
  ) {
    const row = changetype<LaneRow>(ROWS + offset);
    if (isDownwards) {
      const isInside = sizeof<T>() > 2 ? i32x4.gt_s(rowsLeft, i16x8.splat(0)) : i16x8.gt_s(rowsLeft, i16x8.splat(0));
      rowsLeft = v128.add<T>(rowsLeft, isInside);
      splitKinds<T>(row, v128.and(files, isInside));
    }
    const empty = row.empty;
    const attacked = v128.or(v128.or(v128.or(row.attacked, near), vertical), v128.or(leftwards, rightwards));
    row.attacked = attacked;
    if (!isDownwards) {
      row.safe = v128.andnot(empty, attacked);
      safeCounts = i16x8.add(safeCounts, i16x8.extadd_pairwise_i8x16_u(i8x16.popcnt(v128.andnot(empty, attacked))));
    }
    vertical = v128.or(row.straight, v128.and(vertical, empty));
    leftwards = v128.shr<T>(v128.or(row.diagonal, v128.and(leftwards, empty)), 1);
    rightwards = v128.shl<T>(v128.or(row.diagonal, v128.and(rightwards, empty)), 1);
    near = v128.or(far, row.near);
    far = row.far;
  }
  if (!isDownwards) v128.store(SAFE_COUNTS, sizeof<T>() > 2 ? i32x4.extadd_pairwise_i16x8_u(safeCounts) : safeCounts);
}

/** Solves the rows of the block that `chosen` has bits for, whose boards all fit a lane of type T. */
export function solveInLanes<T>(chosen: u64): void {
  while (chosen) {
    v128.store(HEIGHTS, i16x8.splat(0));
    let height: u32 = 0;
    let waiting = chosen;
    for (let lane: usize = 0; lane < 16 && waiting; lane += sizeof<T>(), waiting &= waiting - 1) {
      const board = rowAt(<u32>ctz(waiting)).board;
      height = max(height, board.height);
      loadLane<T>(lane, board);
    }
    sweep<T>(height, true);
    sweep<T>(height, false);
    for (let lane: usize = 0; chosen != waiting; lane += sizeof<T>(), chosen &= chosen - 1) {
      const row = rowAt(<u32>ctz(chosen));
      row.safe = load<T>(lane, SAFE_COUNTS);
      if (!(plan.wants & Want.Maps)) continue;
      const board = row.board;
      const rows = ROWS + lane;
      row.whiteAttacks = indirectMask(
        packRows(rows + offsetof<LaneRow>('attacked'), board.width, board.height, ROW_BYTES, 0),
      );
      row.safeMap = indirectMask(packRows(rows + offsetof<LaneRow>('safe'), board.width, board.height, ROW_BYTES, 0));
    }
  }
}
