// Ends a whole job, once its shards' results decide it. Every shard tries this before its BullMQ job counts as done,
// so if the last worker dies here, the worker that takes its shard over gets here too.

import { type AttackmapError, fromPlainError, InputError } from '../../errors.js';
import { openWholeFile, StagedFile, writeWholeFile } from '../../io/staged-file.js';
import { formatLog } from '../../output/log.js';
import { RejectsFile } from '../../output/rejects.js';
import { type Summary, summarise } from '../../output/summary.js';
import { mergeTotals, type Totals } from '../../output/totals.js';
import { checkBadRecords } from '../../run/verdict.js';
import { type Finished, failed, type Manifest, type ShardResult, type Submission } from './formats.js';
import { type JobFolder, stampOf, writeRecord } from './job-folder.js';
import { joinLogs } from './log.js';
import type { Root } from './root.js';

/** The results up to the first failure, where one run would have stopped, or else all. Nothing while one is missing. */
function decidingResults(folder: JobFolder, { shards, options }: Manifest, root: Root): ShardResult[] | undefined {
  const ended = folder.endedShards();
  const results: ShardResult[] = [];
  for (let shard = 0; shard < shards; shard++) {
    if (!ended.has(shard)) return undefined;
    for (const path of Object.values(folder.filesOf(shard, options.to))) root.admit(path);
    const result = folder.resultOf(shard, options.to);
    if (!result) return undefined;
    results.push(result);
    if ('error' in result) break;
  }
  return results;
}

function summariseJob({ ticket, submittedAt }: Submission, results: Finished[], totals: Totals): Summary {
  const sum = (of: (result: Finished) => number): number => results.reduce((total, result) => total + of(result), 0);
  const most = (of: (result: Finished) => number): number => Math.max(...results.map(of));
  const ifFresh = (of: (result: Finished) => number) => (result: Finished) =>
    result.ticket === ticket ? of(result) : 0;
  const spent = (stage: keyof Summary['seconds']) => ifFresh(({ summary }) => summary.seconds[stage]);
  const seconds = {
    // The submitter's clock may be ahead of this one.
    wall: Math.max((Date.now() - submittedAt) / 1000, most(spent('wall')), 0.001),
    read: sum(spent('read')),
    kernel: sum(spent('kernel')),
    write: sum(spent('write')),
  };
  const threads = most(({ summary }) => summary.threads);
  const solved = sum(ifFresh(({ solvedBoards }) => solvedBoards));
  return {
    ...summarise(totals, threads, seconds, solved),
    peak_rss_bytes: most(({ summary }) => summary.peak_rss_bytes),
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

async function joinRejects(path: string, lists: string[], folder: JobFolder, signal: AbortSignal): Promise<void> {
  const file = await RejectsFile.open(path, signal);
  try {
    const spools = lists.map((list) => ({ path: list, length: stampOf(list)?.size ?? 0 }));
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
  results: Finished[],
  signal: AbortSignal,
  failure?: AttackmapError,
): Promise<void> {
  const { log } = manifest.sideFiles;
  if (log) await writeSideFile(log, formatLog(joinLogs(manifest, results, ticket, failure)), folder, signal);
}

async function conclude(
  submission: Submission,
  folder: JobFolder,
  manifest: Manifest,
  results: ShardResult[],
  signal: AbortSignal,
): Promise<InputError | undefined> {
  const { options, sideFiles } = manifest;
  const lists = results.map((_, shard) => folder.filesOf(shard, options.to).rejects);
  if (sideFiles.rejects) await joinRejects(sideFiles.rejects, lists, folder, signal);
  const failure = results.find((result) => 'error' in result);
  const finished = results.filter((result) => 'totals' in result);
  const totals = mergeTotals(finished.map((result) => result.totals));
  try {
    if (failure) throw fromPlainError(failure.error);
    checkBadRecords(totals, options.maxErrors ?? Number.POSITIVE_INFINITY);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    await writeLog(submission, folder, manifest, finished, signal, error);
    await writeRecord(folder.failure, failed(error));
    return failure ? undefined : error;
  }

  const summary = summariseJob(submission, finished, totals);
  const json = `${JSON.stringify(summary, null, 2)}\n`;
  if (sideFiles.report) {
    const { renderReport } = await import('../../render/report.js');
    const inputs = joinLogs(manifest, finished, submission.ticket).flatMap(({ file, skipped }) =>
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
export async function settle(
  submission: Submission,
  folder: JobFolder,
  manifest: Manifest,
  root: Root,
  signal: AbortSignal,
): Promise<InputError | undefined> {
  const results = folder.isSettled ? undefined : decidingResults(folder, manifest, root);
  if (!results) return undefined;
  for (const path of [...Object.values(manifest.sideFiles), folder.stagedSummary, folder.failure, folder.settling])
    if (path) root.admitOutput(path);
  const lock = await StagedFile.lock(folder.settling, signal);
  try {
    return folder.isSettled ? undefined : await conclude(submission, folder, manifest, results, signal);
  } finally {
    lock.release();
  }
}
