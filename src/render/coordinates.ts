// What files, ranks and squares are called. A square is its mask bit, so rank 0 is at the bottom.

import type { BoardSize, RuleSet } from '../rules/index.js';

export interface Grid extends BoardSize {
  rules: RuleSet;
  /** `algebraic` is e4, with Xiangqi's ranks from 0. The others are (row,column), from (1,1) at the top left. */
  numbering: 'algebraic' | 'uva' | 'rows';
  /** Whether it is drawn as Black sees it. */
  isFlipped?: boolean;
}

export const countTo = (length: number): number[] => Array.from({ length }, (_, index) => index);

export const ranksFromTop = ({ height }: BoardSize): number[] => countTo(height).reverse();

export function fileLabel({ numbering }: Grid, file: number): string {
  return numbering === 'algebraic' ? String.fromCharCode(97 + file) : String(file + 1);
}

export function rankLabel({ numbering, rules, height }: Grid, rank: number): string {
  if (numbering !== 'algebraic') return String(height - rank);
  return String(rules === 'xiangqi' ? rank : rank + 1);
}

export function squareName(grid: Grid, square: number): string {
  const file = fileLabel(grid, square % grid.width);
  const rank = rankLabel(grid, Math.floor(square / grid.width));
  return grid.numbering === 'algebraic' ? file + rank : `(${rank},${file})`;
}

export function isDarkSquare({ width }: BoardSize, square: number): boolean {
  return ((square % width) + Math.floor(square / width)) % 2 === 0;
}
