// Random expressions on whole games, against the slow evaluator.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expressionsOf, subjectsOfGame, WORDS } from '../support/expressions.js';
import { chessGame, xiangqiGame } from '../support/games.js';
import { type Random, times } from '../support/random.js';
import { linesOf, maskText } from '../support/rows.js';
import { outputOf, randomPlies, requireSameLines } from './compare.js';

const RUNS_IN_ROUND = 40;

const comparing = (rules: 'chess' | 'xiangqi') => async (size: number, random: Random, folder: string) => {
  const pov = random.pick(['white', 'mover'] as const);
  const [records, subjects] = [[], []];
  while (subjects.length < size) {
    const game = (rules === 'chess' ? chessGame : xiangqiGame)(random, false);
    const rows = game.rows.slice(0, random.pick([1, 4, 30, game.rows.length]));
    const fields = { n: random.pick(['3', '', '-2.25', 'x']), t: random.pick(['', ...WORDS]) };
    const line = rows.slice(1).map(({ last_move }) => last_move);
    records.push(JSON.stringify({ fen: rows[0].board, line, ...fields }));
    subjects.push(...subjectsOfGame(rules, rows, records.length, fields, pov));
  }
  const inputs = join(folder, 'input');
  writeFileSync(inputs, records.join('\n'));

  for (let left = RUNS_IN_ROUND; left; left--) {
    // The core takes another path when no expression reads other plies.
    const make = expressionsOf(rules, random, random.chance(0.5) ? pov : undefined);
    const some = (counts: number[], makeOne) => times(random.pick(counts), () => makeOne(random.between(0, 3)));
    const [tests, refusals] = [some([0, 1, 1, 2], make.truth), some([0, 0, 0, 1], make.truth)];
    const values = some([0, 1, 3], (depth) => random.pick([make.mask, make.number, make.truth])(depth));
    const [plies, isWanted] = randomPlies(random);
    const options = {
      ...{ rules, field: 'fen', play: 'line', pov, plies, onError: 'skip', to: 'jsonl' },
      where: tests.map(({ text }) => `(${text})`),
      rejectIf: refusals.map(({ text }) => `(${text})`),
      add: values.map(({ text }, index) => `x${index}=${text}`),
      columns: ['index', 'ply', ...values.map((_, index) => `x${index}`)],
    };
    const ours = linesOf(await outputOf({ inputs, ...options }));
    const theirs = subjects
      .filter(({ ply, game }) => isWanted(ply, game.length - 1))
      .filter((subject) => !refusals.some(({ of }) => of(subject)) && tests.every(({ of }) => of(subject)))
      .map((subject) => {
        const cells = values.map(({ of }) => of(subject));
        const written = cells.map((cell) => (typeof cell === 'bigint' ? maskText(cell, subject.pieces.length) : cell));
        return [subject.index, subject.ply, ...written].join();
      });
    requireSameLines(
      ours.map((line) => Object.values(JSON.parse(line)).join()),
      theirs,
      options,
    );
  }
  return subjects.length;
};

export const EXPRESSION_ORACLES = {
  'expressions-chess': [3, 200, comparing('chess')],
  'expressions-xiangqi': [3, 200, comparing('xiangqi')],
};
