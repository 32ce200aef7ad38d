// The flags of `run`, made from the table of options. `queue submit` takes them too, and `bench` and `show` take some.

import { flagOf } from '../options/parse.js';
import { INPUT, OPTIONS, type OptionRow, type RunOptions } from '../options/table.js';
import { type Flag, numberFlag, textFlag } from './command.js';

export type RunFlags = Omit<RunOptions, 'inputs' | 'output' | 'signal' | 'onProgress' | 'onWarning'> & {
  output?: string;
};

function describeFlag({ type: { typeofs, repeats }, help = '', group, alias }: OptionRow): Flag {
  const extra = { group, isNegatable: typeofs.includes('boolean'), ...(alias && { alias }) };
  if (typeofs[0] === 'boolean') return { type: 'boolean', describe: help, ...extra };
  return typeofs[0] === 'number' ? numberFlag(help, extra) : textFlag(help, { repeats, ...extra });
}

function flagsWhere(isWanted: (row: OptionRow) => boolean): Record<string, Flag> {
  const rows = Object.entries<OptionRow>(OPTIONS).filter(([, row]) => row.help && isWanted(row));
  return Object.fromEntries(rows.map(([name, row]) => [flagOf(name), describeFlag(row)]));
}

export const RUN_FLAGS = flagsWhere(() => true);
export const INPUT_FLAGS = flagsWhere(({ group, isHint }) => group === INPUT.group && Boolean(isHint));
export const WORK_FLAGS = flagsWhere(({ managesJob }) => !managesJob);
