// One board and all that is said about it, ready to draw.

import { type Grid, squareName } from '../rules/coordinates.js';
import { isGame } from '../rules/index.js';
import type { Notation, Piece, SideStyle } from '../rules/presentation.js';
import { pieceName } from '../rules/presentations.js';

/** The pieces on a board, by square. */
export interface Placement extends Grid, Notation {
  pieces: Piece[];
}

/** How many of a side's pieces attack each square. */
export interface Attackers extends SideStyle {
  counts: number[];
}

export interface KingStep {
  square: number;
  isOpen: boolean;
  /** The squares of the enemy pieces that forbid the step. */
  threats: number[];
  reason: string;
}

export interface King {
  square: number;
  checkers: number[];
  steps: KingStep[];
}

export interface Pin {
  pinned: number;
  king: number;
  /** The enemy pieces that would attack or face the king without the pinned piece. */
  pinners: number[];
  /** The end of `reason`, which follows the piece's name. */
  cause: string;
  reason: string;
}

/** What the page shows for the square under the pointer. */
export interface Inspection {
  square: number;
  /** The squares that the piece on `square` attacks. */
  attacks: number[];
  attackers: number[];
  summary: string;
}

export interface Scene extends Placement {
  isSafe: boolean[];
  sides: Attackers[];
  /** The side that is not to move. */
  enemy: Attackers;
  headline: string;
  facts: string[];
  remarks: string[];
  /** The mover's king, when it is in check or stalemated. */
  king: King | null;
  /** Where the board came from. This is the user's text, and must be escaped. */
  captions: string[];
}

/** `exposed` is unsafe although nothing attacks it yet: it lies behind the king, or faces the enemy general. */
export type EmptyMark = 'safe' | 'attacked' | 'exposed';

export function markOf({ pieces, isSafe, enemy }: Scene, square: number): EmptyMark | 'piece' {
  if (pieces[square]) return 'piece';
  if (isSafe[square]) return 'safe';
  return enemy.counts[square] ? 'attacked' : 'exposed';
}

/** What each mark on the scene's empty squares means. */
export function markMeanings(scene: Scene): [mark: EmptyMark, meaning: string][] {
  const { rules, enemy, pieces } = scene;
  const legend: [EmptyMark, string][] = [
    ['safe', 'safe'],
    ['attacked', `attacked by that many ${enemy.name ? `${enemy.name.toLowerCase()} ` : ''}pieces`],
  ];
  if (isGame(rules) && pieces.some((_, square) => markOf(scene, square) === 'exposed'))
    legend.push(['exposed', `unsafe once the ${pieceName(rules, 'K')} stands there`]);
  return legend;
}

export function stepsHeading(scene: Scene, { square, steps }: King): string {
  const king = `the ${pieceName(scene.rules, 'K')} on ${squareName(scene, square)}`;
  return steps.some(({ isOpen }) => isOpen) ? `The steps of ${king}` : `Why ${king} cannot move`;
}
