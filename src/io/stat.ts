import { fstatSync, type Stats, statSync } from 'node:fs';
import { ioFailure, systemCode } from './failure.js';

export function identityIn(stats: Stats): string {
  return `${stats.dev}:${stats.ino}`;
}

export function statIfPresent(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (systemCode(error) === 'ENOTDIR') return undefined;
    throw ioFailure(error, path, 'read');
  }
}

/** Returns the device and inode of a regular file or folder, given its path or descriptor. */
export function identityOf(target: string | number): string | null {
  const stats = typeof target === 'number' ? fstatSync(target) : statIfPresent(target);
  return stats?.isFile() || stats?.isDirectory() ? identityIn(stats) : null;
}

/** Whether a path names something like /dev/null, /dev/stdout or a named pipe, which a rename would replace. */
export function isDevice(path: string): boolean {
  const stats = statIfPresent(path);
  if (!stats || stats.isDirectory()) return false;
  return !stats.isFile() || /^\/(?:dev\/(?:std|fd\/)|proc\/)/.test(path);
}
