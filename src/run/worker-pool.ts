// The pool of workers. The main thread is one of the run's threads, so there is one worker fewer than `threads`.

import type { Piscina } from 'piscina';
import { startWorkers } from '#platform';
import { type AttackmapError, fromPlainError, workerFailure } from '../errors.js';
import type { Prescan, PrescanTask } from '../input/prescan.js';
import type { Batch, BatchResult, Flush } from './solve-chunk.js';
import type { FlushMessage, WorkerReply, WorkerTask } from './worker.js';

export interface PoolOptions {
  workers: number;
  /** A worker must have its next tasks at hand while the main thread is busy with one of its own. */
  tasksPerWorker: number;
  /** Below this much input, starting workers takes longer than they save. */
  minBytes: number;
  onFailure(error: unknown): void;
}

export class WorkerPool {
  readonly #options: PoolOptions;
  #piscina: Piscina | undefined;
  #starting: Promise<void> | undefined;
  readonly #flushes = new Map<number, Flush>();
  #lastId = 0;
  #room = 0;
  #expectedBytes = 0;
  #isClosed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  /** Starts the workers, in the background, once enough input has been announced. */
  announceInput(bytes: number): void {
    this.#expectedBytes += bytes;
    if (this.#starting || !this.#options.workers || this.#expectedBytes < this.#options.minBytes) return;
    this.#starting = this.#start().catch((error) => void this.#fail(error));
  }

  #fail(error: unknown): AttackmapError {
    const failure = workerFailure('a worker thread', error);
    if (!this.#isClosed) this.#options.onFailure(failure);
    return failure;
  }

  async #start(): Promise<void> {
    const { workers, tasksPerWorker } = this.#options;
    const piscina = startWorkers(workers);
    this.#piscina = piscina.on('error', (error) => this.#fail(error));
    piscina.on('message', (message) => void this.#onFlush(message));
    await piscina.run({ id: 0, batch: { tasks: [], buffer: new SharedArrayBuffer(0) } } satisfies WorkerTask);
    this.#room = workers * tasksPerWorker;
  }

  get isStarted(): boolean {
    return this.#starting !== undefined;
  }

  async ready(): Promise<void> {
    await this.#starting;
  }

  /** A columnar task may not take the last place in a worker's queue. */
  hasRoom(isColumnar: boolean): boolean {
    return this.#room > (isColumnar ? this.#options.workers : 0);
  }

  async #run(task: WorkerTask): Promise<BatchResult | Prescan> {
    const reply: WorkerReply = await (this.#piscina as Piscina)
      .run(task)
      .catch((error) => Promise.reject(this.#fail(error)));
    if ('failure' in reply) throw fromPlainError(reply.failure);
    return reply.result;
  }

  async #onFlush({ id, result, port }: FlushMessage): Promise<void> {
    const flushing = this.#flushes.get(id)?.(result);
    port.postMessage(
      await flushing?.then(
        () => true,
        () => false,
      ),
    );
  }

  /** Runs `solveBatch` on a worker. */
  async solve(batch: Batch, flush: Flush): Promise<BatchResult> {
    const id = ++this.#lastId;
    this.#flushes.set(id, flush);
    this.#room--;
    try {
      return (await this.#run({ id, batch })) as BatchResult;
    } finally {
      this.#room++;
      this.#flushes.delete(id);
    }
  }

  prescan(task: PrescanTask): Promise<Prescan> {
    return this.#run({ prescan: task }) as Promise<Prescan>;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#piscina?.destroy();
  }
}
