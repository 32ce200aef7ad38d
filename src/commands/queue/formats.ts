// The formats that submitters and workers exchange, which docs/reference/stored-formats.md describes. Values are
// checked with `v.is` and not copied by `v.parse`, because a manifest's id depends on the order of its keys.

import { isAbsolute, resolve } from 'node:path';
import * as v from 'valibot';
import type { ZipEntry } from '../../codecs/zip.js';
import { VERSION } from '../../engine/binary.js';
import {
  type AttackmapError,
  fromPlainError,
  IoError,
  type PlainError,
  toPlainError,
  UsageError,
} from '../../errors.js';
import { MAX_THREADS, SIDE_FILES } from '../../options/table.js';
import { digestOf } from '../../output/checkpoint.js';
import type { LogEntry } from '../../output/log.js';
import type { Summary } from '../../output/summary.js';
import type { Totals } from '../../output/totals.js';
import { parseJson } from './json.js';
import { areCarriedOptions, type CarriedOptions } from './options.js';

/** The format number of job data, replies and results. Adding a member does not change it. */
export const FORMAT = 1;
/** In format 1, shards did not divide a zstd file at its frames. */
export const MANIFEST_FORMAT = 2;
export const MAX_SHARDS = 10_000;
const ID_DIGITS = 32;
export const TICKET_DIGITS = 16;
const MAX_TIMESTAMP = 8.64e15;

const integer = (min = 0, max = Number.MAX_SAFE_INTEGER): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));

const hex = (digits: number): v.GenericSchema<string> => v.pipe(v.string(), v.length(digits), v.regex(/^[0-9a-f]*$/));

const AbsolutePathSchema = v.pipe(
  v.string(),
  v.check((path) => isAbsolute(path) && resolve(path) === path && !path.includes('\0')),
);

/** Any code is accepted, since a newer version may have more. */
const PlainErrorSchema: v.GenericSchema<PlainError> = v.object({
  name: v.string(),
  code: v.custom<PlainError['code']>((code) => typeof code === 'string'),
  message: v.string(),
});

const ZipEntrySchema: v.GenericSchema<ZipEntry> = v.strictObject({
  archive: AbsolutePathSchema,
  name: v.string(),
  start: integer(),
  storedBytes: integer(),
  method: v.picklist(['stored', 'deflated', 'other']),
  checksum: integer(),
});

const StoredInputSchema = v.strictObject({
  path: AbsolutePathSchema,
  size: integer(),
  modified: v.pipe(v.number(), v.finite()),
  ends: hex(64),
  isFound: v.optional(v.boolean()),
  entry: v.optional(ZipEntrySchema),
  failure: v.optional(PlainErrorSchema),
});

/** An `InputFile` in a manifest. For a ZIP entry, `size`, `modified` and `ends` describe the archive. */
export type StoredInput = v.InferInput<typeof StoredInputSchema>;

const ManifestSchema = v.strictObject({
  format: integer(1, MANIFEST_FORMAT),
  version: v.string(),
  shards: integer(1, MAX_SHARDS),
  inputs: v.pipe(v.array(StoredInputSchema), v.nonEmpty()),
  options: v.custom<CarriedOptions>(areCarriedOptions),
  sideFiles: v.strictObject(v.entriesFromList(SIDE_FILES, v.optional(AbsolutePathSchema))),
  leftOut: v.optional(
    v.array(v.strictObject({ file: v.string(), code: v.picklist(['left-out', 'not-boards']), message: v.string() })),
  ),
});

/** The whole job. It is kept in the output folder, so that the server does not hold the inputs once for each shard. */
export type Manifest = v.InferInput<typeof ManifestSchema>;

export const ShardJobSchema = v.strictObject({
  format: v.literal(FORMAT),
  folder: AbsolutePathSchema,
  /** The manifest's id. */
  id: hex(ID_DIGITS),
  /** A random id that tells one submission of a manifest from another. */
  ticket: hex(TICKET_DIGITS),
  submittedAt: integer(0, MAX_TIMESTAMP),
  shard: integer(0, MAX_SHARDS - 1),
  threads: v.optional(integer(1, MAX_THREADS)),
});

/** The data of one BullMQ job. */
export type ShardJob = v.InferInput<typeof ShardJobSchema>;
export type Submission = Omit<ShardJob, 'shard'>;

/** The progress of one BullMQ job. */
export const ShardProgressSchema = v.object({ boards: v.number(), bytes: v.number() });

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
  /** The result is valid only while the published part has this stamp. */
  part: FileStamp;
  /** The labels file, which is in the same folder as the part. */
  labels?: FileStamp & { name: string };
  rejectsBytes: number;
  summary: Summary;
  totals: Totals;
  solvedBoards: number;
  warnings: string[];
  /** Absent from the results that 1.0 stored. */
  log?: LogEntry[];
}

const FailureRecordSchema = v.object({ format: v.literal(FORMAT), error: PlainErrorSchema });

export type FailureRecord = v.InferInput<typeof FailureRecordSchema>;

/** The final result of a shard, which no retry would change. */
export type ShardResult = ShardSuccess | FailureRecord;

export function manifestId(manifest: Manifest): string {
  return digestOf(manifest).slice(0, ID_DIGITS);
}

export function badJobError(cause: string): UsageError {
  return new UsageError(cause, 'bad-job');
}

export function tooNewError(cause: string): UsageError {
  return badJobError(`${cause}, and the worker is only ${VERSION}; upgrade the workers, and submit the job again`);
}

function validate<Value>(schema: v.GenericSchema<Value>, value: unknown, name: string, maxFormat: number): Value {
  if (v.is(schema, value)) return value;
  if (v.is(v.object({ format: v.number() }), value) && value.format > maxFormat)
    throw tooNewError(`${name} has format ${value.format}`);
  throw badJobError(`${name} is not as attackmap queue submit writes it; submit the job again`);
}

export function checkShardJob(data: unknown): ShardJob {
  return validate(ShardJobSchema, data, 'the job', FORMAT);
}

export function parseManifest(json: string, path: string, id: string): Manifest {
  const manifest = validate(ManifestSchema, parseJson(json), path, MANIFEST_FORMAT);
  if (manifestId(manifest) !== id) throw badJobError(`${path}: it was changed; submit the job again`);
  return manifest;
}

export function failureRecord(error: unknown): FailureRecord {
  return { format: FORMAT, error: toPlainError(error) };
}

/** A BullMQ job's `failedReason` is a `FailureRecord` as JSON, unless BullMQ itself gave the job up. */
export function parseFailedReason(reason: string): AttackmapError {
  const parsed = parseJson(reason);
  if (v.is(FailureRecordSchema, parsed)) return fromPlainError(parsed.error);
  return new IoError('worker-failed', `a shard was given up: ${reason}`);
}
