// What a thread is asked to do with a chunk, and what it gives back. All of it is plain data.

import type { Outcome } from '../engine/core.js';
import type { TextBody } from '../io/body.js';
import type { RowsBody, WrittenGroup } from '../parquet/plan.js';
import type { Work } from '../plan/output-plan.js';
import type { Compression } from '../schema/formats.js';

/** What a chunk holds. Its `length` is in bytes for text, and in rows for Parquet. */
export type ChunkBody = TextBody | RowsBody;

export interface ChunkTask extends Work {
  body: ChunkBody;
  isLast: boolean;
  firstIndex?: number;
  compression?: Compression | null;
  wantsSums?: boolean;
}

/** The results of a chunk, or of as much of one as fits in memory at once. */
export interface Part extends Outcome {
  sums: Uint32Array | undefined;
  /** What the output holds, if it is a Parquet row group. */
  rowGroup?: WrittenGroup;
  seconds: { read: number; kernel: number; write: number };
}

export function bytesIn(body: ChunkBody): number {
  return body.kind === 'rows' ? body.bytes : body.length;
}

/** A chunk with Parquet at either end takes several times the memory and the time of one of text. */
export function isHeavy({ body, group }: ChunkTask): boolean {
  return body.kind === 'rows' || group !== undefined;
}
