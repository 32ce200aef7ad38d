// The names of files, ranks and squares. A square is the index of its mask bit, so rank 0 is at the bottom.

import { type BoardSize, RULE_SETS, type RuleSet } from './index.js';

export interface Grid extends BoardSize {
  rules: RuleSet;
  /** `algebraic` is as in e4. `row-column` counts from (1,1) at the top left. */
  numbering: 'algebraic' | 'row-column';
  /** Whether the board is drawn from Black's side. */
  isFlipped?: boolean;
}

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export function squaresOf(mask: bigint | null): number[] {
  return [...(mask ?? 0n).toString(2)].reverse().flatMap((digit, square) => (digit === '1' ? [square] : []));
}

/** Maps each rank, from the top, and its part of `cells`, which has an item for each square. */
export function mapRanks<Cell, Row>(size: BoardSize, cells: Cell[], map: (cells: Cell[], rank: number) => Row): Row[] {
  const ranks = range(size.height).reverse();
  return ranks.map((rank) => map(cells.slice(rank * size.width, (rank + 1) * size.width), rank));
}

export function fileLabel({ numbering }: Grid, file: number): string {
  return numbering === 'algebraic' ? String.fromCharCode(97 + file) : String(file + 1);
}

export function rankLabel({ numbering, rules, height }: Grid, rank: number): string {
  return String(numbering === 'algebraic' ? rank + RULE_SETS[rules].firstRank : height - rank);
}

export function squareName(grid: Grid, square: number): string {
  const file = fileLabel(grid, square % grid.width);
  const rank = rankLabel(grid, Math.floor(square / grid.width));
  return grid.numbering === 'algebraic' ? file + rank : `(${rank},${file})`;
}
