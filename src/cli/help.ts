// The help pages, which yargs lays out.

import type { Argv } from 'yargs';
import { COMMON_FLAGS, type Command } from './command.js';

/** @types/yargs lacks this method. */
type Yargs = Argv & { usageConfiguration(settings: { 'hide-types': boolean }): Argv };

const NO_BREAK_SPACE = '\u00a0';

const OVERVIEW = `Attack maps, safe squares and mates for chess, Xiangqi and ChessCover.

Most people need one of these:
  Label every position of a dump, or of a table of boards:
    attackmap run games.pgn.zst -o positions.parquet
  Find the games that pass a test:
    attackmap run games.pgn --where status=checkmate -o mates.pgn
  Answer ChessCover or UVa 1589 as the contest's judge does:
    attackmap run boards.txt --to judge
  Draw a board, and say why it is mate:
    attackmap show "6rk/5Npp/8/8/8/8/8/6K1 b"`;

async function createPage(usage: string): Promise<Argv> {
  const { default: yargs } = await import('yargs');
  return (yargs([]) as Yargs)
    .usageConfiguration({ 'hide-types': true })
    .scriptName('attackmap')
    .locale('en')
    .help(false)
    .version(false)
    .options(COMMON_FLAGS)
    .wrap(Math.min(process.stdout.columns || 100, 120))
    .usage(usage);
}

export async function commandHelp({ name, operands, describe, flags, examples }: Command): Promise<string> {
  const page = await createPage(`$0 ${operands ? `${name} ${operands}` : name} [flags]\n\n${describe}`);
  for (const [command, purpose] of examples) page.example(`$0 ${command}`, purpose);
  return page.options(flags).getHelp();
}

export async function overviewHelp(commands: Command[]): Promise<string> {
  const page = await createPage('$0 COMMAND [flags], where COMMAND --help lists the flags');
  // yargs would take the second word of a name for an operand.
  for (const { name, describe } of commands) page.command(name.replace(' ', NO_BREAK_SPACE), describe);
  return `${OVERVIEW}\n\n${(await page.getHelp()).replaceAll(NO_BREAK_SPACE, ' ')}`;
}
