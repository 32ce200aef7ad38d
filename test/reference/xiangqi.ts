import { Board, DIAGONAL, KNIGHT_JUMPS, ORTHOGONAL, type Square, type Step } from './board.js';
import {
  analyse,
  army,
  belongsTo,
  enemyOf,
  forward,
  kindOf,
  type Position,
  type PositionReference,
  pieceOf,
  type Rules,
  relativeRank,
  type Side,
  sideOf,
} from './position.js';

const ALIASES: Record<string, string> = { H: 'N', h: 'n', E: 'B', e: 'b' };
const SIDES: Record<string, Side> = { w: 'w', r: 'w', b: 'b' };

// Ranks here count from 0 at the piece's own back rank.
const ADVISOR_POINTS = ['d0', 'f0', 'e1', 'd2', 'f2'];
const ELEPHANT_POINTS = ['c0', 'g0', 'a2', 'e2', 'i2', 'c4', 'g4'];
const SOLDIER_POINTS_BEFORE_RIVER = ['a3', 'c3', 'e3', 'g3', 'i3', 'a4', 'c4', 'e4', 'g4', 'i4'];

const ELEPHANT_JUMPS = DIAGONAL.map(([files, ranks]): Step => [2 * files, 2 * ranks]);
const ALONG_FILE = ORTHOGONAL.filter(([files]) => files === 0);
const SIDEWAYS = ORTHOGONAL.filter(([, ranks]) => ranks === 0);

function inPalace(board: Board, square: Square, side: Side): boolean {
  return board.file(square) >= 3 && board.file(square) <= 5 && relativeRank(board, square, side) <= 2;
}

function pastRiver(board: Board, square: Square, side: Side): boolean {
  return relativeRank(board, square, side) >= 5;
}

/** Half of a jump, rounded towards its start, is the horse's leg or the elephant's eye. */
function unblockedJumps(board: Board, from: Square, jumps: readonly Step[]): Square[] {
  const free = jumps.filter(([files, ranks]) => {
    const halfway = board.step(from, [Math.trunc(files / 2), Math.trunc(ranks / 2)]);
    return halfway !== undefined && board.isEmpty(halfway);
  });
  return board.steps(from, free);
}

function cannonAttacks(board: Board, from: Square): Square[] {
  return ORTHOGONAL.flatMap((step) => {
    const screen = board.firstPiece(from, step);
    return screen === undefined ? [] : board.ray(screen, step);
  });
}

function attacks(board: Board, from: Square): Square[] {
  const piece = board.at(from);
  const side = sideOf(piece);
  switch (kindOf(piece)) {
    case 'P':
      return board.steps(from, [[0, forward(side)], ...(pastRiver(board, from, side) ? SIDEWAYS : [])]);
    case 'N':
      return unblockedJumps(board, from, KNIGHT_JUMPS);
    case 'B':
      return unblockedJumps(board, from, ELEPHANT_JUMPS).filter((to) => !pastRiver(board, to, side));
    case 'R':
      return board.rays(from, ORTHOGONAL);
    case 'C':
      return cannonAttacks(board, from);
    case 'A':
      return board.steps(from, DIAGONAL).filter((to) => inPalace(board, to, side));
    case 'K':
      return board.steps(from, ORTHOGONAL).filter((to) => inPalace(board, to, side));
    default:
      throw new Error(`not a Xiangqi piece: ${piece}`);
  }
}

function facing(board: Board, square: Square, side: Side): Square[] {
  return ALONG_FILE.map((step) => board.firstPiece(square, step))
    .filter((first) => first !== undefined)
    .filter((first) => board.at(first) === pieceOf(enemyOf(side), 'K'));
}

function isMisplaced(board: Board, square: Square): boolean {
  const side = sideOf(board.at(square));
  const point = `${'abcdefghi'[board.file(square)]}${relativeRank(board, square, side)}`;
  switch (kindOf(board.at(square))) {
    case 'K':
      return !inPalace(board, square, side);
    case 'A':
      return !ADVISOR_POINTS.includes(point);
    case 'B':
      return !ELEPHANT_POINTS.includes(point);
    case 'P':
      return !pastRiver(board, square, side) && !SOLDIER_POINTS_BEFORE_RIVER.includes(point);
    default:
      return false;
  }
}

function destinations(board: Board, from: Square): Square[] {
  const piece = board.at(from);
  const captures = attacks(board, from).filter((to) => belongsTo(board.at(to), enemyOf(sideOf(piece))));
  // Only the cannon moves in one way and captures in another.
  const reach = kindOf(piece) === 'C' ? board.rays(from, ORTHOGONAL) : attacks(board, from);
  return [...captures, ...reach.filter((to) => board.isEmpty(to))];
}

function candidates({ board, turn }: Position): Position[] {
  return army(board, turn).flatMap((from) =>
    destinations(board, from).map((to) => ({ board: board.move(from, to), turn: enemyOf(turn) })),
  );
}

function parse(fen: string): Position {
  const [placement = '', side = 'w'] = fen.trim().split(/\s+/);
  const turn = SIDES[side];
  if (!turn) throw new Error(`not a side: ${side}`);
  const normalised = [...placement].map((char) => ALIASES[char] ?? char).join('');
  return { board: Board.fromPlacement(normalised, 9, 10), turn };
}

function format({ board, turn }: Position): string {
  return `${board.toPlacement()} ${turn} - -`;
}

export const xiangqi: Rules<Position> = { parse, format, attacks, facing, isMisplaced, candidates };

export function referenceXiangqi(fen: string): PositionReference {
  return analyse(xiangqi, parse(fen));
}
