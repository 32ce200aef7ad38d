// How a user's solver is started, and the limits on it.

import { resolve } from 'node:path';
import { UsageError } from '../../errors.js';
import { IS_WINDOWS, type ProcessSpec } from './child.js';

export const SOLVER_NAME = 'your solver';
/** The seconds for one run on a batch of cases. */
export const DEFAULT_TIMEOUT = 2;

export interface Solver {
  /** A line for the shell. `{}` stands for the input's path; without it, the input is on standard input. */
  command: string;
  /** Seconds for one run. */
  timeout: number;
}

/** The limits allow any spacing of the answers, and a log of every board. */
const STDOUT_BYTES = { base: 1 << 20, perBoard: 64 };
const STDERR_BYTES = { base: 32 << 20, perInputByte: 64 };

export function checkTimeout(seconds: number | undefined): void {
  if (seconds !== undefined && !(seconds > 0 && Number.isFinite(seconds)))
    throw new UsageError('--timeout takes a number of seconds above 0, such as 2.5');
}

/** The path reaches the shell in a variable, so nothing in a file's name can run as a command. */
export function solverProcess(
  { command, timeout }: Solver,
  input: string,
  size: { boards: number; bytes: number },
): ProcessSpec {
  const limits = {
    seconds: timeout,
    stdoutBytes: STDOUT_BYTES.base + STDOUT_BYTES.perBoard * size.boards,
    stderrBytes: STDERR_BYTES.base + STDERR_BYTES.perInputByte * size.bytes,
  };
  if (!command.includes('{}')) return { command, limits, stdin: input };
  const variable = IS_WINDOWS ? '"%ATTACKMAP_INPUT%"' : '"$ATTACKMAP_INPUT"';
  const env = { ATTACKMAP_INPUT: resolve(input) };
  return { command: command.replace(/(['"]?)\{\}\1/g, () => variable), limits, env };
}
