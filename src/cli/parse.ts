// Reads the command line. Loading yargs takes longer than a small job, so its parser is called directly, and the checks
// that yargs would add are made here, in its words.

import parser from 'yargs-parser';
import { UsageError } from '../errors.js';
import { programVersion } from '../paths.js';
import { type Arguments, COMMON_FLAGS, type Command, type Flag } from './command.js';
import { commandHelp, overviewHelp } from './help.js';

export interface Invocation {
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

function parseArguments(command: Command, words: string[]): Arguments<never> {
  const options = parserOptions({ ...COMMON_FLAGS, ...command.flags });
  const { argv, error, aliases, newAliases } = parser.detailed(words, options);
  if (error) throw new UsageError(error.message);
  const { _: operands, ...given } = argv;
  const values: Record<string, unknown> = {};
  const missing: string[] = [];
  for (const [name, { coerce, demandOption }] of Object.entries(command.flags)) {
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
    process.stdout.write(`${programVersion()}\n`);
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
