// A job's output files, with their checkpoints when the run may be resumed.

import { fstatSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AppendFile } from '../io/files.js';
import { PART_FILE, type StagedFile } from '../io/staged-file.js';
import {
  CHECKPOINT,
  findResumption,
  type Identity,
  type JobState,
  ownerStampOf,
  REJECTS,
  type Resumption,
  saveCheckpoint,
} from './checkpoint.js';
import type { JobOutput } from './job-output.js';
import { Spool } from './rejects.js';

const RESUMABLE = [CHECKPOINT, REJECTS, PART_FILE];

/**
 * The first file appears last, so that whoever waits for it then finds the others. Its older version goes before they
 * come, so that no crash leaves that beside them. If a rename fails, the others are undone.
 */
async function publishTogether([first, ...others]: StagedFile[]): Promise<void> {
  for (const file of others) file.lock.assertHeld();
  const restore = others.length ? await first?.withdrawOlder() : undefined;
  const published: StagedFile[] = [];
  try {
    for (const file of others) {
      await file.publish();
      published.push(file);
    }
    await first?.publish();
  } catch (error) {
    for (const { path } of published) rmSync(path, { force: true });
    restore?.();
    throw error;
  }
}

export class FileOutput implements JobOutput {
  /** There are no sinks if an earlier run finished the files. */
  readonly sinks: AppendFile[] = [];
  readonly checkpoints: JobOutput['checkpoints'];
  /** The work folder of the first file has the checkpoint. */
  readonly #files: [StagedFile, ...StagedFile[]];
  #unpublished: StagedFile[];

  /** Without an `identity`, no checkpoints are kept. */
  constructor(files: [StagedFile, ...StagedFile[]], identity: Identity | null) {
    const [first, ...others] = files;
    const resumption: Resumption = identity ? findResumption(files, identity) : { kind: 'new' };
    const state = 'state' in resumption ? resumption.state : undefined;
    this.#files = files;
    this.#unpublished = resumption.kind === 'finished' ? resumption.unpublished : files;
    if (state) this.#keepWork();
    if (identity) {
      const spool = new Spool(join(first.folder, REJECTS), first.name, state?.rejectsBytes);
      this.checkpoints = { resumption, spool, save: (reached) => this.#save(identity, reached, spool) };
    }
    if (resumption.kind === 'finished') return;
    // A checkpoint must never cover another run's bytes.
    for (const { folder } of state ? [] : files)
      for (const name of [CHECKPOINT, REJECTS]) rmSync(join(folder, name), { force: true });
    this.sinks = files.map((file, index) => file.open(state?.outputBytes[index]));
    if (identity && !state)
      for (const { folder } of others) writeFileSync(join(folder, CHECKPOINT), ownerStampOf(identity));
  }

  #keepWork(): void {
    for (const file of this.#files) file.kept = RESUMABLE;
  }

  async #save(identity: Identity, state: JobState, spool: Spool): Promise<void> {
    if (!this.sinks.length) return;
    await saveCheckpoint(this.#files[0], identity, state, [...this.sinks, ...spool.openFiles]);
    this.#keepWork();
  }

  async finish(state: JobState): Promise<void> {
    const finishedAt = this.sinks.map(({ fd }) => fstatSync(fd).mtimeMs);
    if (this.checkpoints) await this.checkpoints.save({ ...state, finishedAt });
    else for (const sink of this.sinks) await sink.sync();
  }

  async publish(): Promise<void> {
    await publishTogether(this.#unpublished);
    this.#unpublished = [];
    for (const file of this.#files.slice(1)) file.kept = [];
  }

  release(): void {
    for (const file of this.#files) file.release();
  }
}
