// The problems by name, and their cases: generated, or read from a user's file.

import { devNull } from 'node:os';
import { join } from 'node:path';
import { fromLatin1 } from '../../engine/utf8.js';
import { UsageError } from '../../errors.js';
import { WHOLE } from '../../input/dataset.js';
import { discoverInputs } from '../../input/discover.js';
import type { InputFile } from '../../input/input-file.js';
import { describeInput } from '../../input/names.js';
import { openDataset } from '../../input/open.js';
import { readBody, type TextBody } from '../../io/body.js';
import type { RunOptions } from '../../options/table.js';
import { resolveSettings } from '../../plan/settings.js';
import type { Problem } from '../../rules/problem.js';
import { PROBLEMS_BY_RULES } from '../../rules/problems.js';
import { SeededRandom } from '../../rules/random.js';
import { writeOurAnswers } from '../solver/answers.js';
import { spoolIfPipe } from '../solver/temp-files.js';
import type { SearchOptions } from './search.js';

export const PROBLEMS: Record<string, Problem> = Object.assign({}, ...Object.values(PROBLEMS_BY_RULES));

export const DEFAULT_CASE_COUNT = 20_000;
const CHUNK_BYTES = 1 << 18;

type CaseSource = Pick<SearchOptions, 'cases'> & { name: string; count: number };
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

/** The text of each case in an input, which must have been found free of bad records. */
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

export function generatedCases(
  problem: Problem,
  { count = DEFAULT_CASE_COUNT, seed = 1 }: { count?: number; seed?: number },
): CaseSource {
  return { cases: problem.cases(count, new SeededRandom(seed)), name: `seed ${seed}`, count };
}

export async function inputCases(
  problem: Problem,
  name: string,
  folder: string,
  signal: AbortSignal,
): Promise<CaseSource> {
  const input = await spoolIfPipe(name, join(folder, 'standard-input'), signal);
  const { boards } = await writeOurAnswers(name, input, { from: problem.format, output: devNull, signal });
  if (!boards) throw new UsageError(`${name}: it holds no cases to check`);
  const label = describeInput(name);
  return { cases: readCases(problem, input, signal), name: label, count: boards };
}
