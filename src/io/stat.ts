import { fstatSync, type Stats, statSync } from 'node:fs';
import { errorCode, wrapIoError } from './errors.js';

export function fileIdFromStats(stats: Stats): string {
  return `${stats.dev}:${stats.ino}`;
}

export function statIfPresent(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR') return undefined;
    throw wrapIoError(error, path, 'read');
  }
}

/** Returns the device and inode of a regular file or folder, given its path or descriptor. */
export function fileIdOf(target: string | number): string | null {
  const stats = typeof target === 'number' ? fstatSync(target) : statIfPresent(target);
  return stats?.isFile() || stats?.isDirectory() ? fileIdFromStats(stats) : null;
}

/** Whether a path names something like /dev/null, /dev/stdout or a named pipe, which a rename would replace. */
export function isDevice(path: string): boolean {
  const stats = statIfPresent(path);
  if (!stats || stats.isDirectory()) return false;
  return !stats.isFile() || /^\/(?:dev\/(?:std|fd\/)|proc\/)/.test(path);
}
