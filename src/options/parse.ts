// Checks each given option by its row of the table.

import { UsageError } from '../errors.js';
import { isIn, namesIn } from '../schema/names.js';
import { quote } from '../text.js';
import { OPTIONS, type OptionName, type OptionRow, type OptionValues, type RunOptions } from './table.js';

/** The options that have no flag, and whose value may be empty. */
const SOURCES = ['inputs', 'data', 'boards'];

/** The flag of an option, without its dashes. */
export function flagOf(option: string): string {
  return option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

function parseOption(name: OptionName, given: unknown): unknown {
  const row: OptionRow = OPTIONS[name];
  if (given === undefined) return row.default;
  if (given === null || !row.type.typeofs.includes(typeof given))
    throw new UsageError(`the option ${name} has the wrong type`);
  const flag = SOURCES.includes(name) ? name : `--${flagOf(name)}`;
  if (given === '' && flag !== name) throw new UsageError(`${flag} is empty`);
  return row.type.parse(given as never, flag);
}

export function parseOptions(options: Partial<RunOptions>): OptionValues {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw new UsageError('the options are an object, which gives the source as inputs, data or boards');
  const unknown = Object.keys(options).find((name) => !isIn(OPTIONS, name));
  if (unknown !== undefined) throw new UsageError(`unknown option ${quote(unknown)}`);
  return Object.fromEntries(namesIn(OPTIONS).map((name) => [name, parseOption(name, options[name])])) as OptionValues;
}
