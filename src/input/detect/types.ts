// `--types auto`: the type that a field's values show.

import type { NumberType } from '../../schema/number-types.js';

/** A leading zero marks a code, such as a puzzle's id, which a number would spoil. */
const DECIMAL = /^[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const INTEGER = /^[-+]?\d+$/;
const NOT_FINITE = /^[-+]?(?:nan|inf|infinity)$/i;

const fitsInt = (value: string): boolean =>
  value.length < 19 || (value.length < 21 && BigInt.asIntN(64, BigInt(value)) === BigInt(value));

export function numberTypeOf(values: readonly string[]): NumberType | undefined {
  const filled = values.map((value) => value.trim()).filter((value) => value && value !== '?');
  const decimals = filled.filter((value) => !NOT_FINITE.test(value));
  if (!decimals.length || !decimals.every((value) => DECIMAL.test(value))) return undefined;
  const integers = decimals.filter((value) => INTEGER.test(value));
  if (integers.length < filled.length) return 'float';
  return integers.every(fitsInt) ? 'int' : undefined;
}
