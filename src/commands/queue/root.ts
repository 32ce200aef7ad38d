// Keeps a worker inside its `--root`.

import { lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { UsageError } from '../../errors.js';
import { workFolderOf } from '../../io/staged-file.js';
import { statIfPresent } from '../../io/stat.js';
import { unlessMissing } from './files.js';
import { badJobError } from './formats.js';

const MISSING_CODES = ['ENOENT', 'ENOTDIR', 'ELOOP'];

const lstatIfPresent = (path: string): Stats | undefined => unlessMissing(path, () => lstatSync(path), MISSING_CODES);

/** Like `realpath`, but the end of the path need not exist yet. */
export function resolveLinks(path: string): string {
  const real = unlessMissing(path, () => realpathSync.native(path), MISSING_CODES);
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

  /** Refuses a path that leads out of the root, or to a pipe or device. Returns its real path. */
  checkPath(path: string): string {
    const real = resolveLinks(path);
    if (!isWithin(this.#path, real))
      throw new UsageError(`${path}: it is outside the worker's --root, ${this.#path}`, 'outside-root');
    const stats = lstatIfPresent(real);
    if (stats && !stats.isFile() && !stats.isDirectory())
      throw badJobError(`${path}: it is neither a file nor a folder`);
    return real;
  }

  /** Writing a file also touches its parent folder, its work folder, and what an earlier run left there. */
  checkOutputPath(path: string): void {
    this.checkPath(dirname(path));
    const work = this.checkPath(workFolderOf(this.checkPath(path)));
    for (const name of unlessMissing(work, () => readdirSync(work), MISSING_CODES) ?? [])
      this.checkPath(join(work, name));
  }
}
