// The problems by name, and the cases in a user's file.

import { fromLatin1 } from '../../engine/utf8.js';
import { WHOLE } from '../../input/dataset.js';
import { discoverInputs } from '../../input/discover.js';
import type { InputFile } from '../../input/input-file.js';
import { openDataset } from '../../input/open.js';
import { readBody, type TextBody } from '../../io/body.js';
import type { RunOptions } from '../../options/table.js';
import { resolveSettings } from '../../plan/settings.js';
import type { Problem } from '../../rules/problem.js';
import { PROBLEMS_BY_RULES } from '../../rules/problems.js';

export const PROBLEMS: Record<string, Problem> = Object.assign({}, ...Object.values(PROBLEMS_BY_RULES));

const CHUNK_BYTES = 1 << 18;

type Reading = Omit<RunOptions, 'output'>;

async function open(file: InputFile, reading: Reading, signal: AbortSignal): ReturnType<typeof openDataset> {
  const { hints } = resolveSettings({ ...reading, output: '-' });
  return openDataset(file, { hints, signal });
}

/** The problem whose format a file is in, if any. */
export async function detectProblem(
  input: string,
  reading: Reading,
  signal: AbortSignal,
): Promise<Problem | undefined> {
  const dataset = await open((await discoverInputs([input]))[0] as InputFile, reading, signal);
  dataset.close();
  return Object.values(PROBLEMS).find(({ format }) => format === dataset.layout.format);
}

/** The input must have been found free of bad records. */
export async function* readCases(problem: Problem, input: string, signal: AbortSignal): AsyncIterable<string> {
  for (const file of await discoverInputs([input])) {
    const dataset = await open(file, { from: problem.format }, signal);
    try {
      for await (const { body } of dataset.chunks(WHOLE, CHUNK_BYTES))
        yield* problem.split(fromLatin1(readBody(body as TextBody)));
    } finally {
      dataset.close();
    }
  }
}
