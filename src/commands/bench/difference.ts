// Finds and describes the first board on which a rival's answers are not ours.

import { join } from 'node:path';
import { formatCases } from '../../rules/problem.js';
import { run } from '../../run/run.js';
import { detectProblem, readCases } from '../check/input-cases.js';
import { answersIn, describeAnswers, firstDifference } from '../solver/answers.js';
import { withTempFolder } from '../solver/temp-files.js';
import type { Rival, Source } from './workload.js';

const SHOWN_CHARACTERS = 400;

/** The item with that number, from 1. */
async function itemAt(items: AsyncIterable<string>, number: number): Promise<string> {
  let count = 0;
  for await (const item of items) if (++count === number) return item;
  return '';
}

/** A solver of UVa 1589 cannot read a FEN, so its case is given as a whole input. */
async function describeBoard({ input, flags }: Source, number: number, signal: AbortSignal): Promise<string> {
  const problem = await detectProblem(input, flags, signal);
  if (problem?.format === 'uva')
    return `The case is:\n${formatCases(problem, [await itemAt(readCases(problem, input, signal), number)]).trimEnd()}`;
  return withTempFolder(async (folder) => {
    const output = join(folder, 'boards');
    await run({ ...flags, inputs: input, output, to: 'jsonl', columns: 'board', limit: number, signal });
    const { board } = JSON.parse(await itemAt(answersIn(output), number)) as { board: string };
    return `The board is ${board.length > SHOWN_CHARACTERS ? `${board.slice(0, SHOWN_CHARACTERS)}…` : board}`;
  });
}

/** Resolves to undefined when the two files hold the same answers. */
export async function describeDifference(
  source: Source,
  rival: Rival,
  files: { ours: string; theirs: string },
  signal: AbortSignal,
): Promise<string | undefined> {
  const difference = await firstDifference(answersIn(files.ours, rival.prefix?.lines), files.theirs, signal);
  if (!difference) return undefined;
  const { line, ours } = difference;
  const answers = describeAnswers(rival.name, difference);
  if (ours === undefined) return answers;
  if (source.flags.to !== 'judge') return `on line ${line} of the output, ${answers}`;
  return `on board ${line}, ${answers}. ${await describeBoard(source, line, signal)}`;
}
