// The line that the user is on: the game, or a variation of their own that branches off it.

import type { BoardRecord, Game } from '../commands/show/record.js';

export class Line {
  readonly game: Game;
  ply: number;
  /** The positions of the user's variation, which follow the game's position at `fork`. */
  variation: BoardRecord[] = [];
  branchPly: number;

  constructor(game: Game, ply = game.positions.length - 1) {
    this.game = game;
    this.ply = ply;
    this.branchPly = game.positions.length - 1;
  }

  get lastPly(): number {
    return this.branchPly + this.variation.length;
  }

  get position(): BoardRecord {
    return this.at(this.ply) as BoardRecord;
  }

  at(ply: number): BoardRecord | undefined {
    return ply > this.branchPly ? this.variation[ply - this.branchPly - 1] : this.game.positions[ply];
  }

  /** Going back past the fork returns to the game. */
  goTo(ply: number): void {
    this.ply = Math.min(Math.max(ply, 0), this.lastPly);
    if (this.ply < this.branchPly) this.returnToGame(this.ply);
  }

  returnToGame(ply = this.branchPly): void {
    this.variation = [];
    this.branchPly = this.game.positions.length - 1;
    this.ply = ply;
  }

  /** Follows the game or the variation if it goes on with this position, and else branches off. */
  add(position: BoardRecord): void {
    const { ply } = this;
    if (ply <= this.branchPly && this.game.positions[ply + 1]?.board === position.board) this.returnToGame(ply);
    else if (this.at(ply + 1)?.board !== position.board) {
      this.branchPly = Math.min(this.branchPly, ply);
      this.variation = [...this.variation.slice(0, ply - this.branchPly), position];
    }
    this.ply++;
  }
}
