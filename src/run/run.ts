// A whole run: from options to jobs, and from their totals to the summary.

import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { AttackmapError } from '../errors.js';
import { asAttackmapError, InputError } from '../errors.js';
import { ioFailure, ReadError } from '../io/failure.js';
import { removeIfEmpty } from '../io/files.js';
import type { WholeFile } from '../io/sink.js';
import { openWholeFile } from '../io/staged-file.js';
import type { InputTally, LogEntry } from '../output/log.js';
import { formatLog } from '../output/log.js';
import { RejectsFile } from '../output/rejects.js';
import { type Summary, summarise } from '../output/summary.js';
import { mergeTotals, type Totals } from '../output/totals.js';
import type { RunOptions } from '../plan/options.js';
import { resolveSettings, type Settings } from '../plan/settings.js';
import { findInputs, findTargets, type Target } from '../plan/targets.js';
import { isBadRecordCode } from '../schema/faults.js';
import { formatCount, plural } from '../text.js';
import { guardCallbacks } from './callbacks.js';
import { RunContext } from './context.js';
import { Job } from './job.js';
import type { PartOfJob, Tuning } from './tuning.js';
import { checkBadRecords, closingWarnings } from './verdict.js';

export interface RunResult {
  summary: Summary;
  totals: Totals;
  /** By this run alone, without what it resumed from. */
  solvedBoards: number;
  log: LogEntry[];
}

interface SideFiles {
  rejects?: RejectsFile;
  summary?: WholeFile;
  report?: WholeFile;
  log?: WholeFile;
}

/** Whether a failure is of one input alone, so that the outputs of the others are still worth making. */
function isOfOneInput(error: AttackmapError): boolean {
  if (error instanceof InputError) return !isBadRecordCode(error.code) && error.code !== 'too-many-errors';
  return error.code === 'ambiguous-input' || error.code === 'input-changed' || error instanceof ReadError;
}

/**
 * Runs a few jobs at a time, so that one waiting for its archive or its sync leaves no thread idle. Returns those
 * that are written but not published: whether an output of bad records alone may appear depends on the other jobs.
 */
async function writeJobs(
  jobs: Job[],
  context: RunContext,
  rejects: RejectsFile | undefined,
  failures: Map<Job, AttackmapError>,
): Promise<Job[]> {
  const { settings, signal } = context;
  const waiting = jobs.values();
  const undecided: Job[] = [];
  const write = async (job: Job): Promise<void> => {
    await job.write(rejects);
    if (job.emptiness) return job.release();
    if (jobs.length === 1 || (!job.totals.boards && job.totals.rejected)) return void undecided.push(job);
    await job.finish();
    await job.publish();
  };
  const work = async (): Promise<void> => {
    for (const job of waiting) {
      // Skipping finished outputs waits for nothing, and would keep signals out.
      await setImmediate();
      signal.throwIfAborted();
      await write(job).catch((thrown) => {
        const error = asAttackmapError(thrown);
        failures.set(job, error);
        if (!isOfOneInput(error)) throw error;
        job.release();
      });
    }
  };
  const lanes = Math.min(jobs.length, settings.threads + 1);
  await Promise.all(Array.from({ length: lanes }, () => work().catch((error) => context.fail(error))));
  signal.throwIfAborted();
  return undecided;
}

/** Throws if the run as a whole has failed: with the first failure, after a warning for each of the others. */
function judge(jobs: Job[], failures: Map<Job, AttackmapError>, context: RunContext): void {
  const [first, ...others] = jobs.flatMap((job) => failures.get(job) ?? []);
  for (const { message } of others) context.warn(message);
  if (first && jobs.length > 1)
    context.warn(
      `${plural(failures.size, 'input')} failed, and the other ${formatCount(jobs.length - failures.size)} went ahead`,
    );
  if (first) throw first;
  const isOneOfMany = context.settings.shard && context.settings.destination.kind === 'folder';
  if (jobs.length && jobs.every((job) => job.emptiness) && !isOneOfMany) throw jobs[0]?.emptiness;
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

function logEntries(jobs: Job[], failures: Map<Job, AttackmapError>, runFailure?: AttackmapError): LogEntry[] {
  return jobs.flatMap((job) => {
    const failure = job.isPublished || job.emptiness ? undefined : (failures.get(job) ?? runFailure);
    const outcome = failure ? 'failed' : job.wasFinished ? 'unchanged' : 'done';
    return job.target.shares.flatMap(({ input, range }, index): LogEntry[] =>
      range ? [{ file: input.path, outcome, failure, ...(job.tallies[index] as InputTally) }] : [],
    );
  });
}

async function writeSideFile(file: WholeFile | undefined, text: () => string | Promise<string>): Promise<void> {
  await file?.write(Buffer.from(await text()));
  await file?.sync?.();
}

async function runJobs(
  jobs: Job[],
  files: SideFiles,
  failures: Map<Job, AttackmapError>,
  context: RunContext,
  isPart: boolean,
): Promise<RunResult> {
  const { settings, signal } = context;
  const writeRejects = async (): Promise<void> => files.rejects?.write(jobs.flatMap((job) => job.spool ?? []));
  let undecided: Job[];
  let totals: Totals;
  try {
    undecided = await writeJobs(jobs, context, files.rejects, failures);
    judge(jobs, failures, context);
    totals = mergeTotals(jobs.map((job) => job.totals));
    if (!isPart) checkBadRecords(totals, settings.maxErrors, (settings.shard?.count ?? 1) > 1);
  } catch (error) {
    if (!(error instanceof InputError) || !jobs.some((job) => job.spool?.length)) throw error;
    await writeRejects();
    await files.rejects?.publish();
    throw error;
  }
  // The last calls come before the output appears, since a callback can still stop the run.
  context.reportProgress(true);
  if (!isPart) warnAtEnd(jobs, totals, context);
  signal.throwIfAborted();

  // So does every write, since it can still fail.
  for (const job of undecided) await job.finish();
  await writeRejects();
  const seconds = { ...context.seconds, wall: context.elapsedSeconds };
  const summary = summarise(totals, settings.threads, seconds, context.solvedBoards);
  const log = logEntries(jobs, failures);
  const inputs = log.flatMap(({ file, skipped }) => (skipped ? [] : [file]));
  await writeSideFile(files.report, async () =>
    (await import('../render/report.js')).renderReport({ inputs, summary, totals }),
  );
  await writeSideFile(files.summary, () => `${JSON.stringify(summary, null, 2)}\n`);
  for (const file of [...undecided, files.rejects, files.report, files.summary]) await file?.publish();
  return { summary, totals, solvedBoards: context.solvedBoards, log };
}

async function runTargets(targets: Target[], context: RunContext, isPart: boolean): Promise<RunResult> {
  const { settings, signal } = context;
  const jobs = targets.map((target) => new Job(target, context));
  const failures = new Map<Job, AttackmapError>();
  const folders = makeFolders(settings.destination.kind === 'folder' ? targets : []);
  const files: SideFiles = {};
  const publishLog = async (runFailure?: AttackmapError): Promise<void> => {
    await writeSideFile(files.log, () => formatLog(logEntries(jobs, failures, runFailure)));
    await files.log?.publish();
  };
  try {
    // Side files are claimed first, so that a wrong path fails before the work and not after it.
    if (settings.log) files.log = await openWholeFile(settings.log, signal);
    if (settings.rejects) files.rejects = await RejectsFile.open(settings.rejects, signal);
    if (settings.summary) files.summary = await openWholeFile(settings.summary, signal);
    if (settings.report && !isPart) files.report = await openWholeFile(settings.report, signal);
    const result = await runJobs(jobs, files, failures, context, isPart);
    await publishLog();
    return result;
  } catch (error) {
    // The run's own failure is the one to tell.
    await publishLog(asAttackmapError(error)).catch(() => {});
    throw error;
  } finally {
    for (const held of [...jobs, ...Object.values(files)]) held.release();
    folders.release();
  }
}

/** `run`, for callers inside the package. */
export async function runTuned(options: RunOptions, tuning: Tuning = {}, part?: PartOfJob): Promise<RunResult> {
  const started = performance.now();
  let context: RunContext | undefined;
  try {
    const settings: Settings = resolveSettings(options);
    const inputs = part?.inputs ?? (await findInputs(settings));
    const targets = findTargets(settings, inputs);
    const guarded = guardCallbacks(options, (error) => context?.fail(error));
    context = new RunContext(settings, targets, inputs, guarded, tuning, started);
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
