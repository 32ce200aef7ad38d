// Questions that have no column. The rules live in the core, so each is answered by giving it a board made to order.

import { Input, Output } from '../../assembly/abi.js';
import { analysisCore, analyze, type PositionAnalysis } from '../engine/analyze.js';
import { encodePlan } from '../engine/plan.js';
import { toUtf8 } from '../engine/utf8.js';
import { isWhite, type Piece } from '../render/scene.js';
import type { GameRules } from '../schema/rule-sets.js';
import { RULE_SETS, type RuleSet } from '../schema/rule-sets.js';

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

function analyzePieces(rules: GameRules, pieces: readonly Piece[]): PositionAnalysis {
  const { width, height } = RULE_SETS[rules].size;
  const ranks = Array.from({ length: height }, (_, rank) =>
    pieces
      .slice(rank * width, (rank + 1) * width)
      .map((piece) => piece || '.')
      .join('')
      .replace(/\.+/g, (gap) => String(gap.length)),
  );
  return analyze(`${ranks.reverse().join('/')} w`, { rules });
}

/** What one piece attacks: its side's map, once every other piece is an enemy that only stands in the way. */
export function attacksOf(rules: GameRules, pieces: readonly Piece[], from: number): number[] {
  const white = isWhite(pieces[from] as Piece);
  const alone = pieces.map((piece, square) => (square === from || !piece ? piece : white ? 'p' : 'P'));
  const { whiteAttacks, blackAttacks } = analyzePieces(rules, alone);
  return squaresOf(white ? whiteAttacks : blackAttacks);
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
