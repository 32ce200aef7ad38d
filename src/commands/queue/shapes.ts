// Strict checks on JSON that another machine wrote.

import { isAbsolute, resolve } from 'node:path';

/** Tells whether a value is a `Value`. */
export type Validator<Value> = (value: unknown) => value is Value;
export type ValueOf<Of> = Of extends Validator<infer Value> ? Value : never;

export const text = (value: unknown): value is string => typeof value === 'string';
export const flag = (value: unknown): value is boolean => typeof value === 'boolean';
export const number = (value: unknown): value is number => Number.isFinite(value);

export const absolutePath = (value: unknown): value is string =>
  text(value) && isAbsolute(value) && resolve(value) === value && !value.includes('\0');

export function whole(least = 0, most = Number.MAX_SAFE_INTEGER): Validator<number> {
  return (value): value is number => number(value) && Number.isInteger(value) && value >= least && value <= most;
}

export function hex(digits: number): Validator<string> {
  return (value): value is string => text(value) && value.length === digits && !/[^0-9a-f]/.test(value);
}

export function among<const Value>(values: readonly Value[]): Validator<Value> {
  return (value): value is Value => values.includes(value as Value);
}

export function optional<Value>(shape: Validator<Value>): Validator<Value | undefined> {
  return (value): value is Value | undefined => value === undefined || shape(value);
}

export function list<Value>(shape: Validator<Value>, least = 0): Validator<Value[]> {
  return (value): value is Value[] => Array.isArray(value) && value.length >= least && value.every(shape);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An object with these members and no others. */
export function record<Members extends Record<string, Validator<unknown>>>(
  members: Members,
): Validator<{ [Name in keyof Members]: ValueOf<Members[Name]> }> {
  return (value): value is { [Name in keyof Members]: ValueOf<Members[Name]> } =>
    isObject(value) &&
    Object.keys(value).every((name) => Object.hasOwn(members, name)) &&
    Object.entries(members).every(([name, shape]) => shape(value[name]));
}

/** An object with any of these members, all of one shape. */
export function someOf<Name extends string, Value>(
  names: readonly Name[],
  shape: Validator<Value>,
): Validator<Partial<Record<Name, Value>>> {
  return (value): value is Partial<Record<Name, Value>> =>
    isObject(value) && Object.entries(value).every(([name, member]) => among(names)(name) && shape(member));
}

export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
