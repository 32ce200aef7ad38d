// Runs one shard on a worker: checks the job, writes the part, and finalizes the job if this shard was the last.

import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { VERSION } from '../../engine/binary.js';
import { type AttackmapError, fromPlainError, InputError, IoError, messageOf } from '../../errors.js';
import { type InputFile, storedPathOf } from '../../input/input-file.js';
import { workFolderOf } from '../../io/staged-file.js';
import type { RunOptions } from '../../options/table.js';
import { pathBeside } from '../../plan/outputs.js';
import { resolveSettings } from '../../plan/settings.js';
import { runTuned } from '../../run/run.js';
import type { Tuning } from '../../run/tuning.js';
import { readIfPresent, stampOf } from './files.js';
import { finalizeJob, type JobContext, writeLog } from './finalize.js';
import {
  badJobError,
  type FileStamp,
  FORMAT,
  failureRecord,
  type Manifest,
  parseManifest,
  type ShardJob,
  type ShardReply,
  type ShardResult,
  type ShardSuccess,
  tooNewError,
} from './formats.js';
import { deserializeInput } from './inputs.js';
import { JobFolder, writeRecord } from './job-folder.js';
import type { Root } from './root.js';

export interface ShardOptions extends Pick<RunOptions, 'threads' | 'onProgress' | 'onWarning'> {
  root: Root;
  signal: AbortSignal;
  tuning?: Tuning;
}

type ShardContext = JobContext & ShardOptions;

function checkOptions({ options }: Manifest, folder: JobFolder): void {
  try {
    resolveSettings({ ...options, output: folder.path });
  } catch (error) {
    throw badJobError(`${folder.manifest} is not as attackmap queue submit writes it: ${messageOf(error)}`);
  }
}

/** The staged and the published path of a shard's labels. */
function labelsOf({ job, folder, manifest: { options } }: JobContext): { staged: string; path: string } | undefined {
  if (options.labels === undefined) return undefined;
  const { stagedPart, part } = folder.filesOf(job.shard, options.to);
  return { staged: pathBeside(stagedPart, options.labels), path: pathBeside(part, options.labels) };
}

/** Reads the manifest, and checks that every path that the shard will touch is inside the root. */
function openJob(job: ShardJob, options: ShardOptions): ShardContext {
  const { root } = options;
  const folder = new JobFolder(job.folder, job.id);
  for (const path of [folder.path, folder.work, folder.manifest]) root.checkPath(path);
  folder.assertCurrent();
  const manifest = parseManifest(readIfPresent(folder.manifest) ?? '', folder.manifest, job.id);
  if (manifest.version.localeCompare(VERSION, 'en', { numeric: true }) > 0)
    throw tooNewError(`the job is from attackmap ${manifest.version}`);
  checkOptions(manifest, folder);
  if (job.shard >= manifest.shards) throw badJobError(`the job has no shard ${job.shard}`);
  for (const path of new Set(manifest.inputs.map(storedPathOf))) root.checkPath(path);
  const context = { ...options, job, folder, manifest };
  const outputs = [
    ...Object.values(folder.filesOf(job.shard, manifest.options.to)),
    ...Object.values(labelsOf(context) ?? {}),
    ...Object.values(manifest.sideFiles),
  ];
  for (const path of [...outputs, folder.summary, folder.failure]) if (path) root.checkOutputPath(path);
  return context;
}

async function writePart(context: ShardContext): Promise<ShardSuccess> {
  const { job, folder, manifest } = context;
  const files = folder.filesOf(job.shard, manifest.options.to);
  const stagedLabels = labelsOf(context)?.staged;
  const warnings: string[] = [];
  const onWarning = (message: string): void => {
    // Notices about resuming are for the worker's log alone.
    if (!message.startsWith(files.stagedPart)) warnings.push(message);
    context.onWarning?.(message.replace(files.stagedPart, () => files.part));
  };
  const runOptions: RunOptions = {
    ...manifest.options,
    output: files.stagedPart,
    labels: stagedLabels,
    rejects: manifest.sideFiles.rejects && files.rejects,
    report: manifest.sideFiles.report,
    shard: `${job.shard}/${manifest.shards}`,
    resume: true,
    threads: context.threads ?? job.threads,
    signal: context.signal,
    onProgress: context.onProgress,
    onWarning,
  };
  const unchangedInputs = (): InputFile[] => manifest.inputs.map(deserializeInput);
  const partOfJob = { inputs: unchangedInputs(), keepsArchivesWhole: manifest.format === 1 };
  // The inputs are checked again however the run ends, since one that is being rewritten can look like bad input.
  const outcome = await runTuned(runOptions, context.tuning, partOfJob).finally(unchangedInputs);
  const stampOfStaged = (path: string): FileStamp => {
    const stamp = stampOf(path);
    if (!stamp) throw new IoError('output-locked', `${files.part}: another worker has just published it`);
    return stamp;
  };
  const part = stampOfStaged(files.stagedPart);
  const labels =
    stagedLabels === undefined ? undefined : { ...stampOfStaged(stagedLabels), name: basename(stagedLabels) };
  const rejectsBytes = stampOf(files.rejects)?.size ?? 0;
  return { format: FORMAT, ticket: job.ticket, part, labels, rejectsBytes, ...outcome, warnings };
}

async function processShard(context: ShardContext): Promise<ShardResult> {
  const { job, folder, manifest } = context;
  const files = folder.filesOf(job.shard, manifest.options.to);
  const labels = labelsOf(context);
  await folder.removeSummary();
  const result = await writePart(context).catch((error) => {
    if (error instanceof InputError) return failureRecord(error);
    throw error;
  });
  // The labels are published first, and a crash must not leave them beside an older part.
  if (labels && !('error' in result)) await folder.removePart(files.part);
  // The result is written first, and is valid once the part is published. A part without a result would be made again.
  await writeRecord(files.result, result);
  for (const { staged, path } of [...(labels ? [labels] : []), { staged: files.stagedPart, path: files.part }]) {
    if ('error' in result) rmSync(workFolderOf(staged), { recursive: true, force: true });
    else await folder.publish(staged, path);
  }
  return result;
}

/** Idempotent, and safe to kill at any point. */
export async function runShard(job: ShardJob, options: ShardOptions): Promise<ShardReply> {
  const context = openJob(job, options);
  const { folder, manifest } = context;
  try {
    const result = folder.resultOf(job.shard, manifest.options.to) ?? (await processShard(context));
    const jobError = await finalizeJob(context);
    if ('error' in result) throw fromPlainError(result.error);
    if (jobError) throw jobError;
    const { boards, written, rejected } = result.summary;
    return { format: FORMAT, boards, written, rejected };
  } catch (error) {
    folder.assertCurrent();
    throw error;
  }
}

/** Writes `--log` when a shard will not be retried. For bad input, `finalizeJob` writes it instead. */
export async function logShardFailure(job: ShardJob, failure: AttackmapError, options: ShardOptions): Promise<void> {
  const context = openJob(job, options);
  if (!(failure instanceof InputError || context.folder.isFinalized)) await writeLog(context, [], failure);
}
