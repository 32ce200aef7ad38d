// `attackmap check`, from its options to its exit code.

import { UsageError } from '../../errors.js';
import { discoverInputs } from '../../input/discover.js';
import { openAtomicFile, writeFileAtomically } from '../../io/staged-file.js';
import { fileIdOf } from '../../io/stat.js';
import { oneOf, wholeNumber } from '../../options/types.js';
import { formatCases, type Problem } from '../../rules/problem.js';
import { namesIn } from '../../schema/names.js';
import { plural } from '../../text.js';
import { checkTimeout, DEFAULT_TIMEOUT, SOLVER_NAME } from '../solver/solver.js';
import { withTempFolder } from '../solver/temp-files.js';
import type { Terminal } from '../terminal.js';
import { generatedCases, inputCases, PROBLEMS } from './input-cases.js';
import { describeFinding, type Finding, findFailure } from './search.js';

export interface CheckOptions {
  problem: string;
  count?: number;
  seed?: number;
  timeout?: number;
  save?: string;
}

/** A shell's exit codes for a command that it may not run, and for one that it cannot find. */
const NOT_STARTED = [126, 127];
/** An INPUT with such a name is really the second word of an unquoted command. */
const PROGRAM_NAME = /\.(?:py|[cm]?js|ts|rb|pl|php|lua|sh|java|jar|go)$/;

async function checkOptions(operands: string[], options: CheckOptions, signal: AbortSignal): Promise<void> {
  const [command, input] = operands;
  const { count, seed, timeout, save } = options;
  if (!command?.trim())
    throw new UsageError("check needs your solver's command, such as ./solver or 'python3 solver.py'");
  if (operands.length > 2 || PROGRAM_NAME.test(input ?? ''))
    throw new UsageError(
      "check takes a COMMAND and at most one INPUT; quote a command of several words, as in 'python3 solver.py'",
    );
  wholeNumber('--count', count, 1);
  wholeNumber('--seed', seed, 0, 2 ** 32 - 1);
  checkTimeout(timeout);
  if (input !== undefined && (count ?? seed) !== undefined)
    throw new UsageError('--count and --seed apply only to generated cases, not to an INPUT');
  if (save === undefined) return;
  if (!save.trim() || save === '-') throw new UsageError('--save takes the name of a file');
  const files = input === undefined ? [] : await discoverInputs([input]);
  if (files.some(({ identity }) => identity && identity === fileIdOf(save)))
    throw new UsageError(`${save}: it is both an input and an output; write to another file`);
  (await openAtomicFile(save, signal)).release();
}

function throwIfNotStarted({ passed, failure: { exit } }: Finding): void {
  if (!passed && NOT_STARTED.includes(exit.status ?? 0))
    throw new UsageError(`${SOLVER_NAME} could not be started: ${exit.stderrTail || `it ${exit.failure}`}`, 'no-input');
}

export async function check(
  operands: string[],
  options: CheckOptions,
  { print, say, onStatus }: Terminal,
  signal: AbortSignal,
): Promise<number> {
  const [command = '', input] = operands;
  const { timeout = DEFAULT_TIMEOUT, save } = options;
  const problem = PROBLEMS[oneOf('--problem', namesIn(PROBLEMS), options.problem) as string] as Problem;
  await checkOptions(operands, options, signal);
  return withTempFolder(async (folder) => {
    const { cases, name, count } =
      input === undefined ? generatedCases(problem, options) : await inputCases(problem, input, folder, signal);
    const found = await findFailure({ problem, cases, solver: { command, timeout }, signal, onStatus });
    if (typeof found === 'number') {
      if (found !== count) throw new Error(`${name} has ${plural(count, 'case')}, but ${found} were checked`);
      print(`Passed: ${SOLVER_NAME} agrees on the ${plural(count, 'case')} of ${name}`);
      return 0;
    }
    throwIfNotStarted(found);
    print(await describeFinding(problem, found, name));
    if (save) {
      await writeFileAtomically(save, formatCases(problem, found.failure.cases));
      say(`Saved the input in ${save}`);
    }
    return 1;
  });
}
