// Follows a submitted job to its end.

import { setTimeout as sleep } from 'node:timers/promises';
import type { JobType } from 'bullmq';
import * as v from 'valibot';
import { fromPlainError, InputError, IoError } from '../../errors.js';
import type { Progress, RunOptions } from '../../options/table.js';
import type { Summary } from '../../output/summary.js';
import { mergeTotals } from '../../output/totals.js';
import { resolveSettings } from '../../plan/settings.js';
import { closingWarnings } from '../../run/final-checks.js';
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
import { isObject } from './json.js';
import type { Server } from './server.js';

const POLL_MILLISECONDS = 200;
const PENDING_STATES: JobType[] = ['waiting', 'active', 'delayed'];

function warningsOf(output: string, { options, sideFiles }: Manifest, results: ShardSuccess[]): string[] {
  const totals = mergeTotals(results.map((result) => result.totals));
  const ofShards = new Set(results.flatMap((result) => result.warnings));
  return [...ofShards, ...closingWarnings(totals, resolveSettings({ ...options, output, rejects: sideFiles.rejects }))];
}

/** Resolves and rejects as `run` would. An interruption ends the waiting, not the job. */
export async function waitForJob(
  server: Server,
  submission: Submission,
  manifest: Manifest,
  { onProgress, onWarning }: Pick<RunOptions, 'onProgress' | 'onWarning'>,
): Promise<Summary> {
  const folder = new JobFolder(submission.folder, submission.id);
  const successes = new Map<number, ShardSuccess>();
  const seenFailures = new Set<string>();

  /** One request reads all the states at one moment, so a job that moves between them is not missed. */
  async function idsIn(states: JobType[]): Promise<string[]> {
    const ids = await server.request(server.queue.getRanges(states, 0, -1));
    return ids.filter((id) => id.startsWith(`${submission.ticket}-`));
  }

  /** Ignores bad input: the job's failure file names the first bad record, and is written after `--rejects`. */
  async function throwIfShardFailed(): Promise<void> {
    for (const id of await idsIn(['failed'])) {
      if (seenFailures.has(id)) continue;
      seenFailures.add(id);
      const job = await server.request(server.queue.getJob(id));
      const error = job && parseFailedReason(job.failedReason ?? '');
      if (error && !(error instanceof InputError)) throw error;
    }
  }

  async function isResubmitted(): Promise<boolean> {
    const jobs = await server.request(server.queue.getJobs(PENDING_STATES));
    return jobs.some((job) => isObject(job?.data) && job.data.id === submission.id && job.data.folder === folder.path);
  }

  /** Resolves to the summary, or to undefined while the job is running. Throws if the job has failed. */
  async function poll(): Promise<Summary | undefined> {
    const pending = await idsIn(PENDING_STATES);
    const summary = folder.hasSummary ? readIfPresent(folder.summary) : undefined;
    folder.assertCurrent();
    if (summary) return JSON.parse(summary);
    const failure = folder.readFailure();
    if (failure) throw fromPlainError(failure.error);
    await throwIfShardFailed();
    // A later submission of the same job removes the summary, and its shards write it again.
    if (pending.length || (await isResubmitted())) return undefined;
    if (folder.hasSummary) return poll();
    throw new IoError(
      'queue-server',
      `${folder.path}: the queue has no more shards of it, yet parts are missing; submit it again`,
    );
  }

  function readSuccesses(): ShardSuccess[] {
    for (const shard of folder.endedShards()) {
      const result = successes.get(shard) ?? folder.resultOf(shard, manifest.options.to);
      if (result && 'totals' in result) successes.set(shard, result);
    }
    return [...successes].sort(([a], [b]) => a - b).map(([, result]) => result);
  }

  async function readProgress(): Promise<Progress> {
    const counts = readSuccesses().map(({ totals }) => ({ boards: totals.boards, bytes: totals.bytesIn }));
    for (const id of await idsIn(['active'])) {
      if (successes.has(Number(id.split('-')[1]))) continue;
      const progress = (await server.request(server.queue.getJob(id)))?.progress;
      if (v.is(ShardProgressSchema, progress)) counts.push(progress);
    }
    return {
      boards: counts.reduce((sum, { boards }) => sum + boards, 0),
      bytes: counts.reduce((sum, { bytes }) => sum + bytes, 0),
      totalBytes: totalBytesOf(manifest.inputs),
      seconds: (Date.now() - submission.submittedAt) / 1000,
    };
  }

  for (;;) {
    const summary = await poll();
    if (summary) {
      for (const warning of warningsOf(folder.path, manifest, readSuccesses())) onWarning?.(warning);
      return summary;
    }
    onProgress?.(await readProgress());
    await server.request(sleep(POLL_MILLISECONDS));
  }
}
