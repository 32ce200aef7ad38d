// A job's output file, with its checkpoints when the run may be resumed.

import { fstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { GrowingFile } from '../io/files.js';
import { PART, type StagedFile } from '../io/staged-file.js';
import {
  CHECKPOINT,
  findResumption,
  type Identity,
  type JobState,
  REJECTS,
  type Resumption,
  saveCheckpoint,
} from './checkpoint.js';
import type { JobOutput } from './job-output.js';
import { Spool } from './rejects.js';

const RESUMABLE = [CHECKPOINT, REJECTS, PART];

export class FileOutput implements JobOutput {
  readonly resumption: Resumption;
  readonly spool: Spool | undefined;
  readonly #staged: StagedFile;
  readonly #identity: Identity | null;
  #part: GrowingFile | undefined;
  #isPublished = false;

  /** Without an `identity`, it keeps no checkpoints. */
  constructor(staged: StagedFile, identity: Identity | null) {
    this.#staged = staged;
    this.#identity = identity;
    this.resumption = identity ? findResumption(staged, identity) : { kind: 'new' };
    const state = 'state' in this.resumption ? this.resumption.state : undefined;
    if (state) staged.kept = RESUMABLE;
    this.#isPublished = this.resumption.kind === 'published';
    this.spool = identity ? new Spool(join(staged.folder, REJECTS), staged.name, state?.rejectsBytes) : undefined;
    if (state && state.finishedAt !== null) return;
    // A checkpoint must never vouch for another run's bytes.
    if (!state) for (const name of [CHECKPOINT, REJECTS]) rmSync(join(staged.folder, name), { force: true });
    this.#part = staged.open(state?.totals.bytesOut);
  }

  write(bytes: Uint8Array, inBackground?: boolean): void | Promise<void> {
    return this.#part?.write(bytes, inBackground);
  }

  overwriteHead(bytes: Uint8Array): void {
    this.#part?.overwrite(bytes, 0);
  }

  async checkpoint(state: JobState): Promise<void> {
    if (!this.#identity || !this.#part) return;
    await saveCheckpoint(this.#staged, this.#identity, state, [this.#part, ...(this.spool?.openFiles ?? [])]);
    this.#staged.kept = RESUMABLE;
  }

  async finish(state: JobState): Promise<void> {
    if (this.#part && this.#identity) await this.checkpoint({ ...state, finishedAt: fstatSync(this.#part.fd).mtimeMs });
    else await this.#part?.sync();
  }

  async publish(): Promise<void> {
    if (this.#isPublished) return;
    await this.#staged.publish();
    this.#isPublished = true;
  }

  release(): void {
    this.#staged.release();
  }
}
