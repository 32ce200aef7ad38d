import { describe, expect, it } from 'vitest';
import { analyze, getSafe } from '../../dist/src/index.js';
import { referenceChessCover } from '../reference/index.js';
import { randomCover } from '../support/boards.js';
import { Random, times } from '../support/random.js';
import { linesOf, maskText, npyOf, rowsOf, runOn } from '../support/rows.js';

const asGrid = (boards: string[][]) => boards.map((rows) => `${rows.join('\n')}\n`).join('\n');

function expectedRow(rows: string[]) {
  const { safe, safeMap, attacks, counts } = referenceChessCover(rows);
  const [safe_map, attacked] = [safeMap, attacks].map((mask) => maskText(mask, counts.length));
  return { board: rows.join('/'), safe, safe_map, attacks: attacked };
}

/** The core does less when less is asked for, so the count is checked alone as well as beside the masks. */
async function expectReferenceResults(boards: string[][]): Promise<void> {
  const expected = boards.map(expectedRow);
  const grid = asGrid(boards);
  const rows = await rowsOf(grid, { columns: 'board,safe,safe_map,attacks' });
  expect(rows).toHaveLength(boards.length);
  for (const [index, row] of rows.entries()) expect(row).toEqual(expected[index]);

  const counts = expected.map(({ safe }) => String(safe));
  expect(linesOf((await runOn(grid, { to: 'judge' })).text)).toEqual(counts);
  const oneLineEach = expected.map(({ board }) => board).join('\n');
  if (boards.every((board) => board.length > 1))
    expect(linesOf((await runOn(oneLineEach, { to: 'judge' })).text)).toEqual(counts);
  expect(await rowsOf(grid, { columns: 'attacks' })).toEqual(expected.map(({ attacks }) => ({ attacks })));
}

describe('ChessCover, against the reference', () => {
  it('solves boards of the contest size, a different one in every lane', async () => {
    const random = new Random(1);
    await expectReferenceResults(times(1203, () => randomCover(random, 10, 10)));
  });

  it('solves small boards of mixed sizes', async () => {
    const random = new Random(2);
    await expectReferenceResults(times(1501, () => randomCover(random, random.between(1, 17), random.between(1, 17))));
  });

  it('solves boards for all the solvers, mixed in one file', async () => {
    const random = new Random(3);
    const side = () => random.between(1, random.pick([16, 32, 70]));
    await expectReferenceResults(times(700, () => randomCover(random, side(), side())));
  });

  it('solves runs of one size, for every small size', async () => {
    const random = new Random(4);
    const sides = [...times(18, (index) => index + 1), 25, 31, 32, 33];
    await expectReferenceResults(
      sides.flatMap((width) => sides.flatMap((height) => times(3, () => randomCover(random, width, height)))),
    );
  });

  it.each([
    [6, '\n'],
    [10, '\r\n'],
    [32, '\r\n'],
  ])('sees a wrong byte at any place of a %i-a-side board that follows its like, with %j', async (side, lineBreak) => {
    const board = `${'U'.repeat(side)}${lineBreak}`.repeat(side) + lineBreak;
    const letters = [...board.matchAll(/U/g)].map(({ index }) => index);
    const text = letters.map((at) => `${board.repeat(3) + board.slice(0, at)}S${board.slice(at + 1)}`).join('');
    const answers = linesOf((await runOn(text, { from: 'grid', to: 'judge', onError: 'keep' })).text);
    expect(answers).toEqual(letters.flatMap(() => [...Array(3).fill(String(side * side)), 'ERROR']));
  });

  it('carries rays and jumps across the words of a wide row', async () => {
    const random = new Random(5);
    const widths = [31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 1023, 1024];
    const boards = widths.flatMap((width) =>
      [0.003, 0.03, 0.3].map((density) => randomCover(random, width, random.between(2, 9), density)),
    );
    await expectReferenceResults([...boards, randomCover(random, 3, 1024, 0.01), randomCover(random, 130, 130, 0.003)]);
  });

  it('solves the largest board', async () => {
    const random = new Random(6);
    const rows = times(1024, () => times(1024, () => (random.chance(0.0005) ? random.pick('QRBKP') : 'U')).join(''));
    await expectReferenceResults([['UU', 'UQ'], rows, ['UU', 'PU']]);
  });

  it('gives the library the same results, and attacker counts', () => {
    const random = new Random(7);
    for (const rows of times(300, () => randomCover(random, random.between(1, 70), random.between(1, 20)))) {
      const expected = referenceChessCover(rows);
      const size = { width: rows[0]?.length, height: rows.length };
      expect(analyze(rows)).toEqual({ rules: 'chesscover', board: rows.join('/'), ...size, ...expected });
      expect(getSafe(rows)).toBe(expected.safe);
    }
  });

  it('has room in the library for the counts of ever larger boards', () => {
    for (const side of [40, 200, 1024]) {
      const rows = ['R'.padEnd(side, 'U'), ...Array(side - 1).fill('U'.repeat(side))];
      const { board, counts } = analyze(rows);
      expect([board === rows.join('/'), counts.filter(Boolean).length]).toEqual([true, 2 * (side - 1)]);
    }
  });

  it.each([
    [1, 1],
    [10, 10],
    [16, 3],
    [17, 20],
    [70, 5],
  ])('writes the planes of %ix%i boards', async (width, height) => {
    const random = new Random(width);
    const boards = times(21, () => randomCover(random, width, height));
    const planesOf = (rows: string[]) => {
      const { counts } = referenceChessCover(rows);
      const squares = [...rows.toReversed().join('')];
      const pieces = [...'PKBRQ'].flatMap((kind) => squares.map((letter) => Number(letter === kind)));
      return { counts, attacks: counts.map(Math.sign), pieces };
    };
    const expected = boards.map(planesOf);
    for (const planes of [['counts', 'attacks', 'pieces'], ['attacks'], ['pieces', 'counts']] as const) {
      const { data } = await npyOf(asGrid(boards), { planes });
      expect(data.join()).toBe(expected.flatMap((board) => planes.flatMap((plane) => board[plane])).join());
    }
  });
});
