import type { POINTS_OF_VIEW } from '../plan/training.js';
import type { RuleSet } from '../rules/index.js';
import type { InputFormat, OutputFormat } from '../schema/formats.js';
import type { Plane } from '../schema/planes.js';
import type { Boards, Data } from '../schema/sources.js';

export const ERROR_POLICIES = ['fail', 'skip', 'keep'] as const;
export type ErrorPolicy = (typeof ERROR_POLICIES)[number];

export interface Progress {
  /** Records read well so far. */
  boards: number;
  /** Of the inputs as they are stored. `totalBytes` is null when one is a pipe. */
  bytes: number;
  totalBytes: number | null;
  seconds: number;
}

// biome-ignore lint/suspicious/noTsIgnore: The error is in other projects. Only a comment of this form reaches the .d.ts.
/** @ts-ignore A browser's project lacks Node's types, and has no use for this one. */
type Writable = import('node:stream').Writable;

/** They are about an output, which the loop of `rows` takes the place of. */
export const OF_OUTPUT = ['output', 'to', 'planes', 'labels', 'escapeFormulas', 'resume'] as const;

/** The flags of `attackmap run`, in camelCase. A list may also be one string with commas. */
export interface RunOptions {
  /** Files, folders, globs or `-`. Standard input when there are none. */
  inputs?: string | readonly string[];
  /** In place of `inputs`: what a file would hold. A stream is closed, however the run ends. */
  data?: Data;
  /** In place of `inputs`: a board or a game in each element. */
  boards?: Boards;
  /** A file, a folder ending in `/`, or a stream, which is left open. */
  output: string | Writable;
  /** Globs of files to leave out of folders and globs. */
  exclude?: string | readonly string[];
  rules?: RuleSet;
  from?: InputFormat;
  delimiter?: string;
  header?: boolean;
  field?: string | number;
  encoding?: string;
  /** For a table without a header. */
  names?: string | readonly string[];
  /** Who moves where a FEN does not say: `w`, `b`, or the field that tells. */
  side?: string;
  /** `auto`, or items such as `Rating:int` and `eval:float`. */
  types?: string | readonly string[];
  /** The field that holds moves to play. */
  play?: string | number;
  /** Which positions of a game give rows: `all`, `last`, `N`, `A-B` or `A-`. */
  plies?: string | number;
  to?: OutputFormat;
  columns?: string | readonly string[];
  /** One test, or several that must all pass. */
  where?: string | readonly string[];
  /** One `NAME=EXPR`, or several: columns to make. */
  add?: string | readonly string[];
  /** One test, or several, any of which makes a row a bad record. */
  rejectIf?: string | readonly string[];
  /** An added mask goes by its name. */
  planes?: string | readonly (Plane | (string & {}))[];
  /** With `npy`: a file for `columns` of the same rows. */
  labels?: string;
  /** `mover` turns each position with Black to move, so that White does. */
  pov?: (typeof POINTS_OF_VIEW)[number];
  /** About the share of the rows to keep: above 0, and at most 1. */
  sample?: number;
  seed?: number;
  /** Keeps the first row of each `key`. */
  unique?: boolean;
  limit?: number;
  threads?: number;
  onError?: ErrorPolicy;
  rejects?: string;
  maxErrors?: number;
  summary?: string;
  report?: string;
  log?: string;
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
