// What `check` must know about a contest problem. A case is its text in the contest's format, one line or more.

import { type Input, Output } from '../../assembly/abi.js';
import { encodePlan } from '../engine/plan.js';
import { sharedCore } from '../engine/shared-core.js';
import type { ResultColumn } from '../schema/columns.js';
import { INPUT_FORMATS } from '../schema/formats.js';
import type { RuleSet } from './index.js';
import { notationOf } from './presentations.js';
import type { SeededRandom } from './random.js';

export interface Problem {
  rules: RuleSet;
  format: 'grid' | 'uva';
  maxCasesInFile?: number;
  /** Cases that the contest allows, the simple ones first. */
  cases(count: number, random: SeededRandom): Iterable<string>;
  /** The cases of a text that has no bad record, each laid out as the contest does. */
  split(text: string): string[];
  /** The case with parts left out, the largest cuts first. If the contest allows the case, it allows these too. */
  reductions(text: string): Iterable<string>;
  /** Smaller cases that also differ in another way. There are too many of them to run one at a time. */
  variations(text: string): Iterable<string>;
  /** The case as `show` takes it. */
  asOperand(text: string): string;
}

export function formatCases({ rules, format }: Problem, cases: string[]): string {
  return `${cases.join('\n\n')}\n\n${notationOf(rules, format).trailer ?? ''}`;
}

/** Returns a line for each case: its `columns` with spaces between them, or by default the judge's answer. */
export function solveCases(problem: Problem, cases: string[], columns: ResultColumn[] = []): string[] {
  const core = sharedCore();
  const bytes = Buffer.from(formatCases(problem, cases), 'latin1');
  const input: Input = INPUT_FORMATS[problem.format].plain.reader;
  const output = columns.length ? Output.Delimited : Output.Judge;
  const cells = columns.map((source) => ({ source }));
  core.load(encodePlan({ rules: problem.rules, input, output, cells, outputDelimiter: ' '.charCodeAt(0) }), bytes);
  const parts = Array.from(core.process(), (part) => Buffer.from(part.output).toString());
  const lines = parts.join('').split('\n').slice(0, -1);
  if (lines.length !== cases.length) throw new Error(`${cases.length} cases gave ${lines.length} results`);
  return lines;
}

/** Half of `count`, then a quarter, and so on down to 1. */
export function* chunkSizes(count: number): Iterable<number> {
  for (let size = Math.ceil(count / 2); size > 1; size = Math.ceil(size / 2)) yield size;
  if (count) yield 1;
}

/** The items without each half, then without each quarter, and so on down to each single one. */
export function* withoutChunks<Item>(items: readonly Item[]): Iterable<Item[]> {
  for (const size of chunkSizes(items.length))
    for (let start = 0; start < items.length; start += size) yield items.toSpliced(start, size);
}
