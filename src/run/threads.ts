import { maxThreads } from '#platform';
import type { ParallelZstdOptions } from '../codecs/zstd-parallel.js';
import { Core } from '../engine/core.js';
import { coreModule } from '../engine/module.js';
import { sharedCore } from '../engine/shared-core.js';
import { type Prescan, type Prescanner, type PrescanTask, prescan } from '../input/prescan.js';
import type { Settings } from '../plan/settings.js';
import type { ResolvedTuning } from './tuning.js';
import { WorkerPool } from './worker-pool.js';

const TASKS_PER_WORKER = 3;
/** Fewer chunks are prescanned ahead when they are larger than this, since a stream must hold them all. */
const USUAL_CHUNK_BYTES = 2 << 20;
const MIN_CHUNKS_FOR_WORKERS = 8;
const MIN_BYTES_FOR_WORKERS = 8 << 20;
/** A text of boards is about this many times larger than its archive. */
const EXPANSION = 4;

/** The last run's core. Collecting a core's memory takes longer than a small run does, so the next run reuses it. */
let spareCore: WeakRef<Core> | undefined;

/** The threads that a run's jobs share: the main thread with its core, the workers, and those that unpack zstd. */
export class Threads {
  /** The thread count, lowered to fit the address-space limit. */
  readonly count: number;
  readonly core: Core;
  readonly pool: WorkerPool;
  /** How many batches of one job may have been started and not yet written. */
  readonly maxBatches: number;
  /** There is no prescanner on one thread, where each chunk is solved before the next is looked at. */
  readonly prescanner: Prescanner | undefined;
  readonly zstd: ParallelZstdOptions;
  /** How many jobs are being written. */
  busyJobs = 0;

  /** `totalBytes` is the stored size of the run's share of the inputs, or null if one is a pipe. */
  constructor(
    settings: Settings,
    { chunkBytes, onlyWorkers }: ResolvedTuning,
    totalBytes: number | null,
    onFailure: (error: unknown) => void,
  ) {
    const count = Math.min(settings.threads, maxThreads());
    const minBytes = onlyWorkers ? 0 : Math.min(MIN_CHUNKS_FOR_WORKERS * chunkBytes, MIN_BYTES_FOR_WORKERS);
    const usefulWorkers = Math.ceil(((totalBytes ?? Number.POSITIVE_INFINITY) * EXPANSION + 1) / minBytes);
    const workers = Math.min(count - 1, usefulWorkers);
    const pool = new WorkerPool({ workers, tasksPerWorker: TASKS_PER_WORKER, minBytes, onFailure });
    this.count = count;
    this.core = spareCore?.deref() ?? new Core(coreModule());
    spareCore = undefined;
    this.pool = pool;
    this.maxBatches = (workers + 1) * TASKS_PER_WORKER;

    // Unpacking is up to a third of the work, and the jobs share its threads.
    const maxConcurrency = (): number => 1 + Math.ceil(Math.floor(count / 2) / Math.max(this.busyJobs, 1));
    this.zstd = { maxConcurrency, minSegmentBytes: Math.min(chunkBytes / 2, 1 << 20) };

    const prescanAnywhere = async (task: PrescanTask): Promise<Prescan> => {
      pool.announceInput(task.body.length);
      if (onlyWorkers) await pool.ready();
      return pool.hasRoom(false) || (onlyWorkers && pool.isStarted) ? pool.prescan(task) : prescan(sharedCore(), task);
    };
    const depth = Math.ceil(this.maxBatches * Math.min(USUAL_CHUNK_BYTES / chunkBytes, 1));
    this.prescanner = workers ? { depth, prescan: prescanAnywhere } : undefined;

    // A resumed run may have next to nothing left to do.
    if (!settings.resume && totalBytes !== null && totalBytes >= minBytes) pool.announceInput(totalBytes);
  }

  async close(): Promise<void> {
    await this.pool.close();
    spareCore = new WeakRef(this.core);
  }
}
