// The user's place in a game, and the variations of their own that branch off it. No variation is ever dropped.

import type { BoardRecord } from '../commands/show/record.js';

export interface Variation {
  /** The ply of the game's position that the first of `positions` follows. */
  branchPly: number;
  positions: BoardRecord[];
}

export class Line {
  readonly game: BoardRecord[];
  readonly variations: Variation[] = [];
  /** The variation that stepping follows; null for the game. */
  variation: Variation | null = null;
  ply = 0;

  constructor(game: BoardRecord[]) {
    this.game = game;
  }

  #positionsOf(variation: Variation | null): BoardRecord[] {
    return variation ? [...this.game.slice(0, variation.branchPly + 1), ...variation.positions] : this.game;
  }

  get lastPly(): number {
    return this.#positionsOf(this.variation).length - 1;
  }

  get position(): BoardRecord {
    return this.#positionsOf(this.variation)[this.ply] as BoardRecord;
  }

  /** The last ply up to here that is the game's. */
  get gamePly(): number {
    return Math.min(this.ply, this.variation?.branchPly ?? this.ply);
  }

  get isOwn(): boolean {
    return this.ply > this.gamePly;
  }

  /** Stops at either end. At or before a variation's branch, the game takes over again, if it has moves. */
  goTo(ply: number, variation = this.variation): void {
    this.variation = variation;
    this.ply = Math.min(Math.max(ply, 0), this.lastPly);
    if (!this.isOwn && this.game.length > 1) this.variation = null;
  }

  /** Follows the game or a variation that goes on with this position, and else branches off. */
  add(position: BoardRecord): void {
    const played = [...this.#positionsOf(this.variation).slice(0, this.ply + 1), position];
    const known = [null, this.variation, ...this.variations].find((variation) => {
      const positions = this.#positionsOf(variation);
      return played.every(({ board }, ply) => positions[ply]?.board === board);
    });
    if (known !== undefined) this.variation = known;
    else if (this.variation && this.ply === this.lastPly) this.variation.positions.push(position);
    else {
      this.variation = { branchPly: this.gamePly, positions: played.slice(this.gamePly + 1) };
      this.variations.push(this.variation);
    }
    this.ply++;
  }
}
