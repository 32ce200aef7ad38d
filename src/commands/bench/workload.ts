// What there is to measure.

import type { RunOptions } from '../../options/table.js';
import { resolveSettings, type Settings } from '../../plan/settings.js';
import type { Launch } from '../solver/child.js';
import type { Timing } from './result.js';

type HarnessOption = 'inputs' | 'output' | 'threads' | 'signal' | 'onProgress' | 'onWarning';

/** The flags of `run`. `output`, `labels` and `report` are bare file names: each sample has a folder of its own. */
export type WorkloadFlags = Omit<RunOptions, HarnessOption> & { output?: string };

/** Another program, which writes on standard output what the workload's run does. */
export interface Rival extends Launch {
  name: string;
  /** When it is given only the start of the input: how much, and how many lines of results that makes. */
  prefix?: { boards: number; bytes: number; lines: number };
  /** It is timed for scale, and has no answers to check. */
  isUnchecked?: boolean;
}

export interface Source {
  name: string;
  /** A file, a folder or a glob. */
  input: string;
  flags: WorkloadFlags;
}

export interface Workload extends Source {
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
  outputPath?: string;
}

/** One thing that is timed again and again. */
export interface Benchmark extends Pick<Timing, 'name' | 'kind' | 'threads'> {
  sample(folder: string, discardsOutput?: boolean): Promise<Sample>;
}

/** Checks the flags as `run` does. */
export function settingsOf(flags: WorkloadFlags, more: Partial<RunOptions> = {}): Settings {
  return resolveSettings({ ...flags, output: flags.output ?? '-', ...more });
}

export const flagNameOf = (option: string): string => option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** In a fixed order, but for the values of a repeated flag, which keep theirs. */
export function commandFlags(flags: WorkloadFlags): string[] {
  const groups = Object.entries(flags).map(([option, given]) =>
    [given ?? []]
      .flat()
      .map((value) =>
        typeof value === 'boolean'
          ? `--${value ? '' : 'no-'}${flagNameOf(option)}`
          : `--${flagNameOf(option)}=${value}`,
      ),
  );
  return groups.sort(([a = ''], [b = '']) => Number(a > b) - Number(a < b)).flat();
}
