// A whole run: from options to jobs, and from their totals to the summary.

import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { asAttackmapError, InputError, ioFailure } from '../errors.js';
import { removeIfEmpty } from '../io/files.js';
import { openWholeFile, type WholeFile } from '../io/staged-file.js';
import { RejectsFile } from '../output/rejects.js';
import { type Summary, summarise } from '../output/summary.js';
import { mergeTotals, type Totals } from '../output/totals.js';
import type { PartOfJob, RunOptions, Tuning } from '../plan/options.js';
import { resolveSettings, type Settings } from '../plan/settings.js';
import { findInputs, findTargets, type Target } from '../plan/targets.js';
import { plural } from '../schema/faults.js';
import { guardCallbacks } from './callbacks.js';
import { RunContext } from './context.js';
import { Job } from './job.js';
import { checkBadRecords, closingWarnings } from './verdict.js';

export interface RunResult {
  summary: Summary;
  totals: Totals;
  /** By this run alone, without what it resumed from. */
  solvedBoards: number;
}

/** Runs a few jobs at a time, so that one waiting for its archive or its sync leaves no thread idle. */
async function runJobs(
  jobs: Job[],
  context: RunContext,
  rejects: RejectsFile | undefined,
  isPart: boolean,
): Promise<Totals> {
  const { settings, signal } = context;
  const waiting = jobs.values();
  const undecided: Job[] = [];
  const work = async (): Promise<void> => {
    for (const job of waiting) {
      // Skipping finished outputs waits for nothing, and would keep signals out.
      await setImmediate();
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
  if (!isPart) checkBadRecords(totals, settings.maxErrors, (settings.shard?.count ?? 1) > 1);
  // The last calls come before the output appears, since a callback can still stop the run.
  context.reportProgress(true);
  if (!isPart) warnAtEnd(jobs, totals, context);
  signal.throwIfAborted();
  for (const job of undecided) await job.publish();
  return totals;
}

function warnAtEnd(jobs: Job[], totals: Totals, context: RunContext): void {
  const finished = jobs.filter((job) => job.wasFinished).length;
  if (finished) context.warn(`skipped ${plural(finished, 'output')} that an earlier run had finished`);
  for (const warning of closingWarnings(totals, context.settings)) context.warn(warning);
}

/** Makes the folders of `-o DIR/`. Those that stay empty are removed on release. */
function makeFolders(targets: Target[]): { release(): void } {
  const made: string[] = [];
  const release = (): void => made.toReversed().forEach(removeIfEmpty);
  const make = (folder: string): void => {
    if (existsSync(folder)) return;
    make(dirname(folder));
    try {
      // Recursive, because another shard may have made it by now.
      if (mkdirSync(folder, { recursive: true })) made.push(folder);
    } catch (error) {
      release();
      throw ioFailure(error, folder, 'write');
    }
  };
  for (const { destination } of targets) if ('path' in destination) make(dirname(destination.path));
  return { release };
}

async function publishText(file: WholeFile | undefined, text: () => string | Promise<string>): Promise<void> {
  await file?.write(Buffer.from(await text()));
  await file?.publish();
}

async function runTargets(targets: Target[], context: RunContext, isPart: boolean): Promise<RunResult> {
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
  const folders = makeFolders(settings.destination.kind === 'folder' ? targets : []);
  try {
    const rejects = await claim(settings.rejects, RejectsFile.open);
    const summaryFile = await claim(settings.summary, openWholeFile);
    const reportFile = await claim(isPart ? undefined : settings.report, openWholeFile);
    const publishRejects = async (): Promise<void> => rejects?.publish(jobs.flatMap((job) => job.spool ?? []));
    const totals = await runJobs(jobs, context, rejects, isPart).catch(async (error) => {
      if (error instanceof InputError && jobs.some((job) => job.spool?.length)) await publishRejects();
      throw error;
    });
    await publishRejects();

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
    return { summary, totals, solvedBoards: context.solvedBoards };
  } finally {
    for (const file of held) file.release();
    folders.release();
  }
}

/** `run`, for callers inside the package. */
export async function runTuned(options: RunOptions, tuning: Tuning = {}, part?: PartOfJob): Promise<RunResult> {
  const started = performance.now();
  let context: RunContext | undefined;
  try {
    const settings: Settings = resolveSettings(options);
    const targets = findTargets(settings, part?.inputs ?? (await findInputs(settings)));
    const guarded = guardCallbacks(options, (error) => context?.fail(error));
    context = new RunContext(settings, targets, guarded, tuning, started);
    return await runTargets(targets, context, part !== undefined);
  } catch (error) {
    throw asAttackmapError(error);
  } finally {
    await context?.close();
  }
}

/** Does what `attackmap run` does, and resolves to its summary. It rejects with an `AttackmapError`. */
export async function run(options: RunOptions): Promise<Summary> {
  return (await runTuned(options)).summary;
}
