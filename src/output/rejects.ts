// `--rejects`. Each job lists its bad records in a spool, and the spools are joined in order at the end.

import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { wrapIoError } from '../io/errors.js';
import { AppendFile } from '../io/files.js';
import type { AtomicFile } from '../io/sink.js';
import { openAtomicFile } from '../io/staged-file.js';
import type { Rejection } from './totals.js';

export class Spool {
  readonly path: string;
  readonly #name: string;
  #file: AppendFile | undefined;
  #length: number;

  /** Keeps the first `length` bytes that an earlier run wrote. */
  constructor(path: string, name: string, length = 0) {
    this.path = path;
    this.#name = name;
    this.#length = length;
  }

  get length(): number {
    return this.#length;
  }

  /** The spool's file, if it has been written to since it was last closed. */
  get openFiles(): AppendFile[] {
    return this.#file ? [this.#file] : [];
  }

  add(rejections: Rejection[]): void {
    this.#file ??= new AppendFile(this.path, this.#name, this.#length);
    this.#file.write(Buffer.from(rejections.map((rejection) => `${JSON.stringify(rejection)}\n`).join('')));
    this.#length = this.#file.length;
  }

  close(): void {
    this.#file?.close();
    this.#file = undefined;
  }
}

export class RejectsFile {
  readonly name: string;
  readonly #file: AtomicFile;
  readonly #folder: string;
  #spools = 0;

  private constructor(name: string, file: AtomicFile) {
    this.name = name;
    this.#file = file;
    this.#folder = file.folder ?? mkdtempSync(join(tmpdir(), 'attackmap-'));
  }

  static async open(name: string, signal: AbortSignal): Promise<RejectsFile> {
    return new RejectsFile(name, await openAtomicFile(name, signal));
  }

  /** The spool lasts until `release`. */
  newSpool(): Spool {
    return new Spool(join(this.#folder, `spool-${this.#spools++}`), this.name);
  }

  async write(spools: Pick<Spool, 'path' | 'length'>[]): Promise<void> {
    try {
      for (const { path, length } of spools.filter((spool) => spool.length)) {
        for await (const block of createReadStream(path, { end: length - 1, highWaterMark: 1 << 20 }))
          await this.#file.write(block);
      }
    } catch (error) {
      throw wrapIoError(error, this.name, 'write');
    }
    await this.#file.sync?.();
  }

  publish(): Promise<void> {
    return this.#file.publish();
  }

  release(): void {
    if (!this.#file.folder) rmSync(this.#folder, { recursive: true, force: true });
    this.#file.release();
  }
}
