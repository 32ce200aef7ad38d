import type { Writable } from 'node:stream';
import type { InputFile } from '../input/discover.js';
import type { ErrorPolicy, InputFormat, OutputFormat, Plane, RuleSet } from '../names.js';

export interface Progress {
  /** Records read well so far. */
  boards: number;
  /** Of the inputs as they are stored. `totalBytes` is null when one is a pipe. */
  bytes: number;
  totalBytes: number | null;
  seconds: number;
}

/** The flags of `attackmap run`, in camelCase. A list may also be one string with commas. */
export interface RunOptions {
  /** Files, folders, globs or `-`. Standard input when there are none. */
  inputs?: string | readonly string[];
  /** A file, a folder ending in `/`, or a stream, which is left open. */
  output: string | Writable;
  rules?: RuleSet;
  from?: InputFormat;
  delimiter?: string;
  header?: boolean;
  field?: string | number;
  to?: OutputFormat;
  columns?: string | readonly string[];
  /** One test, or several that must all pass. */
  where?: string | readonly string[];
  planes?: string | readonly Plane[];
  threads?: number;
  onError?: ErrorPolicy;
  rejects?: string;
  maxErrors?: number;
  summary?: string;
  report?: string;
  resume?: boolean;
  /** `I/N`. */
  shard?: string;
  escapeFormulas?: boolean;
  /** Stops `onWarning` from being called. */
  quiet?: boolean;
  signal?: AbortSignal;
  /** Called a few times a second, and once at the end. */
  onProgress?: (progress: Progress) => void;
  /** Called with each warning, and with each notice about resuming. */
  onWarning?: (message: string) => void;
}

/**
 * Makes a run one part of a larger job, whose owner lists the inputs, judges the totals and writes the report.
 * `report` then only asks for the report's sums.
 */
export interface PartOfJob {
  inputs: InputFile[];
}

/** Sizes that tests shrink, to reach with small inputs what large ones reach. */
export interface Tuning {
  chunkBytes?: number;
  checkpointMilliseconds?: number;
  /** Give every task to the workers, in place of sharing the work with the main thread. */
  onlyWorkers?: boolean;
}
