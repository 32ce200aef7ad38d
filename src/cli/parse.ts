// Reads the command line. Loading yargs takes longer than a small job, so its parser is called directly, and the checks
// that yargs would add are made here, in its words.

import parser from 'yargs-parser';
import { VERSION } from '../engine/binary.js';
import { UsageError } from '../errors.js';
import { quote } from '../text.js';
import { type Arguments, COMMON_FLAGS, type Command, type Flag } from './command.js';
import { commandHelp, overviewHelp } from './help.js';

/** A long flag or a group of short ones, with any value that is joined to it. */
const FLAG_AND_VALUE = /^(--[a-z][a-z-]*|-[a-z]+)(?:(?:=|(?=\d))(.*))?$/is;
/** A word that is not taken for a flag's value, so that a value which was left out is noticed. */
const FLAG_LIKE = /^(?:--|--?[a-z][a-z-]*(?:=(?!=).*)?)$/is;

interface Invocation {
  command: Command;
  args: Arguments<never>;
}

function parserOptions(flags: Record<string, Flag>): parser.Options {
  const namesWhere = (test: (flag: Flag) => unknown): string[] =>
    Object.entries(flags).flatMap(([name, flag]) => (test(flag) ? [name].concat(flag.alias ?? []) : []));
  return {
    alias: Object.fromEntries(Object.entries(flags).map(([name, { alias = [] }]) => [name, [alias].flat()])),
    boolean: namesWhere(({ type }) => type === 'boolean'),
    string: namesWhere(({ type }) => type === 'string'),
    // To the parser, NaN means that a value is required.
    narg: Object.fromEntries(namesWhere(({ requiresArg }) => requiresArg).map((name) => [name, Number.NaN])),
    configuration: { 'parse-positional-numbers': false, 'dot-notation': false },
  };
}

function refuseFlags(problem: string, names: string[]): void {
  if (!names.length) return;
  const list = names.map((name) => (name.trim() ? name : `"${name}"`)).join(', ');
  throw new UsageError(`${problem} ${names.length > 1 ? 'arguments' : 'argument'}: ${list}`);
}

function truthOf(flag: string, value: string): boolean {
  if (/^(?:t(?:rue)?|y(?:es)?|on|1)$/i.test(value)) return true;
  if (/^(?:f(?:alse)?|no?|off|0|)$/i.test(value)) return false;
  throw new UsageError(`${flag} takes true or false, or no value, and was given ${quote(value)}`);
}

/**
 * Respells what the parser would misread. It takes every value of a boolean flag but `true` for false, and every word
 * that starts with a dash, such as `-eval > 100`, for a flag.
 */
function respell(words: string[], flags: Record<string, Flag>): string[] {
  const flagNamed = (written: string): Flag | undefined => {
    const name = written.startsWith('--') ? parser.camelCase(written.slice(2)) : written.slice(-1);
    return Object.entries(flags).find(([key, { alias }]) => parser.camelCase(key) === name || alias === name)?.[1];
  };
  const rest = [...words];
  const respelt: string[] = [];
  while (rest.length && rest[0] !== '--') {
    const word = rest.shift() as string;
    const [, written = '', value] = FLAG_AND_VALUE.exec(word) ?? [];
    const { type, requiresArg } = flagNamed(written) ?? {};
    const takesNext = requiresArg && value === undefined && rest[0]?.startsWith('-') && !FLAG_LIKE.test(rest[0]);
    if (type === 'boolean' && value !== undefined) respelt.push(`${written}=${truthOf(written, value)}`);
    else respelt.push(takesNext ? `${word}=${rest.shift()}` : word);
  }
  return [...respelt, ...rest];
}

function parseArguments(command: Command, words: string[]): Arguments<never> {
  const flags = { ...COMMON_FLAGS, ...command.flags };
  const { argv, error, aliases, newAliases } = parser.detailed(respell(words, flags), parserOptions(flags));
  if (error) throw new UsageError(error.message);
  const { _: operands, ...given } = argv;
  const values: Record<string, unknown> = {};
  const missing: string[] = [];
  for (const [name, { type, coerce, demandOption, isNegatable }] of Object.entries(command.flags)) {
    if (type !== 'boolean' && !isNegatable && [given[name]].flat().includes(false))
      throw new UsageError(`--${name} takes a value, so there is no --no-${name}; leave the flag out instead`);
    if (given[name] !== undefined) values[parser.camelCase(name)] = coerce ? coerce(given[name]) : given[name];
    else if (demandOption) missing.push(name);
  }
  refuseFlags('Missing required', missing);
  // The parser makes up a camelCase alias even for an unknown flag, and lists both spellings in `newAliases`.
  const isDeclared = (name: string): boolean =>
    Object.hasOwn(aliases, name) && [name].concat(aliases[name] ?? []).some((spelling) => !newAliases[spelling]);
  const unknown = Object.keys(given).filter((name) => !isDeclared(name));
  refuseFlags('Unknown', unknown);
  if (operands.length && !command.operands)
    throw new UsageError(`${command.name} takes only flags, not ${operands.join(' ')}`);
  return { ...values, operands: operands.map(String) } as Arguments<never>;
}

/** Resolves to nothing once it has printed the help or the version. */
export async function parseCommandLine(argv: string[]): Promise<Invocation | undefined> {
  const flags = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  if (flags.includes('--version')) {
    process.stdout.write(`${VERSION}\n`);
    return undefined;
  }
  const { COMMANDS } = await import('./commands.js');
  const command = COMMANDS.find(({ name }) => name.split(' ').every((word, index) => argv[index] === word));
  const subcommands = COMMANDS.filter(({ name }) => name.startsWith(`${argv[0]} `));
  const choices = subcommands.length ? subcommands : COMMANDS;
  if (flags.includes('--help') || flags.includes('-h') || argv[0] === 'help') {
    process.stdout.write(`${await (command ? commandHelp(command) : overviewHelp(choices))}\n`);
    return undefined;
  }
  if (command) return { command, args: parseArguments(command, argv.slice(command.name.split(' ').length)) };
  const words = argv.slice(0, subcommands.length ? 2 : 1).join(' ');
  const cause = argv.length > Math.min(subcommands.length, 1) ? `no command ${words}` : 'name a command';
  throw new UsageError(`${cause}; the commands are ${choices.map(({ name }) => name).join(', ')}`);
}
