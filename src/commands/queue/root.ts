// Keeps a worker inside its `--root`.

import { lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { UsageError } from '../../errors.js';
import { ioFailure, systemCode } from '../../io/failure.js';
import { workFolderOf } from '../../io/staged-file.js';
import { statIfPresent } from '../../io/stat.js';
import { badJobError } from './formats.js';

/** The system call's answer, or nothing where the path does not lead. */
function unlessMissing<Result>(path: string, call: (path: string) => Result): Result | undefined {
  try {
    return call(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(systemCode(error) ?? '')) return undefined;
    throw ioFailure(error, path, 'read');
  }
}

const lstatIfPresent = (path: string): Stats | undefined => unlessMissing(path, (entry) => lstatSync(entry));

/** Where a path leads, or would once it is made. */
export function resolveLinks(path: string): string {
  const real = unlessMissing(path, (existing) => realpathSync.native(existing));
  if (real !== undefined) return real;
  if (lstatIfPresent(path)?.isSymbolicLink()) throw badJobError(`${path}: the link leads to no file`);
  return join(resolveLinks(dirname(path)), basename(path));
}

function isWithin(folder: string, path: string): boolean {
  const relativePath = relative(folder, path);
  return relativePath.split(sep)[0] !== '..' && !isAbsolute(relativePath);
}

export class Root {
  readonly #path: string;

  constructor(path: string) {
    if (!statIfPresent(path)?.isDirectory()) throw new UsageError(`--root ${path} is not a folder`);
    this.#path = realpathSync.native(path);
  }

  /** Refuses a path that leads out of the root, or to a pipe or device. Returns where it leads. */
  checkPath(path: string): string {
    const real = resolveLinks(path);
    if (!isWithin(this.#path, real))
      throw new UsageError(`${path}: it is outside the worker's --root, ${this.#path}`, 'outside-root');
    const stats = lstatIfPresent(real);
    if (stats && !stats.isFile() && !stats.isDirectory())
      throw badJobError(`${path}: it is neither a file nor a folder`);
    return real;
  }

  /** Writing a file also touches the folder that holds its name, its work folder, and what an earlier run left there. */
  checkOutputPath(path: string): void {
    this.checkPath(dirname(path));
    const work = this.checkPath(workFolderOf(this.checkPath(path)));
    for (const name of unlessMissing(work, (folder) => readdirSync(folder)) ?? []) this.checkPath(join(work, name));
  }
}
