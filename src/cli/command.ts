import type { Options } from 'yargs';
import { UsageError } from '../errors.js';

/** The options of yargs that parse.ts and help.ts honour. `type` is `string` or `boolean`. */
export type Flag = Pick<
  Options,
  'type' | 'alias' | 'requiresArg' | 'demandOption' | 'coerce' | 'describe' | 'group' | 'hidden'
> & {
  /** Whether `--no-NAME` is allowed, as `false`, for a flag that takes a value. */
  isNegatable?: boolean;
};

/** The parsed command line: each flag under its camelCase name, and what is not a flag in `operands`. */
export type Arguments<Flags> = Flags & { operands: string[] };

/** A command's `handle` loads what it needs when it is called, so that no command pays for another at start-up. */
export interface Command<Flags = never> {
  /** One word, or two for a subcommand. */
  name: string;
  /** The operands, as the help shows them. A command without this member takes none. */
  operands?: string;
  describe: string;
  flags: Record<string, Flag>;
  examples: [command: string, purpose: string][];
  /** `signal` is aborted by SIGINT and SIGTERM. Resolves to the exit code, if that is not 0. */
  handle(args: Arguments<Flags>, signal: AbortSignal): Promise<number | undefined>;
}

export const COMMON_FLAGS: Record<string, Flag> = {
  help: { type: 'boolean', alias: 'h', describe: 'Show this help' },
  version: { type: 'boolean', describe: 'Show the version' },
};

/** The parser gathers a repeated flag into an array. `repeats` allows that; otherwise it is a mistake. */
export function textFlag(describe: string, { repeats = false, ...extra }: Flag & { repeats?: boolean } = {}): Flag {
  const coerce = (value: string | string[]): string | string[] => {
    if (Array.isArray(value) && !repeats)
      throw new UsageError(`a flag that takes one value was given several: ${value.join(', ')}`);
    return value;
  };
  return { type: 'string', requiresArg: true, describe, coerce, ...extra };
}

export function numberFlag(describe: string, extra: Flag = {}): Flag {
  return textFlag(describe, {
    coerce: (value: string | string[] | false) =>
      value !== false && (Array.isArray(value) || !value.trim() ? Number.NaN : Number(value)),
    ...extra,
  });
}
