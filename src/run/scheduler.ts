// Spreads one job's pieces over the threads, and hands back their results in order. It bounds the tasks that have
// been started but not yet written, so a slow reader of the output holds up the input.

import { setImmediate } from 'node:timers/promises';
import type { Core } from '../engine/core.js';
import { bytesIn } from '../io/body.js';
import type { Pool } from './pool.js';
import { isHeavy, type Piece, type PieceResult, runPiece, runTask } from './task.js';

export interface Parcel {
  piece: Piece;
  /** Called in order. It must use the result's output before it first waits for anything but the output's sink. */
  deliver(result: PieceResult): Promise<void>;
}

export interface ConveyorOptions {
  core: Core;
  pool: Pool;
  signal: AbortSignal;
  /** Pieces are gathered into a task until it has this many bytes. */
  taskBytes: number;
  mostTasks: number;
  onlyWorkers: boolean;
  onFailure(error: unknown): void;
}

interface Carried extends Parcel {
  actions: (() => void)[];
}

/** Each piece may keep a file open until it is delivered. */
const MOST_PIECES = 24;
/** Signals, timers and the workers' replies wait no longer than this for the main thread. */
const TURN_MILLISECONDS = 1.5;

export class Conveyor {
  readonly #options: ConveyorOptions;
  /** Shared memory for a task's output. It is reused, since fresh pages cost more than the copy. */
  readonly #freeSlots: SharedArrayBuffer[] = [];
  /** For each task on its way, oldest first: when it has been delivered. These never reject. */
  readonly #deliveries: Promise<void>[] = [];
  #gathered: Carried[] = [];
  /** The newest parcel that is on its way. */
  #lastSent: Carried | undefined;
  #gatheredBytes = 0;
  #turnStarted = 0;

  constructor(options: ConveyorOptions) {
    this.#options = options;
  }

  async add(parcel: Parcel): Promise<void> {
    const { pool, taskBytes } = this.#options;
    this.#gathered.push({ piece: parcel.piece, deliver: parcel.deliver, actions: [] });
    this.#gatheredBytes += bytesIn(parcel.piece.body);
    const isFull = this.#gatheredBytes >= taskBytes || this.#gathered.length >= MOST_PIECES;
    if (isFull || !pool.isStarted) await this.#dispatch();
  }

  /** Calls `action` once everything added so far has been delivered, and before anything added later is. */
  afterwards(action: () => void): void {
    const last = this.#gathered.at(-1) ?? this.#lastSent;
    if (last) last.actions.push(action);
    else action();
  }

  /** Waits until everything that was added has been delivered. */
  async drain(): Promise<void> {
    if (this.#gathered.length) await this.#dispatch();
    await this.settle();
    this.#options.signal.throwIfAborted();
  }

  /** Waits until nothing is being delivered any more. */
  async settle(): Promise<void> {
    await this.#deliveries.at(-1);
  }

  async #dispatch(): Promise<void> {
    const { core, pool, signal, mostTasks, onlyWorkers } = this.#options;
    const parcels = this.#gathered;
    this.#gathered = [];
    this.#gatheredBytes = 0;
    await (onlyWorkers ? pool.ready() : pool.loaded());
    const hasHeavy = parcels.some(({ piece }) => isHeavy(piece));
    while (this.#deliveries.length >= (hasHeavy ? mostTasks / 2 : mostTasks)) await this.#deliveries[0];
    signal.throwIfAborted();

    const isForWorker = pool.hasRoom(hasHeavy) || (onlyWorkers && pool.isStarted);
    if (isForWorker || this.#deliveries.length) await this.#send(parcels, isForWorker);
    else
      for (const parcel of parcels)
        await runPiece(core, parcel.piece, (result) => this.#deliver(parcel, result), signal);
    if (performance.now() - this.#turnStarted < TURN_MILLISECONDS) return;
    await setImmediate();
    this.#turnStarted = performance.now();
  }

  async #deliver(parcel: Carried, result: PieceResult): Promise<void> {
    this.#options.signal.throwIfAborted();
    await parcel.deliver(result);
    if (parcel === this.#lastSent) this.#lastSent = undefined;
    for (const action of parcel.actions) action();
  }

  async #send(parcels: Carried[], isForWorker: boolean): Promise<void> {
    const { core, pool, signal, onFailure } = this.#options;
    const slot = this.#freeSlots.pop() ?? new SharedArrayBuffer(0);
    const pieces = parcels.map(({ piece }) => piece);
    const running = isForWorker ? pool.run({ pieces, slot }) : runTask(core, { pieces, slot }, signal);
    // A failure is taken up in its turn, below.
    const finished = running.catch(() => {});
    const previous = this.#deliveries.at(-1);
    this.#lastSent = parcels.at(-1);
    const deliver = async (): Promise<void> => {
      await previous;
      signal.throwIfAborted();
      const { results, slot: output } = await running;
      for (const [index, parcel] of parcels.entries()) await this.#deliver(parcel, results[index] as PieceResult);
      this.#freeSlots.push(output);
    };
    this.#deliveries.push(
      deliver()
        .catch(onFailure)
        .then(() => void this.#deliveries.shift()),
    );
    if (!isForWorker) await finished;
  }
}
