// Takes a job's chunks past its row selector. On one thread the core calls the selector as it goes. On several, a first
// pass over each chunk lists its rows' keys, the selector judges them in order, and a second pass solves the chunk with
// those verdicts.

import type { ChunkTask } from './chunk-task.js';
import type { Sieve } from './row-selector.js';
import type { Deliver, Scheduler } from './scheduler.js';

export class Sifting {
  readonly #sieve: Sieve;
  readonly #solver: Scheduler;
  readonly #keyFinder: Scheduler | undefined;
  /** Judged chunks wait here for the next call, since a thread that is delivering keys cannot take a chunk. */
  readonly #judged: [ChunkTask, Deliver][] = [];

  /** `keyFinder` is for the first pass, if there are workers. */
  constructor(sieve: Sieve, solver: Scheduler, keyFinder: Scheduler | undefined) {
    this.#sieve = sieve;
    this.#solver = solver;
    this.#keyFinder = keyFinder;
  }

  get isFull(): boolean {
    return this.#sieve.isFull;
  }

  async add(task: ChunkTask, deliver: Deliver): Promise<void> {
    const sieve = this.#sieve;
    if (!this.#keyFinder) return this.#solver.add({ ...task, sift: sieve.sift }, deliver);
    const { body, isLast, firstIndex, fields, stopsAtFault, keysPlan } = task;
    const keysTask = { body, isLast, firstIndex, fields, stopsAtFault, plan: keysPlan as Uint8Array, listsKeys: true };
    await this.#keyFinder.add(keysTask, async ({ outputs: [output = new Uint8Array()] }) => {
      if (sieve.isFull) return;
      const keys = new Int32Array(output.buffer, output.byteOffset, output.length / 4);
      const verdicts = new Uint8Array(keys.length / 2);
      sieve.sift(keys, verdicts);
      this.#judged.push([{ ...task, verdicts }, deliver]);
    });
    await this.#passOn();
  }

  async #passOn(): Promise<void> {
    for (let next = this.#judged.shift(); next; next = this.#judged.shift()) await this.#solver.add(...next);
  }

  async #flush(): Promise<void> {
    await this.#keyFinder?.drain();
    await this.#passOn();
  }

  /**
   * Passes chunks on until the selector is full, and then sends the scheduler all that it is to solve. A failure to
   * read counts only if the output needs what could not be read.
   */
  async *untilFull<Chunk>(chunks: AsyncIterable<Chunk>): AsyncIterable<Chunk> {
    try {
      for await (const chunk of chunks) {
        yield chunk;
        if (this.isFull) break;
      }
    } catch (error) {
      await this.#flush();
      if (!this.isFull) throw error;
    }
    await this.#flush();
  }

  async settle(): Promise<void> {
    await this.#keyFinder?.settle();
  }
}
