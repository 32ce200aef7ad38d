// The types that describe what to measure, and a workload's flags as `run` takes them.

import { flagOf } from '../../options/parse.js';
import type { RunOptions } from '../../options/table.js';
import { resolveSettings, type Settings } from '../../plan/settings.js';
import type { ProcessSpec } from '../solver/child.js';
import type { Timing } from './result.js';

type HarnessOption = 'inputs' | 'output' | 'threads' | 'signal' | 'onProgress' | 'onWarning';

/** The flags of `run`. `output`, `labels` and `report` are bare file names: each sample has a folder of its own. */
export type WorkloadFlags = Omit<RunOptions, HarnessOption> & { output?: string };

/** Another program, which writes on standard output what the workload's run does. */
export interface Rival extends ProcessSpec {
  name: string;
  /** If the rival gets only the start of the input: the size of that, and of its output in lines. */
  prefix?: { boards: number; bytes: number; lines: number };
  /** The rival is timed only for scale, and its output is not compared. */
  isUnchecked?: boolean;
}

export interface Source {
  name: string;
  /** A file, a folder or a glob. */
  input: string;
  flags: WorkloadFlags;
}

export interface Workload extends Source {
  /** At least one thread count. Rivals are compared with the first. */
  threads: number[];
  rivals?: Rival[];
  /** Leaves out the core alone and the plain read. */
  onlyWholeRuns?: boolean;
  /** After the warm-up, standard output is discarded, so that the page cache does not affect the times. */
  discardsOutput?: boolean;
}

export interface Sample {
  seconds: number;
  digest: string | null;
  boards: number;
  bytes: number;
  peakBytes?: number;
  rejected?: number;
  /** The file that holds the output, in the sample's folder. */
  outputPath?: string;
}

/** One thing that is timed repeatedly. Each sample gets a fresh temporary folder. */
export interface Benchmark extends Pick<Timing, 'name' | 'kind' | 'threads'> {
  sample(folder: string, discardsOutput?: boolean): Promise<Sample>;
}

/** Checks the flags as `run` does. */
export function settingsOf(flags: WorkloadFlags, more: Partial<RunOptions> = {}): Settings {
  return resolveSettings({ ...flags, output: flags.output ?? '-', ...more });
}

/** The flags as arguments, sorted so that results can be compared. The values of a repeated flag keep their order. */
export function commandFlags(flags: WorkloadFlags): string[] {
  const argument = (name: string, value: unknown): string =>
    typeof value === 'boolean' ? `--${value ? '' : 'no-'}${name}` : `--${name}=${value}`;
  const groups = Object.entries(flags).map(([option, given]) =>
    [given ?? []].flat().map((value) => argument(flagOf(option), value)),
  );
  return groups.sort(([a = ''], [b = '']) => Number(a > b) - Number(a < b)).flat();
}
