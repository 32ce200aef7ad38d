// What a thread is asked to do with a chunk, and what it gives back. All that goes to a worker is plain data.

import { STATUS_COUNT, Sums } from '../../assembly/abi.js';
import type { Outcome, Sift } from '../engine/core.js';
import type { TextBody } from '../io/body.js';
import type { RowsBody, WrittenGroup } from '../parquet/plan.js';
import type { Work } from '../plan/job-plan.js';
import type { Compression } from '../schema/formats.js';

/** What a chunk holds. Its `length` is in bytes for text, and in rows for Parquet. */
export type ChunkBody = TextBody | RowsBody;

export interface ChunkTask extends Work {
  body: ChunkBody;
  isLast: boolean;
  firstIndex?: number;
  compression?: Compression | null;
  wantsSums?: boolean;
  /** Asks for one part, whose output is the keys of the rows that the plan would write. */
  listsKeys?: boolean;
  /** A `Verdict` for each of those rows. */
  verdicts?: Uint8Array;
  /** In their place, for a task that stays on its thread. */
  sift?: Sift;
}

/** The results of a chunk, or of as much of one as fits in memory at once. */
export interface Part extends Outcome {
  sums: Uint32Array | undefined;
  /** What the output holds, if it is a Parquet row group. */
  rowGroup?: WrittenGroup;
  seconds: { read: number; kernel: number; write: number };
}

export function emptyPart({ wantsSums }: ChunkTask): Part {
  return {
    chunkCounts: undefined,
    boards: 0,
    written: 0,
    warnings: 0,
    statuses: new Array(STATUS_COUNT).fill(0),
    badRecords: [],
    output: new Uint8Array(),
    planes: new Uint8Array(),
    isStopped: false,
    sums: wantsSums ? new Uint32Array(Sums.End) : undefined,
    seconds: { read: 0, kernel: 0, write: 0 },
  };
}

export function bytesIn(body: ChunkBody): number {
  return body.kind === 'rows' ? body.bytes : body.length;
}

/** A chunk with Parquet at either end takes several times the memory and the time of one of text. */
export function isHeavy({ body, group }: ChunkTask): boolean {
  return body.kind === 'rows' || group !== undefined;
}
