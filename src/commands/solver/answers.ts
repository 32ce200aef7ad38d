// Compares another program's answers with ours.

import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { InputError } from '../../errors.js';
import type { RunOptions } from '../../options/table.js';
import type { Summary } from '../../output/summary.js';
import { run } from '../../run/run.js';
import { quote } from '../../text.js';

interface Difference {
  /** The line number, from 1, not counting blank lines. */
  line: number;
  ours: string | undefined;
  theirs: string | undefined;
}

/** `input` may be a copy of `name`. A bad record is never skipped, since that would misalign the answers. */
export async function writeOurAnswers(name: string, input: string, options: RunOptions): Promise<Summary> {
  return run({ ...options, inputs: input, to: 'judge' }).catch((error) => {
    if (error instanceof InputError)
      error.message = error.message.replace(input, () => name).replace(/ \(--on-error [^)]*\)$/, '');
    throw error;
  });
}

/** Blank lines and the space around an answer do not count. */
export async function* answersIn(path: string, maxCount = Number.POSITIVE_INFINITY): AsyncGenerator<string, undefined> {
  const input = createReadStream(path);
  let count = 0;
  try {
    for await (const line of createInterface({ input })) {
      if (!line.trim()) continue;
      if (count++ === maxCount) return;
      yield line.trim();
    }
  } finally {
    input.destroy();
  }
}

export async function firstDifference(
  ourAnswers: AsyncIterable<string> | Iterable<string>,
  theirFile: string,
  signal: AbortSignal,
): Promise<Difference | undefined> {
  const theirAnswers = answersIn(theirFile);
  let line = 1;
  try {
    for await (const ours of ourAnswers) {
      signal.throwIfAborted();
      const theirs = (await theirAnswers.next()).value;
      if (ours !== theirs) return { line, ours, theirs };
      line++;
    }
    const theirs = (await theirAnswers.next()).value;
    return theirs === undefined ? undefined : { line, ours: undefined, theirs };
  } finally {
    await theirAnswers.return(undefined);
  }
}

export function describeAnswers(name: string, { ours, theirs }: Difference): string {
  const theirAnswer = theirs === undefined ? 'nothing more' : quote(theirs);
  if (ours === undefined) return `${name} goes on after the last board, with ${theirAnswer}`;
  return `attackmap says ${quote(ours)}, but ${name} says ${theirAnswer}`;
}
