import yargs, { type Argv } from 'yargs';
import { UsageError } from '../errors.js';
import { programVersion } from '../paths.js';
import { type Arguments, type Command, describeCommand } from './command.js';

export interface Invocation {
  command: Command;
  args: Arguments<never>;
}

const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

/** Operands are taken as they are, since yargs would make numbers of some and drop `-`. */
function invocationOf(command: Command, parsed: Record<string, unknown> & { _: (string | number)[] }): Invocation {
  const operands = parsed._.slice(command.name.split(' ').length).map(String);
  if (operands.length && !command.operands)
    throw new UsageError(`${command.name} takes only flags, not ${operands.join(' ')}`);
  const given = Object.keys(command.flags).filter((name) => parsed[name] !== undefined);
  return {
    command,
    args: { ...Object.fromEntries(given.map((name) => [camelCase(name), parsed[name]])), operands } as Arguments<never>,
  };
}

/** Resolves to nothing once it has printed the help or the version. */
export async function parseCommandLine(argv: string[], commands: Command[]): Promise<Invocation | undefined> {
  let invocation: Invocation | undefined;
  const add = (parser: Argv, command: Command): Argv =>
    parser.command(
      command.name.split(' ').at(-1) as string,
      command.describe,
      (sub) => describeCommand(sub, command),
      (parsed) => {
        invocation = invocationOf(command, parsed);
      },
    );
  const choose = (parser: Argv, choices: Command[]): Argv => {
    const names = [...new Set(choices.map(({ name }) => name))].join(', ');
    return parser.command('$0', false, {}, ({ _: words }) => {
      throw new UsageError(
        `${words.length ? `no command ${words.join(' ')}` : 'name a command'}; the commands are ${names}`,
      );
    });
  };

  const parser = yargs(argv)
    .scriptName('attackmap')
    .usage('$0 COMMAND [flags]\n\nAttack maps, safe squares and mates for large datasets of boards')
    .parserConfiguration({ 'parse-positional-numbers': false, 'dot-notation': false })
    .locale('en')
    .strictOptions()
    .version(programVersion())
    .alias('help', 'h')
    .wrap(Math.min(process.stdout.columns || 100, 120))
    .exitProcess(false)
    .fail((message, error) => {
      throw error instanceof UsageError ? error : new UsageError(message ?? error.message);
    });
  const queueCommands = commands.filter(({ name }) => name.startsWith('queue '));
  for (const command of commands) if (!queueCommands.includes(command)) add(parser, command);
  parser.command('queue', 'Share one job among many machines', (queue) =>
    choose(queueCommands.reduce(add, queue.usage('$0 queue COMMAND [flags]')), queueCommands),
  );
  for (const [example, purpose] of commands[0]?.examples ?? []) parser.example(`$0 ${example}`, purpose);
  await choose(parser, commands).parseAsync();
  return invocation;
}
