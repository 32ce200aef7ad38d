// The solver that counts each square's attackers, with a byte for each square. It is slower than the bitboard solvers.

import { MAX_SIDE } from '../../abi';
import { Board } from '../../core/board';
import { scratch } from '../../core/buffers';
import { bitsOf, matches } from '../../core/bytes';
import { Analysis, indirectMask } from '../../core/row';
import { lookUpLetters } from './letters';

const STRAIGHT: i8 = 1;
const DIAGONAL: i8 = 2;
const KNIGHT: i8 = 4;
const PAWN: i8 = 8;
/** Marks a square that holds a piece, in the counts, until they are summed up. */
const OCCUPIED: i8 = -128;

/** The kinds in the current row and the two before it, with empty margins. */
const MARGIN: usize = 16;
const KINDS_BYTES: usize = MAX_SIDE + 4 * MARGIN;
const KINDS = memory.data(<i32>(3 * KINDS_BYTES), 16);
/** For each file and each diagonal of both slopes: whether a ray is coming along it. */
const RAYS_BYTES: usize = 2 * MAX_SIDE + 2 * MARGIN;
const RAYS = memory.data(<i32>(3 * RAYS_BYTES), 16);

const SIDE_RAYS = memory.data(MAX_SIDE, 16);

function firstLanes(count: u32): v128 {
  return i8x16.lt_s(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(<i8>min<u32>(count, 16)));
}

function only(kinds: v128, kind: i8): v128 {
  return v128.and(kinds, i8x16.splat(kind));
}

/** Lets the rays at `at` cross sixteen squares, and returns those that came in. */
function cross(at: usize, empty: v128, sliders: v128): v128 {
  const rays = v128.load(at);
  v128.store(at, v128.or(v128.and(rays, empty), sliders));
  return rays;
}

function eitherSide(kinds: usize, distance: usize, kind: i8): v128 {
  return i8x16.add(only(v128.load(kinds - distance), kind), only(v128.load(kinds + distance), kind));
}

/** Where a square is empty, takes the kind that `nearer` has for it. */
function orElse(kinds: v128, nearer: v128): v128 {
  return v128.or(kinds, v128.and(nearer, matches(kinds, 0)));
}

/** `before` ends with the last piece to the left of these squares. Returns the last piece at or left of each. */
@inline
function lastPieces(kinds: v128, before: v128): v128 {
  const last = i8x16.shuffle(before, before, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15);
  const none = i8x16.splat(0);
  kinds = orElse(kinds, i8x16.shuffle(none, kinds, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30));
  kinds = orElse(kinds, i8x16.shuffle(none, kinds, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29));
  kinds = orElse(kinds, i8x16.shuffle(none, kinds, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27));
  kinds = orElse(kinds, i8x16.shuffle(none, kinds, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23));
  return orElse(kinds, last);
}

function mirrored(lanes: v128, isMirrored: bool): v128 {
  return isMirrored ? i8x16.shuffle(lanes, lanes, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0) : lanes;
}

/** Leaves in SIDE_RAYS whether a ray reaches each square from the left, or from the right. */
function findSideRays(kinds: usize, width: u32, isFromRight: bool): void {
  let before = i8x16.splat(0);
  for (let file: u32 = isFromRight ? (width - 1) & ~15 : 0; file < width; file += isFromRight ? -16 : 16) {
    const last = lastPieces(mirrored(v128.load(kinds + file), isFromRight), before);
    const seen = i8x16.shuffle(before, last, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
    v128.store(file, only(mirrored(seen, isFromRight), STRAIGHT), SIDE_RAYS);
    before = last;
  }
}

/** Counts the attacks that come from the rows above, or from those below, and from one side. */
function sweep(board: Board, counts: usize, isDownwards: bool): void {
  const width = board.width;
  const height = board.height;
  for (let slot: usize = 0; slot < 3; slot++) {
    memory.fill(KINDS + slot * KINDS_BYTES, 0, width + 3 * MARGIN);
    memory.fill(RAYS + slot * RAYS_BYTES, 0, width + height + MARGIN);
  }
  const table = i8x16(DIAGONAL, 0, 0, 0, 0, KNIGHT, 0, 0, 0, 0, PAWN, STRAIGHT | DIAGONAL, STRAIGHT, 0, 0, 0);
  let current = KINDS + MARGIN;
  let near = current + KINDS_BYTES;
  let far = near + KINDS_BYTES;
  for (let done: u32 = 0; done < height; done++) {
    const row = isDownwards ? done : height - 1 - done;
    const letters = board.rows + row * board.stride;
    const rowCounts = counts + (height - 1 - row) * width;
    for (let file: u32 = 0; file < width; file += 16) {
      v128.store(current + file, v128.and(lookUpLetters(table, v128.load(letters + file)), firstLanes(width - file)));
    }
    findSideRays(current, width, isDownwards);
    for (let file: u32 = 0; file < width; file += 16) {
      const kinds = v128.load(current + file);
      const empty = matches(kinds, 0);
      const diagonal = i16x8.shr_u(only(kinds, DIAGONAL), 1);
      let found = i8x16.add(v128.load(file, SIDE_RAYS), cross(RAYS + file, empty, only(kinds, STRAIGHT)));
      found = i8x16.add(found, cross(RAYS + RAYS_BYTES + done + file, empty, diagonal));
      found = i8x16.add(found, cross(RAYS + 2 * RAYS_BYTES + height - done + file, empty, diagonal));
      const knights = i8x16.add(eitherSide(near + file, 2, KNIGHT), eitherSide(far + file, 1, KNIGHT));
      found = i8x16.add(found, i8x16.add(i16x8.shr_u(knights, 2), i16x8.shr_u(eitherSide(near + file, 1, PAWN), 3)));
      const sum = i8x16.add(v128.load(rowCounts + file), v128.and(found, firstLanes(width - file)));
      v128.store(rowCounts + file, v128.or(sum, v128.andnot(i8x16.splat(OCCUPIED), empty)));
    }
    const oldest = far;
    far = near;
    near = current;
    current = oldest;
  }
}

export function countAttackers(board: Board, analysis: Analysis): void {
  const area = board.width * board.height;
  const counts = scratch.take(area + 16);
  const attacks = scratch.take((area >> 3) + 2);
  const safeMap = scratch.take((area >> 3) + 2);
  memory.fill(counts, 0, area + 16);
  sweep(board, counts, true);
  sweep(board, counts, false);

  let safe: u32 = 0;
  for (let square: u32 = 0; square < area; square += 16) {
    const marked = v128.load(counts + square);
    const attackers = only(marked, ~OCCUPIED);
    const safeBits = bitsOf(v128.and(matches(marked, 0), firstLanes(area - square)));
    v128.store(counts + square, attackers);
    store<u16>(attacks + (square >> 3), ~bitsOf(matches(attackers, 0)));
    store<u16>(safeMap + (square >> 3), safeBits);
    safe += popcnt(safeBits);
  }
  analysis.safe = safe;
  analysis.counts = counts;
  analysis.whiteAttacks = indirectMask(attacks);
  analysis.safeMap = indirectMask(safeMap);
}
