// What there is to measure.

import type { RunOptions } from '../plan/options.js';
import type { Launch } from './child.js';
import type { Timing } from './result.js';

export type InputFlags = Pick<RunOptions, 'rules' | 'from' | 'delimiter' | 'header' | 'field' | 'play'>;

/** The flags of `run`. `output` and `report` are bare file names: each sample has a folder of its own. */
export type WorkloadFlags = InputFlags &
  Pick<RunOptions, 'to' | 'plies' | 'onError' | 'resume' | 'report'> & { columns?: string; output?: string };

/** Another program, which writes on standard output what the workload's run does. */
export interface Rival extends Launch {
  name: string;
  /** When it is given only the start of the input: how much, and how many lines of results that makes. */
  prefix?: { boards: number; bytes: number; lines: number };
  /** It is timed for scale, and has no answers to check. */
  isIdle?: boolean;
}

export interface Workload {
  name: string;
  /** A file, a folder or a glob. */
  input: string;
  flags: WorkloadFlags;
  /** At least one count. Rivals are held against the first. */
  threads: number[];
  rivals?: Rival[];
  /** Leaves out the core alone and the plain read. */
  onlyWholeRuns?: boolean;
  /** Keeps the results of whole runs and rivals only from the warm-up, so that the page cache has no say in a time. */
  discardsOutput?: boolean;
}

export interface Sample {
  seconds: number;
  digest: string | null;
  boards: number;
  bytes: number;
  peakBytes?: number;
  rejected?: number;
  /** The file that holds the results, in the sample's folder. */
  results?: string;
}

/** One thing that is timed again and again. */
export interface Trial extends Pick<Timing, 'name' | 'kind' | 'threads'> {
  take(folder: string, discardsOutput?: boolean): Promise<Sample>;
}

export function commandFlags(flags: WorkloadFlags): string[] {
  return Object.entries(flags)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => {
      const name = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      return typeof value === 'boolean' ? `--${value ? '' : 'no-'}${name}` : `--${name}=${value}`;
    })
    .sort();
}
