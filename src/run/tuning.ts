// What callers inside the package can ask of a run, beyond its options.

import type { InputFile } from '../input/input-file.js';
import type { Receiver, Settings } from '../plan/settings.js';

/**
 * Makes a run one part of a larger job, whose owner lists the inputs, judges the totals and writes the report.
 * `report` then only asks for the report's sums.
 */
export interface PartOfJob {
  inputs: InputFile[];
  /** Set for a job that 1.0 queued, whose shards did not divide a zstd file at its frames. */
  keepsArchivesWhole?: boolean;
}

/** Most of a tuning is sizes that tests shrink, so that small inputs reach the paths that large ones do. */
export interface Tuning {
  /** Takes the rows in place of `output`. */
  receiver?: Receiver;
  chunkBytes?: number;
  checkpointMilliseconds?: number;
  /** The most memory that `--unique` may assume to be free. */
  maxSpareBytes?: number;
  /** Give every task to the workers, in place of sharing the work with the main thread. */
  onlyWorkers?: boolean;
}

export type ResolvedTuning = Required<Omit<Tuning, 'receiver'>>;

export function resolveTuning(tuning: Tuning, { outputs }: Settings): ResolvedTuning {
  const defaults = { checkpointMilliseconds: 1000, onlyWorkers: false, maxSpareBytes: Number.POSITIVE_INFINITY };
  return { ...defaults, ...tuning, chunkBytes: tuning.chunkBytes ?? outputs[0].format.chunkBytes };
}
