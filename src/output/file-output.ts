// A job's output file and its labels, with their checkpoints when the run may be resumed.

import { fstatSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GrowingFile } from '../io/files.js';
import { PART, type StagedFile } from '../io/staged-file.js';
import {
  CHECKPOINT,
  claimOf,
  findResumption,
  type Identity,
  type JobState,
  REJECTS,
  type Resumption,
  saveCheckpoint,
  stampsIn,
} from './checkpoint.js';
import type { JobOutput } from './job-output.js';
import { Spool } from './rejects.js';

const RESUMABLE = [CHECKPOINT, REJECTS, PART];

/** The renames follow one another with nothing between. If one fails, the others are undone. */
async function publishTogether(files: StagedFile[]): Promise<void> {
  if (files.length > 1) for (const file of files) file.lock.assertHeld();
  const results = await Promise.allSettled(files.map((file) => file.publish()));
  const failure = results.find((result) => result.status === 'rejected');
  if (!failure) return;
  for (const file of files.filter((_, index) => results[index]?.status === 'fulfilled'))
    rmSync(file.path, { force: true });
  throw failure.reason;
}

export class FileOutput implements JobOutput {
  readonly resumption: Resumption;
  readonly spool: Spool | undefined;
  /** The output's file, whose work folder has the checkpoint, and then the labels'. */
  readonly #files: [StagedFile, ...StagedFile[]];
  readonly #identity: Identity | null;
  /** In the same order. None if an earlier run finished them. */
  readonly #parts: GrowingFile[] = [];
  #unpublished: StagedFile[];

  /** Without an `identity`, it keeps no checkpoints. */
  constructor(staged: StagedFile, labels: StagedFile | undefined, identity: Identity | null) {
    this.#files = labels ? [staged, labels] : [staged];
    this.#identity = identity;
    this.resumption = identity ? findResumption(staged, labels, identity) : { kind: 'new' };
    const state = 'state' in this.resumption ? this.resumption.state : undefined;
    if (state) this.#keepWork();
    this.#unpublished = this.resumption.kind === 'finished' ? this.resumption.unpublished : this.#files;
    this.spool = identity ? new Spool(join(staged.folder, REJECTS), staged.name, state?.rejectsBytes) : undefined;
    if (this.resumption.kind === 'finished') return;
    // A checkpoint must never vouch for another run's bytes.
    for (const { folder } of state ? [] : this.#files)
      for (const name of [CHECKPOINT, REJECTS]) rmSync(join(folder, name), { force: true });
    this.#parts = this.#files.map((file, index) => file.open(state && stampsIn(state)[index]?.bytes));
    if (labels && identity && !state) writeFileSync(join(labels.folder, CHECKPOINT), claimOf(identity));
  }

  get labels(): GrowingFile | undefined {
    return this.#parts[1];
  }

  #keepWork(): void {
    for (const file of this.#files) file.kept = RESUMABLE;
  }

  write(bytes: Uint8Array, inBackground?: boolean): void | Promise<void> {
    return this.#parts[0]?.write(bytes, inBackground);
  }

  overwriteHead(bytes: Uint8Array): void {
    this.#parts[0]?.overwrite(bytes, 0);
  }

  async checkpoint(state: JobState): Promise<void> {
    if (!this.#identity || !this.#parts.length) return;
    await saveCheckpoint(this.#files[0], this.#identity, state, [...this.#parts, ...(this.spool?.openFiles ?? [])]);
    this.#keepWork();
  }

  async finish(state: JobState): Promise<void> {
    const [finishedAt = null, labelsFinishedAt] = this.#parts.map(({ fd }) => fstatSync(fd).mtimeMs);
    if (this.#identity) await this.checkpoint({ ...state, finishedAt, labelsFinishedAt });
    else for (const part of this.#parts) await part.sync();
  }

  async publish(): Promise<void> {
    // Whoever waits for the planes then finds their labels.
    await publishTogether(this.#unpublished.toReversed());
    this.#unpublished = [];
    for (const labels of this.#files.slice(1)) labels.kept = [];
  }

  release(): void {
    for (const file of this.#files) file.release();
  }
}
