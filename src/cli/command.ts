import type { Argv, Options } from 'yargs';
import { UsageError } from '../errors.js';

/** The parsed command line: each flag under its camelCase name, and what is not a flag in `operands`. */
export type Arguments<Flags> = Flags & { operands: string[] };

/** A command's `handle` loads what it needs when it is called, so that no command pays for another at start-up. */
export interface Command<Flags = never> {
  /** One word, or two for a subcommand. */
  name: string;
  /** How its operands are written in the help. A command without this takes none. */
  operands?: string;
  describe: string;
  flags: Record<string, Options>;
  examples: [command: string, purpose: string][];
  /** `signal` is aborted by SIGINT and SIGTERM. Resolves to the exit code, if that is not 0. */
  handle(args: Arguments<Flags>, signal: AbortSignal): Promise<number | undefined>;
}

/** yargs gathers a repeated flag into an array. `repeats` allows that; otherwise it is a mistake. */
export function textFlag(
  describe: string,
  { repeats = false, ...extra }: Options & { repeats?: boolean } = {},
): Options {
  const coerce = (value: string | string[]): string | string[] => {
    if (Array.isArray(value) && !repeats)
      throw new UsageError(`a flag that takes one value was given several: ${value.join(', ')}`);
    return value;
  };
  return { type: 'string', requiresArg: true, describe, coerce, ...extra };
}

export function numberFlag(describe: string, extra: Options = {}): Options {
  return textFlag(describe, {
    coerce: (value: string | string[]) => (value === '' || Array.isArray(value) ? Number.NaN : Number(value)),
    ...extra,
  });
}

export function describeCommand(parser: Argv, { name, operands, describe, flags, examples }: Command): Argv {
  const usage = ['$0', name, operands, '[flags]'].filter(Boolean).join(' ');
  return parser
    .usage(`${usage}\n\n${describe}`)
    .options(flags)
    .example(examples.map(([command, purpose]) => [`$0 ${command}`, purpose]));
}
