// Reads of the shared file system, where another machine may remove a file at any time.

import { readdirSync, readFileSync } from 'node:fs';
import { errorCode, wrapIoError } from '../../io/errors.js';
import { statIfPresent } from '../../io/stat.js';
import type { FileStamp } from './formats.js';

/** Returns undefined if `read` fails with one of `missingCodes`. */
export function unlessMissing<Result>(path: string, read: () => Result, missingCodes = ['ENOENT']): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (missingCodes.includes(errorCode(error) ?? '')) return undefined;
    throw wrapIoError(error, path, 'read');
  }
}

export function readIfPresent(path: string): string | undefined {
  return unlessMissing(path, () => readFileSync(path, 'utf8'));
}

/** Listing a folder makes NFS look again, where a `stat` may be answered from its cache. */
export function listFolder(folder: string): string[] {
  return unlessMissing(folder, () => readdirSync(folder)) ?? [];
}

export function stampOf(path: string): FileStamp | undefined {
  const stats = statIfPresent(path);
  return stats && { size: stats.size, modified: stats.mtimeMs };
}

export function hasStamp(path: string, { size, modified }: FileStamp): boolean {
  const stamp = stampOf(path);
  return stamp?.size === size && stamp.modified === modified;
}
