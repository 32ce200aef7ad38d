// What `--resume` keeps in an output's work folder. docs/reference/stored-formats.md describes the format.

import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FrameOffsets } from '../codecs/zstd-frames.js';
import { VERSION } from '../engine/binary.js';
import type { Counts } from '../engine/core.js';
import { storedPathOf } from '../input/input-file.js';
import type { InputShare } from '../input/opener.js';
import { readFully } from '../io/body.js';
import { errorCode, wrapIoError } from '../io/errors.js';
import { AppendFile, renameDurably } from '../io/files.js';
import { PART_FILE, type StagedFile } from '../io/staged-file.js';
import { statIfPresent } from '../io/stat.js';
import type { InputTally } from './log.js';
import type { Totals } from './totals.js';

export const CHECKPOINT = 'checkpoint.json';
export const REJECTS = 'rejects';
const FORMAT = 2;
const END_BYTES = 64 << 10;

/** What must be the same for a run to carry on from another's checkpoint. */
export interface Identity {
  version: string;
  options: string;
  inputs: string;
}

/** How far a job has come. The counts are from the start of its share of that input. */
export interface Position extends Counts {
  input: number;
  /** The end of the last chunk that was written, or null at the start of the input. */
  offset: number | null;
  /** In a zstd file, the frame from which decompression reaches the offset. */
  frame?: FrameOffsets;
}

export interface JobState {
  position: Position;
  totals: Totals;
  /** A tally for each input. */
  tallies: InputTally[];
  rejectsBytes: number;
  /** How much of each output file has been written. */
  outputBytes: number[];
  /** Set once the output is whole: the time at which each file was last changed, which a rename keeps. */
  finishedAt: number[] | null;
}

interface Checkpoint extends Identity, JobState {
  format: typeof FORMAT;
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

export function fingerprint(path: string): [size: number, modified: number, endsHash: string] {
  let fd: number | undefined;
  try {
    fd = openSync(path, 'r');
    const { size, mtimeMs } = fstatSync(fd);
    const end = Buffer.allocUnsafe(Math.min(size, END_BYTES));
    const hash = createHash('sha256');
    for (const position of new Set([0, size - end.length])) {
      readFully(path, fd, end, position);
      hash.update(end);
    }
    return [size, mtimeMs, hash.digest('hex')];
  } catch (error) {
    throw wrapIoError(error, path, 'read');
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

export function identify(options: unknown, inputs: readonly InputShare[]): Identity {
  const described = inputs.map(({ input, range }) => [input.path, range, fingerprint(storedPathOf(input))]);
  return { version: VERSION, options: digestOf(options), inputs: digestOf(described) };
}

function readCheckpoint(output: StagedFile): Checkpoint | 'missing' | 'damaged' {
  try {
    const { digest, ...checkpoint } = JSON.parse(readFileSync(join(output.folder, CHECKPOINT), 'utf8'));
    const isOtherFormat = Number.isInteger(checkpoint.format) && checkpoint.format !== FORMAT;
    return isOtherFormat || digest === digestOf(checkpoint) ? checkpoint : 'damaged';
  } catch (error) {
    return errorCode(error) === 'ENOENT' ? 'missing' : 'damaged';
  }
}

/** The work folders of all files but the first hold this text in place of a checkpoint, since another job may write them. */
export function ownerStampOf(identity: Identity): string {
  return digestOf(identity);
}

function hasOwnerStamp(file: StagedFile, stamp: string): boolean {
  const path = join(file.folder, CHECKPOINT);
  return statIfPresent(path) !== undefined && readFileSync(path, 'utf8') === stamp;
}

export type Resumption =
  | { kind: 'new' }
  | { kind: 'restart'; reason: string }
  | { kind: 'partial'; state: JobState }
  /** The `unpublished` files are whole, but the run ended before their rename. */
  | { kind: 'finished'; state: JobState; unpublished: StagedFile[] };

export function findResumption(files: [StagedFile, ...StagedFile[]], identity: Identity): Resumption {
  const [output, ...others] = files;
  const saved = readCheckpoint(output);
  const restart = (reason: string): Resumption => ({ kind: 'restart', reason });
  if (saved === 'missing') return { kind: 'new' };
  if (saved === 'damaged') return restart('its checkpoint is damaged');
  if (saved.format !== FORMAT || saved.version !== identity.version) return restart('the program version changed');
  if (saved.options !== identity.options) return restart('the options changed');
  if (saved.inputs !== identity.inputs) return restart('the input changed');

  const { position, totals, tallies, rejectsBytes, outputBytes, finishedAt } = saved;
  const state = { position, totals, tallies, rejectsBytes, outputBytes, finishedAt };
  const sizeOf = (file: StagedFile, name: string): number => statIfPresent(join(file.folder, name))?.size ?? 0;
  if (sizeOf(output, REJECTS) < rejectsBytes) return restart('its list of bad records is gone');
  if (!finishedAt) {
    if (!others.every((file) => hasOwnerStamp(file, ownerStampOf(identity))))
      return restart('its partial labels are gone');
    const isShort = files.some((file, index) => sizeOf(file, PART_FILE) < (outputBytes[index] as number));
    return isShort ? restart('its partial output is gone') : { kind: 'partial', state };
  }
  const unpublished: StagedFile[] = [];
  for (const [index, file] of files.entries()) {
    const isFinished = (path: string): boolean => {
      const stats = statIfPresent(path);
      return stats !== undefined && stats.size === outputBytes[index] && stats.mtimeMs === finishedAt[index];
    };
    if (isFinished(join(file.folder, PART_FILE))) unpublished.push(file);
    else if (!isFinished(file.path)) return restart('the output was changed or removed');
  }
  return { kind: 'finished', state, unpublished };
}

/** Syncs the files that the checkpoint covers, and then stores it. `state` is read at once. */
export async function saveCheckpoint(
  output: StagedFile,
  identity: Identity,
  state: JobState,
  coveredFiles: AppendFile[],
): Promise<void> {
  const checkpoint: Checkpoint = { format: FORMAT, ...identity, ...state };
  const text = JSON.stringify({ ...checkpoint, digest: digestOf(checkpoint) });
  for (const file of coveredFiles) await file.sync();
  output.lock.assertHeld();
  const draft = new AppendFile(join(output.folder, `${CHECKPOINT}.new`), output.name);
  try {
    draft.write(Buffer.from(text));
    await draft.sync();
    await renameDurably(draft.path, join(output.folder, CHECKPOINT));
  } catch (error) {
    throw wrapIoError(error, output.name, 'write');
  } finally {
    draft.close();
  }
}
