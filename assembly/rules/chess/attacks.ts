// What one piece attacks. A bitboard is a u64 with a1 as bit 0.
//
//       Bits                        FILE_A              RANK_1
//   8   56 57 58 59 60 61 62 63     # . . . . . . .     . . . . . . . .
//   7   48 49 50 51 52 53 54 55     # . . . . . . .     . . . . . . . .
//   6   40 41 42 43 44 45 46 47     # . . . . . . .     . . . . . . . .
//   5   32 33 34 35 36 37 38 39     # . . . . . . .     . . . . . . . .
//   4   24 25 26 27 28 29 30 31     # . . . . . . .     . . . . . . . .
//   3   16 17 18 19 20 21 22 23     # . . . . . . .     . . . . . . . .
//   2    8  9 10 11 12 13 14 15     # . . . . . . .     . . . . . . . .
//   1    0  1  2  3  4  5  6  7     # . . . . . . .     # # # # # # # #
//        a  b  c  d  e  f  g  h

import { BLACK, WHITE } from '../../core/board';
import { BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK } from './pieces';

export const FILE_A: u64 = 0x0101010101010101;
export const FILE_H: u64 = FILE_A << 7;
export const RANK_1: u64 = 0xff;
export const RANK_8: u64 = RANK_1 << 56;

export function bit(square: u32): u64 {
  return (<u64>1) << square;
}

export function lowest(squares: u64): u32 {
  return <u32>ctz(squares);
}

export function highest(squares: u64): u32 {
  return 63 - <u32>clz(squares);
}

/** A direction is below four when it leads to higher squares; adding four turns it round. */
enum Direction {
  East,
  North,
  NorthEast,
  NorthWest,
}

const RAYS = memory.data(8 * 64 * 8, 8);
const BETWEEN = memory.data(64 * 65 * 8, 8);
const KNIGHT_STEPS = memory.data(64 * 8, 8);
const KING_STEPS = memory.data(64 * 8, 8);

function fillRay(direction: u32, fileStep: i32, rankStep: i32): void {
  for (let from = 0; from < 64; from++) {
    let passed: u64 = 0;
    let file = (from & 7) + fileStep;
    for (let rank = (from >> 3) + rankStep; <u32>(file | rank) < 8; rank += rankStep, file += fileStep) {
      store<u64>(BETWEEN + (from * 65 + rank * 8 + file) * 8, passed);
      passed |= bit(rank * 8 + file);
    }
    store<u64>(RAYS + from * 64 + direction * 8, passed);
  }
}

function fillLine(direction: Direction, fileStep: i32, rankStep: i32): void {
  fillRay(direction, fileStep, rankStep);
  fillRay(direction + 4, -fileStep, -rankStep);
}

function fillTables(): void {
  fillLine(Direction.East, 1, 0);
  fillLine(Direction.North, 0, 1);
  fillLine(Direction.NorthEast, 1, 1);
  fillLine(Direction.NorthWest, -1, 1);
  for (let from = 0; from < 64; from++) {
    store<u64>(BETWEEN + (from * 65 + 64) * 8, bit(from));
    for (let to = 0; to < 64; to++) {
      const files = abs((from & 7) - (to & 7));
      const ranks = abs((from >> 3) - (to >> 3));
      const table = files * ranks == 2 ? KNIGHT_STEPS : max(files, ranks) == 1 ? KING_STEPS : 0;
      if (table) store<u64>(table + from * 8, load<u64>(table + from * 8) | bit(to));
    }
  }
}
fillTables();

/** The squares strictly between two that share a line, else none. For the `lowest` of no pieces, it is `from` itself. */
export function between(from: u32, to: u32): u64 {
  return load<u64>((from * 65 + to) * 8, BETWEEN);
}


@inline
function alongLine(direction: Direction, from: u32, occupied: u64): u64 {
  const upwards = load<u64>(RAYS + from * 64 + direction * 8);
  const downwards = load<u64>(RAYS + from * 64 + (direction + 4) * 8);
  const above = upwards & occupied;
  // Subtracting the nearest piece below from the pieces above flips every bit from one to the other:
  //   a to h         . n . . R . p p
  //   above          0 0 0 0 0 0 1 1
  //   minus the n    0 1 1 1 1 1 0 1
  //   flipped        0 1 1 1 1 1 1 0
  return (upwards | downwards) & (above ^ (above - bit(highest((downwards & occupied) | 1))));
}

export function rankAttacks(from: u32, occupied: u64): u64 {
  return alongLine(Direction.East, from, occupied);
}

export function rookAttacks(from: u32, occupied: u64): u64 {
  return rankAttacks(from, occupied) | alongLine(Direction.North, from, occupied);
}

export function bishopAttacks(from: u32, occupied: u64): u64 {
  return alongLine(Direction.NorthEast, from, occupied) | alongLine(Direction.NorthWest, from, occupied);
}

export function knightAttacks(from: u32): u64 {
  return load<u64>(from * 8, KNIGHT_STEPS);
}

export function kingAttacks(from: u32): u64 {
  return load<u64>(from * 8, KING_STEPS);
}

export function forward(squares: u64, side: u32): u64 {
  return select<u64>(squares << 8, squares >> 8, side == WHITE);
}

export function pawnAttacks(pawns: u64, side: u32): u64 {
  return forward(((pawns & ~FILE_A) >> 1) | ((pawns & ~FILE_H) << 1), side);
}

export function attacksOf(kind: u32, side: u32, from: u32, occupied: u64): u64 {
  if (kind == PAWN) return pawnAttacks(bit(from), side);
  if (kind == KNIGHT) return knightAttacks(from);
  if (kind == KING) return kingAttacks(from);
  const straight = kind == ROOK || kind == QUEEN ? rookAttacks(from, occupied) : 0;
  return kind == BISHOP || kind == QUEEN ? straight | bishopAttacks(from, occupied) : straight;
}

/** For each square: an entry for each kind but the pawn, and then for the pushes and the captures of each side's pawns. */
const ORIGINS = memory.data(64 * 11 * 8, 8);
const PAWN_ORIGINS: u32 = KING + 1;


@inline
function originsOf(square: u32): usize {
  return square * 11 * 8;
}

function fillOrigins(): void {
  for (let to: u32 = 0; to < 64; to++) {
    for (let kind = KNIGHT; kind <= KING; kind++)
      store<u64>(originsOf(to) + kind * 8, attacksOf(kind, WHITE, to, 0), ORIGINS);
    for (let side = WHITE; side <= BLACK; side++) {
      const behind = forward(bit(to), side ^ 1);
      const entry = ORIGINS + originsOf(to) + (PAWN_ORIGINS + side * 2) * 8;
      store<u64>(entry, behind | forward(behind & ((RANK_1 << 16) << (side * 24)), side ^ 1));
      store<u64>(entry, pawnAttacks(bit(to), side ^ 1), 8);
    }
  }
}
fillOrigins();

/** What a piece attacks on an empty board. It must not be a pawn. */
@inline
export function pseudoAttacks(kind: u32, from: u32): u64 {
  return load<u64>(originsOf(from) + kind * 8, ORIGINS);
}

/** The squares from which a piece could move to `to`, or capture there, if nothing stood in its way. */
@inline
export function pseudoOrigins(kind: u32, side: u32, to: u32, isCapture: bool): u64 {
  return pseudoAttacks(select<u32>(PAWN_ORIGINS + side * 2 + <u32>isCapture, kind, kind == PAWN), to);
}
