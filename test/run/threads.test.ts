// Which thread scans, solves or writes a chunk must never show.
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { sharedCore } from '../../dist/src/engine/shared-core.js';
import { WHOLE } from '../../dist/src/input/dataset.js';
import { openDataset } from '../../dist/src/input/open.js';
import { prescan } from '../../dist/src/input/prescan.js';
import { startWorkers } from '../../dist/src/platform/workers.js';
import { asJsonArray, asLines, asQuotedCsv, fens } from '../support/jobs.js';
import { attackmap, generated, scratch } from '../support/product.js';
import { failureOf, inputFile, runOn } from '../support/rows.js';

const boards = fens(2000);
const csv = (cell) => asLines(['fen,note', ...boards.map((fen) => `${fen},${cell(fen)}`)]);

describe('guessed cuts', () => {
  it.each([
    ['bare CSV', csv(() => 'x'), 0],
    ['CSV with rows inside its cells', asQuotedCsv(boards), 0],
    ['a pretty JSON array', asJsonArray(boards), 0],
    ['a JSON array of strings', JSON.stringify(boards), 0],
    ['CSV whose cells end in a line break', csv((fen) => `"${`${fen},x\n`.repeat(5)}"`), 1],
    [
      'JSON whose elements hold their like',
      JSON.stringify(boards.map((fen) => ({ fen, next: [{ fen }, { fen }] }))),
      1,
    ],
  ])('give the chunks of one scan from the start: %s', async (_, text, misses) => {
    const chunksOf = async (depth) => {
      const options = { hints: { field: text.startsWith('["') ? undefined : 'fen' } };
      const input = { path: inputFile(text), size: text.length };
      const dataset = await openDataset(input, { ...options, signal: new AbortController().signal });
      onTestFinished(() => dataset.close());
      let prescans = 0;
      const prescanner = { depth, prescan: async (task) => ++prescans && prescan(sharedCore(), task) };
      const chunks = [];
      for await (const { end, counts } of dataset.chunks(WHOLE, 5000, { prescanner, wantsCounts: true }))
        chunks.push({ end, counts });
      return { chunks, wasted: prescans - chunks.length };
    };
    const [inTurn, ahead] = [await chunksOf(1), await chunksOf(8)];
    expect(ahead.chunks).toEqual(inTurn.chunks);
    expect(ahead.chunks.reduce((sum, { counts }) => sum + counts.records, 0)).toBe(boards.length);
    expect(Math.sign(ahead.wasted)).toBe(misses);
    expect(ahead.wasted).toBeLessThan(2 * ahead.chunks.length);
  });
});

describe('a chunk with too much for one part', () => {
  const workers = { onlyWorkers: true, chunkBytes: 1 << 19 };

  it('gives the same planes from any thread', async () => {
    const text = generated({ rules: 'xiangqi', to: 'uva', count: 40_000 });
    const planesOf = async (threads, tuning) => {
      const output = join(scratch(), 'out.npy');
      await runOn(text, { output, planes: 'counts,pieces', threads }, tuning);
      return readFileSync(output);
    };
    const inSmallChunks = await planesOf(1, { chunkBytes: 1 << 14 });
    expect(inSmallChunks.length).toBe(128 + 40_000 * 16 * 90);
    for (const [threads, onlyWorkers] of [
      [1, false],
      [2, false],
      [3, true],
    ])
      expect((await planesOf(threads, { ...workers, onlyWorkers })).equals(inSmallChunks)).toBe(true);
  });

  it('numbers its bad records, and lets its worker go when they stop the run', async () => {
    const text = asLines(fens(40_000, { badEvery: 1 }).map((bad, index) => (index % 10 ? bad : boards[0])));
    const options = { threads: 3, onError: 'keep', columns: 'index' };
    const expected = Array.from({ length: 40_000 }, (_, index) => `${index + 1},${index % 10 ? 'rank-length' : ''}`);
    expect((await runOn(text, options, workers)).text).toBe(asLines(['index,error', ...expected]));
    expect(await failureOf(text, { ...options, maxErrors: 4499 }, workers)).toMatchObject({ line: 5000 });
  });
});

it('writes in the background to a standard output that is a file, after what it holds', () => {
  const folder = scratch({ 'in.fen': asLines(boards).repeat(150), out: 'first\n' });
  const out = openSync(join(folder, 'out'), 'a');
  const args = ['run', join(folder, 'in.fen'), '--columns', 'index,board'];
  const run = attackmap([...args, '--threads=12', '-q'], { stdio: ['ignore', out, 'pipe'] });
  expect(run).toMatchObject({ status: 0, stderr: '' });
  closeSync(out);
  expect(readFileSync(join(folder, 'out'), 'utf8') === `first\n${attackmap([...args, '--threads=1']).stdout}`).toBe(
    true,
  );
});

it("keeps piscina's view of a worker, in place of one for each task", async () => {
  const pool = startWorkers(1);
  const [created] = await once(pool, 'workerCreate');
  const [[destroyed]] = await Promise.all([once(pool, 'workerDestroy'), pool.destroy()]);
  expect(destroyed).toBe(created);
});
