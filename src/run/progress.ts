import type { RunOptions } from '../options/table.js';
import type { Seconds } from '../output/summary.js';

const PROGRESS_MILLISECONDS = 100;

/** The running counts and timings of all a run's jobs. */
export class ProgressMeter {
  /** These counts include what earlier runs did. */
  readonly counts = { boards: 0, rejected: 0, bytes: 0 };
  /** The boards that this run alone has solved. */
  solvedBoards = 0;
  readonly seconds: Seconds = { wall: 0, read: 0, kernel: 0, write: 0 };
  readonly #started: number;
  readonly #totalBytes: number | null;
  readonly #onProgress: RunOptions['onProgress'];
  #lastReport: number;

  constructor(started: number, totalBytes: number | null, onProgress: RunOptions['onProgress']) {
    this.#started = this.#lastReport = started;
    this.#totalBytes = totalBytes;
    this.#onProgress = onProgress;
  }

  get elapsedSeconds(): number {
    return (performance.now() - this.#started) / 1000;
  }

  report(isFinal = false): void {
    const now = performance.now();
    if (!isFinal && now - this.#lastReport < PROGRESS_MILLISECONDS) return;
    this.#lastReport = now;
    const { boards, bytes } = this.counts;
    this.#onProgress?.({ boards, bytes, totalBytes: this.#totalBytes, seconds: this.elapsedSeconds });
  }
}
