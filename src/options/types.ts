// The types of options' values, and their checks. `flag` is what a message calls the option.

import { UsageError } from '../errors.js';
import { isOneOf } from '../schema/names.js';
import { quote } from '../text.js';

export interface OptionType<Given, Value = Given> {
  /** What `typeof` may say of a given value. */
  typeofs: readonly string[];
  /** Whether the flag may be given several times. */
  repeats?: true;
  parse(given: Given, flag: string): Value;
}

/** A type whose values are taken as they are given. */
export function anyOf<Given>(...typeofs: string[]): OptionType<Given> {
  return { typeofs, parse: (given) => given };
}

/** A type whose values are those of `type`, taken through `parse`. */
export function refine<Given, Value, Refined>(
  type: OptionType<Given, Value>,
  parse: (value: Value, flag: string) => Refined,
): OptionType<Given, Refined> {
  return { ...type, parse: (given, flag) => parse(type.parse(given, flag), flag) };
}

export const TEXT = anyOf<string>('string');
export const NUMBER = anyOf<number>('number');
export const BOOLEAN = anyOf<boolean>('boolean');
export const TEXT_OR_NUMBER = refine(anyOf<string | number>('string', 'number'), String);

export const TEXTS: OptionType<string | readonly string[], string[]> = {
  typeofs: ['string', 'object'],
  repeats: true,
  parse(given, flag) {
    const list = [given].flat();
    if (list.some((item) => typeof item !== 'string')) throw new UsageError(`${flag} takes strings`);
    return list;
  },
};

/** Distinct names, in an array or in one string with commas. */
export const NAMES: OptionType<string | readonly string[], string[]> = {
  typeofs: TEXTS.typeofs,
  parse(given, flag) {
    const names = typeof given === 'string' ? given.split(',').map((name) => name.trim()) : TEXTS.parse(given, flag);
    const seen = new Set<string>();
    const repeated = names.find((name) => seen.size === seen.add(name).size);
    if (repeated !== undefined) throw new UsageError(`${flag} names ${quote(repeated)} twice`);
    if (!names.length) throw new UsageError(`${flag} is empty`);
    return names;
  },
};

export function oneOf<Name extends string>(flag: string, names: readonly Name[], value: unknown): Name | undefined {
  if (value === undefined || isOneOf(names, value)) return value;
  throw new UsageError(`${flag} ${quote(String(value))} is not one of ${names.join(', ')}`);
}

export function choice<Name extends string>(names: readonly Name[]): OptionType<Name> {
  return refine(anyOf<Name>('string'), (given, flag) => oneOf(flag, names, given) as Name);
}

export function wholeNumber<Value extends number | undefined>(
  flag: string,
  value: Value,
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): Value {
  if (value === undefined || (Number.isInteger(value) && value >= min && value <= max)) return value;
  throw new UsageError(`${flag} takes a whole number from ${min}${max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : ''}`);
}

export function integer(min: number, max?: number): OptionType<number> {
  return refine(NUMBER, (given, flag) => wholeNumber(flag, given, min, max));
}
