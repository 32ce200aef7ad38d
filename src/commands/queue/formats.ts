// What submitters and workers tell each other. docs/queue.md describes these formats.

import type { ZipEntry } from '../../codecs/zip.js';
import {
  type AttackmapError,
  fromPlainError,
  IoError,
  type PlainError,
  toPlainError,
  UsageError,
} from '../../errors.js';
import { digestOf } from '../../output/checkpoint.js';
import type { LogEntry } from '../../output/log.js';
import type { Summary } from '../../output/summary.js';
import type { Totals } from '../../output/totals.js';
import { programVersion } from '../../paths.js';
import { MAX_THREADS } from '../../plan/settings.js';
import { areCarriedOptions, SIDE_FILES } from './options.js';
import {
  absolutePath,
  among,
  flag,
  hex,
  isObject,
  list,
  number,
  optional,
  parseJson,
  record,
  someOf,
  text,
  type Validator,
  type ValueOf,
  whole,
} from './shapes.js';

/** Of job data, replies and results, which have only gained members. */
export const FORMAT = 1;
/** In format 1, shards did not divide a zstd file at its frames. */
export const MANIFEST_FORMAT = 2;
export const MAX_SHARDS = 10_000;
const ID_DIGITS = 32;
export const TICKET_DIGITS = 16;
const MAX_TIMESTAMP = 8.64e15;

const isPlainError = (value: unknown): value is PlainError =>
  isObject(value) && [value.name, value.code, value.message].every(text);

const zipEntry: Validator<ZipEntry> = record({
  archive: absolutePath,
  name: text,
  start: whole(),
  storedBytes: whole(),
  method: among(['stored', 'deflated', 'other']),
  checksum: whole(),
});

const input = record({
  path: absolutePath,
  size: whole(),
  modified: number,
  ends: hex(64),
  isFound: optional(flag),
  entry: optional(zipEntry),
  failure: optional(isPlainError),
});

/** An `InputFile`, whose `size`, `modified` and `ends` are those of the file that holds its bytes. */
export type StoredInput = ValueOf<typeof input>;

const manifest = record({
  format: whole(1, MANIFEST_FORMAT),
  version: text,
  shards: whole(1, MAX_SHARDS),
  inputs: list(input, 1),
  options: areCarriedOptions,
  sideFiles: someOf(SIDE_FILES, absolutePath),
});

/** The whole job. It is kept in the output folder, so that the server does not hold the inputs once for each shard. */
export type Manifest = ValueOf<typeof manifest>;

export const isShardJob = record({
  format: among([FORMAT]),
  folder: absolutePath,
  /** The manifest's id. */
  id: hex(ID_DIGITS),
  /** Tells one submission of a manifest from another. */
  ticket: hex(TICKET_DIGITS),
  submittedAt: whole(0, MAX_TIMESTAMP),
  shard: whole(0, MAX_SHARDS - 1),
  threads: optional(whole(1, MAX_THREADS)),
});

/** The data of one BullMQ job. */
export type ShardJob = ValueOf<typeof isShardJob>;
export type Submission = Omit<ShardJob, 'shard'>;

/** The return value of one BullMQ job. */
export interface ShardReply extends Pick<Summary, 'boards' | 'written' | 'rejected'> {
  format: typeof FORMAT;
}

export interface FileStamp {
  size: number;
  modified: number;
}

export interface ShardSuccess {
  format: typeof FORMAT;
  ticket: string;
  /** The part that this vouches for. */
  part: FileStamp;
  /** Its labels, by their name beside it. */
  labels?: FileStamp & { name: string };
  rejectsBytes: number;
  summary: Summary;
  totals: Totals;
  solvedBoards: number;
  warnings: string[];
  /** Not stored by 1.0. */
  log?: LogEntry[];
}

export interface FailureRecord {
  format: typeof FORMAT;
  error: PlainError;
}

/** How a shard ended, for good. */
export type ShardResult = ShardSuccess | FailureRecord;

export function manifestId(described: unknown): string {
  return digestOf(described).slice(0, ID_DIGITS);
}

export function badJobError(cause: string): UsageError {
  return new UsageError(cause, 'bad-job');
}

export function tooNewError(cause: string): UsageError {
  return badJobError(
    `${cause}, and the worker is only ${programVersion()}; upgrade the workers, and submit the job again`,
  );
}

function checked<Value>(value: unknown, shape: Validator<Value>, name: string, newestFormat: number): Value {
  if (shape(value)) return value;
  if (isObject(value) && number(value.format) && value.format > newestFormat)
    throw tooNewError(`${name} has format ${value.format}`);
  throw badJobError(`${name} is not as attackmap queue submit writes it; submit the job again`);
}

export function checkShardJob(data: unknown): ShardJob {
  return checked(data, isShardJob, 'the job', FORMAT);
}

export function parseManifest(json: string, path: string, id: string): Manifest {
  const parsed = checked(parseJson(json), manifest, path, MANIFEST_FORMAT);
  if (manifestId(parsed) !== id) throw badJobError(`${path}: it was changed; submit the job again`);
  return parsed;
}

export function failureRecord(error: unknown): FailureRecord {
  return { format: FORMAT, error: toPlainError(error) };
}

/** The error of a failed BullMQ job, whose reason is a `Failed` unless BullMQ itself gave the job up. */
export function parseFailedReason(reason: string): AttackmapError {
  const parsed = parseJson(reason);
  const error = isObject(parsed) && parsed.format === FORMAT ? parsed.error : undefined;
  if (isPlainError(error)) return fromPlainError(error);
  return new IoError('worker-failed', `a shard was given up: ${reason}`);
}
