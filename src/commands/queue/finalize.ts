// Writes a whole job's files, once its shards' results are in. Every shard tries this before its BullMQ job completes,
// so if the last worker dies here, the worker that takes its shard over gets here too.

import { type AttackmapError, fromPlainError, InputError } from '../../errors.js';
import type { AtomicFile } from '../../io/sink.js';
import { openAtomicFile, StagedFile, writeFileAtomically } from '../../io/staged-file.js';
import { formatLog, type LogEntry } from '../../output/log.js';
import { RejectsFile } from '../../output/rejects.js';
import { type Summary, summarise } from '../../output/summary.js';
import { mergeTotals, type Totals } from '../../output/totals.js';
import { checkBadRecords } from '../../run/final-checks.js';
import { stampOf } from './files.js';
import { failureRecord, type Manifest, type ShardJob, type ShardResult, type ShardSuccess } from './formats.js';
import { type JobFolder, writeRecord } from './job-folder.js';
import type { Root } from './root.js';

/** A shard's job, as the worker that runs it sees it. */
export interface JobContext {
  job: ShardJob;
  folder: JobFolder;
  manifest: Manifest;
  root: Root;
  signal: AbortSignal;
}

type LockedFile<Data> = Pick<AtomicFile, 'publish' | 'release'> & { write(data: Data): unknown };

/** All results, or those up to the first failure, where a single run would stop. Undefined while one is missing. */
function finalResults({ folder, manifest: { shards, options }, root }: JobContext): ShardResult[] | undefined {
  const ended = folder.endedShards();
  const results: ShardResult[] = [];
  for (let shard = 0; shard < shards; shard++) {
    if (!ended.has(shard)) return undefined;
    for (const path of Object.values(folder.filesOf(shard, options.to))) root.checkPath(path);
    const result = folder.resultOf(shard, options.to);
    if (!result) return undefined;
    results.push(result);
    if ('error' in result) break;
  }
  return results;
}

function summariseJob({ ticket, submittedAt }: ShardJob, results: ShardSuccess[], totals: Totals): Summary {
  // A part that was kept from an earlier submission took none of this one's time.
  const fresh = results.filter((result) => result.ticket === ticket);
  const sum = (of: (result: ShardSuccess) => number): number => fresh.reduce((total, result) => total + of(result), 0);
  const max = (of: (summary: Summary) => number): number => Math.max(...results.map(({ summary }) => of(summary)));
  const seconds = {
    // The submitter's clock may be ahead of this one.
    wall: Math.max((Date.now() - submittedAt) / 1000, ...fresh.map(({ summary }) => summary.seconds.wall), 0.001),
    read: sum(({ summary }) => summary.seconds.read),
    kernel: sum(({ summary }) => summary.seconds.kernel),
    write: sum(({ summary }) => summary.seconds.write),
  };
  const threads = max((summary) => summary.threads);
  const solved = sum((result) => result.solvedBoards);
  return { ...summarise(totals, threads, seconds, solved), peak_rss_bytes: max((summary) => summary.peak_rss_bytes) };
}

/** A `--log` entry for each input. A job is one output, so its `failure` is that of every input. */
function mergeLogs({ job, manifest }: JobContext, results: ShardSuccess[], failure?: AttackmapError): LogEntry[] {
  const outcome = failure ? 'failed' : 'unchanged';
  const entries = new Map<string, LogEntry>(
    manifest.inputs.map(({ path }) => [path, { file: path, outcome, boards: 0, rejected: 0, failure }]),
  );
  for (const result of results) {
    for (const { file, boards, rejected, skipped } of result.log ?? []) {
      const entry = entries.get(file) as LogEntry;
      entry.boards += boards;
      entry.rejected += rejected;
      entry.skipped ??= skipped;
      if (!failure && result.ticket === job.ticket) entry.outcome = 'done';
    }
  }
  return [...entries.values()];
}

/** The job is checked under the file's lock, so that an older job's worker cannot overwrite a newer job's file. */
async function publishIfCurrent<Data>(folder: JobFolder, file: LockedFile<Data>, data: Data): Promise<void> {
  try {
    folder.assertCurrent();
    await file.write(data);
    await file.publish();
  } finally {
    file.release();
  }
}

async function writeSideFile({ folder, signal }: JobContext, path: string, text: string): Promise<void> {
  await publishIfCurrent(folder, await openAtomicFile(path, signal), Buffer.from(text));
}

export async function writeLog(context: JobContext, results: ShardSuccess[], failure?: AttackmapError): Promise<void> {
  const { sideFiles, leftOut } = context.manifest;
  if (sideFiles.log)
    await writeSideFile(context, sideFiles.log, formatLog(mergeLogs(context, results, failure), leftOut));
}

async function writeJobFiles(context: JobContext, results: ShardResult[]): Promise<InputError | undefined> {
  const { job, folder, manifest, signal } = context;
  const { options, sideFiles } = manifest;
  if (sideFiles.rejects) {
    const paths = results.map((_, shard) => folder.filesOf(shard, options.to).rejects);
    const spools = paths.map((path) => ({ path, length: stampOf(path)?.size ?? 0 }));
    await publishIfCurrent(folder, await RejectsFile.open(sideFiles.rejects, signal), spools);
  }
  const failure = results.find((result) => 'error' in result);
  const successes = results.filter((result) => 'totals' in result);
  const totals = mergeTotals(successes.map((result) => result.totals));
  try {
    if (failure) throw fromPlainError(failure.error);
    checkBadRecords(totals, options.maxErrors ?? Number.POSITIVE_INFINITY);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    await writeLog(context, successes, error);
    await writeRecord(folder.failure, failureRecord(error));
    return failure ? undefined : error;
  }

  const summary = summariseJob(job, successes, totals);
  const json = `${JSON.stringify(summary, null, 2)}\n`;
  if (sideFiles.report) {
    const { renderReport } = await import('../../render/report.js');
    const inputs = mergeLogs(context, successes).flatMap(({ file, skipped }) => (skipped ? [] : [file]));
    await writeSideFile(context, sideFiles.report, renderReport({ inputs, summary, totals }));
  }
  if (sideFiles.summary) await writeSideFile(context, sideFiles.summary, json);
  await writeLog(context, successes);
  await writeFileAtomically(folder.stagedSummary, json, signal);
  await folder.publish(folder.stagedSummary, folder.summary);
  return undefined;
}

/** Resolves to an error if every shard succeeded but the totals fail the job, as under `--max-errors`. */
export async function finalizeJob(context: JobContext): Promise<InputError | undefined> {
  const { folder, manifest, root, signal } = context;
  const results = folder.isFinalized ? undefined : finalResults(context);
  if (!results) return undefined;
  for (const path of [...Object.values(manifest.sideFiles), folder.stagedSummary, folder.failure, folder.finalizeLock])
    if (path) root.checkOutputPath(path);
  const lock = await StagedFile.lock(folder.finalizeLock, signal);
  try {
    return folder.isFinalized ? undefined : await writeJobFiles(context, results);
  } finally {
    lock.release();
  }
}
