// A worker's side of one job: checks it, writes its part, and settles the whole job if it was the last.

import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { type AttackmapError, fromPlainError, InputError, IoError, messageOf } from '../../errors.js';
import { type InputFile, storedPathOf } from '../../input/discover.js';
import { workFolderOf } from '../../io/staged-file.js';
import type { RunOptions } from '../../options/table.js';
import { programVersion } from '../../paths.js';
import { resolveSettings } from '../../plan/settings.js';
import { labelsBeside } from '../../plan/training.js';
import { runTuned } from '../../run/run.js';
import type { Tuning } from '../../run/tuning.js';
import { finalizeJob, writeLog } from './finalize.js';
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
import { JobFolder, readIfPresent, stampOf, writeRecord } from './job-folder.js';
import type { Root } from './root.js';

export interface ShardOptions extends Pick<RunOptions, 'threads' | 'onProgress' | 'onWarning'> {
  root: Root;
  signal: AbortSignal;
  tuning?: Tuning;
}

function checkOptions({ options }: Manifest, folder: JobFolder): void {
  try {
    resolveSettings({ ...options, output: folder.path });
  } catch (error) {
    throw badJobError(`${folder.manifest} is not as attackmap queue submit writes it: ${messageOf(error)}`);
  }
}

/** A shard's labels, where they are made and where they go. */
function labelsOf(
  { shard }: ShardJob,
  folder: JobFolder,
  { options }: Manifest,
): { staged: string; path: string } | undefined {
  if (options.labels === undefined) return undefined;
  const { stagedPart, part } = folder.filesOf(shard, options.to);
  return { staged: labelsBeside(stagedPart, options.labels), path: labelsBeside(part, options.labels) };
}

/** Reads the manifest, once it is known that nothing this shard will touch is outside the root. */
function loadManifest(job: ShardJob, folder: JobFolder, root: Root): Manifest {
  for (const path of [folder.path, folder.work, folder.manifest]) root.checkPath(path);
  folder.assertCurrent();
  const manifest = parseManifest(readIfPresent(folder.manifest) ?? '', folder.manifest, job.id);
  if (manifest.version.localeCompare(programVersion(), 'en', { numeric: true }) > 0)
    throw tooNewError(`the job is from attackmap ${manifest.version}`);
  checkOptions(manifest, folder);
  if (job.shard >= manifest.shards) throw badJobError(`the job has no shard ${job.shard}`);
  for (const path of new Set(manifest.inputs.map(storedPathOf))) root.checkPath(path);
  const outputs = [
    ...Object.values(folder.filesOf(job.shard, manifest.options.to)),
    ...Object.values(labelsOf(job, folder, manifest) ?? {}),
    ...Object.values(manifest.sideFiles),
  ];
  for (const path of [...outputs, folder.summary, folder.failure]) if (path) root.checkOutputPath(path);
  return manifest;
}

async function writePart(
  job: ShardJob,
  folder: JobFolder,
  manifest: Manifest,
  options: ShardOptions,
): Promise<ShardSuccess> {
  const files = folder.filesOf(job.shard, manifest.options.to);
  const stagedLabels = labelsOf(job, folder, manifest)?.staged;
  const warnings: string[] = [];
  const onWarning = (message: string): void => {
    // Notices about resuming are for the worker's log alone.
    if (!message.startsWith(files.stagedPart)) warnings.push(message);
    options.onWarning?.(message.replace(files.stagedPart, () => files.part));
  };
  const runOptions: RunOptions = {
    ...manifest.options,
    output: files.stagedPart,
    labels: stagedLabels,
    rejects: manifest.sideFiles.rejects && files.rejects,
    report: manifest.sideFiles.report,
    shard: `${job.shard}/${manifest.shards}`,
    resume: true,
    threads: options.threads ?? job.threads,
    signal: options.signal,
    onProgress: options.onProgress,
    onWarning,
  };
  const unchangedInputs = (): InputFile[] => manifest.inputs.map(deserializeInput);
  const partOfJob = { inputs: unchangedInputs(), keepsArchivesWhole: manifest.format === 1 };
  // Checked again however the run ends: an input that is being rewritten can look like bad input.
  const outcome = await runTuned(runOptions, options.tuning, partOfJob).finally(unchangedInputs);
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

async function processShard(
  job: ShardJob,
  folder: JobFolder,
  manifest: Manifest,
  options: ShardOptions,
): Promise<ShardResult> {
  const files = folder.filesOf(job.shard, manifest.options.to);
  await folder.removeSummary();
  const result = await writePart(job, folder, manifest, options).catch((error) => {
    if (error instanceof InputError) return failureRecord(error);
    throw error;
  });
  // The result comes first, and counts once its part is in place. A part without one would have to be made again.
  await writeRecord(files.result, result);
  const labels = labelsOf(job, folder, manifest);
  for (const { staged, path } of [...(labels ? [labels] : []), { staged: files.stagedPart, path: files.part }]) {
    if ('error' in result) rmSync(workFolderOf(staged), { recursive: true, force: true });
    else await folder.publish(staged, path);
  }
  return result;
}

/** Safe to repeat, and to kill at any point. */
export async function runShard(job: ShardJob, options: ShardOptions): Promise<ShardReply> {
  const folder = new JobFolder(job.folder, job.id);
  const manifest = loadManifest(job, folder, options.root);
  try {
    const result =
      folder.resultOf(job.shard, manifest.options.to) ?? (await processShard(job, folder, manifest, options));
    const jobError = await finalizeJob(job, folder, manifest, options.root, options.signal);
    if ('error' in result) throw fromPlainError(result.error);
    if (jobError) throw jobError;
    const { boards, written, rejected } = result.summary;
    return { format: FORMAT, boards, written, rejected };
  } catch (error) {
    folder.assertCurrent();
    throw error;
  }
}

/** For a shard that was given up. Only bad input leaves a result, by which `settle` would write the log. */
export async function logFailure(
  job: ShardJob,
  failure: AttackmapError,
  { root, signal }: ShardOptions,
): Promise<void> {
  const folder = new JobFolder(job.folder, job.id);
  const manifest = loadManifest(job, folder, root);
  if (!(failure instanceof InputError || folder.isFinalized))
    await writeLog(job, folder, manifest, [], signal, failure);
}
