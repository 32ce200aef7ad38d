// TopCoder's ChessCover: 1 to 10 rows of 1 to 10 squares, with any pieces on any number of them.

import { range } from '../coordinates.js';
import { chunkSizes, type Problem, withoutChunks } from '../problem.js';
import type { SeededRandom } from '../random.js';

const MAX_SIDE = 10;
const KINDS = 'QRBKP';
const EMPTY = 'U';

const SIZES = range(MAX_SIDE ** 2)
  .map((index) => ({ width: 1 + (index % MAX_SIDE), height: 1 + Math.floor(index / MAX_SIDE) }))
  .sort((a, b) => a.width * a.height - b.width * b.height);

/** On a crowded board nearly every square is attacked twice, which hides a mistake. So most boards are sparse. */
function randomBoard(width: number, height: number, random: SeededRandom): string {
  const area = width * height;
  const sparse = [random.int(2), 1, 2, 2, 3, 4];
  const pieces = random.pick([...sparse, random.int(area) >> 2, random.int(area), area - random.int(3)]);
  // Short-range pieces stand in the way of the long ones, and cover little themselves.
  const kinds = random.pick([KINDS, KINDS, random.pick(KINDS), random.pick('QRB') + random.pick(['P', 'K', 'PPK'])]);
  const squares = random.shuffle(range(area).map((square) => (square < pieces ? random.pick(kinds) : EMPTY)));
  return range(height)
    .map((row) => squares.slice(row * width, (row + 1) * width).join(''))
    .join('\n');
}

/** Each hundred cases have every size. Later hundreds are shuffled, so that small boards follow large ones. */
function* cases(count: number, random: SeededRandom): Iterable<string> {
  for (let made = 0; made < count; made += SIZES.length) {
    const sizes = made || count < SIZES.length ? random.shuffle(SIZES) : SIZES;
    for (const { width, height } of sizes.slice(0, count - made)) yield randomBoard(width, height, random);
  }
}

function split(text: string): string[] {
  const rowsOf = (board: string): string => (board.match(/[A-Z]+/g) ?? []).join('\n');
  const spaced = text
    .toUpperCase()
    .replace(/\r\n?/g, '\n')
    .replace(/^.*[/"].*$/gm, '\n$&\n');
  return spaced
    .split(/\n[^A-Z\n]*\n/)
    .map(rowsOf)
    .filter(Boolean);
}

function* withoutRows(rows: string[]): Iterable<string> {
  if (rows.length > 1) for (const kept of withoutChunks(rows)) yield kept.join('\n');
}

function* withoutColumns(rows: string[]): Iterable<string> {
  const width = rows[0]?.length ?? 0;
  for (const size of chunkSizes(width > 1 ? width : 0))
    for (let start = 0; start < width; start += size)
      yield rows.map((row) => row.slice(0, start) + row.slice(start + size)).join('\n');
}

const piecesOf = (board: string): number[] => Array.from(board.matchAll(/[QRBKP]/g), ({ index }) => index);

function withOnly(board: string, pieces: number[]): string {
  const kept = new Set(pieces);
  return board.replace(/[QRBKP]/g, (piece, at: number) => (kept.has(at) ? piece : EMPTY));
}

function* reductions(board: string): Iterable<string> {
  const rows = board.split('\n');
  yield* withoutRows(rows);
  yield* withoutColumns(rows);
  for (const kept of withoutChunks(piecesOf(board))) yield withOnly(board, kept);
}

/** The board with only one or two of its pieces, or without both rows and columns, which keeps a diagonal whole. */
function* variations(board: string): Iterable<string> {
  const pieces = piecesOf(board);
  if (pieces.length > 1) for (const piece of pieces) yield withOnly(board, [piece]);
  if (pieces.length > 2)
    for (const [index, piece] of pieces.entries())
      for (const other of pieces.slice(0, index)) yield withOnly(board, [piece, other]);
  for (const lower of withoutRows(board.split('\n'))) yield* withoutColumns(lower.split('\n'));
}

export const CHESSCOVER_PROBLEM: Problem = {
  rules: 'chesscover',
  format: 'grid',
  cases,
  split,
  reductions,
  variations,
  asOperand: (board) => `{"${board.replaceAll('\n', '","')}"}`,
};
