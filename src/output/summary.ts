import { peakMemory } from '#platform';
import { VERSION } from '../engine/binary.js';
import { STATUSES, type Status } from '../schema/words.js';
import type { Totals } from './totals.js';

/** What `run` returns, and `--summary` writes. */
export interface Summary {
  schema: 1;
  version: string;
  /** The rule set; several joined by commas if the inputs differ; null if there were no boards to tell by. */
  rules: string | null;
  threads: number;
  /** Records that were read well, and the positions that they gave. */
  records: number;
  boards: number;
  /** The rows that were written, or the games of PGN output. */
  written: number;
  rejected: number;
  /** Present when `status` was computed. */
  status?: Record<Status, number>;
  bytes_in: number;
  bytes_out: number;
  /** `read`, `kernel` and `write` are summed over the threads. */
  seconds: { wall: number; read: number; kernel: number; write: number };
  /** The rate counts only the boards that this run solved, which after a resume are fewer than `boards`. */
  boards_per_second: number;
  peak_rss_bytes: number;
}

export type Seconds = Summary['seconds'];

export function summarise(totals: Totals, threads: number, seconds: Seconds, solvedBoards: number): Summary {
  const rounded = Object.entries(seconds).map(([name, value]) => [name, Math.round(value * 1e6) / 1e6]);
  const status = Object.fromEntries(STATUSES.map((name, index) => [name, totals.statuses[index]])) as Record<
    Status,
    number
  >;
  return {
    schema: 1,
    version: VERSION,
    rules: totals.rules.join(',') || null,
    threads,
    records: totals.records,
    boards: totals.boards,
    written: totals.written,
    rejected: totals.rejected,
    ...(totals.hasStatus ? { status } : {}),
    bytes_in: totals.bytesIn,
    bytes_out: totals.bytesOut,
    seconds: Object.fromEntries(rounded) as Seconds,
    boards_per_second: Math.round(solvedBoards / seconds.wall),
    peak_rss_bytes: peakMemory(),
  };
}
