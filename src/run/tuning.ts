// What callers inside the package can ask of a run, beyond its options.

import type { InputFile } from '../input/discover.js';
import type { Receiver, Settings } from '../plan/settings.js';

/**
 * Makes a run one part of a larger job, whose owner lists the inputs, judges the totals and writes the report.
 * `report` then only asks for the report's sums.
 */
export interface PartOfJob {
  inputs: InputFile[];
  /** For a job that 1.0 queued, whose shards did not divide a zstd file at its frames. */
  keepsArchivesWhole?: boolean;
}

/** Mostly sizes that tests shrink, to reach with small inputs what large ones reach. */
export interface Tuning {
  /** In place of `output`. */
  receiver?: Receiver;
  chunkBytes?: number;
  checkpointMilliseconds?: number;
  /** Take no more memory than this to be free for the keys of `--unique`. */
  mostSpareBytes?: number;
  /** Give every task to the workers, in place of sharing the work with the main thread. */
  onlyWorkers?: boolean;
}

export type ResolvedTuning = Required<Omit<Tuning, 'receiver'>>;

export function resolveTuning(tuning: Tuning, { outputs }: Settings): ResolvedTuning {
  const defaults = { checkpointMilliseconds: 1000, onlyWorkers: false, mostSpareBytes: Number.POSITIVE_INFINITY };
  return { ...defaults, ...tuning, chunkBytes: tuning.chunkBytes ?? outputs[0].format.chunkBytes };
}
