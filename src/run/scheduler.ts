// Spreads one job's chunks over the threads, and hands back their results in order. It bounds the batches that have
// been started but not yet written, so a slow reader of the output holds up the input.

import { nextTurn } from '#platform';
import type { Core } from '../engine/core.js';
import { bytesIn } from '../input/chunk-body.js';
import { type ChunkPart, type ChunkTask, isColumnar } from './chunk-task.js';
import { type BatchResult, type Flush, runExclusive, solveBatch, solveChunk } from './solve-chunk.js';
import type { WorkerPool } from './worker-pool.js';

/**
 * Takes the parts in order. With `isShared`, a part's bytes are valid until they are written; otherwise only during the
 * call.
 */
export type Deliver = (part: ChunkPart, isShared: boolean) => Promise<void>;

export interface SchedulerOptions {
  core: Core;
  pool: WorkerPool;
  signal: AbortSignal;
  /** Chunks are gathered into a batch until it has this many bytes. */
  batchBytes: number;
  maxBatches: number;
  onlyWorkers: boolean;
  /** Resolves once all that has been delivered has been written. */
  written(): Promise<void> | undefined;
  onFailure(error: unknown): void;
}

interface Entry {
  task: ChunkTask;
  deliver: Deliver;
  actions: (() => void)[];
}

/** Each chunk may keep a file open until it is delivered. */
const MAX_CHUNKS = 24;
/** Signals, timers and the workers' replies wait no longer than this for the main thread. */
const TURN_MILLISECONDS = 1.5;

export class Scheduler {
  readonly #options: SchedulerOptions;
  /** Shared memory for a batch's output. It is reused, since fresh pages cost more than the copy. */
  readonly #freeBuffers: SharedArrayBuffer[] = [];
  /** A promise for each batch in flight, which resolves when the batch has been written and never rejects. */
  readonly #inFlight = new Set<Promise<void>>();
  /** Resolves when the newest batch has been delivered, and never rejects. */
  #delivered: Promise<unknown> | undefined;
  #gathered: Entry[] = [];
  /** The newest chunk in flight. */
  #lastSent: Entry | undefined;
  #gatheredBytes = 0;
  #turnStarted = 0;

  constructor(options: SchedulerOptions) {
    this.#options = options;
  }

  async add(task: ChunkTask, deliver: Deliver): Promise<void> {
    const { pool, batchBytes } = this.#options;
    this.#gathered.push({ task, deliver, actions: [] });
    this.#gatheredBytes += bytesIn(task.body);
    const isFull = this.#gatheredBytes >= batchBytes || this.#gathered.length >= MAX_CHUNKS;
    if (isFull || !pool.isStarted) await this.#dispatch();
  }

  get isBusy(): boolean {
    return this.#inFlight.size > 0;
  }

  /** Calls `action` once everything added so far has been delivered, and before anything added later is. */
  afterDelivery(action: () => void): void {
    const last = this.#gathered.at(-1) ?? this.#lastSent;
    if (last) last.actions.push(action);
    else action();
  }

  /** Waits until everything that was added has been written. */
  async drain(): Promise<void> {
    if (this.#gathered.length) await this.#dispatch();
    await this.idle();
    this.#options.signal.throwIfAborted();
  }

  /** Waits until nothing is being delivered or written any more. */
  async idle(): Promise<void> {
    await Promise.all(this.#inFlight);
  }

  async #dispatch(): Promise<void> {
    const { core, pool, signal, maxBatches, onlyWorkers } = this.#options;
    const entries = this.#gathered;
    this.#gathered = [];
    this.#gatheredBytes = 0;
    if (onlyWorkers) await pool.ready();
    const hasColumnar = entries.some(({ task }) => isColumnar(task));
    while (this.#inFlight.size >= (hasColumnar ? maxBatches / 2 : maxBatches))
      await this.#inFlight.values().next().value;
    signal.throwIfAborted();

    const isForWorker = pool.hasRoom(hasColumnar) || (onlyWorkers && pool.isStarted);
    if (isForWorker || this.#inFlight.size) await this.#send(entries, isForWorker);
    else for (const entry of entries) await runExclusive(core, () => this.#solveInPlace(entry));
    if (performance.now() - this.#turnStarted < TURN_MILLISECONDS) return;
    await nextTurn();
    this.#turnStarted = performance.now();
  }

  /** With nothing ahead of it, a chunk's output is written straight from the core's memory. */
  async #solveInPlace(entry: Entry): Promise<void> {
    const { core, signal, written } = this.#options;
    for await (const part of solveChunk(core, entry.task, signal)) {
      await this.#deliver(entry, part, false);
      await written();
      if (!part.chunkCounts) await nextTurn();
    }
  }

  async #deliver(entry: Entry, part: ChunkPart, isShared: boolean): Promise<void> {
    this.#options.signal.throwIfAborted();
    await entry.deliver(part, isShared);
    if (!part.chunkCounts) return;
    if (entry === this.#lastSent) this.#lastSent = undefined;
    for (const action of entry.actions) action();
  }

  async #send(entries: Entry[], isForWorker: boolean): Promise<void> {
    const { core, pool, signal, written, onFailure } = this.#options;
    const batch = {
      tasks: entries.map(({ task }) => task),
      buffer: this.#freeBuffers.pop() ?? new SharedArrayBuffer(0),
    };
    const previous = this.#delivered;
    let next = 0;
    const deliver = async ({ parts }: BatchResult): Promise<void> => {
      for (const part of parts) {
        await this.#deliver(entries[next] as Entry, part, true);
        if (part.chunkCounts) next++;
      }
    };
    const flush: Flush = async (result) => {
      try {
        await previous;
        await deliver(result);
        await written();
      } catch (error) {
        onFailure(error);
        throw error;
      }
    };
    const running = isForWorker
      ? pool.solve(batch, flush)
      : runExclusive(core, () => solveBatch(core, batch, flush, signal));
    // A failure is handled below, when the batch's turn comes.
    const finished = running.catch(() => {});
    const deliverInOrder = async (): Promise<SharedArrayBuffer> => {
      await previous;
      signal.throwIfAborted();
      const result = await running;
      await deliver(result);
      return result.buffer;
    };
    const delivered = deliverInOrder().catch(onFailure);
    const done: Promise<void> = delivered
      .then(async (buffer) => {
        await written();
        if (buffer) this.#freeBuffers.push(buffer);
      })
      .catch(onFailure)
      .then(() => void this.#inFlight.delete(done));
    this.#lastSent = entries.at(-1);
    this.#delivered = delivered;
    this.#inFlight.add(done);
    if (!isForWorker) await finished;
  }
}
