// `--against`: checks a user's solver, and makes it a rival to time.

import { join } from 'node:path';
import { UsageError } from '../../errors.js';
import { formatCount } from '../../text.js';
import { DEFAULT_CASE_COUNT, detectProblem, generatedCases, readCases } from '../check/input-cases.js';
import { describeFinding, findFailure, type SearchOptions } from '../check/search.js';
import { writeOurAnswers } from '../solver/answers.js';
import { describeExit, STDOUT_FILE, timeProcess } from '../solver/child.js';
import { DEFAULT_TIMEOUT, SOLVER_NAME, solverProcess } from '../solver/solver.js';
import { withTempFolder } from '../solver/temp-files.js';
import type { Terminal } from '../terminal.js';
import { describeDifference } from './difference.js';
import { BenchFailure } from './result.js';
import type { Rival, Source } from './workload.js';

interface VerifyOptions extends Terminal {
  command: string;
  timeout: number | undefined;
  isGenerated: boolean;
  signal: AbortSignal;
}

type VerifiedSource = Source & { rivals: Rival[]; isWrong: boolean };

/** The default timeout only stops a hang: it allows for a build at start-up, and for a slow shell script. */
const defaultTimeout = (inputBytes: number): number => 60 + Math.floor(inputBytes / 1000);

async function verify(source: Source, options: VerifyOptions, folder: string): Promise<VerifiedSource> {
  const { name, input, flags } = source;
  const { command, timeout, isGenerated, signal, say, onStatus } = options;
  const ours = join(folder, 'answers');
  const { boards, bytes_in: bytes } = await writeOurAnswers(name, input, { ...flags, output: ours, signal });
  if (!boards) throw new UsageError(`${name}: it holds no boards to time`);
  const problem = await detectProblem(input, flags, signal);
  const findMinimalFailure = async (scope: Pick<SearchOptions, 'problem' | 'cases'>, origin: string) => {
    const solver = { command, timeout: timeout ?? DEFAULT_TIMEOUT };
    const found = await findFailure({ ...scope, solver, signal, onStatus });
    return typeof found === 'number' ? '' : describeFinding(scope.problem, found, origin);
  };

  // A generated input has one size of board and few edge cases. A solver may be made for just that, so this only warns.
  let finding = '';
  if (problem && isGenerated) {
    const generated = generatedCases(problem, { count: Math.min(boards, DEFAULT_CASE_COUNT) });
    finding = await findMinimalFailure({ problem, cases: generated.cases }, generated.name);
    if (finding) say(`warning: ${SOLVER_NAME} would not pass attackmap check\n${finding}`);
  }

  const solver = { command, timeout: timeout ?? defaultTimeout(bytes) };
  onStatus(`Checking ${SOLVER_NAME}, for up to ${formatCount(Math.ceil(solver.timeout))} s, on ${name}`);
  const rival = { name: SOLVER_NAME, ...solverProcess(solver, input, { boards, bytes }) };
  const exit = await timeProcess(rival, folder, signal);
  if (exit.failure || exit.hasOrphans) {
    const cause =
      problem && !finding ? await findMinimalFailure({ problem, cases: readCases(problem, input, signal) }, name) : '';
    const report = `${name}: ${describeExit(SOLVER_NAME, exit)}${cause && `\n\n${cause}`}`;
    if (exit.failure) throw new BenchFailure(report);
    say(`warning: ${report}`);
  }
  const difference = await describeDifference(source, rival, { ours, theirs: join(folder, STDOUT_FILE) }, signal);
  if (difference) say(`${name}: ${difference}`);
  return { ...source, rivals: [rival], isWrong: Boolean(difference) };
}

/** Reports each problem as soon as it is found. Throws a `BenchFailure` if the solver does not run to its end. */
export function verifySolver({ name, input, flags }: Source, options: VerifyOptions): Promise<VerifiedSource> {
  const source: Source = {
    name: name.replace(/ to CSV$/, ' to judge'),
    input,
    flags: { ...flags, to: 'judge', onError: undefined },
  };
  return withTempFolder((folder) => verify(source, options, folder));
}
