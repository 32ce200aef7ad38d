// Applies `--unique` and `--limit` to the rows of one output.

import { Verdict } from '../../assembly/abi.js';
import type { RowFilter } from '../engine/core.js';
import { KeySet, PREFETCHED_KEYS } from './key-set.js';

export class RowSelector {
  readonly #seen: KeySet | undefined;
  readonly #countsGames: boolean;
  #rowsLeft: number;
  /** Whether the current game has been counted. */
  #isCounted = false;

  /** With `countsGames`, the limit is on games, and a key's lowest bit says whether its row is the first of one. */
  constructor(isUnique: boolean, rowsLeft: number, maxSpareBytes: number, countsGames = false) {
    this.#countsGames = countsGames;
    this.#seen = isUnique ? new KeySet(maxSpareBytes) : undefined;
    this.#rowsLeft = rowsLeft;
  }

  /** Whether the output's last row has been chosen. */
  get isFull(): boolean {
    return this.#rowsLeft <= 0;
  }

  /** The rows must come in their order. */
  readonly rowFilter: RowFilter = (keys, verdicts) =>
    this.#countsGames ? this.#selectGames(keys, verdicts) : this.#selectRows(keys, verdicts);

  /** The last game's later rows are still judged, since they may be marked. */
  #selectGames(keys: Int32Array, verdicts: Uint8Array): void {
    for (let row = 0; row < verdicts.length; row++) {
      const low = keys[2 * row] as number;
      if (low & 1) this.#isCounted = false;
      if (this.isFull && !this.#isCounted) return;
      const isKept = !this.#seen || this.#seen.add(low | 1, keys[2 * row + 1] as number);
      const isLast = isKept && !this.#isCounted && !--this.#rowsLeft;
      verdicts[row] = isLast ? Verdict.KeepAndStop : isKept ? Verdict.Keep : Verdict.Drop;
      this.#isCounted ||= isKept;
    }
  }

  #selectRows(keys: Int32Array, verdicts: Uint8Array): void {
    const seen = this.#seen;
    let left = this.#rowsLeft;
    for (let row = 0; row < verdicts.length && left > 0; row++) {
      if (row % PREFETCHED_KEYS === 0)
        seen?.prefetch(keys, 2 * row, Math.min(2 * (row + PREFETCHED_KEYS), keys.length));
      const isKept = !seen || seen.add(keys[2 * row] as number, keys[2 * row + 1] as number);
      verdicts[row] = !isKept ? Verdict.Drop : --left ? Verdict.Keep : Verdict.KeepAndStop;
    }
    this.#rowsLeft = left;
  }
}
