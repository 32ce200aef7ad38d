import type { Dataset } from '../input/dataset.js';
import { ARCHIVE_EXTENSION } from '../input/discover.js';
import type { Portion } from '../plan/targets.js';
import { type OpenOptions, openDataset } from './open-input.js';

/** Opens each of a job's inputs once, and keeps track of those that are still open. */
export class Opener {
  readonly #portions: Portion[];
  readonly #options: OpenOptions;
  readonly #open = new Map<number, Promise<Dataset>>();

  constructor(portions: Portion[], options: OpenOptions) {
    this.#portions = portions;
    this.#options = options;
  }

  open(index: number): Promise<Dataset> {
    let opening = this.#open.get(index);
    if (!opening) {
      opening = openDataset((this.#portions[index] as Portion).input, this.#options);
      // A failure counts when the input's turn comes.
      opening.catch(() => {});
      this.#open.set(index, opening);
    }
    return opening;
  }

  /** Starts on the archives among the `count` inputs after `index`, so that they are unpacked side by side. */
  openAhead(index: number, count: number): void {
    for (let ahead = index + 1; ahead <= index + count; ahead++) {
      const portion = this.#portions[ahead];
      if (portion?.share && ARCHIVE_EXTENSION.test(portion.input.path)) void this.open(ahead);
    }
  }

  /** The input that settles the columns: the first with records, or else the first with fields, or else the first. */
  async openLead(): Promise<Dataset> {
    const empty: Dataset[] = [];
    for (const index of this.#portions.keys()) {
      const dataset = await this.open(index);
      if (dataset.layout.hasRecords) return dataset;
      empty.push(dataset);
    }
    return empty.find(({ layout }) => layout.fields.length) ?? (empty[0] as Dataset);
  }

  close(index: number): void {
    this.#open
      .get(index)
      ?.then((dataset) => dataset.close())
      .catch(() => {});
    this.#open.delete(index);
  }

  closeAll(): void {
    for (const index of this.#open.keys()) this.close(index);
  }
}
