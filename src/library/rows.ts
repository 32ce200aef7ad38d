// `rows`: a run whose output is the caller's loop.

import { nextTurn } from '#platform';
import { objectFormat } from '../formats/objects/format.js';
import { ObjectReader, type ObjectShape } from '../formats/objects/reader.js';
import type { OptionNameWith, RunOptions } from '../options/table.js';
import type { JobOutput } from '../output/job-output.js';
import type { Receiver } from '../plan/settings.js';
import { runTuned } from '../run/run.js';
import type { AllResults } from './results.js';

export type RowsOptions = Omit<RunOptions, OptionNameWith<{ describesOutput: true }>>;

/**
 * The type names every result, but a row has only those among its columns, and under `onError: 'keep'` a bad record's
 * are null. Fields and added columns are under their own names.
 */
export type Row = AllResults & { [name: string]: unknown };

/** Rows that the run has written. The run waits until they have all been read, since it will reuse their bytes. */
interface Batch {
  reader: ObjectReader;
  resolve(): void;
  reject(reason: unknown): void;
}

const DONE = { done: true, value: undefined } as const;

/** This is not an async generator, which takes longer to yield a row than the core takes to solve it. */
class RowIterator implements AsyncIterableIterator<Row> {
  readonly #options: RowsOptions;
  /** Stops the run when the caller leaves its loop. */
  readonly #controller = new AbortController();
  readonly #batches: Batch[] = [];
  /** The run, whose promise never rejects. */
  #running: Promise<void> | undefined;
  #hasEnded = false;
  #failure: unknown;
  /** Set while calls of `next` are waiting, so that a later one does not pass them. */
  #waiting: Promise<void> | undefined;
  #wake: (() => void) | undefined;
  #shape: ObjectShape | undefined;

  constructor(options: RowsOptions) {
    this.#options = options;
  }

  #open(signal: AbortSignal): JobOutput {
    signal.addEventListener('abort', () => {
      for (const { reject } of this.#batches.splice(0)) reject(signal.reason);
    });
    const write = (bytes: Uint8Array): Promise<void> =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        this.#batches.push({ reader: new ObjectReader(bytes, this.#shape as ObjectShape), resolve, reject });
        this.#wake?.();
      });
    return { sinks: [{ write }], release() {} };
  }

  async #run(): Promise<void> {
    const { signal } = this.#controller;
    const format = objectFormat((shape) => {
      this.#shape = shape;
    });
    const receiver: Receiver = { kind: 'objects', format, signal, open: (runSignal) => this.#open(runSignal) };
    try {
      await runTuned(this.#options, { receiver });
    } catch (error) {
      if (!signal.aborted) this.#failure = error;
    }
    this.#hasEnded = true;
    this.#wake?.();
  }

  async #awaitBatch(): Promise<void> {
    this.#running ??= this.#run();
    while (!this.#batches.length && !this.#hasEnded)
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
  }

  next(): Promise<IteratorResult<Row, undefined>> {
    const batch = this.#batches[0];
    if (this.#waiting || (!batch && !this.#hasEnded)) {
      this.#waiting ??= this.#awaitBatch().then(() => {
        this.#waiting = undefined;
      });
      return this.#waiting.then(() => this.next());
    }
    if (!batch) {
      const failure = this.#failure;
      this.#failure = undefined;
      return failure ? Promise.reject(failure) : Promise.resolve(DONE);
    }
    const value = batch.reader.nextObject() as Row;
    if (!batch.reader.hasRow) this.#batches.shift()?.resolve();
    return Promise.resolve({ done: false, value });
  }

  async return(): Promise<IteratorResult<Row, undefined>> {
    this.#controller.abort();
    await this.#running;
    // The source has been told to close, which takes most sources a few ticks.
    await nextTurn();
    this.#hasEnded = true;
    this.#failure = undefined;
    return DONE;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }
}

/**
 * The rows that `run` would write, as objects. Nothing is read before the first is asked for, and leaving the loop ends
 * the run.
 */
export function rows(options: RowsOptions): AsyncIterableIterator<Row> {
  return new RowIterator(options);
}
