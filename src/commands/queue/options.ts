// The options of `run` that travel to a queue's workers.

import { OPTIONS, type OptionNameWith, type RunOptions } from '../../options/table.js';
import type { Settings } from '../../plan/settings.js';
import { isIn } from '../../schema/names.js';
import { isObject } from './json.js';

type CarriedName = OptionNameWith<{ scope: 'rows' | 'job' }>;

/** `to` and `onError` are always there, since the queue itself reads them. */
export type CarriedOptions = Pick<RunOptions, CarriedName> & Required<Pick<RunOptions, 'to' | 'onError'>>;

/** An unknown name counts as carried, so that `resolveSettings` is the one to refuse it. */
const isCarried = (name: string): boolean => !isIn(OPTIONS, name) || ['rows', 'job'].includes(OPTIONS[name].scope);

/** Sorts the options, so that the order in which they were given does not make another job. */
export function carriedOptions(given: Partial<RunOptions>, { outputs, onError }: Settings): CarriedOptions {
  const entries = Object.entries({ ...given, to: outputs[0].name, onError }).filter(([name]) => isCarried(name));
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1))) as CarriedOptions;
}

/** Checks only what the queue needs. `resolveSettings` judges the names and values. */
export function areCarriedOptions(value: unknown): value is CarriedOptions {
  return isObject(value) && 'to' in value && 'onError' in value && Object.keys(value).every(isCarried);
}
