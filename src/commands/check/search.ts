// Runs a solver on cases until it fails, and reports the smallest form of that failure.

import { formatCases, type Problem } from '../../rules/problem.js';
import { formatCount, printable } from '../../text.js';
import { show } from '../show/show.js';
import type { Solver } from '../solver/solver.js';
import { withTempFolder } from '../solver/temp-files.js';
import { inBatches, SolverRunner } from './runner.js';
import { type ShrinkResult, shrink } from './shrink.js';

export interface SearchOptions {
  problem: Problem;
  cases: AsyncIterable<string> | Iterable<string>;
  solver: Solver;
  signal: AbortSignal;
  onStatus(text: string): void;
}

export interface Finding extends ShrinkResult {
  /** How many cases had passed, in earlier runs. */
  passed: number;
}

/** The first batch is one case, which times the solver's start-up. Later ones are at least a contest's file. */
const BATCH_CASES = { min: 40, growth: 4, max: 5000 };
/** A batch is sized to take this share of the time that is left after the solver's start-up. */
const TIMEOUT_SHARE = 0.25;
const MAX_PRINTED_CASES = 4;
const MAX_PRINTED_BYTES = 20_000;

/** Leaves a wide margin, so that harder cases or a busier machine do not cause a time-out. */
function nextBatchSize(size: number, { seconds, solver }: SolverRunner): number {
  const room = (TIMEOUT_SHARE * (solver.timeout - seconds.min)) / (seconds.last - seconds.min);
  const wanted = Math.floor(size * Math.min(room, BATCH_CASES.growth));
  return Math.min(Math.max(wanted, BATCH_CASES.min), BATCH_CASES.max);
}

/** Resolves to the number of cases if all of them pass. */
export function findFailure({ problem, cases, solver, signal, onStatus }: SearchOptions): Promise<Finding | number> {
  return withTempFolder(async (folder) => {
    const runner = new SolverRunner(problem, solver, folder, signal);
    let passed = 0;
    let size = 1;
    for await (const batch of inBatches(cases, () => size)) {
      onStatus(`Checking from case ${formatCount(passed + 1)}`);
      const failure = await runner.run(batch);
      if (failure) {
        onStatus('Making a failing case smaller');
        return { ...(await shrink(runner, failure)), passed };
      }
      passed += batch.length;
      size = nextBatchSize(size, runner);
    }
    return passed;
  });
}

function adviceFor({ maxCasesInFile = Number.POSITIVE_INFINITY }: Problem, finding: Finding): string[] {
  const { cases, exit } = finding.failure;
  const { length } = cases;
  const cause = exit.isTimedOut ? 'The machine may have been busy.' : 'Look for memory that is read before it is set.';
  if (finding.caveat === 'unrepeatable') return [`It passed when it was given the same cases again. ${cause}`];
  if (exit.isTimedOut && length > MAX_PRINTED_CASES)
    return [`That was for ${formatCount(length)} cases in one file, so it may be slow rather than stuck.`];
  if (finding.caveat) return ['The search for a smaller failure was stopped before its end.'];
  if (length > maxCasesInFile)
    return [
      `It fails only on ${formatCount(length)} cases in one file, and the contest has at most ${maxCasesInFile}.`,
      `If the solver counts on that, check it with --count ${maxCasesInFile} and several values of --seed.`,
    ];
  if (length === 1) return [];
  return [
    `It fails on these ${length} cases in a row, but not on fewer.`,
    'Look for state that outlives a case, and at how it parts the cases and its answers.',
  ];
}

/** `source` names where the cases came from. */
export async function describeFinding(problem: Problem, finding: Finding, source: string): Promise<string> {
  const { failure, origin, passed } = finding;
  const { cases, description, wrongIndex = cases.length - 1 } = failure;
  const failingCase = cases[wrongIndex] as string;
  const isWhole = cases.length <= MAX_PRINTED_CASES;
  const text = formatCases(problem, isWhole ? cases : [failingCase]).trimEnd();
  const place = cases.length > 1 && failure.wrongIndex !== undefined ? `on case ${formatCount(wrongIndex + 1)}, ` : '';
  const heading = [
    `Failed: ${place}${description}`,
    ...adviceFor(problem, finding),
    `The input, reduced from case ${formatCount(passed + origin + 1)} of ${source}${isWhole ? '' : ', includes'}:`,
  ];
  // The picture has a signal of its own, so that it is drawn even after an interruption.
  const picture = await show([problem.asOperand(failingCase)], { from: problem.format }, new AbortController().signal);
  const input =
    text.length > MAX_PRINTED_BYTES ? '(It is too long to print. attackmap check --save FILE keeps it.)' : text;
  return [printable(heading.join('\n')), input, picture.trimEnd()].join('\n\n');
}
