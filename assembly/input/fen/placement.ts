// The first field of a FEN. The quick way spreads the letters over a grid without looking at them, then checks
// the grid as a whole; whatever it does not pass goes the careful way, which also says what is wrong.

import { Fault, Rules } from '../../abi';
import { BLACK_PIECE, Board, ELEPHANT, filesOf, HORSE, kindLetters, ranksOf } from '../../core/board';
import { ascii, bitsOf, byteAt, isBlank, LOWER, SEMICOLON, SLASH, ZERO } from '../../core/bytes';
import { BLOCK, Record } from '../../core/record';
import { guessRules, NO_RULES } from '../shape';

// What a byte leaves in the grid when it is neither a piece nor a gap.
const SEPARATOR: u32 = 0x40;
const TERMINATOR: u32 = 0x80;
const STRAY: u32 = 0xc0;

/** For each byte: what it leaves in the grid, and how far it moves on. */
const MARKS = memory.data(256);
const STEPS = memory.data(256);

/** A rank and its separator take a row. Spreading overshoots into the next grid, which is cleared after it. */
const GRID_BYTES: usize = 112;
const GRIDS = memory.data(<i32>(BLOCK * GRID_BYTES + 256), 16);
/** The bits of a grid that are checked, and what a well-formed grid has in them. */
const CHECKED = memory.data(<i32>GRID_BYTES, 16);
const EXPECTED = memory.data(<i32>GRID_BYTES, 16);

let preparedRules: i32 = NO_RULES;

function teachLetter(letter: u32, kind: u32): void {
  store<u8>(MARKS + letter, kind);
  store<u8>(MARKS + (letter | LOWER), kind | BLACK_PIECE);
}

export function preparePlacement(rules: Rules): void {
  if (rules == preparedRules) return;
  preparedRules = rules;
  const files = filesOf(rules);
  memory.fill(MARKS, <u8>STRAY, 256);
  memory.fill(MARKS, <u8>TERMINATOR, SLASH);
  memory.fill(STEPS, 1, 256);
  store<u8>(MARKS + SLASH, SEPARATOR);
  for (let gap: u32 = 1; gap <= 9; gap++) {
    store<u8>(MARKS + ZERO + gap, 0);
    store<u8>(STEPS + ZERO + gap, gap);
  }
  const letters = kindLetters(rules);
  for (let index = 0; index < letters.length; index++) teachLetter(letters.charCodeAt(index), index + 1);
  if (rules == Rules.Xiangqi) {
    teachLetter(ascii('H'), HORSE);
    teachLetter(ascii('E'), ELEPHANT);
  }

  const gridEnd = (files + 1) * ranksOf(rules);
  memory.fill(CHECKED, 0, GRID_BYTES);
  memory.fill(CHECKED, <u8>STRAY, gridEnd);
  memory.fill(EXPECTED, 0, GRID_BYTES);
  for (let at = files; at < gridEnd; at += files + 1) store<u8>(EXPECTED + at, SEPARATOR);
  store<u8>(EXPECTED + gridEnd - 1, TERMINATOR);
}


@inline
function spreadByte(to: usize, byte: usize): usize {
  store<u8>(to, load<u8>(byte, MARKS));
  return to + load<u8>(byte, STEPS);
}


@inline
function spreadFour(to: usize, bytes: u32): usize {
  to = spreadByte(spreadByte(to, bytes & 0xff), (bytes >> 8) & 0xff);
  return spreadByte(spreadByte(to, (bytes >> 16) & 0xff), bytes >> 24);
}

/** Spreads the text at `at` over the grid of record `index`, and returns where the placement seems to end. */
@inline
export function spreadPlacement(index: u32, at: usize): usize {
  const grid = GRIDS + index * GRID_BYTES;
  const none = i8x16.splat(0);
  v128.store(grid, none);
  v128.store(grid, none, 16);
  v128.store(grid, none, 32);
  v128.store(grid, none, 48);
  v128.store(grid, none, 64);
  v128.store(grid, none, 80);
  v128.store(grid, none, 96);
  let to = grid;
  let terminators: u32;
  do {
    terminators = bitsOf(i8x16.lt_s(v128.load(at), i8x16.splat(<i8>SLASH)));
    to = spreadFour(spreadFour(to, load<u32>(at)), load<u32>(at, 4));
    to = spreadFour(spreadFour(to, load<u32>(at, 8)), load<u32>(at, 12));
    at += 16;
  } while (!terminators && to < grid + GRID_BYTES);
  return at - 16 + ctz(terminators);
}


@inline
function misfits(grid: usize, offset: usize): v128 {
  return v128.xor(v128.and(v128.load(grid + offset), v128.load(CHECKED + offset)), v128.load(EXPECTED + offset));
}


@inline
function copyChessRanks(board: Board, grid: usize, rank: usize): void {
  const lower = v128.load64_zero(grid + (7 - rank) * 9);
  v128.store(board.squares + rank * 8, v128.load64_lane(grid + (6 - rank) * 9, lower, 1));
}


@inline
function copyXiangqiRanks(board: Board, grid: usize, rank: usize): void {
  v128.store(board.squares + rank * 9, v128.load(grid + (9 - rank) * 10));
  v128.store(board.squares + rank * 9 + 9, v128.load(grid + (8 - rank) * 10));
}

/** Moves the grid of record `index` to the board if it is well-formed. */
@inline
export function takeSpreadPlacement(index: u32, board: Board, rules: Rules): bool {
  const grid = GRIDS + index * GRID_BYTES;
  let wrong = v128.or(v128.or(misfits(grid, 0), misfits(grid, 16)), v128.or(misfits(grid, 32), misfits(grid, 48)));
  wrong = v128.or(wrong, misfits(grid, 64));
  if (rules == Rules.Chess) {
    copyChessRanks(board, grid, 0);
    copyChessRanks(board, grid, 2);
    copyChessRanks(board, grid, 4);
    copyChessRanks(board, grid, 6);
  } else {
    wrong = v128.or(wrong, v128.or(misfits(grid, 80), misfits(grid, 96)));
    copyXiangqiRanks(board, grid, 0);
    copyXiangqiRanks(board, grid, 2);
    copyXiangqiRanks(board, grid, 4);
    copyXiangqiRanks(board, grid, 6);
    copyXiangqiRanks(board, grid, 8);
  }
  return !v128.any_true(wrong);
}


@inline
export function endsField(at: usize, end: usize): bool {
  return at >= end || isBlank(byteAt(at)) || byteAt(at) == SEMICOLON;
}

function placePieces(record: Record, rules: Rules): usize {
  const files = filesOf(rules);
  const ranks = ranksOf(rules);
  let row: u32 = 0;
  let file: u32 = 0;
  let at = record.boardStart;
  record.board.clearSquares();
  for (; !endsField(at, record.boardEnd) && !record.fault; at++) {
    const byte = byteAt(at);
    const mark: u32 = load<u8>(MARKS + byte);
    if (mark == SEPARATOR) {
      if (file != files) record.fail(Fault.RankLength, at, file, row + 1);
      row++;
      file = 0;
    } else if (mark > SEPARATOR) {
      record.fail(Fault.UnknownLetter, at, byte);
    } else {
      if (row < ranks && file < files) record.board.place((ranks - 1 - row) * files + file, mark);
      file += load<u8>(STEPS + byte);
    }
  }
  if (at == record.boardStart) record.fail(Fault.EmptyBoard, at);
  if (row + 1 != ranks) record.fail(Fault.RankCount, at, row + 1, ranks);
  if (file != files) record.fail(Fault.RankLength, at, file, row + 1);
  return at;
}

/** The careful way. Returns where the placement ends. */
export function parsePlacement(record: Record, rules: Rules): usize {
  const end = placePieces(record, rules);
  if (!record.fault) return end;
  const likelyRules = guessRules(record.boardStart, record.boardEnd);
  if (likelyRules != NO_RULES && likelyRules != rules) {
    record.fault = Fault.WrongRules;
    record.found = likelyRules;
  }
  return end;
}
