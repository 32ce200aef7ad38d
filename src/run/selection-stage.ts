// Takes a job's chunks past its row selector. On one thread the core calls the selector as it goes. On several, a first
// pass over each chunk lists its rows' keys, the selector judges them in order, and a second pass solves the chunk with
// those verdicts.

import type { ChunkTask } from './chunk-task.js';
import type { RowSelector } from './row-selector.js';
import type { Deliver, Scheduler } from './scheduler.js';

export class SelectionStage {
  readonly #selector: RowSelector;
  readonly #solver: Scheduler;
  readonly #keyLister: Scheduler | undefined;
  /** Judged chunks wait here for the next call, since a thread that is delivering keys cannot take a chunk. */
  readonly #judged: [ChunkTask, Deliver][] = [];

  /** `keyLister` is for the first pass, if there are workers. */
  constructor(selector: RowSelector, solver: Scheduler, keyLister: Scheduler | undefined) {
    this.#selector = selector;
    this.#solver = solver;
    this.#keyLister = keyLister;
  }

  get isFull(): boolean {
    return this.#selector.isFull;
  }

  async add(task: ChunkTask, deliver: Deliver): Promise<void> {
    const selector = this.#selector;
    if (!this.#keyLister) return this.#solver.add({ ...task, rowFilter: selector.rowFilter }, deliver);
    const { body, isLast, firstIndex, stopsAtFault, keysPlan } = task;
    const keysTask = { body, isLast, firstIndex, stopsAtFault, plan: keysPlan as Uint8Array, listsKeys: true };
    await this.#keyLister.add(keysTask, async ({ outputs: [output = new Uint8Array()] }) => {
      if (selector.isFull) return;
      const keys = new Int32Array(output.buffer, output.byteOffset, output.length / 4);
      const verdicts = new Uint8Array(keys.length / 2);
      selector.rowFilter(keys, verdicts);
      this.#judged.push([{ ...task, verdicts }, deliver]);
    });
    await this.#passOn();
  }

  async #passOn(): Promise<void> {
    for (let next = this.#judged.shift(); next; next = this.#judged.shift()) await this.#solver.add(...next);
  }

  async #flush(): Promise<void> {
    await this.#keyLister?.drain();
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

  async idle(): Promise<void> {
    await this.#keyLister?.idle();
  }
}
