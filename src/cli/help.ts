// The help pages, which yargs lays out.

import type { Argv } from 'yargs';
import { COMMON_FLAGS, type Command } from './command.js';

/** @types/yargs lacks this method. */
type Yargs = Argv & { usageConfiguration(settings: { 'hide-types': boolean }): Argv };

const NO_BREAK_SPACE = '\u00a0';

async function createPage(usage: string, examples: Command['examples']): Promise<Argv> {
  const { default: yargs } = await import('yargs');
  return (yargs([]) as Yargs)
    .usageConfiguration({ 'hide-types': true })
    .scriptName('attackmap')
    .locale('en')
    .help(false)
    .version(false)
    .options(COMMON_FLAGS)
    .wrap(Math.min(process.stdout.columns || 100, 120))
    .usage(`$0 ${usage}`)
    .example(examples.map(([command, purpose]) => [`$0 ${command}`, purpose]));
}

export async function commandHelp({ name, operands, describe, flags, examples }: Command): Promise<string> {
  const page = await createPage(`${operands ? `${name} ${operands}` : name} [flags]\n\n${describe}`, examples);
  return page.options(flags).getHelp();
}

/** Lists `commands`, with the examples of the first. */
export async function overviewHelp(commands: Command[]): Promise<string> {
  const usage = 'COMMAND [flags]\n\nAttack maps, safe squares and mates for large datasets of boards';
  const page = await createPage(usage, commands[0]?.examples ?? []);
  // yargs would take the second word of a name for an operand.
  for (const { name, describe } of commands) page.command(name.replace(' ', NO_BREAK_SPACE), describe);
  return (await page.getHelp()).replaceAll(NO_BREAK_SPACE, ' ');
}
