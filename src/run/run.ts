// A whole run, from its options to its summary.

import { loadFileSystem } from '#platform';
import { asAttackmapError, InputError } from '../errors.js';
import { WHOLE } from '../input/dataset.js';
import type { InputFile } from '../input/input-file.js';
import { takeSource } from '../input/memory-source.js';
import type { OpenOptions } from '../input/open-text.js';
import { InputOpener } from '../input/opener.js';
import { type RunOptions, SIDE_FILES } from '../options/table.js';
import type { LogEntry } from '../output/log.js';
import { type Summary, summarise } from '../output/summary.js';
import { mergeTotals, type Totals } from '../output/totals.js';
import { resolveSettings, type Settings } from '../plan/settings.js';
import type { Target } from '../plan/target.js';
import type { RuleSet } from '../rules/index.js';
import { Cancellation } from './cancellation.js';
import { checkBadRecords } from './final-checks.js';
import { Job, type JobContext } from './job.js';
import { logEntries, throwIfFailed, warnAtEnd, writeJobs } from './jobs.js';
import { ProgressMeter } from './progress.js';
import type { RunFiles } from './run-files.js';
import { Threads } from './threads.js';
import { type PartOfJob, resolveTuning, type Tuning } from './tuning.js';
import { Warnings } from './warnings.js';

/** @internal This mark keeps Node's types out of those that an app sees. */
export interface RunResult {
  summary: Summary;
  totals: Totals;
  /** The boards that this run solved, without those that it resumed from. */
  solvedBoards: number;
  log: LogEntry[];
}

interface Run extends JobContext {
  jobs: Job[];
  /** A run that touches no file, as in a browser, has none. */
  files: RunFiles | undefined;
  cancellation: Cancellation;
  part: PartOfJob | undefined;
}

/** Writes every job's rows, and judges the totals. Returns them with the jobs that are yet to be published. */
async function writeRows({
  jobs,
  files,
  settings,
  threads,
  warnings,
  cancellation,
  part,
}: Run): Promise<[Totals, Job[]]> {
  try {
    const unpublished = await writeJobs(jobs, threads.count, cancellation, files?.rejects);
    files?.removeStaleParts(warnings);
    throwIfFailed(jobs, settings, warnings);
    const totals = mergeTotals(jobs.map((job) => job.totals));
    if (!part) checkBadRecords(totals, settings.maxErrors, (settings.shard?.count ?? 1) > 1);
    return [totals, unpublished];
  } catch (error) {
    if (!(error instanceof InputError) || !jobs.some((job) => job.spool?.length)) throw error;
    await files?.rejects?.write(jobs.flatMap((job) => job.spool ?? []));
    await files?.rejects?.publish();
    throw error;
  }
}

async function complete(run: Run): Promise<RunResult> {
  const { jobs, files, settings, threads, warnings, progress, cancellation, part } = run;
  await files?.open(cancellation.signal, !part);
  const [totals, unpublished] = await writeRows(run);
  // The last callbacks come before the output appears, since they can still stop the run.
  progress.report(true);
  if (!part) warnAtEnd(jobs, totals, settings, warnings);
  cancellation.signal.throwIfAborted();
  // Every write comes before it too, since a write can still fail.
  for (const job of unpublished) await job.finish();
  await files?.rejects?.write(jobs.flatMap((job) => job.spool ?? []));
  const { solvedBoards } = progress;
  const summary = summarise(
    totals,
    threads.count,
    { ...progress.seconds, wall: progress.elapsedSeconds },
    solvedBoards,
  );
  const log = logEntries(jobs);
  await files?.writeReportAndSummary(summary, totals, log);
  for (const job of unpublished) await job.publish();
  await files?.publish();
  await files?.publishLog(log);
  return { summary, totals, solvedBoards, log };
}

/** The stored size of the run's shares of its inputs, or null if one is a pipe. */
function totalBytesOf(targets: Target[]): number | null {
  let total = 0;
  for (const { input, range } of targets.flatMap(({ shares }) => shares))
    if (range) total += Math.min(input.size ?? Number.NaN, range.to) - range.from;
  return Number.isNaN(total) ? null : total;
}

async function findFirstRules(inputs: InputFile[], options: OpenOptions): Promise<RuleSet | null> {
  const shares = inputs.map((input) => ({ input, range: null }));
  for await (const { layout } of new InputOpener(shares, options).peekAtFiles()) if (layout.rules) return layout.rules;
  return null;
}

async function start(
  settings: Settings,
  tuning: Tuning,
  cancellation: Cancellation,
  part: PartOfJob | undefined,
): Promise<Run> {
  const started = performance.now();
  const { source, destination, shard, quiet, onWarning, onProgress } = settings;
  const warnings = new Warnings(quiet ? undefined : cancellation.guard('onWarning', onWarning));
  const isInMemory = source && destination.kind === 'objects' && !shard && !SIDE_FILES.some((name) => settings[name]);
  const files = isInMemory ? undefined : await (await loadFileSystem()).RunFiles.find(settings, warnings, part?.inputs);
  const inputs = files?.inputs ?? [source as InputFile];
  const targets = files?.targets ?? [
    { destination, paths: [], shares: inputs.map((input) => ({ input, range: WHOLE })) },
  ];
  const totalBytes = totalBytesOf(targets);
  const resolvedTuning = resolveTuning(tuning, settings);
  const threads = new Threads(settings, resolvedTuning, totalBytes, cancellation.fail);
  const openOptions = {
    hints: settings.hints,
    signal: cancellation.signal,
    mustKeepSize: shard !== undefined,
    zstd: threads.zstd,
    keepsArchivesWhole: part?.keepsArchivesWhole,
  };
  let firstRules: Promise<RuleSet | null> | undefined;
  const context: JobContext = {
    settings,
    tuning: resolvedTuning,
    threads,
    warnings,
    progress: new ProgressMeter(started, totalBytes, cancellation.guard('onProgress', onProgress)),
    openOptions,
    hasOneNamedInput: inputs.length === 1 && !inputs[0]?.isFound,
    sampledFormats: new Set(),
    firstRules() {
      firstRules ??= findFirstRules(inputs, openOptions);
      return firstRules;
    },
  };
  return { ...context, jobs: targets.map((target) => new Job(target, context)), files, cancellation, part };
}

/** @internal `run`, for callers inside the package. */
export async function runTuned(
  options: Partial<RunOptions>,
  tuning: Tuning = {},
  part?: PartOfJob,
): Promise<RunResult> {
  let source: InputFile | undefined;
  let cancellation: Cancellation | undefined;
  let run: Run | undefined;
  try {
    source = takeSource(options);
    const settings = resolveSettings(options, { source, receiver: tuning.receiver });
    cancellation = new Cancellation([settings.signal, tuning.receiver?.signal]);
    run = await start(settings, tuning, cancellation, part);
    return await complete(run);
  } catch (thrown) {
    const error = asAttackmapError(thrown);
    // The run's own failure is the one to report.
    await run?.files?.publishLog(logEntries(run.jobs, error)).catch(() => {});
    throw error;
  } finally {
    for (const held of [...(run?.jobs ?? []), run?.files, cancellation]) held?.release();
    source?.memorySource?.stop();
    await run?.threads.close();
  }
}

/** Does what `attackmap run` does, and resolves to its summary. It rejects with an `AttackmapError`. */
export async function run(options: RunOptions): Promise<Summary> {
  return (await runTuned(options)).summary;
}
