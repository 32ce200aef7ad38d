// UVa 1589: a lone black general, in check, against the red general and one to six chariots, horses and cannons.

import { type Problem, solveCases } from '../problem.js';
import type { SeededRandom } from '../random.js';
import { composeCase, formatCase, parseCases, type UvaCase, withFewerPieces, withOneChanged } from './uva-case.js';

/** How many red pieces each tenth of the cases has. The mixed ones put small cases after large ones. */
const STAGES = [[2], [3], [3], [3], [4], [4], [5], [6], [7], [2, 3, 4, 5, 6, 7]];
/**
 * One case in this many is kept, by the general's number of escapes. A mistake about one point changes the answer only
 * of a mate, or of a case with one escape.
 */
const KEEP_ONE_IN = [1, 2, 16, 16, 16];
const MAX_CANDIDATES = 2000;

/** For each case, its general's number of escapes; or nothing, if the position is illegal or no check. */
function escapesOf(cases: string[]): (number | undefined)[] {
  return solveCases(UVA_PROBLEM, cases, ['status', 'moves']).map((line) =>
    line.startsWith('check') ? Number(line.split(' ')[1]) : undefined,
  );
}

function* stageCases(count: number, sizes: number[], random: SeededRandom): Iterable<string> {
  for (let left = count; left > 0; ) {
    const length = Math.min(4 * left, MAX_CANDIDATES);
    const composed = Array.from({ length }, () => formatCase(composeCase(random.pick(sizes), random)));
    for (const [index, escapes] of escapesOf(composed).entries())
      if (escapes !== undefined && random.int(KEEP_ONE_IN[escapes] as number) === 0 && left-- > 0)
        yield composed[index] as string;
  }
}

function* cases(count: number, random: SeededRandom): Iterable<string> {
  const before = (index: number): number => Math.ceil((count * index) / STAGES.length);
  for (const [index, sizes] of STAGES.entries()) yield* stageCases(before(index + 1) - before(index), sizes, random);
}

/** A user's own case may break the contest's promise of a legal check, and then the smaller ones may too. */
function keepLegal(original: string, smaller: UvaCase[]): string[] {
  const texts = smaller.map(formatCase);
  const [ofOriginal, ...escapes] = escapesOf([original, ...texts]);
  return texts.filter((_, index) => ofOriginal === undefined || escapes[index] !== undefined);
}

/** Taking a piece away can undo a mate, and moving another can restore it. */
function* variations(text: string): Iterable<string> {
  for (const fewer of parseCases(text).flatMap((one) => [...withFewerPieces(one)]))
    yield* keepLegal(text, [...withOneChanged(fewer)]);
}

export const UVA_PROBLEM: Problem = {
  rules: 'xiangqi',
  format: 'uva',
  maxCasesInFile: 40,
  cases,
  split: (text) => parseCases(text).map(formatCase),
  reductions: (text) => parseCases(text).flatMap((one) => keepLegal(text, [...withFewerPieces(one)])),
  variations,
  asOperand: (text) => text,
};
