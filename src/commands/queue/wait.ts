// Follows a submitted job to its end.

import { setTimeout as sleep } from 'node:timers/promises';
import type { JobType } from 'bullmq';
import * as v from 'valibot';
import { fromPlainError, InputError, IoError } from '../../errors.js';
import type { Progress, RunOptions } from '../../options/table.js';
import type { Summary } from '../../output/summary.js';
import { mergeTotals } from '../../output/totals.js';
import { closingWarnings } from '../../run/verdict.js';
import { readIfPresent } from './files.js';
import {
  type Manifest,
  parseFailedReason,
  ShardProgressSchema,
  type ShardSuccess,
  type Submission,
} from './formats.js';
import { totalBytesOf } from './inputs.js';
import { JobFolder } from './job-folder.js';
import type { Server } from './server.js';
import { isObject } from './shapes.js';

const POLL_MILLISECONDS = 200;
const PENDING_STATES: JobType[] = ['waiting', 'active', 'delayed'];

type Listeners = Pick<RunOptions, 'onProgress' | 'onWarning'>;

class JobWatcher {
  readonly #server: Server;
  readonly #submission: Submission;
  readonly #manifest: Manifest;
  readonly #folder: JobFolder;
  readonly #finished = new Map<number, ShardSuccess>();
  readonly #seenFailures = new Set<string>();

  constructor(server: Server, submission: Submission, manifest: Manifest) {
    this.#server = server;
    this.#submission = submission;
    this.#manifest = manifest;
    this.#folder = new JobFolder(submission.folder, submission.id);
  }

  /** One request reads all the states at one moment, so a job that moves between them is not missed. */
  async #idsIn(...states: JobType[]): Promise<string[]> {
    const ids = await this.#server.request(this.#server.queue.getRanges(states, 0, -1));
    return ids.filter((id) => id.startsWith(`${this.#submission.ticket}-`));
  }

  /** Ignores bad input: the job's failure file names the first bad record, and is written after `--rejects`. */
  async #throwIfShardFailed(): Promise<void> {
    for (const id of await this.#idsIn('failed')) {
      if (this.#seenFailures.has(id)) continue;
      this.#seenFailures.add(id);
      const job = await this.#server.request(this.#server.queue.getJob(id));
      const error = job && parseFailedReason(job.failedReason ?? '');
      if (error && !(error instanceof InputError)) throw error;
    }
  }

  /** Resolves to the summary, or to undefined while the job is running. Throws if the job has failed. */
  async poll(): Promise<Summary | undefined> {
    const folder = this.#folder;
    const pending = await this.#idsIn(...PENDING_STATES);
    const summary = folder.hasSummary ? readIfPresent(folder.summary) : undefined;
    folder.assertCurrent();
    if (summary) return JSON.parse(summary);
    const failure = folder.readFailure();
    if (failure) throw fromPlainError(failure.error);
    await this.#throwIfShardFailed();
    // A later submission of the same job removes the summary, and its shards write it again.
    if (pending.length || (await this.#isResubmitted())) return undefined;
    if (folder.hasSummary) return this.poll();
    throw new IoError(
      'queue-server',
      `${folder.path}: the queue has no more shards of it, yet parts are missing; submit it again`,
    );
  }

  async #isResubmitted(): Promise<boolean> {
    const jobs = await this.#server.request(this.#server.queue.getJobs(PENDING_STATES));
    return jobs.some(
      (job) => isObject(job?.data) && job.data.id === this.#submission.id && job.data.folder === this.#folder.path,
    );
  }

  #results(): ShardSuccess[] {
    for (const shard of this.#folder.endedShards()) {
      const result = this.#finished.get(shard) ?? this.#folder.resultOf(shard, this.#manifest.options.to);
      if (result && 'totals' in result) this.#finished.set(shard, result);
    }
    return [...this.#finished].sort(([a], [b]) => a - b).map(([, result]) => result);
  }

  async progress(): Promise<Progress> {
    const counts = this.#results().map(({ totals }) => ({ boards: totals.boards, bytes: totals.bytesIn }));
    for (const id of await this.#idsIn('active')) {
      if (this.#finished.has(Number(id.split('-')[1]))) continue;
      const progress = (await this.#server.request(this.#server.queue.getJob(id)))?.progress;
      if (v.is(ShardProgressSchema, progress)) counts.push(progress);
    }
    return {
      boards: counts.reduce((sum, { boards }) => sum + boards, 0),
      bytes: counts.reduce((sum, { bytes }) => sum + bytes, 0),
      totalBytes: totalBytesOf(this.#manifest.inputs),
      seconds: (Date.now() - this.#submission.submittedAt) / 1000,
    };
  }

  warnings(): string[] {
    const { options, sideFiles } = this.#manifest;
    const results = this.#results();
    const totals = mergeTotals(results.map((result) => result.totals));
    return [
      ...new Set(results.flatMap((result) => result.warnings)),
      ...closingWarnings(totals, { ...options, rejects: sideFiles.rejects }),
    ];
  }
}

/** Resolves and rejects as `run` would. An interruption ends the waiting, not the job. */
export async function waitForJob(
  server: Server,
  submission: Submission,
  manifest: Manifest,
  { onProgress, onWarning }: Listeners,
): Promise<Summary> {
  const watcher = new JobWatcher(server, submission, manifest);
  for (;;) {
    const summary = await watcher.poll();
    if (summary) {
      for (const warning of watcher.warnings()) onWarning?.(warning);
      return summary;
    }
    onProgress?.(await watcher.progress());
    await server.request(sleep(POLL_MILLISECONDS));
  }
}
