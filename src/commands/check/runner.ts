// Runs a solver on a batch of cases, and compares its answers with ours.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { wrapIoError } from '../../io/errors.js';
import { formatCases, type Problem, solveCases } from '../../rules/problem.js';
import { describeAnswers, firstDifference } from '../solver/answers.js';
import { describeExit, type Exit, STDOUT_FILE, timeProcess } from '../solver/child.js';
import { SOLVER_NAME, type Solver, solverProcess } from '../solver/solver.js';

export interface Failure {
  /** Every case that the solver was given in the failing run. */
  cases: string[];
  /** The index of the first case with a wrong or missing answer. */
  wrongIndex?: number;
  exit: Exit;
  description: string;
}

export class SolverRunner {
  /** The times of the runs that passed. */
  readonly seconds = { last: 0, min: Number.POSITIVE_INFINITY, max: 0 };

  constructor(
    readonly problem: Problem,
    readonly solver: Solver,
    readonly folder: string,
    readonly signal: AbortSignal,
  ) {}

  /** Runs the solver once. Resolves to undefined if it passes. */
  async run(cases: string[], timeout = this.solver.timeout): Promise<Failure | undefined> {
    const { problem, solver, folder, signal, seconds } = this;
    const [input, text] = [join(folder, 'cases.in'), formatCases(problem, cases)];
    try {
      writeFileSync(input, text);
    } catch (error) {
      throw wrapIoError(error, input, 'write');
    }
    const launch = solverProcess({ ...solver, timeout }, input, { boards: cases.length, bytes: text.length });
    const exit = await timeProcess(launch, folder, signal);
    if (exit.failure || exit.hasOrphans) return { cases, exit, description: describeExit(SOLVER_NAME, exit) };
    const difference = await firstDifference(solveCases(problem, cases), join(folder, STDOUT_FILE), signal);
    if (difference) {
      const wrongIndex = difference.ours === undefined ? undefined : difference.line - 1;
      return { cases, wrongIndex, exit, description: describeAnswers(SOLVER_NAME, difference) };
    }
    seconds.last = exit.seconds;
    seconds.min = Math.min(seconds.min, exit.seconds);
    seconds.max = Math.max(seconds.max, exit.seconds);
    return undefined;
  }
}

const MAX_BATCH_BYTES = 1 << 18;

/** Each batch has as many cases as `size` says when it is begun, or fewer if they are large. */
export async function* inBatches(
  cases: AsyncIterable<string> | Iterable<string>,
  size: () => number,
): AsyncIterable<string[]> {
  let batch: string[] = [];
  let bytes = 0;
  for await (const text of cases) {
    bytes += text.length;
    if (batch.push(text) < size() && bytes < MAX_BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length) yield batch;
}
