// File operations that must survive a crash.

import { closeSync, fdatasync, fsync, ftruncateSync, openSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { errorCode, ignoreErrors, wrapIoError } from './errors.js';
import { type Sink, writeFully } from './sink.js';
import { WriteQueue } from './write-queue.js';

/** A file that is written sequentially. `name` is what messages call it. */
export class AppendFile implements Sink {
  readonly path: string;
  readonly fd: number;
  readonly #name: string;
  readonly #queue: WriteQueue;
  length: number;

  /** Keeps the first `length` bytes. If that is 0, it creates a new file, which no stalled run can still have open. */
  constructor(path: string, name: string, length = 0) {
    this.path = path;
    this.#name = name;
    this.length = length;
    try {
      if (!length) rmSync(path, { force: true });
      this.fd = openSync(path, length ? 'r+' : 'wx');
      if (length) ftruncateSync(this.fd, length);
    } catch (error) {
      throw wrapIoError(error, name, 'write');
    }
    this.#queue = new WriteQueue(name, this.fd);
  }

  write(bytes: Uint8Array, inBackground = false): void | Promise<void> {
    const writing = inBackground ? this.#queue.add(bytes, this.length) : this.overwrite(bytes, this.length);
    this.length += bytes.length;
    return writing;
  }

  overwrite(bytes: Uint8Array, position: number): void {
    writeFully(this.#name, this.fd, bytes, position);
  }

  async sync(): Promise<void> {
    await this.#queue.written;
    await promisify(fdatasync)(this.fd).catch((error) => {
      throw wrapIoError(error, this.#name, 'write');
    });
  }

  close(): void {
    closeSync(this.fd);
  }
}

export function removeIfEmpty(folder: string): void {
  ignoreErrors(() => rmdirSync(folder));
}

/** The error codes of systems that cannot open or sync a folder. */
const UNSUPPORTED = ['EISDIR', 'EINVAL', 'EPERM', 'EACCES', 'ENOTSUP'];

/** Makes the creations, renames and removals in a folder durable. */
export async function syncFolder(path: string): Promise<void> {
  let folder: number | undefined;
  try {
    folder = openSync(path, 'r');
    await promisify(fsync)(folder);
  } catch (error) {
    if (!UNSUPPORTED.includes(errorCode(error) ?? '')) throw error;
  } finally {
    if (folder !== undefined) closeSync(folder);
  }
}

export async function renameDurably(from: string, to: string): Promise<void> {
  renameSync(from, to);
  await syncFolder(dirname(to));
}
