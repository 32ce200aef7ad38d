import { mostThreads } from '#platform';
import type { LaneOptions } from '../codecs/zstd-lanes.js';
import { Core } from '../engine/core.js';
import { coreModule } from '../engine/module.js';
import { sharedCore } from '../engine/shared-core.js';
import { type Survey, type Surveyor, type SurveyTask, survey } from '../input/prescan.js';
import type { Settings } from '../plan/settings.js';
import { Pool } from './pool.js';
import type { ResolvedTuning } from './tuning.js';

const TASKS_PER_WORKER = 3;
/** Fewer chunks are prescanned ahead when they are larger than this, since a stream must hold them all. */
const USUAL_CHUNK_BYTES = 2 << 20;
const LEAST_CHUNKS_FOR_WORKERS = 8;
const LEAST_BYTES_FOR_WORKERS = 8 << 20;
/** A text of boards is about this many times larger than its archive. */
const EXPANSION = 4;

/** The threads that a run's jobs share: the main thread with its core, the workers, and those that unpack zstd. */
export class Threads {
  /** The thread count, lowered to fit the address-space limit. */
  readonly count: number;
  readonly core = new Core(coreModule());
  readonly pool: Pool;
  /** How many batches of one job may have been started and not yet written. */
  readonly mostBatches: number;
  /** There is no prescanner on one thread, where each chunk is solved before the next is looked at. */
  readonly surveyor: Surveyor | undefined;
  readonly lanes: LaneOptions;
  /** How many jobs are being written. */
  busyJobs = 0;

  /** `totalBytes` is the stored size of the run's share of the inputs, or null if one is a pipe. */
  constructor(
    settings: Settings,
    { chunkBytes, onlyWorkers }: ResolvedTuning,
    totalBytes: number | null,
    onFailure: (error: unknown) => void,
  ) {
    const count = Math.min(settings.threads, mostThreads());
    const leastBytes = onlyWorkers ? 0 : Math.min(LEAST_CHUNKS_FOR_WORKERS * chunkBytes, LEAST_BYTES_FOR_WORKERS);
    const usefulWorkers = Math.ceil(((totalBytes ?? Number.POSITIVE_INFINITY) * EXPANSION + 1) / leastBytes);
    const workers = Math.min(count - 1, usefulWorkers);
    const pool = new Pool({ workers, tasksPerWorker: TASKS_PER_WORKER, leastBytes, onFailure });
    this.count = count;
    this.pool = pool;
    this.mostBatches = (workers + 1) * TASKS_PER_WORKER;

    // Unpacking is up to a third of the work, and the jobs share its threads.
    const mostLanes = (): number => 1 + Math.ceil(Math.floor(count / 2) / Math.max(this.busyJobs, 1));
    this.lanes = { mostLanes, leastRunBytes: Math.min(chunkBytes / 2, 1 << 20) };

    const surveyAnywhere = async (task: SurveyTask): Promise<Survey> => {
      pool.expect(task.body.length);
      if (onlyWorkers) await pool.ready();
      return pool.hasRoom(false) || (onlyWorkers && pool.isStarted) ? pool.survey(task) : survey(sharedCore(), task);
    };
    const depth = Math.ceil(this.mostBatches * Math.min(USUAL_CHUNK_BYTES / chunkBytes, 1));
    this.surveyor = workers ? { depth, survey: surveyAnywhere } : undefined;

    // A resumed run may have next to nothing left to do.
    if (!settings.resume && totalBytes !== null && totalBytes >= leastBytes) pool.expect(totalBytes);
  }
}
