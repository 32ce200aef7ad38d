// Finds and describes the first board on which a rival's answers are not ours.

import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { run } from '../run/run.js';
import { quote } from '../text.js';
import type { Rival, Workload } from './workload.js';

const SHOWN_CHARACTERS = 400;

interface Difference {
  /** From 1, blank lines aside. */
  line: number;
  ours: string | undefined;
  theirs: string | undefined;
}

/** Blank lines and the space around an answer do not count. */
async function* answersIn(path: string, most = Number.POSITIVE_INFINITY): AsyncGenerator<string, undefined> {
  const input = createReadStream(path);
  let count = 0;
  try {
    for await (const line of createInterface({ input })) {
      if (!line.trim()) continue;
      if (count++ === most) return;
      yield line.trim();
    }
  } finally {
    input.destroy();
  }
}

async function firstDifference(
  ourFile: string,
  theirFile: string,
  lines: number | undefined,
  signal: AbortSignal,
): Promise<Difference | undefined> {
  const ourAnswers = answersIn(ourFile, lines);
  const theirAnswers = answersIn(theirFile);
  try {
    for (let line = 1; ; line++) {
      signal.throwIfAborted();
      const ours = (await ourAnswers.next()).value;
      const theirs = (await theirAnswers.next()).value;
      if (ours !== theirs) return { line, ours, theirs };
      if (ours === undefined) return undefined;
    }
  } finally {
    await ourAnswers.return(undefined);
    await theirAnswers.return(undefined);
  }
}

async function boardAt({ input, flags }: Workload, index: number, signal: AbortSignal): Promise<string> {
  let row = '';
  const output = new Writable({
    write(block, _, done) {
      row += block;
      done();
    },
  });
  await run({ ...flags, inputs: input, output, to: 'jsonl', columns: 'board', where: `index=${index}`, signal });
  const { board } = JSON.parse(row) as { board: string };
  return board.length > SHOWN_CHARACTERS ? `${board.slice(0, SHOWN_CHARACTERS)}…` : board;
}

/** Resolves to nothing when the two files hold the same answers. */
export async function describeDifference(
  workload: Workload,
  rival: Rival,
  files: { ours: string; theirs: string },
  signal: AbortSignal,
): Promise<string | undefined> {
  const difference = await firstDifference(files.ours, files.theirs, rival.prefix?.lines, signal);
  if (!difference) return undefined;
  const { line, ours, theirs } = difference;
  const theirAnswer = theirs === undefined ? 'nothing more' : quote(theirs);
  if (ours === undefined) return `${rival.name} goes on after the last board, with ${theirAnswer}`;
  const answers = `attackmap says ${quote(ours)}, but ${rival.name} says ${theirAnswer}`;
  if (workload.flags.to !== 'judge') return `on line ${line} of the output, ${answers}`;
  return `on board ${line}, ${answers}. The board is ${await boardAt(workload, line, signal)}`;
}
