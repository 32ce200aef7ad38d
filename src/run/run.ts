import { type AttackmapError, asAttackmapError, InputError } from '../errors.js';
import type { InputFile } from '../input/discover.js';
import { takeSource } from '../input/memory-source.js';
import { STANDARD_INPUT } from '../input/names.js';
import type { WholeFile } from '../io/sink.js';
import { openWholeFile, writeWholeFile } from '../io/staged-file.js';
import { identityOf } from '../io/stat.js';
import type { RunOptions } from '../options/table.js';
import { formatLog, type LogEntry } from '../output/log.js';
import { RejectsFile } from '../output/rejects.js';
import { type Summary, summarise } from '../output/summary.js';
import { mergeTotals, type Totals } from '../output/totals.js';
import { resolveSettings, type Settings } from '../plan/settings.js';
import { findInputs, findTargets, type Target } from '../plan/targets.js';
import { plural } from '../text.js';
import { guardCallbacks } from './callbacks.js';
import { RunContext } from './context.js';
import { Job } from './job.js';
import { judge, logEntries, warnAtEnd, writeJobs } from './jobs.js';
import { makeFolders, removeStaleParts } from './output-folder.js';
import type { PartOfJob, Tuning } from './tuning.js';
import { checkBadRecords } from './verdict.js';

/** @internal This mark keeps Node's types out of those that an app sees. */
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

async function writeSideFile(file: WholeFile | undefined, text: () => string | Promise<string>): Promise<void> {
  await file?.write(Buffer.from(await text()));
  await file?.sync?.();
}

async function runJobs(jobs: Job[], files: SideFiles, context: RunContext, isPart: boolean): Promise<RunResult> {
  const { settings, signal } = context;
  const writeRejects = async (): Promise<void> => files.rejects?.write(jobs.flatMap((job) => job.spool ?? []));
  let undecided: Job[];
  let totals: Totals;
  try {
    undecided = await writeJobs(jobs, context, files.rejects);
    const stale = removeStaleParts(
      settings,
      context.inputs,
      jobs.map(({ target }) => target),
    );
    if (stale[0])
      context.warn(
        `removed ${plural(stale.length, 'part')} of an earlier run that other parts replace, such as ${stale[0]}`,
      );
    judge(jobs, context);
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
  const summary = summarise(totals, context.threads, seconds, context.solvedBoards);
  const log = logEntries(jobs);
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
  const folders = makeFolders(settings.destination.kind === 'folder' ? targets : []);
  const files: SideFiles = {};
  const publishLog = async (runFailure?: AttackmapError): Promise<void> => {
    await writeSideFile(files.log, () => formatLog(logEntries(jobs, runFailure)));
    await files.log?.publish();
  };
  try {
    // Side files are claimed first, so that a wrong path fails before the work and not after it.
    if (settings.log) files.log = await openWholeFile(settings.log, signal);
    if (settings.rejects) files.rejects = await RejectsFile.open(settings.rejects, signal);
    if (settings.summary) files.summary = await openWholeFile(settings.summary, signal);
    if (settings.report && !isPart) files.report = await openWholeFile(settings.report, signal);
    const result = await runJobs(jobs, files, context, isPart);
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

/** @internal Yesterday's log must not pass for today's, even when the run is refused before it has jobs. */
export async function logUnfound(settings: Settings, thrown: unknown): Promise<never> {
  const { log, inputs, destination, labels, rejects, summary, report } = settings;
  const failure = asAttackmapError(thrown);
  const entries = inputs.map((file): LogEntry => ({ file, outcome: 'failed', boards: 0, rejected: 0, failure }));
  const others = [...inputs, 'path' in destination && destination.path, labels?.path, rejects, summary, report];
  const taken = others.flatMap((path) => (path && identityOf(path === STANDARD_INPUT ? 0 : path)) || []);
  if (log && !taken.includes(identityOf(log) ?? '')) await writeWholeFile(log, formatLog(entries)).catch(() => {});
  throw failure;
}

/** @internal `run`, for callers inside the package. */
export async function runTuned(
  options: Partial<RunOptions>,
  tuning: Tuning = {},
  part?: PartOfJob,
): Promise<RunResult> {
  const started = performance.now();
  let source: InputFile | undefined;
  let context: RunContext | undefined;
  try {
    source = takeSource(options);
    const settings = resolveSettings(options, { source, receiver: tuning.receiver });
    const warnings: string[] = [];
    const findWork = async (): Promise<[InputFile[], Target[]]> => {
      const inputs = part?.inputs ?? (await findInputs(settings, (message) => warnings.push(message)));
      return [inputs, findTargets(settings, inputs)];
    };
    const [inputs, targets] = await findWork().catch((error) => logUnfound(settings, error));
    const guarded = guardCallbacks(options, tuning, (error) => context?.fail(error));
    context = new RunContext(settings, targets, { ...part, inputs }, guarded, tuning, started);
    for (const warning of warnings) context.warn(warning);
    return await runTargets(targets, context, part !== undefined);
  } catch (error) {
    throw asAttackmapError(error);
  } finally {
    source?.given?.stop();
    await context?.close();
  }
}

/** Does what `attackmap run` does, and resolves to its summary. It rejects with an `AttackmapError`. */
export async function run(options: RunOptions): Promise<Summary> {
  return (await runTuned(options)).summary;
}
