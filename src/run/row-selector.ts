// Applies `--unique` and `--limit` to the rows of one output.

import { Verdict } from '../../assembly/abi.js';
import type { RowFilter } from '../engine/core.js';
import { KeySet } from './key-set.js';

/** The first-level cache has room to prefetch this many keys. */
const PREFETCHED_KEYS = 64;

export class RowSelector {
  readonly #seen: KeySet | undefined;
  #rowsLeft: number;

  constructor(isUnique: boolean, rowsLeft: number, maxSpareBytes: number) {
    this.#seen = isUnique ? new KeySet(maxSpareBytes) : undefined;
    this.#rowsLeft = rowsLeft;
  }

  /** Whether the output's last row has been chosen. */
  get isFull(): boolean {
    return this.#rowsLeft <= 0;
  }

  /** The rows must come in their order. */
  readonly rowFilter: RowFilter = (keys, verdicts) => {
    const seen = this.#seen;
    let left = this.#rowsLeft;
    for (let row = 0; row < verdicts.length && left > 0; row++) {
      if (row % PREFETCHED_KEYS === 0)
        seen?.prefetch(keys, 2 * row, Math.min(2 * (row + PREFETCHED_KEYS), keys.length));
      const isKept = !seen || seen.add(keys[2 * row] as number, keys[2 * row + 1] as number);
      verdicts[row] = !isKept ? Verdict.Drop : --left ? Verdict.Keep : Verdict.KeepAndStop;
    }
    this.#rowsLeft = left;
  };
}
