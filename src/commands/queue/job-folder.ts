// A job's files. Every part and the summary are made in a work folder named after the job's manifest, and renamed out
// of it. A different job starts by removing that folder, so a worker on the older job can publish nothing more.

import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { IoError } from '../../errors.js';
import { OUTPUT_FORMATS, type OutputFormatName } from '../../formats/index.js';
import { QUEUE_SUMMARY as SUMMARY } from '../../input/discover.js';
import { errorCode, wrapIoError } from '../../io/errors.js';
import { renameDurably, syncFolder } from '../../io/files.js';
import { StagedFile, writeFileAtomically } from '../../io/staged-file.js';
import { statIfPresent } from '../../io/stat.js';
import { digestOf } from '../../output/checkpoint.js';
import { partName } from '../../plan/targets.js';
import { namesIn } from '../../schema/names.js';
import { hasStamp, listFolder, readIfPresent, stampOf } from './files.js';
import { type FailureRecord, FORMAT, type Manifest, type ShardResult } from './formats.js';
import { isObject, parseJson } from './json.js';

const extensionOf = (to: OutputFormatName): string => OUTPUT_FORMATS[to].extensions[0];

const WORK_FOLDER = '.attackmap-queue';
const MANIFEST = 'manifest.json';
const PART_EXTENSIONS = namesIn(OUTPUT_FORMATS).map(extensionOf);

/** Whether `name` is a part, or a part's labels under one of these values of `--labels`. */
function isPartName(name: string, labels: unknown[]): boolean {
  const suffix = /^part-\d{5}\.(.+)$/s.exec(name)?.[1];
  return suffix !== undefined && [...PART_EXTENSIONS, ...labels].includes(suffix);
}

/** Whether the job writes or removes a file of this name in its output folder. */
export function isReservedName(name: string, labels: unknown[]): boolean {
  return name === SUMMARY || name === WORK_FOLDER || isPartName(name, labels);
}

/** Reads what `writeRecord` wrote. A damaged record counts as missing, so that its work is done again. */
function readRecord<Content extends ShardResult>(path: string): Content | undefined {
  const parsed = parseJson(readIfPresent(path) ?? '');
  if (!isObject(parsed)) return undefined;
  const { digest, ...content } = parsed;
  return content.format === FORMAT && digest === digestOf(content) ? (content as Content) : undefined;
}

export function writeRecord(path: string, content: ShardResult): Promise<void> {
  return writeFileAtomically(path, JSON.stringify({ ...content, digest: digestOf(content) }));
}

/** The `--labels` of the job whose work folder this is, if its manifest can be read. */
function labelsOfJob(work: string): unknown {
  const path = join(work, MANIFEST);
  const manifest = statIfPresent(path) && parseJson(readIfPresent(path) ?? '');
  return isObject(manifest) && isObject(manifest.options) ? manifest.options.labels : undefined;
}

export class JobFolder {
  readonly path: string;
  readonly work: string;
  readonly manifest: string;
  readonly summary: string;
  readonly stagedSummary: string;
  /** The file that records why the whole job failed. */
  readonly failure: string;
  /** A file that is only locked, never written, so that one worker at a time finalizes the job. */
  readonly finalizeLock: string;

  constructor(path: string, id: string) {
    this.path = path;
    this.work = join(path, WORK_FOLDER, id);
    this.manifest = join(this.work, MANIFEST);
    this.summary = join(path, SUMMARY);
    this.stagedSummary = join(this.work, SUMMARY);
    this.failure = join(this.work, 'failure.json');
    this.finalizeLock = join(this.work, 'settling');
  }

  filesOf(shard: number, to: OutputFormatName): Record<'part' | 'stagedPart' | 'rejects' | 'result', string> {
    const name = partName(shard);
    const part = `${name}.${extensionOf(to)}`;
    return {
      part: join(this.path, part),
      stagedPart: join(this.work, part),
      rejects: join(this.work, `${name}.rejects`),
      result: join(this.work, `${name}.result`),
    };
  }

  /** The shards that have left a result. */
  endedShards(): Set<number> {
    return new Set(
      listFolder(this.work).flatMap((name) => /^part-(\d+)\.result$/.exec(name)?.slice(1).map(Number) ?? []),
    );
  }

  /** A shard's result, unless its part, labels or rejects have changed since. */
  resultOf(shard: number, to: OutputFormatName): ShardResult | undefined {
    const files = this.filesOf(shard, to);
    const result = readRecord<ShardResult>(files.result);
    if (!result || 'error' in result) return result;
    const hasRejects = !result.rejectsBytes || stampOf(files.rejects)?.size === result.rejectsBytes;
    const hasLabels = !result.labels || hasStamp(join(this.path, basename(result.labels.name)), result.labels);
    return hasRejects && hasLabels && hasStamp(files.part, result.part) ? result : undefined;
  }

  readFailure(): FailureRecord | undefined {
    return listFolder(this.work).includes(basename(this.failure)) ? readRecord(this.failure) : undefined;
  }

  get hasSummary(): boolean {
    return listFolder(this.path).includes(SUMMARY);
  }

  get isFinalized(): boolean {
    return this.hasSummary || this.readFailure() !== undefined;
  }

  assertCurrent(): void {
    if (!statIfPresent(this.manifest))
      throw new IoError(
        'job-replaced',
        `${this.path}: the job is no longer there: another replaced it, it was removed, or the folder is not shared`,
      );
  }

  async publish(staged: string, path: string): Promise<void> {
    await renameDurably(staged, path).catch((error) => {
      throw wrapIoError(error, path, 'write');
    });
  }

  /** Removes a part by way of the work folder, so that a worker on an older job cannot remove a newer job's. */
  async removePart(path: string): Promise<void> {
    const aside = join(this.work, `${basename(path)}.older`);
    try {
      renameSync(path, aside);
      rmSync(aside, { force: true });
      await syncFolder(this.path);
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw wrapIoError(error, path, 'write');
    }
  }

  async removeSummary(): Promise<void> {
    try {
      rmSync(this.summary, { force: true });
      await syncFolder(this.path);
    } catch (error) {
      throw wrapIoError(error, this.summary, 'write');
    }
  }

  /** Makes this the folder's one job. Its own finished shards are kept, and other jobs' files removed. */
  async install(manifest: Manifest, signal: AbortSignal): Promise<void> {
    const jobs = join(this.path, WORK_FOLDER);
    let lock: StagedFile | undefined;
    try {
      mkdirSync(jobs, { recursive: true });
      lock = await StagedFile.lock(this.summary, signal);
      const others = listFolder(jobs).filter((name) => name !== basename(this.work));
      const labels = [manifest.options.labels, ...others.map((name) => labelsOfJob(join(jobs, name)))];
      // Renaming a work folder stops its workers atomically, which removing file after file does not.
      for (const name of others) renameSync(join(jobs, name), join(jobs, `${name}-old`));
      await this.removeSummary();
      for (const name of others) rmSync(join(jobs, `${name}-old`), { recursive: true, force: true, maxRetries: 3 });
      if (!statIfPresent(this.manifest)) {
        for (const name of listFolder(this.path))
          if (isPartName(name, labels)) rmSync(join(this.path, name), { force: true });
      }
      mkdirSync(this.work, { recursive: true });
      this.#removeFailures(manifest.options.to);
      await writeFileAtomically(this.manifest, JSON.stringify(manifest), signal);
    } catch (error) {
      throw wrapIoError(error, this.path, 'write');
    } finally {
      lock?.release();
    }
  }

  #removeFailures(to: OutputFormatName): void {
    for (const shard of this.endedShards()) {
      if ('error' in (this.resultOf(shard, to) ?? {})) rmSync(this.filesOf(shard, to).result, { force: true });
    }
    rmSync(this.failure, { force: true });
  }
}
