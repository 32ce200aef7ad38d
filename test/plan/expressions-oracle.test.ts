import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { anyPlacement } from '../support/boards.js';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import { expressionsOf, subjectOf, WORDS } from '../support/expressions.js';
import { generated, runToMemory } from '../support/product.js';
import { Random, times } from '../support/random.js';
import { linesOf, maskText, rowsOf } from '../support/rows.js';

describe.each(['chess', 'xiangqi'] as const)('random expressions on %s boards', (rules) => {
  const random = new Random(12);
  const played = linesOf(generated({ rules, count: 4000 })).slice(-80);
  const records = [...played, ...times(70, () => anyPlacement(random, rules))].map((fen) => ({
    fen,
    n: random.pick([`${random.between(-9, 40)}`, `${random.between(0, 9)}`, ' 7 ', '-2.25', '1e2', '', '?', '3x']),
    t: times(random.pick([0, 1, 1, 7]), () => random.pick(WORDS)).join(' '),
  }));
  const subjects = records.map(({ fen, ...fields }, index) => subjectOf(rules, fen, index + 1, fields));
  const quoted = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
  const inputs = [
    ['fen,n,t', ...records.map((record) => Object.values(record).map(quoted))].join('\n'),
    records.map((record) => JSON.stringify(record).replaceAll('将', '\\u5c06')).join('\n'),
  ];
  const make = expressionsOf(rules, random);

  it.each(['mask', 'number', 'truth'] as const)('give the slow evaluator’s value for a %s', async (type) => {
    for (const input of inputs) {
      const expressions = times(100, () => make[type](3));
      const add = expressions.map(({ text }, index) => `x${index}=${text}`);
      const rows = await rowsOf(input, { rules, add });
      for (const [index, { text, of }] of expressions.entries()) {
        const values = subjects.map(of);
        const expected = type === 'mask' ? values.map((mask) => maskText(mask, subjects[0].pieces.length)) : values;
        expect(
          rows.map((row) => row[`x${index}`]),
          text,
        ).toEqual(expected);
      }
    }
  });

  it('refuse and keep the rows that it does', async () => {
    for (let round = 0; round < 30; round++) {
      const [refusal, first, second, value] = [make.truth(2), make.truth(3), make.truth(1), make.number(2)];
      const where = [`(${first.text})`, `(${second.text})`];
      const options = { rules, columns: 'index,x', add: `x=${value.text}`, where, onError: 'skip' };
      const rejectIf = `index % 3 == 0 and (${refusal.text})`;
      const expected = subjects
        .filter(
          (subject) => !(subject.index % 3 === 0 && refusal.of(subject)) && first.of(subject) && second.of(subject),
        )
        .map((subject) => ({ index: subject.index, x: value.of(subject) }));
      expect(await rowsOf(random.pick(inputs), { ...options, rejectIf }), [rejectIf, ...where].join('\n')).toEqual(
        expected,
      );
    }
  });
});

describeCorpus('questions of the puzzles', () => {
  const ask = async (options: object) =>
    (await runToMemory({ inputs: corpusPath('chess/lichess-puzzles.csv'), ...options })).summary;

  it('finds 652 rated over 1800, and solves no others', async () => {
    expect(await ask({ where: 'Rating>1800' })).toMatchObject({ records: 1992, boards: 652, written: 652 });
  });

  it('finds the 6 smothered mates', async () => {
    const where = 'status == "checkmate" and checkers & knights and not around(kings & own_pieces) & ~own_pieces';
    expect(await ask({ where, play: 'Moves' })).toMatchObject({ boards: 1992, written: 6 });
  });

  it('finds each theme as a whole word', async () => {
    const lines = linesOf(readFileSync(corpusPath('chess/lichess-puzzles.csv'), 'utf8'));
    for (const theme of ['mate', 'fork', 'endgame', 'short']) {
      const { length } = lines.filter((line) => line.split(',')[7].split(' ').includes(theme));
      expect([theme, (await ask({ where: `has(Themes, "${theme}")` })).written]).toEqual([theme, length]);
    }
  });
});
