// The line that the user is on: the game, or a variation of their own that branches off it.

import type { BoardRecord, Game } from '../commands/show/record.js';

export class Line {
  readonly game: Game;
  ply: number;
  /** The positions of the user's variation, which follow the game's position at `fork`. */
  own: BoardRecord[] = [];
  fork: number;

  constructor(game: Game, ply = game.positions.length - 1) {
    this.game = game;
    this.ply = ply;
    this.fork = game.positions.length - 1;
  }

  get lastPly(): number {
    return this.fork + this.own.length;
  }

  get position(): BoardRecord {
    return this.at(this.ply) as BoardRecord;
  }

  at(ply: number): BoardRecord | undefined {
    return ply > this.fork ? this.own[ply - this.fork - 1] : this.game.positions[ply];
  }

  /** Going back past the fork returns to the game. */
  goTo(ply: number): void {
    this.ply = Math.min(Math.max(ply, 0), this.lastPly);
    if (this.ply < this.fork) this.returnToGame(this.ply);
  }

  returnToGame(ply = this.fork): void {
    this.own = [];
    this.fork = this.game.positions.length - 1;
    this.ply = ply;
  }

  /** Follows the game or the variation if it goes on with this position, and else branches off. */
  add(position: BoardRecord): void {
    const { ply } = this;
    if (ply <= this.fork && this.game.positions[ply + 1]?.board === position.board) this.returnToGame(ply);
    else if (this.at(ply + 1)?.board !== position.board) {
      this.fork = Math.min(this.fork, ply);
      this.own = [...this.own.slice(0, ply - this.fork), position];
    }
    this.ply++;
  }
}
