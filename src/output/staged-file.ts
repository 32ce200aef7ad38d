// An output that appears under its name only when whole. Until then it lives in a hidden work folder beside it.

import { chmodSync, closeSync, openSync, readdirSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ioFailure, UsageError } from '../errors.js';
import { statIfPresent } from '../input/discover.js';
import { GrowingFile, renameDurably } from './files.js';
import { Lock } from './lock.js';
import { type Sink, writeFully } from './sink.js';

export const PART = 'part';

/** Whether a path names something like /dev/null, /dev/stdout or a named pipe, which a rename would replace. */
export function isDevice(path: string): boolean {
  const stats = statIfPresent(path);
  return (
    stats !== undefined && !stats.isDirectory() && (!stats.isFile() || /^\/(?:dev\/(?:std|fd\/)|proc\/)/.test(path))
  );
}

export class StagedFile {
  readonly name: string;
  /** Where the file will be, links followed. */
  readonly path: string;
  readonly folder: string;
  readonly lock: Lock;
  #part: GrowingFile | undefined;

  private constructor(name: string, path: string, folder: string, lock: Lock) {
    this.name = name;
    this.path = path;
    this.folder = folder;
    this.lock = lock;
  }

  static async lock(name: string, signal: AbortSignal): Promise<StagedFile> {
    try {
      const stats = statIfPresent(name);
      if (stats?.isDirectory()) throw new UsageError(`${name}: it is a folder, where a file is to be written`);
      const path = stats ? realpathSync(name) : name;
      const folder = join(dirname(path), `.${basename(path)}.attackmap`);
      return new StagedFile(name, path, folder, await Lock.take(folder, name, signal));
    } catch (error) {
      throw ioFailure(error, name, 'write');
    }
  }

  /** Opens the file to be published, keeping the first `length` bytes that an earlier run wrote. */
  open(length = 0): GrowingFile {
    this.#part = new GrowingFile(join(this.folder, PART), this.name, length);
    return this.#part;
  }

  /** Gives the synced part its name, and the permissions of the file that it replaces. */
  async publish(): Promise<void> {
    try {
      this.lock.assertHeld();
      const older = statIfPresent(this.path);
      if (older) chmodSync(join(this.folder, PART), older.mode & 0o777);
      await renameDurably(join(this.folder, PART), this.path);
    } catch (error) {
      throw ioFailure(error, this.name, 'write');
    }
  }

  /** Unlocks, and removes the work folder but for the files named in `keep`. */
  release(keep: readonly string[] = []): void {
    try {
      this.#part?.close();
      const leftovers = this.lock.isHeld ? readdirSync(this.folder) : [];
      for (const name of leftovers) {
        if (!keep.includes(name) && !name.startsWith('lock')) rmSync(join(this.folder, name), { force: true });
      }
      this.lock.release();
      rmdirSync(this.folder);
    } catch {
      // The folder stays while it holds kept files or another run's lock, and the next run clears up the rest.
    }
  }
}

/** A file to write once, from front to back: staged, or straight to a device. */
export interface WholeFile extends Sink {
  /** A place for other files that `release` is to remove. A device has none. */
  folder?: string;
  write(bytes: Uint8Array): void;
  publish(): Promise<void>;
  release(): void;
}

export async function openWholeFile(name: string, signal: AbortSignal): Promise<WholeFile> {
  if (isDevice(name)) {
    try {
      const fd = openSync(name, 'a');
      return {
        write: (bytes) => writeFully(name, fd, bytes, null),
        publish: async () => {},
        release: () => closeSync(fd),
      };
    } catch (error) {
      throw ioFailure(error, name, 'write');
    }
  }
  const staged = await StagedFile.lock(name, signal);
  let part: GrowingFile | undefined;
  const opened = (): GrowingFile => {
    part ??= staged.open();
    return part;
  };
  return {
    folder: staged.folder,
    write: (bytes) => opened().write(bytes),
    publish: async () => {
      await opened().sync();
      await staged.publish();
    },
    release: () => staged.release(),
  };
}

/** Writes a small file so that it appears whole or not at all. */
export async function writeWholeFile(name: string, text: string, signal = new AbortController().signal): Promise<void> {
  const file = await openWholeFile(name, signal);
  try {
    file.write(Buffer.from(text));
    await file.publish();
  } finally {
    file.release();
  }
}
