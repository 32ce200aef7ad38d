// An output that appears atomically under its name. Until then it is written in a hidden work folder beside it.

import { chmodSync, readdirSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UsageError } from '../errors.js';
import { openDevice } from './device.js';
import { ignoreErrors, wrapIoError } from './errors.js';
import { AppendFile, removeIfEmpty, renameDurably, syncFolder } from './files.js';
import { Lock } from './lock.js';
import type { AtomicFile } from './sink.js';
import { isDevice, statIfPresent } from './stat.js';

export const PART_FILE = 'part';
const OLDER_FILE = 'older';
const MAX_NAME_BYTES = 255;

/** A name with no room for the suffix is replaced by its hash. Loading `crypto` only then keeps start-up short. */
export function workFolderOf(path: string): string {
  const name = basename(path);
  const whole = `.${name}.attackmap`;
  if (Buffer.byteLength(whole) <= MAX_NAME_BYTES) return join(dirname(path), whole);
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256').update(name).digest('hex');
  return join(dirname(path), `.${hash}.attackmap`);
}

const unreleased = new Set<StagedFile>();

/** Releases every staged file, for a process that must exit before its runs have cleaned up. */
export function releaseStagedFiles(): void {
  for (const file of unreleased) file.release();
}

export class StagedFile {
  readonly name: string;
  /** The final path, with symbolic links resolved. */
  readonly path: string;
  readonly folder: string;
  readonly lock: Lock;
  /** The files in the work folder that outlast `release`. */
  kept: readonly string[] = [];
  #part: AppendFile | undefined;

  private constructor(name: string, path: string, folder: string, lock: Lock) {
    this.name = name;
    this.path = path;
    this.folder = folder;
    this.lock = lock;
    unreleased.add(this);
  }

  static async lock(name: string, signal: AbortSignal): Promise<StagedFile> {
    try {
      const stats = statIfPresent(name);
      if (stats?.isDirectory()) throw new UsageError(`${name}: it is a folder, where a file is to be written`);
      const path = stats ? realpathSync(name) : name;
      const folder = workFolderOf(path);
      return new StagedFile(name, path, folder, await Lock.take(folder, name, signal));
    } catch (error) {
      throw wrapIoError(error, name, 'write');
    }
  }

  /** Opens the file to be published, keeping the first `length` bytes that an earlier run wrote. */
  open(length = 0): AppendFile {
    this.#part = new AppendFile(join(this.folder, PART_FILE), this.name, length);
    return this.#part;
  }

  /** Gives the part file the permissions of the file that it replaces, and returns whether there is one. */
  #inheritMode(): boolean {
    this.lock.assertHeld();
    const older = statIfPresent(this.path);
    if (older) chmodSync(join(this.folder, PART_FILE), older.mode & 0o777);
    return older?.isFile() ?? false;
  }

  /** Moves the file that is to be replaced into the work folder. Resolves to a function that tries to put it back. */
  async withdrawOlder(): Promise<() => void> {
    const aside = join(this.folder, OLDER_FILE);
    try {
      if (!this.#inheritMode()) return () => {};
      renameSync(this.path, aside);
      await syncFolder(dirname(this.path));
    } catch (error) {
      throw wrapIoError(error, this.name, 'write');
    }
    return () => ignoreErrors(() => renameSync(aside, this.path));
  }

  /** Renames the part file, which must be synced, into place. */
  async publish(): Promise<void> {
    try {
      this.#inheritMode();
      await renameDurably(join(this.folder, PART_FILE), this.path);
    } catch (error) {
      throw wrapIoError(error, this.name, 'write');
    }
  }

  /** Unlocks, and removes the work folder but for the `kept` files. */
  release(): void {
    if (!unreleased.delete(this)) return;
    try {
      this.#part?.close();
      const leftovers = this.lock.isHeld ? readdirSync(this.folder) : [];
      for (const name of leftovers) {
        if (!this.kept.includes(name) && !name.startsWith('lock')) rmSync(join(this.folder, name), { force: true });
      }
    } catch {
      // The next run clears up the rest.
    }
    this.lock.release();
    removeIfEmpty(this.folder);
  }
}

export async function openAtomicFile(name: string, signal: AbortSignal): Promise<AtomicFile> {
  if (isDevice(name)) return openDevice(name, signal);
  const staged = await StagedFile.lock(name, signal);
  let part: AppendFile | undefined;
  const opened = (): AppendFile => {
    part ??= staged.open();
    return part;
  };
  let syncing: Promise<void> | undefined;
  const sync = (): Promise<void> => {
    syncing ??= opened().sync();
    return syncing;
  };
  return {
    folder: staged.folder,
    write: (bytes) => opened().write(bytes),
    sync,
    publish: async () => {
      await sync();
      await staged.publish();
    },
    release: () => staged.release(),
  };
}

/** Writes a small file atomically. */
export async function writeFileAtomically(
  name: string,
  text: string,
  signal = new AbortController().signal,
): Promise<void> {
  const file = await openAtomicFile(name, signal);
  try {
    await file.write(Buffer.from(text));
    await file.publish();
  } finally {
    file.release();
  }
}
