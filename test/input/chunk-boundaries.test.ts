// Where the chunks are cut, and who solves them, must never show.
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { WHOLE } from '../../dist/src/input/dataset.js';
import { openDataset } from '../../dist/src/input/open.js';
import { inputFile, outcomes } from '../support/rows.js';
import { DATASETS, expectedOf, RESULTS, ROOK, textOf } from '../support/samples.js';

/** Tries a chunk's limit at every offset, and returns a chunk size for each different set of cuts that comes of it. */
async function chunkSizesFor(text: string): Promise<number[]> {
  const options = { hints: {}, signal: new AbortController().signal };
  const dataset = await openDataset({ path: inputFile(text), size: text.length }, options);
  const sizes = new Map<string, number>();
  for (let chunkBytes = 1; chunkBytes <= text.length; chunkBytes++) {
    const cuts: number[] = [];
    for await (const { end } of dataset.chunks(WHOLE, chunkBytes)) cuts.push(end);
    sizes.set(cuts.join(), chunkBytes);
  }
  dataset.close();
  expect(sizes.size).toBeGreaterThan(1);
  return [...sizes.values()];
}

describe.each(DATASETS)('$name', (dataset) => {
  const text = textOf(dataset);
  const expected = expectedOf(dataset);

  it.each([
    ['LF', '\n'],
    ['CRLF', '\r\n'],
    ['CR', '\r'],
  ])('gives the same rows and rejects for a cut at every offset, with %s', async (_, lineBreak) => {
    const outcomeOf = outcomes();
    const saved = text.replaceAll('\n', lineBreak);
    const whole = await outcomeOf(saved, RESULTS);
    expect(whole).toMatchObject(expected);
    for (const chunkBytes of await chunkSizesFor(saved))
      expect(await outcomeOf(saved, RESULTS, { chunkBytes }), `chunks of ${chunkBytes}`).toEqual(whole);
  });

  it('stops at the same bad record whatever the cuts', async () => {
    const outcomeOf = outcomes();
    const [{ code, line } = {}] = expected.rejects;
    for (const chunkBytes of [1, 50, 1000]) {
      const outcome = await outcomeOf(text, {}, { chunkBytes });
      expect(outcome).toMatchObject({ failure: { code, line }, rejects: expected.rejects.slice(0, 1) });
    }
  });

  it('gives the same from workers, and from a stream', async () => {
    const outcomeOf = outcomes();
    const options = { onError: 'keep', to: 'jsonl' };
    const whole = await outcomeOf(text, options);
    expect(whole.rejects).toMatchObject(expected.rejects);
    expect(await outcomeOf(text, { ...options, threads: 3 }, { chunkBytes: 9, onlyWorkers: true })).toEqual(whole);
    expect(await outcomeOf(gzipSync(text), RESULTS, { chunkBytes: 30 })).toMatchObject(expected);
  });
});

describe('a fault that ends the run', () => {
  it.each([
    ['unclosed-quote', 4, `fen,n\n${ROOK},"a\nb"\n${ROOK},"c\n${ROOK},d\n`],
    ['unbalanced-array', 3, `[\n"${ROOK}",\n["${ROOK}",\n"${ROOK}"\n]`],
    ['unbalanced-array', 3, `[\n"${ROOK}","${ROOK}"]\n["${ROOK}"]`],
    ['unbalanced-array', 3, `[\n"${ROOK}",\n"${ROOK}"`],
  ])('%s is reported on line %i whatever the cuts', async (code, line, text) => {
    const outcomeOf = outcomes();
    for (const chunkBytes of await chunkSizesFor(text))
      expect((await outcomeOf(text, { onError: 'skip' }, { chunkBytes })).failure).toEqual({ code, line });
  });
});
