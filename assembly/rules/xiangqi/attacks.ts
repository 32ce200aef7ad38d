// What pieces attack. Leapers are handled a set at a time; chariots and cannons one at a time, by table.

import { WHITE } from '../../core/board';
import {
  beside,
  bit,
  complement,
  down,
  east,
  FIRST_FILE,
  highHalf,
  lowHalf,
  POINTS,
  pointsBelow,
  up,
  upAndDown,
  west,
} from './bitboard';
import { ADVISOR, CANNON, CHARIOT, ELEPHANT, GENERAL, HORSE, SOLDIER } from './pieces';

const HALVES = memory.data<u64>([0x1fff_ffff_ffff, 0, 0, 0x1fff_ffff_ffff], 16);
/**
 *     Red's               Black's
 * 9   . . . . . . . . .   . . . # # # . . .
 * 8   . . . . . . . . .   . . . # # # . . .
 * 7   . . . . . . . . .   . . . # # # . . .
 * 6   . . . . . . . . .   . . . . . . . . .
 * 5   . . . . . . . . .   . . . . . . . . .
 * 4   . . . . . . . . .   . . . . . . . . .
 * 3   . . . . . . . . .   . . . . . . . . .
 * 2   . . . # # # . . .   . . . . . . . . .
 * 1   . . . # # # . . .   . . . . . . . . .
 * 0   . . . # # # . . .   . . . . . . . . .
 *     a b c d e f g h i   a b c d e f g h i
 */
const PALACES = memory.data<u64>([0xe0_7038, 0, 0, 0x381_c0e0_0000], 16);

export function halfOf(side: u32): v128 {
  return v128.load(side * 16, HALVES);
}

function palaceOf(side: u32): v128 {
  return v128.load(side * 16, PALACES);
}

/**
 * Where Red's advisors, elephants and soldiers can ever stand; then the same for Black, upside down.
 *
 *     ADVISOR_POINTS       ELEPHANT_POINTS      SOLDIER_POINTS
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
const ADVISOR_POINTS = memory.data<u64>([0xa02028, 0, 0, 0x28080a00000], 16);
const ELEPHANT_POINTS = memory.data<u64>([0x44004440044, 0, 0, 0x44004440044], 16);
const SOLDIER_POINTS = memory.data<u64>([0x155aa8000000, 0x1fffffffffff, 0x1fffffffffff, 0x2ab55], 16);

/** `kind` is a soldier, an elephant, an advisor or the general. */
export function legalPointsOf(kind: u32, side: u32): v128 {
  if (kind == GENERAL) return palaceOf(side);
  return v128.load((kind == SOLDIER ? SOLDIER_POINTS : kind == ADVISOR ? ADVISOR_POINTS : ELEPHANT_POINTS) + side * 16);
}

/** For a chariot, then a cannon; each place on a line of ten; each way to fill that line: what it attacks. */
const LINE_ATTACKS = memory.data(2 * 10 * 1024 * 2, 2);
const CANNON_LINES: usize = 10 * 1024 * 2;
/** For each point: its rank and file. */
const CROSSES = memory.data(<i32>(POINTS * 16), 16);
let areTablesFilled = false;

function walkLine(from: i32, filled: u32, screens: u32): u32 {
  let attacks: u32 = 0;
  for (let step = -1; step <= 1; step += 2) {
    let passed: u32 = 0;
    for (let at = from + step; <u32>at < 10 && passed <= screens; at += step) {
      if (passed == screens) attacks |= 1 << at;
      passed += (filled >> at) & 1;
    }
  }
  return attacks;
}

/** Filling the tables takes about a millisecond, which other rule sets should not pay. */
export function prepareAttacks(): void {
  if (areTablesFilled) return;
  areTablesFilled = true;
  for (let entry: u32 = 0; entry < 10 * 1024; entry++) {
    store<u16>(LINE_ATTACKS + entry * 2, walkLine(entry >> 10, entry, 0));
    store<u16>(LINE_ATTACKS + entry * 2, walkLine(entry >> 10, entry, 1), CANNON_LINES);
  }
  for (let point: u32 = 0; point < POINTS; point++) {
    v128.store(point * 16, sliderAttacks(point, false, i64x2.splat(0)), CROSSES);
  }
}

export function crossOf(point: u32): v128 {
  return v128.load(point * 16, CROSSES);
}

/** The points strictly between two that share a rank or a file. */
export function between(first: u32, second: u32): v128 {
  return v128.and(v128.and(crossOf(first), crossOf(second)), v128.xor(pointsBelow(first), pointsBelow(second)));
}

/**
 * Multiplying by this moves a file's five bits next to each other at bit 32, or five such bits back to a file. It adds
 * copies that are 8 bits apart, while a file's bits are 9 apart, so each rank lands one bit after the rank below:
 *
 *   rank        0    1    2    3    4
 *   its bit     0    9   18   27   36
 *   shifted by 32   24   16    8    0
 *   lands on   32   33   34   35   36
 */
const TRANSPOSE: u64 = 0x01_0101_0101;

export function rankOf(point: u32): u32 {
  return (point * 57) >> 9;
}

function gatherFile(half: u64, file: u32): u32 {
  return (<u32>((((half >> file) & FIRST_FILE) * TRANSPOSE) >> 32)) & 31;
}

function spreadFile(bits: u32, file: u32): u64 {
  return ((<u64>bits * TRANSPOSE) & FIRST_FILE) << file;
}


@inline
export function fileAttacks(point: u32, isCannon: bool, occupied: v128): v128 {
  const rank = rankOf(point);
  const file = point - rank * 9;
  const filled = gatherFile(lowHalf(occupied), file) | (gatherFile(highHalf(occupied), file) << 5);
  const attacks: u32 = load<u16>(<usize>isCannon * CANNON_LINES + (rank * 1024 + filled) * 2, LINE_ATTACKS);
  return i64x2(spreadFile(attacks & 31, file), spreadFile(attacks >> 5, file));
}


@inline
export function sliderAttacks(point: u32, isCannon: bool, occupied: v128): v128 {
  const rank = rankOf(point);
  const half = <u32>(rank >= 5);
  const shift = rank * 9 - half * 45;
  const filled = (<u32>(select<u64>(highHalf(occupied), lowHalf(occupied), half) >> shift)) & 511;
  const attacks: u64 = load<u16>(
    <usize>isCannon * CANNON_LINES + ((point - rank * 9) * 1024 + filled) * 2,
    LINE_ATTACKS,
  );
  const alongRank = v128.and(i64x2.splat((attacks & 511) << shift), halfOf(half));
  return v128.or(alongRank, fileAttacks(point, isCannon, occupied));
}

/** Two points east or west, where the point between is empty. */
function twoSteps(points: v128, empty: v128): v128 {
  return v128.or(east(v128.and(east(points), empty)), west(v128.and(west(points), empty)));
}


@inline
export function horseAttacks(horses: v128, empty: v128): v128 {
  const sideways = twoSteps(horses, empty);
  const upwards = v128.or(beside(v128.and(up(horses), empty)), sideways);
  const downwards = v128.or(beside(v128.and(down(horses), empty)), sideways);
  return v128.or(up(upwards), down(downwards));
}

/** Where a horse would have to stand to attack these points: its leg is diagonally next to its target. */
@inline
export function horseOrigins(targets: v128, empty: v128): v128 {
  const above = up(targets);
  const below = down(targets);
  const sideways = twoSteps(v128.or(above, below), empty);
  return v128.or(sideways, v128.or(up(v128.and(beside(above), empty)), down(v128.and(beside(below), empty))));
}


@inline
export function elephantAttacks(elephants: v128, side: u32, empty: v128): v128 {
  return v128.and(v128.or(up(twoSteps(up(elephants), empty)), down(twoSteps(down(elephants), empty))), halfOf(side));
}

export function advisorAttacks(advisors: v128, side: u32): v128 {
  return v128.and(upAndDown(beside(advisors)), palaceOf(side));
}

export function generalAttacks(generals: v128, side: u32): v128 {
  return v128.and(v128.or(upAndDown(generals), beside(generals)), palaceOf(side));
}

export function soldierAttacks(soldiers: v128, side: u32): v128 {
  return v128.or(side == WHITE ? up(soldiers) : down(soldiers), beside(v128.andnot(soldiers, halfOf(side))));
}


@inline
export function attacksOf(kind: u32, side: u32, point: u32, occupied: v128): v128 {
  if (kind == CHARIOT || kind == CANNON) return sliderAttacks(point, kind == CANNON, occupied);
  if (kind == SOLDIER) return soldierAttacks(bit(point), side);
  if (kind == HORSE) return horseAttacks(bit(point), complement(occupied));
  if (kind == ELEPHANT) return elephantAttacks(bit(point), side, complement(occupied));
  return kind == ADVISOR ? advisorAttacks(bit(point), side) : generalAttacks(bit(point), side);
}
