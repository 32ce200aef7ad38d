// Questions that have no column. The rules live in the core, so each is answered by giving it a board made to order.

import { Input, Output } from '../../../assembly/abi.js';
import { encodePlan } from '../../engine/plan.js';
import { toUtf8 } from '../../engine/utf8.js';
import { analysisCore, analyze, type PositionAnalysis } from '../../library/analyze.js';
import { countTo, type Grid } from '../../render/coordinates.js';
import { isWhite, type Piece } from '../../render/scene.js';
import { type BoardSize, type GameRules, RULE_SETS, type RuleSet } from '../../rules/index.js';

/** The piece on each square of a well-formed board. */
export function readPieces(rules: RuleSet, board: string): Piece[] {
  const core = analysisCore();
  const bytes = toUtf8(board);
  core.setPlan(encodePlan({ rules, input: Input.Board, output: Output.Values, planes: ['pieces'] }));
  core.input(bytes.length).set(bytes);
  const { planes } = core.processFirst();
  const kinds = RULE_SETS[rules].pieceKinds;
  const letters = rules === 'chesscover' ? kinds : kinds + kinds.toLowerCase();
  const area = planes.length / letters.length;
  const pieces = new Array<Piece>(area).fill('');
  for (let at = 0; at < planes.length; at++) {
    if (planes[at]) pieces[at % area] = letters.charAt(Math.floor(at / area));
  }
  return pieces;
}

/** A flag for each square. Goes through text, since a shift for each square is quadratic on a large board. */
export function bitsOf(mask: bigint, area: number): boolean[] {
  const digits = mask.toString(2);
  return Array.from({ length: area }, (_, square) => digits[digits.length - 1 - square] === '1');
}

export function squaresOf(mask: bigint | null): number[] {
  return [...(mask ?? 0n).toString(2)].reverse().flatMap((digit, square) => (digit === '1' ? [square] : []));
}

/** The ranks from the top, with slashes between. */
function rowsOf({ width, height }: BoardSize, pieces: readonly Piece[], empty: string): string {
  const files = countTo(width);
  return countTo(height)
    .reverse()
    .map((rank) => files.map((file) => pieces[rank * width + file] || empty).join(''))
    .join('/');
}

function analyzePieces(rules: GameRules, pieces: readonly Piece[]): PositionAnalysis {
  const placement = rowsOf(RULE_SETS[rules].size, pieces, '.').replace(/\.+/g, (gap) => String(gap.length));
  return analyze(`${placement} w`, { rules });
}

/** The rows of a ChessCover board as the `board` column has them, with one square changed. */
export function withCoverPiece({ width, height }: Grid, board: string, square: number, piece: Piece): string {
  const at = (height - 1 - Math.floor(square / width)) * (width + 1) + (square % width);
  return board.slice(0, at) + (piece || 'U') + board.slice(at + 1);
}

/**
 * Finds what a piece would attack from `from` on a ChessCover board. Every piece there adds to the counts, so they are
 * compared with those for a pawn, which stands in the way just as much, and whose own attacks nothing can block.
 */
function coverProbe(grid: Grid, pieces: readonly Piece[], from: number): (piece: Piece) => number[] {
  const countsWith = (board: string, piece: Piece): number[] =>
    analyze(withCoverPiece(grid, board, from, piece), { rules: 'chesscover' }).counts;
  const board = rowsOf(grid, pieces, 'U');
  const withPawn = countsWith(board, 'P');
  const ofPawn = countsWith(rowsOf(grid, [], 'U'), 'P');
  return (piece) => {
    const squares: number[] = [];
    countsWith(board, piece).forEach((count, square) => {
      if (count + (ofPawn[square] as number) > (withPawn[square] as number)) squares.push(square);
    });
    return squares;
  };
}

/** What one piece attacks. In a game, that is its side's map once every other piece is an enemy in its way. */
export function attacksOf(grid: Grid, pieces: readonly Piece[], from: number): number[] {
  if (grid.rules === 'chesscover') return coverProbe(grid, pieces, from)(pieces[from] as Piece);
  const white = isWhite(pieces[from] as Piece);
  const alone = pieces.map((piece, square) => (square === from || !piece ? piece : white ? 'p' : 'P'));
  const { whiteAttacks, blackAttacks } = analyzePieces(grid.rules, alone);
  return squaresOf(white ? whiteAttacks : blackAttacks);
}

/** The pieces, of either side, that attack a square. */
export function attackersOf(grid: Grid, pieces: readonly Piece[], square: number): number[] {
  if (grid.rules !== 'chesscover')
    return pieces.flatMap((piece, from) => (piece && attacksOf(grid, pieces, from).includes(square) ? [from] : []));
  // There may be a million pieces; but each kind attacks alike in both directions, so the square can look for them.
  const attacksFromSquare = coverProbe(grid, pieces, square);
  return [...RULE_SETS.chesscover.pieceKinds].flatMap((kind) =>
    attacksFromSquare(kind).filter((from) => pieces[from] === kind),
  );
}

/** Whether a piece stands where its kind never can, judged with nothing else on the board but kings at home. */
export function isMisplaced(rules: GameRules, piece: Piece, square: number): boolean {
  const { width, height } = RULE_SETS[rules].size;
  const pieces = new Array<Piece>(width * height).fill('');
  pieces[square] = piece;
  for (const [king, home] of Object.entries({ K: 4, k: width * (height - 1) + 4 })) {
    if (piece !== king) pieces[home === square ? home - 1 : home] = king;
  }
  return analyzePieces(rules, pieces).flaw === 'placement';
}

/** For a legal position: the enemy pieces that would attack or face the mover's king on each of `squares`. */
export function threatsOn({ board, rules }: PositionAnalysis, squares: readonly number[]): number[][] {
  analyze(board, { rules });
  return squares.map((square) => squaresOf(analysisCore().threatsAt(square)));
}
