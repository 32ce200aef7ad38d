import { makeSquare } from 'chessops/util';
import { describe, expect, it } from 'vitest';
import { chessWithRights } from '../support/boards.js';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import { forcesMate, kingsMove, LIBRARIES, movesOf } from '../support/library-moves.js';
import { generated, runToMemory, scratch } from '../support/product.js';
import { Random, times } from '../support/random.js';
import { inputFile, linesOf, parseJsonLines, rowsOf } from '../support/rows.js';

/** Returns how many of the positions have a mate. */
async function expectAgreement(rules: keyof typeof LIBRARIES, fens: string[], depth: number): Promise<number> {
  const { parse, spell } = LIBRARIES[rules];
  const rows = await rowsOf(fens.join('\n'), { rules, add: [`m=mates(${depth})`, 'n=count(m)'], columns: 'board,m,n' });
  const expected = fens.map((board) => {
    const position = parse(board);
    const moves = movesOf(position).filter((move) => forcesMate(position, move, depth));
    return {
      board,
      m:
        moves
          .map((move) => spell(position, move))
          .sort()
          .join(' ') || null,
      n: moves.length,
    };
  });
  expect(rows).toEqual(expected);
  return expected.filter(({ n }) => n).length;
}

/** Some pieces scattered on an empty board, with Black's king on an edge. */
function scattered(random: Random, letters: string, count: number): string {
  const cells = times(64, () => '1');
  cells[random.pick([0, 3, 7, 24, 39, 56, 60])] = 'k';
  for (const letter of ['K', ...times(count, () => random.pick(letters))]) cells[random.between(0, 63)] = letter;
  const ranks = cells.join('').match(/.{8}/g).join('/');
  return `${ranks.replace(/1+/g, (gap) => `${gap.length}`)} w - - 0 1`;
}

const legalOf = async (fens: string[]) =>
  (await rowsOf(fens.join('\n'), { where: 'flaw == "" and count(checkers) < 2', columns: 'board' })).map(
    ({ board }) => board as string,
  );

const SPECIAL_MATES = {
  '4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1': 'e1g1',
  '8/8/8/8/8/8/R7/R3K2k w Q - 0 1': 'e1c1',
  '5K2/8/2qk4/2nPp3/3r4/6B1/B7/3R4 w - e6 0 1': 'd5e6',
  '6nb/5Ppk/7p/8/8/8/8/K7 w - - 0 1': 'f7f8n',
};

describe('mates', () => {
  const random = new Random(7);

  it('agrees with chessops on castling, en passant and underpromotion', async () => {
    const fens = Object.keys(SPECIAL_MATES);
    // In the last, a queen would stalemate.
    for (const depth of [1, 2]) await expectAgreement('chess', [...fens, '8/5P1k/5K2/8/8/8/8/8 w - - 0 1'], depth);
    const rows = await rowsOf(fens.join('\n'), { add: 'm=mates(1)' });
    expect(rows.map(({ m }) => m)).toEqual(Object.values(SPECIAL_MATES).map((move) => expect.stringContaining(move)));
  });

  it('spells castling in Chess960 as the king taking its rook', async () => {
    const rows = await rowsOf('4rkr1/4p1p1/8/8/8/8/8/1K5R w H - 0 1', { add: 'm=mates(1)', columns: 'm' });
    expect(rows).toEqual([{ m: 'b1h1 h1f1' }]);
  });

  it.each([
    [1, 6000, 'QRBNPPqrbnp', 14],
    [1, 3000, 'QRRBBNPrbnp', 7],
    [2, 160, 'QRRBNPrbnp', 5],
    [3, 24, 'QRRp', 2],
  ])('in %i agrees with chessops on scattered pieces', async (depth, count, letters, pieces) => {
    const fens = await legalOf(times(count, () => scattered(random, letters, pieces)));
    expect(await expectAgreement('chess', fens, depth)).toBeGreaterThan(fens.length / 20);
  });

  it.each(['chess', 'xiangqi'] as const)('in 1 agrees on the ends of %s games', async (rules) => {
    const games = generated({ rules, to: 'pgn', count: 150 });
    const rows = await rowsOf(games, { where: 'plies - ply < 3', columns: 'board' });
    expect(
      await expectAgreement(
        rules,
        rows.map(({ board }) => board as string),
        1,
      ),
    ).toBeGreaterThan(2);
  });

  it('in 1 agrees with chessops where there are rights to castle or take en passant', async () => {
    const fens = await legalOf(times(3000, () => chessWithRights(random)));
    const rows = await rowsOf(fens.join('\n'), { add: 'n=count(mates(1))', columns: 'n' });
    const expected = fens
      .map(LIBRARIES.chess.parse)
      .map((position) => movesOf(position).filter((move) => forcesMate(position, move, 1)).length);
    expect([rows.map(({ n }) => n), expected.some(Boolean)]).toEqual([expected, true]);
  });

  it('counts a stalemate in Xiangqi, at any depth', async () => {
    const fens = [
      '3k5/9/R8/9/9/9/9/9/9/4K4',
      '4k4/9/9/4P4/9/9/9/9/9/3K5',
      '3k5/4a4/9/2N6/9/9/9/9/4C4/4K4',
      '5k3/9/9/5P3/9/9/9/9/9/4K4',
    ];
    for (const depth of [1, 2, 3])
      expect(
        await expectAgreement(
          'xiangqi',
          fens.map((fen) => `${fen} w - - 0 1`),
          depth,
        ),
      ).toBeGreaterThan(0);
  });

  it('is empty in an illegal position', async () => {
    const rows = await rowsOf('R3k3/8/4K3/8/8/8/8/8 w\n8/8/8/8/8/8/8/Q7 w\n', {
      add: ['m=mates(3)', 'n=count(m)'],
      columns: 'm,n',
    });
    expect(rows).toEqual(times(2, () => ({ m: null, n: null })));
  });

  const MIDDLEGAME = 'r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1\n';

  it('gives the same rows across the pauses of a long search', async () => {
    const input = `${MIDDLEGAME}k7/8/2K5/8/8/8/8/7R w - - 0 1\n`.repeat(40);
    const options = {
      rejectIf: 'count(mates(2)) > 9',
      where: 'index % 4 != 1 or mates(3) == ""',
      add: 'm=mates(3)',
      columns: 'm',
    };
    const pair = await rowsOf(input.slice(0, input.length / 40), options);
    const { text, summary } = await runToMemory({ inputs: inputFile(input), to: 'jsonl', ...options });
    expect([parseJsonLines(text), summary.boards]).toEqual([times(40, () => pair).flat(), 80]);
    expect(pair).toEqual([{ m: null }, { m: expect.stringContaining('c6b6') }]);
  });

  // Unless it stopped, this search would outlast the test.
  it.each(['out.csv', 'out.parquet'])('stops in the middle of a chunk for %s', async (name) => {
    const inputs = inputFile(MIDDLEGAME.repeat(50_000));
    const options = { inputs, output: `${scratch()}/${name}`, add: 'm=mates(3)', signal: AbortSignal.timeout(300) };
    await expect(runToMemory(options)).rejects.toMatchObject({ name: 'AbortError' });
  });
});

it('targets agrees with chessops, in Chess960 too', async () => {
  const random = new Random(3);
  const fens = await legalOf(times(1500, () => chessWithRights(random)));
  const rows = await rowsOf(fens.join('\n'), { add: 'x=squares(targets(kings | pawns))', columns: 'x' });
  const expected = fens.map((fen) => {
    const position = LIBRARIES.chess.parse(fen);
    const moves = movesOf(position).filter(({ from }) => position.board.king.union(position.board.pawn).has(from));
    const squares = new Set(moves.map((move) => kingsMove(position, move).to));
    return {
      x:
        [...squares]
          .sort((a, b) => a - b)
          .map(makeSquare)
          .join(' ') || null,
    };
  });
  expect([rows, fens.length > 50]).toEqual([expected, true]);
});

describeCorpus('the mates of the puzzles', () => {
  it.each([
    [1, 255, 14],
    [2, 287, 0],
    [3, 140, undefined],
  ])('in %i are all found', async (depth, count, withAnother) => {
    const where = [`has(Themes, "mateIn${depth}")`, 'has(found, move)'];
    const options = { play: 'Moves', plies: 1, where, add: `found=mates(${depth})`, columns: 'found' };
    const { text } = await runToMemory({ inputs: corpusPath('chess/lichess-puzzles.csv'), ...options });
    const found = linesOf(text).slice(1);
    expect(found.length).toBe(count);
    if (depth < 3) expect(found.filter((moves) => moves.includes(' ')).length).toBe(withAnother);
  });
});
