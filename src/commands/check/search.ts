// Runs a solver on cases until it fails, and reports the smallest form of that failure.

import { formatCount, printable } from '../../text.js';
import { show } from '../show/show.js';
import { withScratch } from '../solver/scratch.js';
import type { Solver } from '../solver/solver.js';
import { fileOf, type Problem } from './problem.js';
import { Examiner, inBatches } from './runner.js';
import { type Shrunk, shrink } from './shrink.js';

export interface Search {
  problem: Problem;
  cases: AsyncIterable<string> | Iterable<string>;
  solver: Solver;
  signal: AbortSignal;
  onStatus(text: string): void;
}

export interface Finding extends Shrunk {
  /** How many cases had passed, in earlier runs. */
  passed: number;
}

/** The first batch is one case, which times the solver's start-up. Later ones are at least a contest's file. */
const BATCH_CASES = { least: 40, growth: 4, most: 5000 };
/** A batch is sized to take this share of the time that is left after the solver's start-up. */
const SHARE_OF_TIME = 0.25;
const MOST_PRINTED_CASES = 4;
const MOST_PRINTED_BYTES = 20_000;

/** Leaves a wide margin, so that harder cases or a busier machine do not cause a time-out. */
function nextSize(size: number, { seconds, solver }: Examiner): number {
  const room = (SHARE_OF_TIME * (solver.timeout - seconds.least)) / (seconds.last - seconds.least);
  const wanted = Math.floor(size * Math.min(room, BATCH_CASES.growth));
  return Math.min(Math.max(wanted, BATCH_CASES.least), BATCH_CASES.most);
}

/** Resolves to the number of cases if all of them pass. */
export function search({ problem, cases, solver, signal, onStatus }: Search): Promise<Finding | number> {
  return withScratch(async (folder) => {
    const examiner = new Examiner(problem, solver, folder, signal);
    let passed = 0;
    let size = 1;
    for await (const batch of inBatches(cases, () => size)) {
      onStatus(`Checking from case ${formatCount(passed + 1)}`);
      const failure = await examiner.examine(batch);
      if (failure) {
        onStatus('Making a failing case smaller');
        return { ...(await shrink(examiner, failure)), passed };
      }
      passed += batch.length;
      size = nextSize(size, examiner);
    }
    return passed;
  });
}

function remarksOn({ mostCasesInFile = Number.POSITIVE_INFINITY }: Problem, finding: Finding): string[] {
  const { cases, exit } = finding.failure;
  const { length } = cases;
  const cause = exit.isTimedOut ? 'The machine may have been busy.' : 'Look for memory that is read before it is set.';
  if (finding.hindrance === 'unrepeatable') return [`It passed when it was given the same cases again. ${cause}`];
  if (exit.isTimedOut && length > MOST_PRINTED_CASES)
    return [`That was for ${formatCount(length)} cases in one file, so it may be slow rather than stuck.`];
  if (finding.hindrance) return ['The search for a smaller failure was stopped before its end.'];
  if (length > mostCasesInFile)
    return [
      `It fails only on ${formatCount(length)} cases in one file, and the contest has at most ${mostCasesInFile}.`,
      `If the solver counts on that, check it with --count ${mostCasesInFile} and several values of --seed.`,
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
  const { cases, description, wrongAt = cases.length - 1 } = failure;
  const culprit = cases[wrongAt] as string;
  const isWhole = cases.length <= MOST_PRINTED_CASES;
  const text = fileOf(problem, isWhole ? cases : [culprit]).trimEnd();
  const place = cases.length > 1 && failure.wrongAt !== undefined ? `on case ${formatCount(wrongAt + 1)}, ` : '';
  const heading = [
    `Failed: ${place}${description}`,
    ...remarksOn(problem, finding),
    `The input, reduced from case ${formatCount(passed + origin + 1)} of ${source}${isWhole ? '' : ', includes'}:`,
  ];
  // The picture has a signal of its own, so that it is drawn even after an interruption.
  const picture = await show([problem.asOperand(culprit)], { from: problem.format }, new AbortController().signal);
  const input =
    text.length > MOST_PRINTED_BYTES ? '(It is too long to print. attackmap check --save FILE keeps it.)' : text;
  return [printable(heading.join('\n')), input, picture.trimEnd()].join('\n\n');
}
