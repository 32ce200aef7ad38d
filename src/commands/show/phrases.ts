// What the explanations call the pieces of a board.

import { type Grid, squareName } from '../../render/coordinates.js';
import { isWhite, type Piece, pieceName, sideName } from '../../render/scene.js';

export function listed(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : (items[0] ?? '');
}

export class Namer {
  readonly grid: Grid;
  readonly pieces: readonly Piece[];

  constructor(grid: Grid, pieces: readonly Piece[]) {
    this.grid = grid;
    this.pieces = pieces;
  }

  at(square: number): Piece {
    return this.pieces[square] as Piece;
  }

  where(test: (piece: Piece, square: number) => boolean): number[] {
    return this.pieces.flatMap((piece, square) => (piece && test(piece, square) ? [square] : []));
  }

  kind(square: number): string {
    return pieceName(this.grid.rules, this.at(square));
  }

  side(white: boolean): string {
    return sideName(this.grid.rules, white);
  }

  named(square: number): string {
    return `the ${this.kind(square)} on ${squareName(this.grid, square)}`;
  }

  namedWithSide(square: number): string {
    if (this.grid.rules === 'chesscover') return this.named(square);
    return this.named(square).replace('the', `the ${this.side(isWhite(this.at(square))).toLowerCase()}`);
  }

  /** The squares strictly between two on one line; none for a leap. */
  #between(from: number, to: number): number[] {
    const { width } = this.grid;
    const files = (to % width) - (from % width);
    const ranks = Math.floor(to / width) - Math.floor(from / width);
    if (files && ranks && Math.abs(files) !== Math.abs(ranks)) return [];
    const stride = Math.sign(ranks) * width + Math.sign(files);
    const length = Math.max(Math.abs(files), Math.abs(ranks)) - 1;
    return Array.from({ length }, (_, step) => from + (step + 1) * stride);
  }

  /** The piece on `from` as the attacker of a king that has left `vacated` for `to`. */
  attacker(from: number, to: number, vacated = to): string {
    const line = this.#between(from, to);
    const screen = line.find((square) => square !== vacated && this.at(square));
    if (screen !== undefined) return `${this.named(from)} over ${this.named(screen)}`;
    return line.includes(vacated) ? `${this.named(from)} (once the ${this.kind(vacated)} moves)` : this.named(from);
  }
}
