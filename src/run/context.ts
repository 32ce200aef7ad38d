// What the jobs of one run share.

import { allowManyListeners } from '#platform';
import { Core } from '../engine/core.js';
import { coreModule } from '../engine/module.js';
import { AbortError } from '../errors.js';
import type { InputFile } from '../input/discover.js';
import type { OpenOptions } from '../input/open-text.js';
import { Opener } from '../input/opener.js';
import { type Survey, type Surveyor, type SurveyTask, survey } from '../input/prescan.js';
import type { Seconds } from '../output/summary.js';
import type { Settings } from '../plan/settings.js';
import type { Target } from '../plan/targets.js';
import { mostThreads } from '../platform/workers.js';
import type { RuleSet } from '../rules/index.js';
import { OUTPUT_FORMATS } from '../schema/formats.js';
import type { Listeners } from './callbacks.js';
import { Pool } from './pool.js';
import type { PartOfJob, Tuning } from './tuning.js';
import { WARNINGS } from './warnings.js';

const TASKS_PER_WORKER = 3;
/** Fewer chunks are surveyed ahead when they are larger than this, since a stream must hold them all. */
const USUAL_CHUNK_BYTES = 2 << 20;
const LEAST_CHUNKS_FOR_WORKERS = 8;
const LEAST_BYTES_FOR_WORKERS = 8 << 20;
/** About how much larger than its archive a text of boards is. */
const EXPANSION = 4;
const PROGRESS_MILLISECONDS = 100;

export class RunContext {
  readonly settings: Settings;
  /** Those of other shards too. */
  readonly inputs: InputFile[];
  readonly tuning: Required<Omit<Tuning, 'receiver'>>;
  /** The main thread's own core for chunks. */
  readonly core = new Core(coreModule());
  /** As many of the settings' as fit. */
  readonly threads: number;
  readonly pool: Pool;
  readonly mostBatches: number;
  readonly openOptions: OpenOptions;
  /** None on one thread, where each chunk is solved before the next is looked at. */
  readonly surveyor: Surveyor | undefined;
  readonly seconds: Seconds = { wall: 0, read: 0, kernel: 0, write: 0 };
  /** Over all jobs, with what earlier runs did. */
  readonly counts = { boards: 0, rejected: 0, bytes: 0 };
  /** By this run alone. */
  solvedBoards = 0;
  /** How many jobs are being written. */
  busyJobs = 0;
  readonly #options: Listeners;
  readonly #stopper = new AbortController();
  readonly #started: number;
  readonly #totalBytes: number | null;
  #scanCore: Core | undefined;
  #rules: Promise<RuleSet | null> | undefined;
  readonly #givenMessages = new Set<string>();
  #givenWarnings = 0;
  #lastProgress: number;
  readonly #onAbort = (): void => this.fail(new AbortError(this.#options.signal?.reason));

  constructor(
    settings: Settings,
    targets: Target[],
    { inputs, keepsArchivesWhole }: PartOfJob,
    options: Listeners,
    tuning: Tuning,
    started: number,
  ) {
    this.settings = settings;
    this.#options = options;
    this.inputs = inputs;
    this.#started = this.#lastProgress = started;
    const chunkBytes = tuning.chunkBytes ?? OUTPUT_FORMATS[settings.to].chunkBytes;
    this.tuning = {
      checkpointMilliseconds: 1000,
      onlyWorkers: false,
      mostSpareBytes: Number.POSITIVE_INFINITY,
      ...tuning,
      chunkBytes,
    };

    const sizes = targets
      .flatMap(({ shares }) => shares)
      .map(({ input, range }) => (range ? Math.min(input.size ?? Number.NaN, range.to) - range.from : 0));
    const knownBytes = sizes.reduce((sum, size) => sum + size, 0);
    this.#totalBytes = Number.isNaN(knownBytes) ? null : knownBytes;
    const leastBytes = this.tuning.onlyWorkers
      ? 0
      : Math.min(LEAST_CHUNKS_FOR_WORKERS * chunkBytes, LEAST_BYTES_FOR_WORKERS);
    const threads = Math.min(settings.threads, mostThreads());
    this.threads = threads;
    const workers = Math.min(
      threads - 1,
      Math.ceil(((this.#totalBytes ?? Number.POSITIVE_INFINITY) * EXPANSION + 1) / leastBytes),
    );
    this.pool = new Pool({
      workers,
      tasksPerWorker: TASKS_PER_WORKER,
      leastBytes,
      onFailure: (error) => this.fail(error),
    });
    this.mostBatches = (workers + 1) * TASKS_PER_WORKER;

    const core = (): Core => {
      this.#scanCore ??= new Core(coreModule());
      return this.#scanCore;
    };
    // Unpacking is up to a third of the work. Jobs share the lanes, each of which is a thread and its pages.
    const mostLanes = (): number => 1 + Math.ceil(Math.floor(threads / 2) / Math.max(this.busyJobs, 1));
    const lanes = { mostLanes, leastRunBytes: Math.min(chunkBytes / 2, 1 << 20) };
    this.openOptions = {
      hints: settings.hints,
      mustKeepSize: settings.shard !== null,
      signal: this.signal,
      core,
      lanes,
      keepsArchivesWhole,
    };
    const {
      pool,
      tuning: { onlyWorkers },
    } = this;
    const surveyAnywhere = async (task: SurveyTask): Promise<Survey> => {
      pool.expect(task.body.length);
      if (onlyWorkers) await pool.ready();
      return pool.hasRoom(false) || (onlyWorkers && pool.isStarted) ? pool.survey(task) : survey(core(), task);
    };
    this.surveyor = workers
      ? { depth: Math.ceil(this.mostBatches * Math.min(USUAL_CHUNK_BYTES / chunkBytes, 1)), survey: surveyAnywhere }
      : undefined;
    allowManyListeners(this.signal);
    if (options.signal?.aborted) this.#onAbort();
    options.signal?.addEventListener('abort', this.#onAbort);
    if (!settings.resume && knownBytes >= leastBytes) this.pool.expect(knownBytes);
  }

  /** Aborted, with the failure as its reason, as soon as anything fails. */
  get signal(): AbortSignal {
    return this.#stopper.signal;
  }

  fail(error: unknown): void {
    this.#stopper.abort(error);
  }

  /** The rules of the first input that tells any. */
  firstRules(): Promise<RuleSet | null> {
    const find = async (): Promise<RuleSet | null> => {
      const shares = this.inputs.map((input) => ({ input, range: null }));
      for await (const { layout } of new Opener(shares, this.openOptions).peekAtFiles())
        if (layout.rules) return layout.rules;
      return null;
    };
    this.#rules ??= find();
    return this.#rules;
  }

  get elapsedSeconds(): number {
    return (performance.now() - this.#started) / 1000;
  }

  warn(message: string): void {
    if (this.#options.quiet || this.#givenMessages.has(message)) return;
    this.#givenMessages.add(message);
    this.#options.onWarning?.(message);
  }

  /** Gives each of the core's warnings once. */
  warnOnce(file: string, bits: number): void {
    for (const [bit, message] of WARNINGS) if (bits & bit & ~this.#givenWarnings) this.warn(`${file}: ${message}`);
    this.#givenWarnings |= bits;
  }

  reportProgress(isFinal = false): void {
    const now = performance.now();
    if (!isFinal && now - this.#lastProgress < PROGRESS_MILLISECONDS) return;
    this.#lastProgress = now;
    const { boards, bytes } = this.counts;
    this.#options.onProgress?.({ boards, bytes, totalBytes: this.#totalBytes, seconds: this.elapsedSeconds });
  }

  async close(): Promise<void> {
    this.#options.signal?.removeEventListener('abort', this.#onAbort);
    await this.pool.close();
  }
}
