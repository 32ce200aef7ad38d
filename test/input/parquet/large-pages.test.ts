// Large pages, and memory that runs out.

import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isOutOfMemory } from '../../../dist/src/errors.js';
import { WHOLE } from '../../../dist/src/input/dataset.js';
import { openDataset } from '../../../dist/src/input/open.js';
import { PageReader } from '../../../dist/src/input/parquet/page-reader.js';
import { runTuned } from '../../../dist/src/run/run.js';
import { query, writeParquet } from '../../support/duckdb.ts';
import { runToMemory, scratch } from '../../support/product.ts';

const FEN = '4k3/8/8/8/8/8/8/4K2R w K - 0 1';
const ROWS = 300_000;

/** DuckDB gives each column one page. */
async function oneGroup(folder, codec) {
  const columns = {
    text: "CASE WHEN n = 70000 THEN repeat('long', 300000) ELSE repeat(hash(n)::VARCHAR, n % 6) END",
    number: 'hash(n)',
    listed: 'n * 7919 % 3001',
    yes: 'hash(n) % 3 = 0',
    list: 'CASE WHEN n % 9 = 1 THEN [n, NULL] END',
  };
  const list = Object.entries(columns).map(([name, sql]) => `CASE WHEN n % 11 > 0 THEN ${sql} END AS ${name}`);
  const sql = `SELECT '${FEN}' AS fen, n, ${list} FROM range(${ROWS}) t(n)`;
  await query(`CREATE TABLE IF NOT EXISTS large AS ${sql}`);
  return writeParquet(join(folder, 'in.parquet'), 'FROM large', `ROW_GROUP_SIZE ${ROWS}`, `COMPRESSION ${codec}`);
}

const digest = (table, list) =>
  query(`SELECT count(*), bit_xor(hash(n, text, number, listed, yes, ${list})) FROM ${table}`);
let expectedDigest: unknown;

test.each(['snappy', 'zstd', 'uncompressed', 'lz4'])('large %s pages are read by threads in turn', async (codec) => {
  const folder = scratch();
  const [input, output] = [await oneGroup(folder, codec), join(folder, 'out.parquet')];
  await runTuned({ inputs: [input], output, threads: 2 }, { chunkBytes: 400_000 });
  expectedDigest ??= await digest('large', 'to_json(list)::VARCHAR');
  expect(await digest(`'${output}'`, 'list')).toEqual(expectedDigest);
});

test.each(['snappy', 'zstd', 'uncompressed'])('a large %s page is never held whole', async (codec) => {
  const sql = `SELECT '${FEN}' AS fen, n || repeat('x', 60) AS text FROM range(${ROWS}) t(n)`;
  const path = await writeParquet(join(scratch(), 'in.parquet'), sql, `ROW_GROUP_SIZE ${ROWS}`, `COMPRESSION ${codec}`);
  const signal = new AbortController().signal;
  const dataset = await openDataset({ path, size: statSync(path).size }, { hints: {}, signal });
  onTestFinished(() => dataset.close());
  const { body } = (await dataset.chunks(WHOLE, 1 << 20).next()).value;
  for (const leaf of body.fields) {
    const pages = new PageReader(body.file, body.rowGroup, leaf);
    while (pages.valuesLeft) {
      const { view, starts } = pages.next().cells;
      expect(view.buffer.byteLength).toBeLessThan(3 << 20);
      expect(starts.length).toBeLessThan(ROWS / 4);
    }
  }
});

/** Makes larger buffers fail as they do when memory is short. */
function limitBuffers(most) {
  const allocate = Buffer.allocUnsafeSlow;
  const spy = vi.spyOn(Buffer, 'allocUnsafeSlow').mockImplementation((size) => {
    if (size > most) throw new RangeError('Array buffer allocation failed');
    return allocate(size);
  });
  onTestFinished(() => spy.mockRestore());
}

test('a lack of memory is not blamed on the file, but a false size is', async () => {
  const folder = scratch();
  const sql = `SELECT '${FEN}' AS fen, n % 100 || repeat('x', 150000) AS text FROM range(200) t(n)`;
  const options = ['COMPRESSION zstd', 'DICTIONARY_SIZE_LIMIT 1000'];
  const inputs = [await writeParquet(join(folder, 'in.parquet'), sql, ...options)];
  const [[start]] = await query(
    `SELECT dictionary_page_offset::INTEGER FROM parquet_metadata('${inputs[0]}') WHERE path_in_schema = 'text'`,
  );
  limitBuffers(4 << 20);
  const failure = await runToMemory({ inputs }).catch((error) => error);
  expect([failure.name, isOutOfMemory(failure.cause)]).toEqual(['IoError', true]);

  // The last byte of the dictionary's size, which follows the page's type.
  const bytes = readFileSync(inputs[0]);
  bytes[start + 6] = 0x7e;
  writeFileSync(inputs[0], bytes);
  await expect(runToMemory({ inputs })).rejects.toThrow(/corrupt.*not of its stated size/);
});

test('a wide table comes through', async () => {
  const names = Array.from({ length: 3000 }, (_, index) => `c${index}`);
  const columnData = [
    { name: 'fen', data: [FEN], type: 'STRING' },
    ...names.map((name, index) => ({ name, data: [index], type: 'INT32' })),
  ];
  const folder = scratch({ 'in.parquet': Buffer.from(parquetWriteBuffer({ columnData })) });
  const output = join(folder, 'out.parquet');
  await runTuned({ inputs: [join(folder, 'in.parquet')], output, onError: 'skip' }, {});
  const { text } = await runToMemory({ inputs: [output], columns: names.toReversed() });
  expect(text.split('\n')[1]).toBe([...names.keys()].reverse().join());
});
