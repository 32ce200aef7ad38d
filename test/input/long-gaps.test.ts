// Blank lines and bad records are no record, however many of them stand together.
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { runToMemory } from '../support/product.js';
import { times } from '../support/random.js';
import { failureOf, inputFile, linesOf, outcomes } from '../support/rows.js';
import { ROOK } from '../support/samples.js';

const GAP_LINES = 9_000_000;
const GAP = '\r\n'.repeat(GAP_LINES);
const CASE = '2 1 4\nG 10 5\nR 6 4\n';
const OPTIONS = { columns: 'index', onError: 'skip' };

/** The `index` of each row, from all the shards in turn. */
async function indexesOf(text, shards) {
  const inputs = inputFile(text);
  const parts = times(shards, (shard) => runToMemory({ inputs, shard: `${shard}/${shards}`, ...OPTIONS }));
  return (await Promise.all(parts)).flatMap((part) => linesOf(part.text).slice(1).map(Number));
}

describe('more blank lines than the longest record', () => {
  it.each([
    ['before fen', `${GAP}${ROOK}\n${ROOK}\n8/8 w`],
    ['after a header', `id,fen\n${GAP}1,${ROOK}\n2,${ROOK}\n3,8/8 w`],
    ['before a header', `${GAP}id,fen\n1,${ROOK}\n2,${ROOK}\n3,8/8 w`],
    ['before an array', `${GAP}[\n"${ROOK}",\n"${ROOK}",\n"8/8 w"]`],
    ['after a comma', `[\n"${ROOK}",\n${GAP}"${ROOK}",\n"8/8 w"]`],
    ['before a comma', `[\n"${ROOK}"\n${GAP},"${ROOK}",\n"8/8 w"]`],
    ['between cases', `${CASE}${GAP}${CASE}1 1 4 X 1 1`],
    ['between grids', `UU\nUQ\n${GAP}UU\nUR\n\nUX`],
  ])('are passed over %s', async (_, text) => {
    const line = linesOf(text.replace(GAP, '')).length + GAP_LINES;
    expect(await outcomes()(text, OPTIONS)).toMatchObject({ text: 'index\n1\n2\n', rejects: [{ index: 3, line }] });
  });

  it('are passed over in an archive', async () => {
    const { text } = await outcomes()(gzipSync(`${GAP}${CASE}${GAP}${CASE}`, { level: 1 }), OPTIONS);
    expect(text).toBe('index\n1\n2\n');
  });

  it('still make a record too large from inside it', async () => {
    expect((await failureOf(`["${ROOK}",["${ROOK}",${GAP}1]]`)).code).toBe('record-too-large');
  });
});

describe('more bad UVa cases than fit the longest record', () => {
  const BAD_CASES = 17_000;
  const bad = `2 1 4\nG 10 5\n${'X'.repeat(1150)} 6 4\n`;
  const text = `${CASE.repeat(9)}${bad.repeat(BAD_CASES)}${CASE.repeat(2)}`;

  // The last of 8 shards starts beyond the first chunk's reach.
  it.each([1, 8])('are each counted once by %i shards', async (shards) => {
    expect(await indexesOf(text, shards)).toEqual([...times(9, (index) => index + 1), BAD_CASES + 10, BAD_CASES + 11]);
  });
});
