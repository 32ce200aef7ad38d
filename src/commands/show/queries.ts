// Facts about a board that no column holds. The rules live in the core, so each is found by analysing an altered board.

import { Input, Output } from '../../../assembly/abi.js';
import { encodePlan } from '../../engine/plan.js';
import { sharedCore } from '../../engine/shared-core.js';
import { toUtf8 } from '../../engine/utf8.js';
import { analyze, type PositionAnalysis } from '../../library/analyze.js';
import type { Placement } from '../../render/scene.js';
import { type Grid, mapRanks, squaresOf } from '../../rules/coordinates.js';
import { type GameRules, isGame, RULE_SETS, type RuleSet } from '../../rules/index.js';
import { isWhite, type Piece } from '../../rules/presentation.js';
import { PRESENTATIONS } from '../../rules/presentations.js';

export interface Position extends Placement {
  analysis: PositionAnalysis;
  whiteMoves: boolean;
}

/** The piece on each square of a well-formed board. */
export function readPieces(rules: RuleSet, board: string): Piece[] {
  const core = sharedCore();
  const bytes = toUtf8(board);
  core.load(encodePlan({ rules, input: Input.Board, output: Output.Values, planes: ['pieces'] }), bytes);
  const { planes } = core.processFirst();
  const { pieceKinds, sides } = RULE_SETS[rules];
  const letters = sides > 1 ? pieceKinds + pieceKinds.toLowerCase() : pieceKinds;
  const area = planes.length / letters.length;
  const pieces = new Array<Piece>(area).fill('');
  for (let at = 0; at < planes.length; at++) {
    if (planes[at]) pieces[at % area] = letters.charAt(Math.floor(at / area));
  }
  return pieces;
}

/** A mask as a flag for each square. It is read as text, since a shift for each square is quadratic on a large board. */
export function bitsOf(mask: bigint, area: number): boolean[] {
  const digits = mask.toString(2);
  return Array.from({ length: area }, (_, square) => digits[digits.length - 1 - square] === '1');
}

export const kingSquare = ({ pieces }: Placement, white: boolean): number => pieces.indexOf(white ? 'K' : 'k');

/** The ranks from the top, with slashes between them and one character for each square. */
function formatRanks(grid: Grid, pieces: Piece[]): string {
  const { emptySquare } = PRESENTATIONS[grid.rules];
  return mapRanks(grid, pieces, (rank) => rank.map((piece) => piece || emptySquare).join('')).join('/');
}

/** Changes one square in a text of the form that `formatRanks` writes. */
export function withPiece({ rules, width, height }: Grid, text: string, square: number, piece: Piece): string {
  const at = (height - 1 - Math.floor(square / width)) * (width + 1) + (square % width);
  return text.slice(0, at) + (piece || PRESENTATIONS[rules].emptySquare) + text.slice(at + 1);
}

/** Analyses some pieces on a game's board. `state` is the rest of the FEN. */
export function analyzePosition(grid: Grid, pieces: Piece[], state = 'w'): PositionAnalysis {
  const placement = formatRanks(grid, pieces).replace(/1+/g, (gap) => String(gap.length));
  return analyze(`${placement} ${state}`, { rules: grid.rules as GameRules });
}

/**
 * Finds what a piece would attack from `from`, on a board with one side. Every piece adds to the counts there, so they
 * are compared with the counts for a pawn, which blocks lines just as much, and whose own attacks nothing can block.
 */
function oneSidedAttacks(board: Placement, from: number): (piece: Piece) => number[] {
  const rules = board.rules as Exclude<RuleSet, GameRules>;
  const countsWith = (text: string, piece: Piece): number[] =>
    analyze(withPiece(board, text, from, piece), { rules }).counts;
  const text = formatRanks(board, board.pieces);
  const withPawn = countsWith(text, 'P');
  const pawnAlone = countsWith(formatRanks(board, Array(board.pieces.length).fill('')), 'P');
  return (piece) => {
    const squares: number[] = [];
    countsWith(text, piece).forEach((count, square) => {
      if (count + (pawnAlone[square] as number) > (withPawn[square] as number)) squares.push(square);
    });
    return squares;
  };
}

/** The squares that one piece attacks. In a game, that is its side's map once every other piece is an enemy pawn. */
export function attacksOf(board: Placement, from: number): number[] {
  const attacker = board.pieces[from] as Piece;
  if (!isGame(board.rules)) return oneSidedAttacks(board, from)(attacker);
  const blocker = isWhite(attacker) ? 'p' : 'P';
  const pieces = board.pieces.map((piece, square) => (square === from ? piece : piece && blocker));
  const { whiteAttacks, blackAttacks } = analyzePosition(board, pieces);
  return squaresOf(isWhite(attacker) ? whiteAttacks : blackAttacks);
}

/** The squares of the pieces, of either side, that attack a square. */
export function attackersOf(board: Placement, square: number): number[] {
  const { rules, pieces } = board;
  if (isGame(rules))
    return pieces.flatMap((piece, from) => (piece && attacksOf(board, from).includes(square) ? from : []));
  // There may be a million pieces. But attacks are symmetric here, so each kind is looked for from the square.
  const attacksFrom = oneSidedAttacks(board, square);
  return [...RULE_SETS[rules].pieceKinds].flatMap((kind) => attacksFrom(kind).filter((from) => pieces[from] === kind));
}

/** Whether a piece stands where its kind never can, judged with nothing else on the board but kings at home. */
export function isMisplaced(board: Placement, square: number): boolean {
  const pieces = board.pieces.map((piece, at) => (at === square ? piece : ''));
  for (const [king, home] of Object.entries({ K: 4, k: pieces.length - board.width + 4 })) {
    if (pieces[square] !== king) pieces[home === square ? home - 1 : home] = king;
  }
  return analyzePosition(board, pieces).flaw === 'placement';
}

/** For a legal position: the enemy pieces that would attack or face the mover's king on each of `squares`. */
export function threatsOn({ board, rules }: PositionAnalysis, squares: readonly number[]): number[][] {
  // `threatsAt` asks about the board that the core analysed last.
  analyze(board, { rules });
  return squares.map((square) => squaresOf(sharedCore().threatsAt(square)));
}
