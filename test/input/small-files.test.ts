// A small file is read and decoded at once, and the files of a folder share what detection has prepared.
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { runToMemory, scratch } from '../support/product.js';
import { inputFile, parseJsonLines, rowsOf, runOn } from '../support/rows.js';

/** 炮二平五 and 炮八平五. */
const MOVES = { gbk: 'c5dab6fec6bdcee5', big5: 'acb6a44ba5ada4ad' };
const gameOf = (move: string, after = '') =>
  Buffer.concat([Buffer.from('[Event "?"]\n\n1. '), Buffer.from(move, 'hex'), Buffer.from(` *\n${after}`, 'latin1')]);

describe('a small file in another encoding', () => {
  it.each([(16 << 10) - 1, 16 << 10, (16 << 10) + 1, 256 << 10, (256 << 10) + 1])(
    'gives what a stream gives, at %i bytes',
    async (size) => {
      const last = gameOf(MOVES.gbk);
      const bytes = Buffer.concat([last, Buffer.alloc(size - 2 * last.length, '\n'), last]);
      for (const options of [{}, { encoding: 'gbk' }]) {
        const { text, summary } = await runOn(bytes, options);
        expect([summary.boards, summary.bytes_in]).toEqual([4, size]);
        expect(text).toBe((await runOn(gzipSync(bytes), options)).text);
      }
    },
  );

  it.each([{}, { encoding: 'gbk' }])('goes whole to one shard, with %j', async (options) => {
    const inputs = inputFile(Buffer.concat(Array(9).fill(gameOf(MOVES.gbk, '\n'))));
    const boards = [];
    for (const shard of ['0/3', '1/3', '2/3'])
      boards.push((await runToMemory({ ...options, inputs, shard })).summary.boards);
    expect(boards).toEqual([0, 18, 0]);
  });

  it('is read as windows-1252, not as ISO 8859-1', async () => {
    const table = Buffer.from('fen,price\n8/8/8/8/8/8/8/K6k w - - 0 1,\x80\n', 'latin1');
    expect(await rowsOf(table, { encoding: 'latin1', columns: 'price' })).toEqual([{ price: '€' }]);
  });

  it('takes --first-rank, though only its decoded moves show that it is Xiangqi', async () => {
    expect(await rowsOf(gameOf(MOVES.gbk), { firstRank: 0, columns: 'move', plies: 0 })).toEqual([{ move: 'h2e2' }]);
  });
});

it('reads each file of a folder in its own encoding and notation, even after half a character', async () => {
  const inputs = scratch({
    'a.pgn': gameOf(MOVES.gbk, '; \xc5'),
    'b.pgn': gameOf(MOVES.gbk),
    'c.pgn': gameOf(MOVES.big5),
    'd.pgn': '[Red "?"]\n\n1. h3e3 h10g8 *\n',
    'e.pgn': '[Red "?"]\n\n1. h2e2 h9g7 *\n',
  });
  const { text } = await runToMemory({ inputs, to: 'jsonl', columns: 'move', plies: 0 });
  expect(parseJsonLines(text).map(({ move }) => move)).toEqual(['h2e2', 'h2e2', 'b2e2', 'h2e2', 'h2e2']);
});

it('judges a file by all its games, though the first opens as another kind would', async () => {
  const shuffle = (moves: string[]) =>
    `[Red "?"]\n\n${Array.from({ length: 8 }, (_, turn) => `${turn + 1}. ${moves[turn % 2]}`).join(' ')} *\n\n`;
  const [fromZero, fromOne] = [shuffle(['a0a1 a9a8', 'a1a0 a8a9']), shuffle(['a1a2 a10a9', 'a2a1 a9a10'])];
  const rejectedIn = async (text: string) => (await runOn(text, { onError: 'skip' })).summary.rejected;
  expect([await rejectedIn(fromOne), await rejectedIn(fromZero + fromOne + fromOne)]).toEqual([0, 1]);
});
