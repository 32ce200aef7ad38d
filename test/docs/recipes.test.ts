// Runs each recipe in docs/recipes.md as it is printed, on small files of the names that it uses.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chess } from 'chess.js';
import { describe, expect, it } from 'vitest';
import { chess } from '../reference/chess.js';
import { referenceChess } from '../reference/index.js';
import { attackers } from '../reference/position.js';
import { query } from '../support/duckdb.js';
import { blocksOf, readersFolder, runShell } from '../support/manual.js';
import { generated } from '../support/product.js';
import { describePython, python } from '../support/python.js';
import { linesOf, parseJsonLines } from '../support/rows.js';
import { CHECK, MATE, ROOK } from '../support/samples.js';
import { zstdFrame } from '../support/zstd.js';

const RECIPES = new Map(
  readFileSync('docs/recipes.md', 'utf8')
    .split(/^## /m)
    .slice(1)
    .map((section) => [linesOf(section)[0], blocksOf(section)]),
);

const PUZZLES = `PuzzleId,FEN,Moves,Rating
smothered,r6k/6pp/7N/8/8/1Q6/8/6K1 w - - 0 1,b3g8 a8g8 h6f7,1500
white,r5k1/8/8/8/8/8/1P3PPP/6K1 w - - 0 1,b2b3 a8a1,900
black,6k1/1p3ppp/8/8/8/8/8/R5K1 b - - 0 1,b7b6 a1a8,1000
ladder,1k6/8/1K6/8/8/8/8/7R b - - 0 1,b8a8 h1h8,600
unfinished,${ROOK},h1h2 e8e7,700
`;
const GAMES = generated({ rules: 'chess', to: 'pgn', count: 12 });
const FENS = linesOf(readFileSync('data/chess-random.fen', 'utf8'));
const PLACEMENTS = [...FENS.slice(0, 20).map((fen) => fen.split(' ')[0]), '8/8/8/8/8/8/8/8'];

/** Runs the recipe's shell and SQL, in order. The Python is for the caller to run. */
async function follow(title: string) {
  const cwd = readersFolder({
    'lichess_db_puzzle.csv.zst': zstdFrame(PUZZLES),
    'lichess_db_eval.jsonl.zst': zstdFrame(`{"fen":"${MATE}","evals":[]}\n`),
    'lichess_db_standard_rated_2025-05.pgn.zst': zstdFrame(GAMES),
    'mates.csv': PUZZLES,
    'mates.pgn': '[Event "?"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n[Event "?"]\n\n1. e5 *\n',
    'positions/a.fen': `${ROOK}\n${CHECK}\n`,
    'positions/b.fen': `${ROOK}\n${CHECK.replace(' b ', ' w ')}\n`,
    '10284.in': PLACEMENTS.join('\n'),
  });
  const blocks = [];
  for (const { language, code } of RECIPES.get(title)) {
    if (language === 'sql') blocks.push(await query(code.replace("FROM '", `FROM '${cwd}/`)));
    else if (language === 'python') blocks.push((check: string) => python(`${code}\n${check}`, cwd));
    else blocks.push(runShell(code, cwd));
  }
  const rowsIn = (name: string) => linesOf(readFileSync(join(cwd, name), 'utf8')).slice(1);
  const count = async (name: string) => Number((await query(`SELECT count(*) FROM '${join(cwd, name)}'`))[0][0]);
  return { blocks, rowsIn, count, cwd };
}

const gamesPlayed = () =>
  GAMES.split(/(?=\[Event )/).map((pgn) => {
    const game = new Chess();
    game.loadPgn(pgn);
    return { rating: Number(game.getHeaders().WhiteElo), moves: game.history({ verbose: true }) };
  });
const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
const firstCells = (rows: string[]) => rows.map((row) => row.split(',')[0]);

const CHECKS = {
  'Label Lichess puzzles and evaluations': async ({ count }) =>
    expect([await count('puzzles.csv'), await count('evals.csv.gz')]).toEqual([5, 1]),
  "The position that a puzzle's solver sees": ({ rowsIn }) =>
    expect(rowsIn('puzzles.csv')[0]).toContain(',1,r5Qk/6pp/7N/8/8/8/8/6K1 b - - 1 1,a8g8,'),
  'Check that solutions end in mate': ({ blocks: [{ stdout }] }) =>
    expect(stdout).toBe('index,ply,status,error\n5,2,none,\nindex,ply,status,error\n2,,,illegal-move\n'),
  'Every position of a month of games': async ({ count }) => {
    const positions = gamesPlayed().map(({ moves }) => moves.length + 1);
    expect(await count('positions.parquet')).toBe(sum(positions));
    expect(await count('middlegames.parquet')).toBe(sum(positions.map((all) => Math.max(Math.min(all, 61) - 20, 0))));
  },
  'Keep only the mates': ({ blocks, rowsIn }) => {
    expect(rowsIn('mates.csv').length).toBeGreaterThan(100);
    expect(blocks[1].stdout).toContain('Checkmate');
  },
  'Smothered and back-rank mates': ({ rowsIn }) =>
    expect([firstCells(rowsIn('smothered.csv')), rowsIn('back-rank.csv')]).toEqual([['smothered'], ['white', 'black']]),
  'King safety and space by rating': ({ blocks: [, table] }) => {
    const expected = gamesPlayed().flatMap(({ rating, moves }) => {
      if (moves.length < 30) return [];
      const { pieces, whiteCounts, blackCounts } = referenceChess(moves[29].after);
      const king = pieces.indexOf('K');
      const isNear = (at: number) => Math.max(Math.abs((at % 8) - (king % 8)), Math.abs((at >> 3) - (king >> 3))) === 1;
      const danger = blackCounts.filter((count, at) => count && isNear(at)).length;
      return [[rating - (rating % 200), danger, whiteCounts.slice(32).filter(Boolean).length]];
    });
    const ratings = [...new Set(expected.map(([rating]) => rating))].sort((a, b) => a - b);
    const means = ratings.map((rating) => {
      const games = expected.filter(([other]) => other === rating);
      return [rating, games.length, ...[1, 2].map((cell) => sum(games.map((game) => game[cell])) / games.length)];
    });
    expect([table.map((row) => row.map(Number)), means.length > 1]).toEqual([means, true]);
  },
  'Fail a nightly job on an illegal position': ({ blocks: [failed], cwd }) => {
    expect([failed.status, failed.stderr]).toEqual([1, expect.stringContaining('b.fen:2: ')]);
    expect(parseJsonLines(readFileSync(join(cwd, 'illegal.jsonl'), 'utf8'))).toMatchObject([
      { line: 2, code: 'refused' },
    ]);
    expect(readFileSync(join(cwd, 'report.html'), 'utf8')).toContain('class="specimens"');
  },
  'UVa 10284: unattacked squares': ({ blocks: [{ stdout }] }) => {
    const expected = PLACEMENTS.map((placement) => {
      const { pieces, whiteCounts, blackCounts } = referenceChess(`${placement} w - -`);
      return pieces.filter((piece, at) => !piece && !whiteCounts[at] && !blackCounts[at]).length;
    });
    expect(linesOf(stdout).map(Number)).toEqual(expected);
  },
  'Query with DuckDB': ({ blocks: [, table] }) => expect(table).toMatchObject([['none', '5', expect.any(Number), 0]]),
  'Check a contest solution': ({ blocks: [checked, timed] }) =>
    expect([checked.stdout, timed.stdout]).toEqual([
      expect.stringMatching(/^Passed/),
      expect.stringContaining('agrees on every board'),
    ]),
};

const NUMPY_CHECKS = {
  'Squares attacked more often than defended': ({ blocks, rowsIn }) => {
    const isOutnumbered = FENS.map((fen) => {
      const [white, black] = ['w', 'b'].map(
        (side) => attackers(chess.attacks, chess.parse(fen).board, 53, side).length,
      );
      return white > black;
    });
    const indexes = isOutnumbered.flatMap((is, at) => (is ? [at + 1] : []));
    expect(firstCells(rowsIn('f7.csv')).map(Number)).toEqual(indexes);
    const held = indexes.filter((index) => chess.parse(FENS[index - 1]).board.at(53) >= 'a');
    expect(JSON.parse(blocks[2]('print((outnumbered[:, 6, 5].nonzero()[0] + 1).tolist())'))).toEqual(held);
  },
  'Load planes in NumPy': ({ blocks }) => {
    const { whiteCounts, pieces } = referenceChess(FENS[0]);
    const knights = pieces.filter((piece) => piece === 'N').length;
    expect(blocks[1]('print(planes.shape, white_attackers_of_e4[0], white_knights[0].sum())')).toBe(
      `(500, 14, 8, 8) ${whiteCounts[28]} ${knights}`,
    );
  },
};

const followAll = (checks: object) => () =>
  it.each(Object.entries(checks))('%s', async (title, check) => {
    const result = await follow(title);
    const failures = result.blocks.filter(({ status }) => status).map(({ stderr }) => stderr);
    expect(failures).toEqual(title.startsWith('Fail') ? [expect.any(String)] : []);
    await check(result);
  });

it('has a check for every recipe', () => {
  expect(new Set(Object.keys({ ...CHECKS, ...NUMPY_CHECKS }))).toEqual(new Set(RECIPES.keys()));
});
describe('the recipe', followAll(CHECKS));
describePython('the recipe with NumPy', ['numpy'], followAll(NUMPY_CHECKS));
