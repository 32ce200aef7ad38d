// Checks of one option's value.

import { UsageError } from '../errors.js';
import { isOneOf } from '../schema/names.js';
import { quote } from '../text.js';
import type { RunOptions } from './table.js';

const OPTION_TYPES: Record<keyof RunOptions, string> = {
  inputs: 'string object',
  data: 'string object',
  boards: 'string object',
  exclude: 'string object',
  output: 'string object',
  encoding: 'string',
  rules: 'string',
  from: 'string',
  delimiter: 'string',
  header: 'boolean',
  field: 'string number',
  names: 'string object',
  side: 'string',
  play: 'string number',
  plies: 'string number',
  types: 'string object',
  to: 'string',
  columns: 'string object',
  where: 'string object',
  add: 'string object',
  rejectIf: 'string object',
  planes: 'string object',
  labels: 'string',
  pov: 'string',
  sample: 'number',
  seed: 'number',
  unique: 'boolean',
  limit: 'number',
  threads: 'number',
  onError: 'string',
  rejects: 'string',
  maxErrors: 'number',
  summary: 'string',
  report: 'string',
  log: 'string',
  resume: 'boolean',
  shard: 'string',
  escapeFormulas: 'boolean',
  quiet: 'boolean',
  signal: 'object',
  onProgress: 'function',
  onWarning: 'function',
};

export function checkTypes(options: Partial<RunOptions>): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw new UsageError('the options are an object, which gives the source as inputs, data or boards');
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(OPTION_TYPES, name)) throw new UsageError(`unknown option ${quote(name)}`);
    if (value === undefined) continue;
    const isRightType = value !== null && OPTION_TYPES[name as keyof RunOptions].includes(typeof value);
    if (!isRightType) throw new UsageError(`the option ${name} has the wrong type`);
    if (value === '' && !['inputs', 'data', 'boards'].includes(name))
      throw new UsageError(`--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} is empty`);
  }
  if (options.signal && !(options.signal instanceof AbortSignal))
    throw new UsageError("the option signal takes an AbortSignal, such as a controller's signal");
}

export function oneOf<Name extends string>(flag: string, names: readonly Name[], value: unknown): Name | undefined {
  if (value === undefined || isOneOf(names, value)) return value;
  throw new UsageError(`${flag} ${quote(String(value))} is not one of ${names.join(', ')}`);
}

export function wholeNumber(
  flag: string,
  value: number | undefined,
  least: number,
  most = Number.MAX_SAFE_INTEGER,
): number | undefined {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return value;
  throw new UsageError(
    `${flag} takes a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ''}`,
  );
}

export function stringsOf(flag: string, value: string | readonly string[] | undefined): string[] {
  const list = [value ?? []].flat();
  if (list.some((item) => typeof item !== 'string')) throw new UsageError(`${flag} takes strings`);
  return list;
}

export function namesOf(flag: string, value: string | readonly string[]): string[] {
  const names = typeof value === 'string' ? value.split(',').map((name) => name.trim()) : stringsOf(flag, value);
  const seen = new Set<string>();
  const repeated = names.find((name) => seen.size === seen.add(name).size);
  if (repeated !== undefined) throw new UsageError(`${flag} names ${quote(repeated)} twice`);
  if (!names.length) throw new UsageError(`${flag} is empty`);
  return names;
}
