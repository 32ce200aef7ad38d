// Ends a whole job, once its shards' results decide it. Every shard tries this before its BullMQ job counts as done,
// so if the last worker dies here, the worker that takes its shard over gets here too.

import { type AttackmapError, fromPlainError, InputError } from '../../errors.js';
import { openWholeFile, StagedFile, writeWholeFile } from '../../io/staged-file.js';
import { formatLog } from '../../output/log.js';
import { RejectsFile } from '../../output/rejects.js';
import { type Summary, summarise } from '../../output/summary.js';
import { mergeTotals, type Totals } from '../../output/totals.js';
import { checkBadRecords } from '../../run/verdict.js';
import { failureRecord, type Manifest, type ShardResult, type ShardSuccess, type Submission } from './formats.js';
import { type JobFolder, stampOf, writeRecord } from './job-folder.js';
import { mergeLogs } from './log.js';
import type { Root } from './root.js';

/** The results up to the first failure, where one run would have stopped, or else all. Nothing while one is missing. */
function finalResults(folder: JobFolder, { shards, options }: Manifest, root: Root): ShardResult[] | undefined {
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

function summariseJob({ ticket, submittedAt }: Submission, results: ShardSuccess[], totals: Totals): Summary {
  const sum = (of: (result: ShardSuccess) => number): number =>
    results.reduce((total, result) => total + of(result), 0);
  const max = (of: (result: ShardSuccess) => number): number => Math.max(...results.map(of));
  const ifThisSubmission = (of: (result: ShardSuccess) => number) => (result: ShardSuccess) =>
    result.ticket === ticket ? of(result) : 0;
  const spent = (stage: keyof Summary['seconds']) => ifThisSubmission(({ summary }) => summary.seconds[stage]);
  const seconds = {
    // The submitter's clock may be ahead of this one.
    wall: Math.max((Date.now() - submittedAt) / 1000, max(spent('wall')), 0.001),
    read: sum(spent('read')),
    kernel: sum(spent('kernel')),
    write: sum(spent('write')),
  };
  const threads = max(({ summary }) => summary.threads);
  const solved = sum(ifThisSubmission(({ solvedBoards }) => solvedBoards));
  return {
    ...summarise(totals, threads, seconds, solved),
    peak_rss_bytes: max(({ summary }) => summary.peak_rss_bytes),
  };
}

/** The job is checked under the file's lock, so that an older job's worker cannot overwrite a newer job's file. */
async function writeSideFile(path: string, text: string, folder: JobFolder, signal: AbortSignal): Promise<void> {
  const file = await openWholeFile(path, signal);
  try {
    folder.assertCurrent();
    await file.write(Buffer.from(text));
    await file.publish();
  } finally {
    file.release();
  }
}

async function mergeRejects(
  path: string,
  shardRejects: string[],
  folder: JobFolder,
  signal: AbortSignal,
): Promise<void> {
  const file = await RejectsFile.open(path, signal);
  try {
    const spools = shardRejects.map((list) => ({ path: list, length: stampOf(list)?.size ?? 0 }));
    folder.assertCurrent();
    await file.write(spools);
    await file.publish();
  } finally {
    file.release();
  }
}

export async function writeLog(
  { ticket }: Submission,
  folder: JobFolder,
  manifest: Manifest,
  results: ShardSuccess[],
  signal: AbortSignal,
  failure?: AttackmapError,
): Promise<void> {
  const { log } = manifest.sideFiles;
  if (log) await writeSideFile(log, formatLog(mergeLogs(manifest, results, ticket, failure)), folder, signal);
}

async function writeJobFiles(
  submission: Submission,
  folder: JobFolder,
  manifest: Manifest,
  results: ShardResult[],
  signal: AbortSignal,
): Promise<InputError | undefined> {
  const { options, sideFiles } = manifest;
  const shardRejects = results.map((_, shard) => folder.filesOf(shard, options.to).rejects);
  if (sideFiles.rejects) await mergeRejects(sideFiles.rejects, shardRejects, folder, signal);
  const failure = results.find((result) => 'error' in result);
  const finished = results.filter((result) => 'totals' in result);
  const totals = mergeTotals(finished.map((result) => result.totals));
  try {
    if (failure) throw fromPlainError(failure.error);
    checkBadRecords(totals, options.maxErrors ?? Number.POSITIVE_INFINITY);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    await writeLog(submission, folder, manifest, finished, signal, error);
    await writeRecord(folder.failure, failureRecord(error));
    return failure ? undefined : error;
  }

  const summary = summariseJob(submission, finished, totals);
  const json = `${JSON.stringify(summary, null, 2)}\n`;
  if (sideFiles.report) {
    const { renderReport } = await import('../../render/report.js');
    const inputs = mergeLogs(manifest, finished, submission.ticket).flatMap(({ file, skipped }) =>
      skipped ? [] : [file],
    );
    await writeSideFile(sideFiles.report, renderReport({ inputs, summary, totals }), folder, signal);
  }
  if (sideFiles.summary) await writeSideFile(sideFiles.summary, json, folder, signal);
  await writeLog(submission, folder, manifest, finished, signal);
  await writeWholeFile(folder.stagedSummary, json, signal);
  await folder.publish(folder.stagedSummary, folder.summary);
  return undefined;
}

/** Resolves to the error if a rule about the whole job, and no one shard, fails it. */
export async function finalizeJob(
  submission: Submission,
  folder: JobFolder,
  manifest: Manifest,
  root: Root,
  signal: AbortSignal,
): Promise<InputError | undefined> {
  const results = folder.isFinalized ? undefined : finalResults(folder, manifest, root);
  if (!results) return undefined;
  for (const path of [...Object.values(manifest.sideFiles), folder.stagedSummary, folder.failure, folder.finalizeLock])
    if (path) root.checkOutputPath(path);
  const lock = await StagedFile.lock(folder.finalizeLock, signal);
  try {
    return folder.isFinalized ? undefined : await writeJobFiles(submission, folder, manifest, results, signal);
  } finally {
    lock.release();
  }
}
