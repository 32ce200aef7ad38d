/** Repeatable random choices: a counter, put through MurmurHash3's finaliser. */
export class SeededRandom {
  #counter: number;

  constructor(seed: number) {
    this.#counter = seed;
  }

  /** An integer from 0 up to, but not including, `limit`. */
  int(limit: number): number {
    this.#counter = (this.#counter + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#counter ^ (this.#counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % limit;
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.int(items.length)] as Item;
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    const result: Item[] = [];
    for (const item of items) result.splice(this.int(result.length + 1), 0, item);
    return result;
  }
}
