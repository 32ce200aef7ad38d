// Small steps on files that must survive a crash.

import { closeSync, fdatasync, fsync, ftruncateSync, openSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { ioFailure, systemCode } from '../errors.js';
import { type Sink, writeFully } from './sink.js';

/** A file that is written from front to back. `name` is what messages call it. */
export class GrowingFile implements Sink {
  readonly path: string;
  readonly fd: number;
  readonly #name: string;
  length: number;

  /** Keeps the file's first `length` bytes. With none, it is a new file, which a stalled run cannot have open. */
  constructor(path: string, name: string, length = 0) {
    this.path = path;
    this.#name = name;
    this.length = length;
    try {
      if (!length) rmSync(path, { force: true });
      this.fd = openSync(path, length ? 'r+' : 'wx');
      if (length) ftruncateSync(this.fd, length);
    } catch (error) {
      throw ioFailure(error, name, 'write');
    }
  }

  write(bytes: Uint8Array): void {
    this.overwrite(bytes, this.length);
    this.length += bytes.length;
  }

  overwrite(bytes: Uint8Array, position: number): void {
    writeFully(this.#name, this.fd, bytes, position);
  }

  async sync(): Promise<void> {
    await promisify(fdatasync)(this.fd).catch((error) => {
      throw ioFailure(error, this.#name, 'write');
    });
  }

  close(): void {
    closeSync(this.fd);
  }
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something, or is gone already.
  }
}

/** Not every system lets a folder be opened or synced. */
const UNSUPPORTED = ['EISDIR', 'EINVAL', 'EPERM', 'EACCES', 'ENOTSUP'];

/** Makes the changes to a folder's names last. */
export async function syncFolder(path: string): Promise<void> {
  let folder: number | undefined;
  try {
    folder = openSync(path, 'r');
    await promisify(fsync)(folder);
  } catch (error) {
    if (!UNSUPPORTED.includes(systemCode(error) ?? '')) throw error;
  } finally {
    if (folder !== undefined) closeSync(folder);
  }
}

export async function renameDurably(from: string, to: string): Promise<void> {
  renameSync(from, to);
  await syncFolder(dirname(to));
}
