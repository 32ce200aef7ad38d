import { describe, expect, it } from 'vitest';
import { analyze, rows } from '../../dist/src/index.js';
import { hashOf } from '../reference/hash.js';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import { asPgn, chessGame, xiangqiGame } from '../support/games.js';
import { moveColumnsOf } from '../support/move-columns.js';
import { runToMemory } from '../support/product.js';
import { Random, times } from '../support/random.js';
import { linesOf, rowsOf, runOn } from '../support/rows.js';
import { MATE, ROOK, XIANGQI } from '../support/samples.js';

const ASKED = {
  add: ['from=squares(move_from)', 'to=squares(move_to)'],
  columns: 'from,to,piece,captured,promotion,repetitions,halfmove,signature',
};

describe('the columns of a move', () => {
  it.each(['chess', 'xiangqi'] as const)('agree with the library’s %s games', async (rules) => {
    const random = new Random(5);
    const games = times(20, (index) => (rules === 'chess' ? chessGame : xiangqiGame)(random, index % 2 === 1));
    const input = games.map((game) => asPgn(game, rules === 'chess' ? 'SAN' : 'ICCS')).join('');
    const expected = games.map((game) => moveColumnsOf(rules, game));
    expect(await rowsOf(input, { rules, ...ASKED })).toEqual(expected.flat());
    expect(await rowsOf(input, { rules, ...ASKED, plies: 'last' })).toEqual(expected.map((rows) => rows.at(-1)));
  });

  it('are empty for a pass, and turn with the board', async () => {
    expect(await rowsOf('[Event "?"]\n\n1. -- e5 *', { ...ASKED, pov: 'mover' })).toMatchObject([
      { from: null, to: null, piece: null },
      { from: 'e2', to: 'e4', piece: 'pawn' },
      { from: null, to: null, piece: null },
    ]);
  });

  it('reach rows and analyze', async () => {
    const found = [];
    for await (const row of rows({ data: `${ROOK} moves e1g1`, plies: 0, columns: 'move_to,piece,captured' }))
      found.push({ ...row });
    expect(found).toEqual([{ moveTo: 64n, piece: 'king', captured: null }]);
    expect(analyze(ROOK, { moves: 'Kd1 Kd8 Ke1 Ke8 Kd1 Kd8' })).toMatchObject({
      repetitions: 1,
      halfmove: 6,
      signature: 'KRvK',
    });
  });

  it('give way to a field and to --add', async () => {
    const options = { add: 'halfmove=7', columns: 'signature,result_signature,halfmove' };
    expect(await rowsOf(`fen,signature\n${ROOK},mine\n`, options)).toEqual([
      { signature: 'mine', result_signature: 'KRvK', halfmove: 7 },
    ]);
  });
});

it('halfmove is empty without counters', async () => {
  const input = ['w - - 12 40', 'w - -', 'w - - bm Rh8; id 7', 'b - - 5']
    .map((state) => `4k3/8/8/8/8/8/8/4K2R ${state}\n`)
    .join('');
  expect((await rowsOf(input, { columns: 'halfmove' })).map(({ halfmove }) => halfmove)).toEqual([12, null, null, 5]);
});

it('position and includes find boards of both games', async () => {
  const find = async (input: string, where: string) =>
    (await rowsOf(input, { where, columns: 'index' })).map(({ index }) => index);
  const chess = [ROOK, MATE, ROOK.replace('K -', '- -'), ROOK.replace('- 0 1', 'e6 7 9')].join('\n');
  expect(await find(chess, `position("${ROOK}")`)).toEqual([1, 4]);
  expect(await find(chess, 'includes("4k3/8/8/8/8/8/8/7R")')).toEqual([1, 3, 4]);
  expect(await find(chess, 'includes("4k3/8/8/8/8/8/8/7r") or includes("4q3/8/8/8/8/8/8/8")')).toEqual([]);
  const xiangqi = `${XIANGQI}\n${XIANGQI.replace('R8', 'C8')}\n`;
  expect([
    await find(xiangqi, `position("${XIANGQI}")`),
    await find(xiangqi, 'includes("9/C8/9/9/9/9/9/9/9/9")'),
  ]).toEqual([[1], [2]]);
});

it('hash follows its definition, which no release may change', async () => {
  const texts = ['a', '12345678', 'https://lichess.org/将"x"', ''];
  const input = texts.map((t) => JSON.stringify({ fen: ROOK, t })).join('\n');
  expect(await rowsOf(input, { add: 'x=hash(t) % 1000003', columns: 'x' })).toEqual(
    texts.map((t) => ({ x: t ? Number(hashOf(t) % 1000003n) : null })),
  );
});

it('warnings lead to position and board', async () => {
  expect((await runOn(ROOK, { where: `board == "${ROOK}"` })).warnings.join()).toContain(`position("${ROOK}")`);
  expect((await runOn('[Event "?"]\n\n1. e4 *', { columns: 'fen' })).warnings.join()).toContain(
    'FEN is the column board',
  );
});

describeCorpus('questions of the Lichess games', () => {
  it.each([
    ['prev(piece) == "knight" and checkers & prev(move_to) and attacks(prev(move_to)) & queens & own_pieces', 44, 44],
    ['move_san == "Ng5+" and prev(move_san) == "Kxh7" and prev(move_san, 2) == "Bxh7+"', 1, 1],
    ['move != "" and count(mates(1)) > 0 and not has(mates(1), move)', 109, 174],
    ['signature=KRPvKR,KRvKRP', 7, 135],
    ['captured == "queen"', 638, 1099],
    ['repetitions >= 2', 14, 34],
    ['position("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1")', 577, 577],
    ['includes("8/8/p7/8/8/1B3N2/8/8")', 20, 163],
    ['move_san == "O-O" and ever(move_san == "O-O-O")', 41, 41],
  ])('%s', async (where, games, count) => {
    const { text } = await runToMemory({ inputs: corpusPath('games/chess/lichess-dump.pgn'), where, columns: 'index' });
    const indexes = linesOf(text).slice(1);
    expect([new Set(indexes).size, indexes.length]).toEqual([games, count]);
  });
});
