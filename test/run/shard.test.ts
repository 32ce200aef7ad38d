import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { asJsonArray, asLines, asQuotedCsv, asZstd, fens, listing, runInProcess, textOf } from '../support/jobs.js';
import { attackmap, generated, runToMemory, scratch } from '../support/product.js';

const range = (count) => [...Array(count).keys()];
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const grids = (count) =>
  generated({ rules: 'chesscover', count, size: '3x4' })
    .trim()
    .split(/\n\n+/)
    .map((grid, index) => (index % 7 === 3 ? `${grid}Z` : grid));
const chess = (count) => fens(count, { badEvery: 4 });
const uva = (count) =>
  generated({ rules: 'xiangqi', to: 'uva', count }).replace(/G \d+/g, (piece, at) => (at % 5 ? piece : 'G 77'));

const DATASETS = {
  grid: (count) => ({ 'a.txt': grids(count).join('\n\n\n') }),
  'grid with CRLF': (count) => ({ 'a.txt': grids(count).join('\n\n').replaceAll('\n', '\r\n') }),
  'grid, a board a line': (count) => ({ 'a.txt': asLines(grids(count).map((grid) => grid.replaceAll('\n', '/'))) }),
  uva: (count) => ({ 'a.in': uva(count) }),
  'uva, joined on one line': (count) => ({ 'a.in': (uva(count) + uva(2)).replace(/\s+/g, ' ') }),
  fen: (count) => ({ 'a.fen': asLines(chess(count)) }),
  'fen with a BOM, comments and CR': (count) => ({ 'a.fen': `\ufeff# one\r${chess(count).join('\r\r# next\r')}` }),
  'fen tags': (count) => ({ 'a.txt': asLines(chess(count).map((fen) => `[Event "x"]\n[FEN "${fen}"]\n`)) }),
  'csv with quoted newlines': (count) => ({ 'a.csv': asQuotedCsv(chess(count)) }),
  'csv with CRLF': (count) => ({ 'a.csv': asQuotedCsv(chess(count)).replaceAll('\n', '\r\n') }),
  'tsv without a header': (count) => ({ 'a.tsv': asLines(chess(count).map((fen, id) => `${id}\t${fen}`)) }),
  'JSON Lines': (count) => ({ 'a.jsonl': asLines(chess(count).map((fen, id) => JSON.stringify({ id, fen }))) }),
  'a JSON array': (count) => ({ 'a.json': asJsonArray(chess(count)) }),
  gzip: (count) => ({ 'a.fen.gz': gzipSync(asLines(chess(count))) }),
  'UTF-16': (count) => ({ 'a.csv': utf16(asQuotedCsv(chess(count))) }),
  'many files': (count) => ({
    'a.fen': '',
    'b.fen': asLines(chess(count)),
    'c.fen.zst': asZstd(asLines(chess(5))),
    'd/e.fen': chess(1)[0],
    'f.fen.gz': gzipSync(asLines(chess(count))),
    'g.fen': asLines(chess(count)),
  }),
};

test.each(Object.keys(DATASETS))("the shards' rows, rejects and counts are the whole run's: %s", async (name) => {
  for (const [records, counts] of [
    [120, [1, 2, 3, 7]],
    [5, [31]],
  ]) {
    const inputs = scratch(DATASETS[name](records));
    const rejects = join(scratch(), 'bad.jsonl');
    const solve = async (shard) => {
      const options = { inputs, rejects, shard, columns: 'file,index,board,safe,error', onError: 'keep' };
      const { text, summary } = await runToMemory(options, { chunkBytes: 700 });
      const [header, ...rows] = text.split(/(?<=\n)/);
      return { header, rows, rejects: textOf(rejects), summary };
    };
    const whole = await solve();
    expect(whole.rows.length).toBeGreaterThanOrEqual(records);
    if (records > 100) expect(whole.summary.rejected).toBeGreaterThan(0);
    for (const count of counts) {
      const parts = [];
      for (const index of range(count)) parts.push(await solve(`${index}/${count}`));
      expect(new Set(parts.map(({ header }) => header))).toEqual(new Set([whole.header]));
      expect(
        parts.flatMap(({ rows }) => rows),
        `${count} shards`,
      ).toEqual(whole.rows);
      expect(parts.map((part) => part.rejects).join('')).toBe(whole.rejects);
      for (const key of ['boards', 'rejected', 'bytes_in'])
        expect(
          parts.reduce((sum, { summary }) => sum + summary[key], 0),
          key,
        ).toBe(whole.summary[key]);
    }
  }
});

test.each([
  ['a.txt', 'UQ\r\nUU\r\n\r\n\r\nKU\r\n\r\nUP\r\nRU'],
  ['a.in', '1 1 4\nG 10 5\n\n2 1 5 G 10 4 R 3 5\n0 0 0\n1 2 4\nG 9 5\n'],
  ['a.csv', 'b,n\r\nUU/UQ,"x\r\n"""\r\nUK/UU,5" y\r\nUU/PU,""'],
  ['a.json', '[{"b":["UQ","UU"]} ,\n{"b":"UU/KU"},{"b":"PU/UU"}]\n'],
])('a shard may start at any byte of %s', async (name, text) => {
  const options = { inputs: scratch({ [name]: text }), to: 'jsonl', columns: 'index,board' };
  let joined = '';
  for (const index of range(text.length))
    joined += (await runToMemory({ ...options, shard: `${index}/${text.length}` })).text;
  expect(joined).toBe((await runToMemory(options)).text);
  expect(joined.match(/\n/g)).toHaveLength(3);
});

test('shards are balanced by bytes, across files of unequal size', async () => {
  const inputs = scratch({ 'a.fen': asLines(fens(30)), 'b.fen': asLines(fens(3000)), 'c.fen': asLines(fens(970)) });
  for (const index of range(8)) {
    const { summary } = await runToMemory({ inputs, shard: `${index}/8` });
    expect(Math.abs(summary.boards - 500)).toBeLessThan(75);
  }
});

test('an error in a late shard names the line in the whole file', () => {
  const cwd = scratch({ 'a.fen': asLines(fens(100, { badEvery: 90 })) });
  expect(attackmap(['run', 'a.fen', '--shard', '0/2'], { cwd }).status).toBe(0);
  expect(attackmap(['run', 'a.fen', '--shard', '1/2'], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^a.fen:90: /),
  });
});

test('under DIR/ a name holds the shard, and the parts of each input make its whole output', async () => {
  const inputs = scratch({ 'a.fen': asLines(fens(100)), 'sub/b.fen': asLines(fens(20)) });
  const [parts, whole] = [scratch(), scratch()];
  await runInProcess({ inputs, output: whole, to: 'jsonl' });
  await Promise.all(range(2).map((index) => runInProcess({ inputs, output: parts, to: 'jsonl', shard: `${index}/2` })));
  expect(listing(parts)).toEqual(['a.part-00000.jsonl', 'a.part-00001.jsonl', 'sub', 'sub/b.part-00001.jsonl']);
  expect(textOf(parts, 'a.part-00000.jsonl') + textOf(parts, 'a.part-00001.jsonl')).toBe(textOf(whole, 'a.jsonl'));
  expect(textOf(parts, 'sub/b.part-00001.jsonl')).toBe(textOf(whole, 'sub/b.jsonl'));
});

test.each(['2/2', '0/0', '-1/2', '1', 'a/b'])('--shard %s is a usage error', async (shard) => {
  await expect(runToMemory({ inputs: scratch({ 'a.fen': '' }), shard })).rejects.toMatchObject({ code: 'usage' });
});

test('a pipe cannot be sharded', () => {
  expect(attackmap(['run', '--shard', '0/2'], { input: 'UQ\n' })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/needs files/),
  });
});
