// Moves as the core spells them.

import { analyze } from '../../library/analyze.js';
import { type Grid, range, squareName } from '../../rules/coordinates.js';
import { isGame } from '../../rules/index.js';
import type { BoardRecord } from './record.js';

export interface Move {
  text: string;
  from: number;
  to: number;
  /** The letter of the new piece in lower case, or empty. */
  promotion: string;
}

/** Reads UCI or ICCS. Returns null for a null move. */
export function parseMove(grid: Grid, text: string): Move | null {
  const algebraic: Grid = { ...grid, numbering: 'algebraic' };
  const squareNamed = (name: string): number =>
    range(grid.width * grid.height).findIndex((square) => squareName(algebraic, square) === name);
  const [from, to] = [squareNamed(text.slice(0, 2)), squareNamed(text.slice(2, 4))];
  return from < 0 ? null : { text, from, to, promotion: text.slice(4) };
}

export function legalMoves(grid: Grid, { rules, board }: Pick<BoardRecord, 'rules' | 'board'>): Move[] {
  if (!isGame(rules)) return [];
  return (analyze(board, { rules }).legalMoves ?? []).flatMap((text) => parseMove(grid, text) ?? []);
}
