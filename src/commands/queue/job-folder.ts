// A job's files. Every part and the summary are made in a work folder named after the job's manifest, and renamed out
// of it. A different job starts by taking that folder away, so a worker on the older job can publish nothing more.

import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { IoError } from '../../errors.js';
import { QUEUE_SUMMARY as SUMMARY } from '../../input/discover.js';
import { ioFailure, systemCode } from '../../io/failure.js';
import { renameDurably, syncFolder } from '../../io/files.js';
import { StagedFile, writeWholeFile } from '../../io/staged-file.js';
import { statIfPresent } from '../../io/stat.js';
import { digestOf } from '../../output/checkpoint.js';
import { extensionOf, partName } from '../../plan/targets.js';
import { OUTPUT_FORMATS, type OutputFormat } from '../../schema/formats.js';
import { namesIn } from '../../schema/names.js';
import { type FailureRecord, type FileStamp, FORMAT, type Manifest, type ShardResult } from './formats.js';
import { isObject, parseJson } from './shapes.js';

const WORK_FOLDER = '.attackmap-queue';
const MANIFEST = 'manifest.json';
const PART = new RegExp(`^part-\\d{5}\\.(?:${namesIn(OUTPUT_FORMATS).map(extensionOf).join('|')})$`);

/** `labels` are the values of `--labels` to count in. */
function isPartName(name: string, labels: unknown[]): boolean {
  const suffix = /^part-\d{5}\.(.+)$/s.exec(name)?.[1];
  return PART.test(name) || (suffix !== undefined && labels.includes(suffix));
}

/** Whether the job writes or removes a file of this name in its output folder. */
export function isReservedName(name: string, labels: unknown[]): boolean {
  return name === SUMMARY || name === WORK_FOLDER || isPartName(name, labels);
}

export function stampOf(path: string): FileStamp | undefined {
  const stats = statIfPresent(path);
  return stats && { size: stats.size, modified: stats.mtimeMs };
}

export function hasStamp(path: string, { size, modified }: FileStamp): boolean {
  const stamp = stampOf(path);
  return stamp?.size === size && stamp.modified === modified;
}

export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw ioFailure(error, path, 'read');
  }
}

/** Listing a folder makes NFS look again, where a `stat` may be answered from its cache. */
function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return [];
    throw ioFailure(error, folder, 'read');
  }
}

/** A damaged record counts as none, so that its work is done again. */
function readRecord<Record>(path: string): Record | undefined {
  const parsed = parseJson(readIfPresent(path) ?? '');
  if (!isObject(parsed)) return undefined;
  const { digest, ...content } = parsed;
  return content.format === FORMAT && digest === digestOf(content) ? (content as Record) : undefined;
}

export function writeRecord(path: string, content: ShardResult): Promise<void> {
  return writeWholeFile(path, JSON.stringify({ ...content, digest: digestOf(content) }));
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
  /** Why the job as a whole failed, once that is known. */
  readonly failure: string;
  /** Never written: its lock lets one worker at a time end the job. */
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

  filesOf(shard: number, to: OutputFormat): Record<'part' | 'stagedPart' | 'rejects' | 'result', string> {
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

  /** A shard's result, unless the files that it vouches for are no longer as it left them. */
  resultOf(shard: number, to: OutputFormat): ShardResult | undefined {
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
      throw ioFailure(error, path, 'write');
    });
  }

  async removeSummary(): Promise<void> {
    try {
      rmSync(this.summary, { force: true });
      await syncFolder(this.path);
    } catch (error) {
      throw ioFailure(error, this.summary, 'write');
    }
  }

  /** Makes this the folder's one job. Its own finished shards stay; all that another job left goes. */
  async install(manifest: Manifest, signal: AbortSignal): Promise<void> {
    const jobs = join(this.path, WORK_FOLDER);
    let lock: StagedFile | undefined;
    try {
      mkdirSync(jobs, { recursive: true });
      lock = await StagedFile.lock(this.summary, signal);
      const others = listFolder(jobs).filter((name) => name !== basename(this.work));
      const labels = [manifest.options.labels, ...others.map((name) => labelsOfJob(join(jobs, name)))];
      // Renamed first: that stops their workers at a stroke, which removing file after file does not.
      for (const name of others) renameSync(join(jobs, name), join(jobs, `${name}-old`));
      await this.removeSummary();
      for (const name of others) rmSync(join(jobs, `${name}-old`), { recursive: true, force: true, maxRetries: 3 });
      if (!statIfPresent(this.manifest)) {
        for (const name of listFolder(this.path))
          if (isPartName(name, labels)) rmSync(join(this.path, name), { force: true });
      }
      mkdirSync(this.work, { recursive: true });
      this.#removeFailures(manifest.options.to);
      await writeWholeFile(this.manifest, JSON.stringify(manifest), signal);
    } catch (error) {
      throw ioFailure(error, this.path, 'write');
    } finally {
      lock?.release();
    }
  }

  #removeFailures(to: OutputFormat): void {
    for (const shard of this.endedShards()) {
      if ('error' in (this.resultOf(shard, to) ?? {})) rmSync(this.filesOf(shard, to).result, { force: true });
    }
    rmSync(this.failure, { force: true });
  }
}
