// Which options of `run` travel to the workers: all that shape the rows, whatever they are.

import type { RunOptions } from '../../options/table.js';
import type { RowSettings, Settings } from '../../plan/settings.js';
import { isObject } from './shapes.js';

/** Written by the workers for the whole job, and checked against their `--root`. */
export const SIDE_FILES = ['rejects', 'summary', 'report', 'log'] as const;

/** A new setting that does not shape the rows, such as a path, is a compile error until it is listed. */
type LocalName =
  | (Exclude<keyof Settings, keyof RowSettings | 'maxErrors' | (typeof SIDE_FILES)[number]> & keyof RunOptions)
  | ('output' | 'shard' | 'quiet' | 'signal' | 'onProgress' | 'onWarning');

/** Used by the submitter, or set by the worker. */
const LOCAL: Record<LocalName, true> = {
  inputs: true,
  exclude: true,
  output: true,
  threads: true,
  resume: true,
  shard: true,
  quiet: true,
  signal: true,
  onProgress: true,
  onWarning: true,
};

/** `to` and `onError` are always there, since the queue itself reads them. */
export type CarriedOptions = Omit<RunOptions, LocalName | (typeof SIDE_FILES)[number]> &
  Pick<Settings, 'to' | 'onError'>;

const isCarried = (name: string): boolean => !Object.hasOwn(LOCAL, name) && !SIDE_FILES.some((flag) => flag === name);

/** Sorted, so that the order in which they were given does not make another job. */
export function carriedOptions(given: Partial<RunOptions>, { to, onError }: Settings): CarriedOptions {
  const entries = Object.entries({ ...given, to, onError }).filter(([name]) => isCarried(name));
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1))) as CarriedOptions;
}

/** Checks only what the queue needs. `resolveSettings` judges the names and values. */
export function areCarriedOptions(value: unknown): value is CarriedOptions {
  return isObject(value) && 'to' in value && 'onError' in value && Object.keys(value).every(isCarried);
}
