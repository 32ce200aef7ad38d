// A whole run: from options to jobs, and from their totals to the summary.

import { asAttackmapError, InputError } from '../errors.js';
import { plural } from '../faults.js';
import { RejectsFile } from '../output/rejects.js';
import { openWholeFile, type WholeFile } from '../output/staged-file.js';
import { type Summary, summarise } from '../output/summary.js';
import { mergeTotals, type Rejection, type Totals } from '../output/totals.js';
import { RunContext } from './context.js';
import { Job } from './job.js';
import type { RunOptions, Tuning } from './options.js';
import { resolveSettings, type Settings } from './settings.js';
import { findTargets, type Target } from './targets.js';

export interface RunResult {
  summary: Summary;
  totals: Totals;
}

function firstRejection({ causes }: Totals): Rejection | undefined {
  return Object.values(causes)[0]?.examples[0];
}

/** Throws if the bad records fail the run as a whole. `isShard`: other runs may have had the good ones. */
export function checkBadRecords(totals: Totals, maxErrors: number, isShard = false): void {
  const first = firstRejection(totals);
  if (!first) return;
  if (totals.rejected > maxErrors) {
    throw new InputError(
      'too-many-errors',
      `${first.message} (the first of ${totals.rejected} bad records, more than --max-errors allows)`,
      first,
    );
  }
  if (!totals.boards && !(isShard && totals.sawBoard)) {
    throw new InputError(
      'no-good-records',
      `${first.message} (every record is bad; check --from, --rules and --field)`,
      first,
    );
  }
}

/** Runs a few jobs at a time, so that one waiting for its archive or its sync leaves no thread idle. */
async function runJobs(jobs: Job[], context: RunContext, rejects: RejectsFile | undefined): Promise<Totals> {
  const { settings, signal } = context;
  const waiting = jobs.values();
  const undecided: Job[] = [];
  const work = async (): Promise<void> => {
    for (const job of waiting) {
      signal.throwIfAborted();
      await job.write(rejects);
      // Whether an output of bad records alone may appear depends on the other jobs, and --max-errors on them all.
      if (jobs.length > 1 && (job.totals.boards || !job.totals.rejected)) await job.publish();
      else undecided.push(job);
    }
  };
  const lanes = Math.min(jobs.length, settings.threads + 1);
  await Promise.all(Array.from({ length: lanes }, () => work().catch((error) => context.fail(error))));
  signal.throwIfAborted();
  const totals = mergeTotals(jobs.map((job) => job.totals));
  checkBadRecords(totals, settings.maxErrors, (settings.shard?.count ?? 1) > 1);
  for (const job of undecided) await job.publish();
  return totals;
}

function warnAtEnd(jobs: Job[], totals: Totals, context: RunContext): void {
  const { to, onError, rejects } = context.settings;
  const finished = jobs.filter((job) => job.wasFinished).length;
  if (finished) context.warn(`skipped ${plural(finished, 'output')} that an earlier run had finished`);
  const first = firstRejection(totals);
  if (first) {
    const what = `${onError === 'keep' ? 'kept' : 'skipped'} ${plural(totals.rejected, 'bad record')}`;
    context.warn(
      `${first.file}:${first.line}: ${first.message} (${what} in all; ${rejects ? `see ${rejects}` : '--rejects FILE lists them'})`,
    );
  }
  const dropped = totals.boards + totals.rejected - totals.written;
  if (dropped && (to === 'npy' || to === 'judge')) {
    context.warn(`dropped ${plural(dropped, 'row')}, so the ${to} output no longer lines up with the input`);
  }
}

async function publishText(file: WholeFile | undefined, text: () => string | Promise<string>): Promise<void> {
  file?.write(Buffer.from(await text()));
  await file?.publish();
}

async function runTargets(targets: Target[], context: RunContext): Promise<RunResult> {
  const { settings, signal } = context;
  const jobs = targets.map((target) => new Job(target, context));
  const held: { release(): void }[] = [...jobs];
  // Side files are claimed first, so that a wrong path fails before the work and not after it.
  const claim = async <File extends { release(): void }>(
    path: string | undefined,
    open: (path: string, signal: AbortSignal) => Promise<File>,
  ): Promise<File | undefined> => {
    const file = path === undefined ? undefined : await open(path, signal);
    if (file) held.push(file);
    return file;
  };
  try {
    const rejects = await claim(settings.rejects, RejectsFile.open);
    const summaryFile = await claim(settings.summary, openWholeFile);
    const reportFile = await claim(settings.report, openWholeFile);
    const publishRejects = async (): Promise<void> => rejects?.publish(jobs.flatMap((job) => job.spool ?? []));
    const totals = await runJobs(jobs, context, rejects).catch(async (error) => {
      if (error instanceof InputError && jobs.some((job) => job.spool?.length)) await publishRejects();
      throw error;
    });
    await publishRejects();
    context.reportProgress(true);
    warnAtEnd(jobs, totals, context);

    const summary = summarise(
      totals,
      settings.threads,
      { ...context.seconds, wall: context.elapsedSeconds },
      context.solvedBoards,
    );
    const inputs = targets.flatMap(({ portions }) =>
      portions.flatMap(({ input, share }) => (share ? [input.path] : [])),
    );
    await publishText(reportFile, async () =>
      (await import('../render/report.js')).renderReport({ inputs, summary, totals }),
    );
    await publishText(summaryFile, () => `${JSON.stringify(summary, null, 2)}\n`);
    return { summary, totals };
  } finally {
    for (const file of held) file.release();
  }
}

/** `run`, for callers inside the package. */
export async function runTuned(options: RunOptions, tuning: Tuning = {}): Promise<RunResult> {
  const started = performance.now();
  let context: RunContext | undefined;
  try {
    const settings: Settings = resolveSettings(options);
    const targets = await findTargets(settings);
    context = new RunContext(settings, targets, options, tuning, started);
    return await runTargets(targets, context);
  } catch (error) {
    throw asAttackmapError(error);
  } finally {
    await context?.close();
  }
}

/** Does what `attackmap run` does, and resolves to its summary. It prints nothing, and rejects with an `AttackmapError`. */
export async function run(options: RunOptions): Promise<Summary> {
  return (await runTuned(options)).summary;
}
