// What the product remembers or reuses from one record or chunk to the next must never show in its results.

import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { generated, runToMemory, scratch } from '../support/product.js';

it('gives a long archive the rows of its text, while its pages are recycled under the workers', async () => {
  const text = generated({ rules: 'chess', count: 200_000 });
  const folder = scratch({ 'plain.fen': text, 'packed.gz': gzipSync(text, { level: 1 }) });
  const plain = await runToMemory({ inputs: join(folder, 'plain.fen') });
  const packed = await runToMemory(
    { inputs: join(folder, 'packed.gz'), threads: 3 },
    { chunkBytes: 300_000, onlyWorkers: true },
  );
  expect(packed.summary.boards).toBe(200_000);
  expect(packed.bytes.equals(plain.bytes)).toBe(true);
});

it.each(['\n', '\r\n'])('reads a damaged board after others of its size as it does alone (%j)', async (lineBreak) => {
  const board = generated({ rules: 'chesscover', count: 1, size: '6x5' }).replaceAll('\n', lineBreak);
  const damaged = [...board].flatMap((_, at) =>
    [...'XuQ/ \n'].map((byte) => board.slice(0, at) + byte + board.slice(at + 1)),
  );
  const rowsAfter = async (lead) => {
    const inputs = join(scratch({ 'in.txt': damaged.map((text) => `${lead}${text}\n\n`).join('') }), 'in.txt');
    const { text } = await runToMemory({ inputs, from: 'grid', onError: 'keep', columns: 'board,safe' });
    return text.split('\n').slice(1, -1);
  };
  const [intact] = await rowsAfter(board);
  const others = (rows) => rows.filter((row) => row !== intact);
  // Two small boards in between replace the template, so each damaged board is read without it.
  const expected = others(await rowsAfter('UU\n\nUU\n\n')).filter((row) => row !== 'UU,2,');
  expect(expected.filter((row) => row.endsWith('unknown-letter')).length).toBeGreaterThanOrEqual(30);
  expect(others(await rowsAfter(board.repeat(3)))).toEqual(expected);
});
