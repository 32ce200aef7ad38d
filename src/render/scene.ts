// One board and all that is said about it, ready to draw.

import type { RuleSet } from '../rules/index.js';
import { type Grid, squareName } from './coordinates.js';

/** A letter of `PIECE_KINDS`, in lower case for Black; or '' for none. */
export type Piece = string;

export interface Attackers {
  /** Empty in ChessCover, which has one side. */
  name: string;
  counts: number[];
}

export interface KingStep {
  square: number;
  isOpen: boolean;
  /** The squares of the enemy pieces that forbid it. */
  threats: number[];
  reason: string;
}

export interface King {
  name: string;
  square: number;
  checkers: number[];
  steps: KingStep[];
}

export interface Pin {
  pinned: number;
  king: number;
  /** The enemy pieces that would attack or face the king without it. */
  pinners: number[];
  reason: string;
}

/** What concerns one square. */
export interface Inspection {
  square: number;
  /** Of the piece on it. */
  attacks: number[];
  attackers: number[];
  summary: string;
}

/** Arrays have an entry for each square. */
export interface Scene extends Grid {
  pieces: Piece[];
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
export type Mark = EmptyMark | 'piece';

export function markOf({ pieces, isSafe, enemy }: Scene, square: number): Mark {
  if (pieces[square]) return 'piece';
  if (isSafe[square]) return 'safe';
  return enemy.counts[square] ? 'attacked' : 'exposed';
}

/** What each mark on the scene's empty squares means. */
export function legendOf(scene: Scene): [mark: EmptyMark, meaning: string][] {
  const { rules, enemy, pieces } = scene;
  const legend: [EmptyMark, string][] = [
    ['safe', 'safe'],
    ['attacked', `attacked by that many ${enemy.name ? `${enemy.name.toLowerCase()} ` : ''}pieces`],
  ];
  if (rules !== 'chesscover' && pieces.some((_, square) => markOf(scene, square) === 'exposed'))
    legend.push(['exposed', `unsafe once the ${pieceName(rules, 'K')} stands there`]);
  return legend;
}

export function stepsHeading(scene: Scene, { name, square, steps }: King): string {
  const king = `the ${name} on ${squareName(scene, square)}`;
  return steps.some(({ isOpen }) => isOpen) ? `The steps of ${king}` : `Why ${king} cannot move`;
}

export const RULE_TITLES: Record<RuleSet, string> = { chesscover: 'ChessCover', xiangqi: 'Xiangqi', chess: 'Chess' };

const PIECE_NAMES: Record<RuleSet, Record<string, string>> = {
  chesscover: { P: 'pawn', K: 'knight', B: 'bishop', R: 'rook', Q: 'queen' },
  xiangqi: { P: 'soldier', N: 'horse', B: 'elephant', R: 'chariot', C: 'cannon', A: 'advisor', K: 'general' },
  chess: { P: 'pawn', N: 'knight', B: 'bishop', R: 'rook', Q: 'queen', K: 'king' },
};

export const isWhite = (piece: Piece): boolean => piece < 'a';

export const pieceName = (rules: RuleSet, piece: Piece): string => PIECE_NAMES[rules][piece.toUpperCase()] as string;

export function sideName(rules: RuleSet, white: boolean): string {
  if (!white) return 'Black';
  return rules === 'xiangqi' ? 'Red' : 'White';
}
