// Keeps a worker inside its `--root`.

import { lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { UsageError } from '../../errors.js';
import { ioFailure, systemCode } from '../../io/failure.js';
import { workFolderOf } from '../../io/staged-file.js';
import { statIfPresent } from '../../io/stat.js';
import { badJob } from './formats.js';

/** The system call's answer, or nothing where the path does not lead. */
function orMissing<Answer>(path: string, ask: (path: string) => Answer): Answer | undefined {
  try {
    return ask(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(systemCode(error) ?? '')) return undefined;
    throw ioFailure(error, path, 'read');
  }
}

const entryAt = (path: string): Stats | undefined => orMissing(path, (entry) => lstatSync(entry));

/** Where a path leads, or would once it is made. */
export function followLinks(path: string): string {
  const real = orMissing(path, (existing) => realpathSync.native(existing));
  if (real !== undefined) return real;
  if (entryAt(path)?.isSymbolicLink()) throw badJob(`${path}: the link leads to no file`);
  return join(followLinks(dirname(path)), basename(path));
}

function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

export class Root {
  readonly #path: string;

  constructor(path: string) {
    if (!statIfPresent(path)?.isDirectory()) throw new UsageError(`--root ${path} is not a folder`);
    this.#path = realpathSync.native(path);
  }

  /** Refuses a path that leads out of the root, or to a pipe or device. Returns where it leads. */
  admit(path: string): string {
    const real = followLinks(path);
    if (!isWithin(this.#path, real))
      throw new UsageError(`${path}: it is outside the worker's --root, ${this.#path}`, 'outside-root');
    const stats = entryAt(real);
    if (stats && !stats.isFile() && !stats.isDirectory()) throw badJob(`${path}: it is neither a file nor a folder`);
    return real;
  }

  /** Writing a file also touches the folder that holds its name, its work folder, and what an earlier run left there. */
  admitOutput(path: string): void {
    this.admit(dirname(path));
    const work = this.admit(workFolderOf(this.admit(path)));
    for (const name of orMissing(work, (folder) => readdirSync(folder)) ?? []) this.admit(join(work, name));
  }
}
