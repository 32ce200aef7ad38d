// The work on chunks, which is the same on the main thread and in a worker.

import { gzipSync } from 'node:zlib';
import type { Core, Outcome } from '../engine/core.js';
import { type Body, copyBody, type TextBody } from '../io/body.js';
import type { GroupPlan, WrittenGroup } from '../parquet/plan.js';

/** What is to be done with every chunk of one input. */
export interface Work {
  plan: Uint8Array;
  /** Whether the plan has `Option.StopAtFault`. */
  stopsAtFault?: boolean;
  /** For Parquet input: the fields that the plan has keys for. */
  fields?: number[];
  /** For Parquet output. */
  group?: GroupPlan;
}

export interface Piece extends Work {
  body: Body;
  isLast: boolean;
  firstIndex?: number;
  gzip?: boolean;
  wantsSums?: boolean;
}

export interface PieceResult extends Outcome {
  sums: Uint32Array | undefined;
  /** What the output holds, if it is a Parquet row group. */
  rowGroup?: WrittenGroup;
  seconds: { read: number; kernel: number; write: number };
}

/** Several pieces travel together when they are small. Their output goes into `slot`. */
export interface Task {
  pieces: Piece[];
  slot: SharedArrayBuffer;
}

export interface TaskResult {
  results: PieceResult[];
  /** The task's slot, or a larger one. */
  slot: SharedArrayBuffer;
}

const LEAST_SLOT_BYTES = 4 << 20;

/** Each piece is a gzip member of its own, so threads compress side by side and a run can resume between them. */
export function compress(bytes: Uint8Array): Uint8Array {
  return gzipSync(bytes, { level: 3, chunkSize: 1 << 18 });
}

/** A heavy piece takes several times the memory and the time of a chunk of text. */
export function isHeavy({ body, group }: Piece): boolean {
  return body.kind === 'rows' || group !== undefined;
}

/**
 * `use` gets the result at once: its output may be a view of memory that the next piece overwrites.
 * With a `signal`, a heavy piece lets the event loop turn as it goes.
 */
export async function runPiece<Used>(
  core: Core,
  piece: Piece,
  use: (result: PieceResult) => Used,
  signal?: AbortSignal,
): Promise<Awaited<Used>> {
  if (piece.body.kind !== 'rows' && !piece.group) return await use(solveText(core, piece, piece.body));
  return await (await import('./parquet-chunk.js')).runParquetPiece(core, piece, use, signal);
}

/** One call of the core. */
export function solveText(core: Core, piece: Piece, body: TextBody, outputLimit?: number): PieceResult {
  const { plan, isLast, firstIndex, gzip, wantsSums } = piece;
  const started = performance.now();
  core.setPlan(plan);
  copyBody(body, core.input(body.length));
  const read = performance.now();
  const outcome = core.process({ isLast, firstIndex, outputLimit });
  const solved = performance.now();
  const output = gzip && outcome.output.length ? compress(outcome.output) : outcome.output;
  const seconds = {
    read: (read - started) / 1000,
    kernel: (solved - read) / 1000,
    write: (performance.now() - solved) / 1000,
  };
  return Object.assign(outcome, { output, seconds, sums: wantsSums ? core.takeSums() : undefined });
}

function copyToShared(bytes: Uint8Array, shared: SharedArrayBuffer, offset: number): Uint8Array {
  const copy = new Uint8Array(shared, offset, bytes.length);
  copy.set(bytes);
  return copy;
}

export async function runTask(core: Core, { pieces, slot }: Task, signal?: AbortSignal): Promise<TaskResult> {
  const results: PieceResult[] = [];
  let used = 0;
  const keep = (result: PieceResult): void => {
    const { length } = result.output;
    if (used + length > slot.byteLength) {
      // Pages that are never touched cost nothing, and an outgrown slot is slow to be freed.
      slot = new SharedArrayBuffer(Math.max(2 * (used + length), LEAST_SLOT_BYTES));
      used = 0;
    }
    results.push({ ...result, output: copyToShared(result.output, slot, used) });
    used += length;
  };
  for (const piece of pieces) await runPiece(core, piece, keep, signal);
  return { results, slot };
}
