// What a thread is asked to do with a chunk, and what it gives back. All that goes to a worker is plain data.

import { STATUS_COUNT, Sums } from '../../assembly/abi.js';
import type { Outcome, RowFilter } from '../engine/core.js';
import type { ChunkBody } from '../input/chunk-body.js';
import type { ChunkWork } from '../plan/output-plan.js';

export interface ChunkTask extends ChunkWork {
  body: ChunkBody;
  isLast: boolean;
  firstIndex?: number;
  /** Asks for a single part, whose output is the keys of the rows that the plan would write. */
  listsKeys?: boolean;
  /** A `Verdict` for each row whose key was listed. */
  verdicts?: Uint8Array;
  /** Chooses the rows in place of `verdicts`, for a task that stays on its thread. */
  rowFilter?: RowFilter;
}

/** The results of a chunk, or of as much of one as fits in memory at once. */
export interface ChunkPart extends Omit<Outcome, 'output' | 'planes'> {
  /** The bytes for each output file. */
  outputs: Uint8Array[];
  sums: Uint32Array | undefined;
  /** What each file's encoder says of its block. */
  metadata?: unknown[];
  seconds: { read: number; kernel: number; write: number };
}

export function emptyPart({ wantsSums }: ChunkTask): ChunkPart {
  return {
    chunkCounts: undefined,
    boards: 0,
    written: 0,
    warnings: 0,
    cutOffLine: 0,
    statuses: new Array(STATUS_COUNT).fill(0),
    badRecords: [],
    flawed: [],
    outputs: [],
    isStopped: false,
    sums: wantsSums ? new Uint32Array(Sums.End) : undefined,
    seconds: { read: 0, kernel: 0, write: 0 },
  };
}

/** Whether a chunk is read or written by columns. It then takes several times the memory and the time of text. */
export function isColumnar({ body, outputs = [] }: ChunkTask): boolean {
  return body.kind === 'rows' || outputs.some(({ encoderOptions }) => encoderOptions);
}
