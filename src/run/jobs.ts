// Runs the jobs of one run, and keeps track of those that fail by themselves.

import { nextTurn } from '#platform';
import { type AttackmapError, asAttackmapError, InputError } from '../errors.js';
import { ReadError } from '../io/errors.js';
import type { InputTally, LogEntry } from '../output/log.js';
import type { RejectsFile } from '../output/rejects.js';
import type { Totals } from '../output/totals.js';
import type { Settings } from '../plan/settings.js';
import { isBadRecordCode } from '../schema/faults.js';
import { formatCount, plural } from '../text.js';
import type { Cancellation } from './cancellation.js';
import { closingWarnings } from './final-checks.js';
import type { Job } from './job.js';
import type { Warnings } from './warnings.js';

/** Whether a failure concerns one input alone, so that the other inputs' outputs are still worth making. */
function affectsOneInput(error: AttackmapError): boolean {
  if (error instanceof InputError) return !isBadRecordCode(error.code) && error.code !== 'too-many-errors';
  return error.code === 'ambiguous-input' || error.code === 'input-changed' || error instanceof ReadError;
}

/**
 * Runs a few jobs at a time, so that one waiting for its archive or its sync leaves no thread idle. Returns those
 * that are written but not published: whether an output of bad records alone may appear depends on the other jobs.
 */
export async function writeJobs(
  jobs: Job[],
  threads: number,
  { signal, fail }: Cancellation,
  rejects: RejectsFile | undefined,
): Promise<Job[]> {
  const waiting = jobs.values();
  const unpublished: Job[] = [];
  const write = async (job: Job): Promise<void> => {
    await job.write(rejects);
    if (job.skipReason) return job.release();
    if (jobs.length === 1 || (!job.totals.records && job.totals.rejected)) return void unpublished.push(job);
    await job.finish();
    await job.publish();
  };
  const work = async (): Promise<void> => {
    for (const job of waiting) {
      // Skipping a finished output never waits, so without this a signal would not be handled.
      await nextTurn();
      signal.throwIfAborted();
      await write(job).catch((thrown) => {
        const error = asAttackmapError(thrown);
        job.failure = error;
        if (!affectsOneInput(error)) throw error;
        job.release();
      });
    }
  };
  const concurrency = Math.min(jobs.length, threads + 1);
  await Promise.all(Array.from({ length: concurrency }, () => work().catch(fail)));
  signal.throwIfAborted();
  return unpublished;
}

/**
 * Throws the first job's failure, after a warning for each of the others. A run that skipped all its inputs fails too.
 */
export function throwIfFailed(jobs: Job[], settings: Settings, { warn }: Warnings): void {
  const [first, ...others] = jobs.flatMap((job) => job.failure ?? []);
  for (const { message } of others) warn(message);
  if (first && jobs.length > 1)
    warn(
      `${plural(others.length + 1, 'input')} failed, and the other ${formatCount(jobs.length - others.length - 1)} went ahead`,
    );
  if (first) throw first;
  const isOneOfMany = settings.shard && settings.destination.kind === 'folder';
  if (jobs.length && jobs.every((job) => job.skipReason) && !isOneOfMany) throw jobs[0]?.skipReason;
}

export function warnAtEnd(jobs: Job[], totals: Totals, settings: Settings, { warn }: Warnings): void {
  const finished = jobs.filter((job) => job.wasFinished).length;
  if (finished) warn(`skipped ${plural(finished, 'output')} that an earlier run had finished`);
  for (const warning of closingWarnings(totals, settings)) warn(warning);
}

export function logEntries(jobs: Job[], runFailure?: AttackmapError): LogEntry[] {
  return jobs.flatMap((job) => {
    const failure = job.isPublished || job.skipReason ? undefined : (job.failure ?? runFailure);
    const outcome = failure ? 'failed' : job.wasFinished ? 'unchanged' : 'done';
    return job.target.shares.flatMap(({ input, range }, index): LogEntry[] =>
      range ? [{ file: input.path, outcome, failure, ...(job.tallies[index] as InputTally) }] : [],
    );
  });
}
