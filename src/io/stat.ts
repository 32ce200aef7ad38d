import { type BigIntStats, fstatSync, type Stats, statSync } from 'node:fs';
import { errorCode, wrapIoError } from './errors.js';

export function fileIdFromStats(stats: BigIntStats): string {
  return `${stats.dev}:${stats.ino}`;
}

function unlessAbsent<Result>(path: string, stat: () => Result): Result | undefined {
  try {
    return stat();
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR') return undefined;
    throw wrapIoError(error, path, 'read');
  }
}

export function statIfPresent(path: string): Stats | undefined {
  return unlessAbsent(path, () => statSync(path, { throwIfNoEntry: false }));
}

/** The stats of a path or a descriptor, for telling files apart: inode numbers pass 2^53, as on NTFS. */
export function bigStatIfPresent(target: string | number): BigIntStats | undefined {
  if (typeof target === 'number') return fstatSync(target, { bigint: true });
  return unlessAbsent(target, () => statSync(target, { bigint: true, throwIfNoEntry: false }));
}

/** Returns the device and inode of a regular file or folder, given its path or descriptor. */
export function fileIdOf(target: string | number): string | null {
  const stats = bigStatIfPresent(target);
  return stats?.isFile() || stats?.isDirectory() ? fileIdFromStats(stats) : null;
}

/** Whether a path names something like /dev/null, /dev/stdout or a named pipe, which a rename would replace. */
export function isDevice(path: string): boolean {
  const stats = statIfPresent(path);
  if (!stats || stats.isDirectory()) return false;
  return !stats.isFile() || /^\/(?:dev\/(?:std|fd\/)|proc\/)/.test(path);
}
