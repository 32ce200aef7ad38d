// The command is picked here, and yargs reads its flags. As one of yargs's own commands, each would lay out its help
// on every run, which takes longer than a small job does.

import yargs, { type Argv } from 'yargs';
import { UsageError } from '../errors.js';
import { programVersion } from '../paths.js';
import { type Arguments, type Command, describeCommand } from './command.js';

export interface Invocation {
  command: Command;
  args: Arguments<never>;
}

/** @types/yargs lacks this method. */
type HidingArgv = Argv & { usageConfiguration(settings: { 'hide-types': boolean }): Argv };

const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

function createParser(argv: string[]): Argv {
  return (yargs(argv) as HidingArgv)
    .usageConfiguration({ 'hide-types': true })
    .scriptName('attackmap')
    .parserConfiguration({ 'parse-positional-numbers': false, 'dot-notation': false })
    .locale('en')
    .help(false)
    .version(false)
    .options({
      help: { type: 'boolean', alias: 'h', describe: 'Show this help' },
      version: { type: 'boolean', describe: 'Show the version' },
    })
    .wrap(Math.min(process.stdout.columns || 100, 120))
    .exitProcess(false)
    .fail((message, error) => {
      throw error instanceof UsageError ? error : new UsageError(message ?? error.message);
    });
}

function describeChoices(parser: Argv, choices: Command[]): Argv {
  parser.usage('$0 COMMAND [flags]\n\nAttack maps, safe squares and mates for large datasets of boards');
  // yargs would take a second word for an operand.
  for (const { name, describe } of choices) parser.command(name.replace(' ', '\u00a0'), describe);
  return parser.example((choices[0]?.examples ?? []).map(([example, purpose]) => [`$0 ${example}`, purpose]));
}

function invocationOf(command: Command, argv: string[]): Invocation {
  const parsed = createParser(argv).options(command.flags).strictOptions().parseSync();
  const operands = parsed._.map(String);
  if (operands.length && !command.operands) {
    throw new UsageError(`${command.name} takes only flags, not ${operands.join(' ')}`);
  }
  const given = Object.keys(command.flags).filter((name) => parsed[name] !== undefined);
  const flags = Object.fromEntries(given.map((name) => [camelCase(name), parsed[name]]));
  return { command, args: { ...flags, operands } as Arguments<never> };
}

/** Resolves to nothing once it has printed the help or the version. */
export async function parseCommandLine(argv: string[], commands: Command[]): Promise<Invocation | undefined> {
  const command = commands.find(({ name }) => name.split(' ').every((word, index) => argv[index] === word));
  const family = commands.filter(({ name }) => name.startsWith(`${argv[0]} `));
  const choices = family.length ? family : commands;
  const flags = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  if (flags.includes('--version')) {
    process.stdout.write(`${programVersion()}\n`);
  } else if (flags.includes('--help') || flags.includes('-h') || argv[0] === 'help') {
    const parser = command ? describeCommand(createParser([]), command) : describeChoices(createParser([]), choices);
    process.stdout.write(`${(await parser.getHelp()).replaceAll('\u00a0', ' ')}\n`);
  } else if (command) {
    return invocationOf(command, argv.slice(command.name.split(' ').length));
  } else {
    const words = argv.slice(0, family.length ? 2 : 1).join(' ');
    const cause = argv.length > Math.min(family.length, 1) ? `no command ${words}` : 'name a command';
    throw new UsageError(`${cause}; the commands are ${choices.map(({ name }) => name).join(', ')}`);
  }
  return undefined;
}
