// The group of `npm run bench` for expressions: what each example in docs/expressions.md adds to the same run without it.
import { Writable } from 'node:stream';
import { ratio, scaled } from '../dist/src/commands/bench/statistics.js';
import { run } from '../dist/src/index.js';
import { POSITIONS_PER_GAME, pgnOf } from './games.mjs';
import { target } from './targets.mjs';
import { inTurn, timeRun } from './timing.mjs';

const EXAMPLES = {
  'A rating and a theme': { where: 'Rating > 1800 and has(Themes, "fork")' },
  'Attackers of f7': { where: 'count(attackers(f7) & white_pieces) > count(attackers(f7) & black_pieces)' },
  'Smothered mates': {
    where: 'status == "checkmate" and checkers & knights and not around(kings & own_pieces) & ~own_pieces',
  },
  'Material, for nine rows in ten': {
    add: 'balance=material(white_pieces) - material(black_pieces)',
    where: 'index % 10 != 0',
  },
};

/** The rating that a tenth of the games exceed. */
async function topTenthOf(input) {
  let text = '';
  const write = (block, _encoding, done) => {
    text += block;
    done();
  };
  await run({ inputs: input, output: new Writable({ write }), columns: 'WhiteElo', plies: 0 });
  const ratings = Float64Array.from(text.trim().split('\n').slice(1)).sort();
  return ratings[Math.floor(ratings.length * 0.9)];
}

export async function questions(context) {
  const { count, datasets, signal } = context;
  const timeAll = (name, input, variants) =>
    inTurn(
      name,
      [{}, ...variants].map(
        (flags) => async () => (await timeRun({ input, flags: { threads: 1, ...flags } }, signal)).seconds,
      ),
      context,
    );
  const costsOn = async (name, input, examples) => {
    const [plain, ...asked] = await timeAll(
      name,
      input,
      examples.map(([, flags]) => flags),
    );
    return examples.map(([example], index) =>
      target(`${example}, on ${name}: time against none`, scaled(ratio(asked[index], plain), 100), '%', { most: 125 }),
    );
  };
  const examples = Object.entries(EXAMPLES);
  const games = await pgnOf(datasets, 'chess', count / POSITIONS_PER_GAME);
  const [all, tenth] = await timeAll('a tag test', games, [{ where: `WhiteElo > ${await topTenthOf(games)}` }]);
  return [
    ...(await costsOn('puzzle CSV', await datasets.puzzleCsv(Math.ceil(count / 4)), examples)),
    ...(await costsOn('chess FEN', await datasets.generated({ rules: 'chess', to: 'fen' }, count), examples.slice(1))),
    target('A tag test that keeps a tenth of the games: against keeping all', ratio(all, tenth), '×', { least: 4 }),
  ];
}
