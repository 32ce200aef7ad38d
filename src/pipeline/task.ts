// The work on chunks, which is the same on the main thread and in a worker.

import { gzipSync } from 'node:zlib';
import { copyBody, type TextBody } from '../input/body.js';
import type { Core, Outcome } from '../wasm/core.js';

export interface Piece {
  plan: Uint8Array;
  body: TextBody;
  isLast: boolean;
  firstIndex?: number;
  gzip?: boolean;
  wantsSums?: boolean;
}

export interface PieceResult extends Outcome {
  sums: Uint32Array | undefined;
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

/** Each piece is a gzip member of its own, so threads compress side by side and a run can resume between them. */
export function compress(bytes: Uint8Array): Uint8Array {
  return gzipSync(bytes, { level: 3, chunkSize: 1 << 18 });
}

/** `use` gets the result at once: its output may be a view of the core's memory, which the next piece overwrites. */
export async function runPiece<Used>(
  core: Core,
  piece: Piece,
  use: (result: PieceResult) => Used,
): Promise<Awaited<Used>> {
  return await use(solvePiece(core, piece));
}

function solvePiece(core: Core, { plan, body, isLast, firstIndex, gzip, wantsSums }: Piece): PieceResult {
  const started = performance.now();
  core.setPlan(plan);
  copyBody(body, core.input(body.length));
  const read = performance.now();
  const outcome = core.process({ isLast, firstIndex });
  const solved = performance.now();
  const output = gzip && outcome.output.length ? compress(outcome.output) : outcome.output;
  const seconds = {
    read: (read - started) / 1000,
    kernel: (solved - read) / 1000,
    write: (performance.now() - solved) / 1000,
  };
  return { ...outcome, output, seconds, sums: wantsSums ? core.takeSums() : undefined };
}

export function copyToShared(bytes: Uint8Array, shared: SharedArrayBuffer, offset: number): Uint8Array {
  const copy = new Uint8Array(shared, offset, bytes.length);
  copy.set(bytes);
  return copy;
}

export async function runTask(core: Core, { pieces, slot }: Task): Promise<TaskResult> {
  const results: PieceResult[] = [];
  let used = 0;
  const keep = (result: PieceResult): void => {
    const { length } = result.output;
    if (used + length > slot.byteLength) {
      slot = new SharedArrayBuffer(Math.ceil((used + length) * 1.25));
      used = 0;
    }
    results.push({ ...result, output: copyToShared(result.output, slot, used) });
    used += length;
  };
  for (const piece of pieces) await runPiece(core, piece, keep);
  return { results, slot };
}
