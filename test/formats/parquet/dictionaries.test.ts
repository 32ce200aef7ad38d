// Columns that repeat get a dictionary, and every reader finds the same values in them.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { run } from '../../../dist/src/index.js';
import { fixedCells } from '../../../dist/src/input/parquet/encodings.js';
import { copyCells } from '../../../dist/src/parquet/cells.js';
import { ParquetInstance } from '../../../dist/src/parquet/instance.js';
import { query } from '../../support/duckdb.ts';
import { scratch } from '../../support/product.ts';
import { describePython, python } from '../../support/python.ts';
import { Random } from '../../support/random.ts';

/** More than a page. */
const ROWS = 40_000;
const random = new Random(1);
const pick = (most) => random.between(0, most);

/** Each with the value of a row, and whether it is worth a dictionary. */
const COLUMNS = {
  same: [() => 'a', true],
  short: [() => [null, '', '\0', '\0\0', 'a', '1234567', '12345678', '123456789'][pick(7)], true],
  long: [() => `${'x'.repeat(pick(20))}${pick(9)}${'y'.repeat(pick(9))}`, true],
  runs: [(row) => (row % 997 < 60 ? null : String(Math.floor(Math.sqrt(row * 7)))), true],
  many: [() => String(pick(3000)), true],
  turning: [(row) => String(row < 35_000 ? pick(4) : row), true],
  whole: [() => [null, 0, -1, 2 ** 40][pick(3)], true],
  rising: [(row) => String(row), false],
  late: [(row) => (row < 35_000 ? null : 'a'), false],
};
const NAMES = Object.keys(COLUMNS);
const rows = Array.from({ length: ROWS }, (_, row) =>
  Object.fromEntries(NAMES.map((name) => [name, COLUMNS[name][0](row)])),
);

const lines = rows.map((row) => JSON.stringify({ fen: 'k7/8/8/8/8/8/8/K7 w', ...row }));

const valuesIn = (file) =>
  query(`SELECT ${NAMES.map((name) => (name === 'whole' ? 'whole::DOUBLE' : name))} FROM '${file}'`);

/** A folder with the rows as JSON Lines, and as our Parquet. */
const folder = mkdtempSync(join(tmpdir(), 'attackmap-test-'));
const whole = join(folder, 'out.parquet');
afterAll(() => rmSync(folder, { recursive: true }));
beforeAll(async () => {
  writeFileSync(join(folder, 'in.jsonl'), lines.join('\n'));
  await run({ inputs: [join(folder, 'in.jsonl')], output: whole, columns: ['fen', ...NAMES], types: 'whole:int' });
});

test('only the columns that repeat have one, and DuckDB finds their bounds and values', async () => {
  const found = await query(`SELECT path_in_schema, dictionary_page_offset IS NOT NULL, stats_min_value, stats_max_value
    FROM parquet_metadata('${whole}') WHERE path_in_schema != 'fen'`);
  const expected = NAMES.map((name) => {
    const values = rows.map((row) => row[name]).filter((value) => value !== null);
    values.sort((one, other) => Number(one > other) - Number(one < other));
    return [name, COLUMNS[name][1], String(values[0]), String(values.at(-1))];
  });
  expect(found).toEqual(expected);
  expect(JSON.stringify(await valuesIn(whole)) === JSON.stringify(rows.map(Object.values))).toBe(true);
});

test('a few rows of Parquet input, far apart, keep their values', async () => {
  const output = join(folder, 'few.parquet');
  await run({ inputs: [whole], output, columns: NAMES, where: 'index % 1000 == 1' });
  expect(await valuesIn(output)).toEqual(rows.filter((_, row) => row % 1000 === 0).map(Object.values));
});

test('many columns share a bounded memory, which grows in few steps, and keep their values', async () => {
  const [columns, count] = [1000, 20_000];
  const sizes = new Set();
  const instance = new ParquetInstance();
  const { beginColumn, addCells, memory } = instance.exports;
  const cells = copyCells(instance, 0, fixedCells(new BigInt64Array(count), 8, count));
  for (let column = 0; column < columns; column++) {
    beginColumn(column, columns, 8, 0, 0);
    addCells(column, cells.address, count, cells.base, false);
    sizes.add(memory.buffer.byteLength);
  }
  expect(sizes.size).toBeLessThan(40);
  expect(memory.buffer.byteLength).toBeLessThan(256 << 20);

  const wide = rows.slice(0, 300).map(({ many }, row) => ({
    ...Object.fromEntries(Array.from({ length: columns }, (_, column) => [`c${column}`, 'a'])),
    fen: 'k7/8/8/8/8/8/8/K7 w',
    long: row % 9 ? many.repeat(row) : null,
  }));
  const folder = scratch({ 'in.jsonl': wide.map((row) => JSON.stringify(row)).join('\n') });
  await run({ inputs: [join(folder, 'in.jsonl')], output: join(folder, 'out.parquet') });
  expect(await query(`SELECT long FROM '${folder}/out.parquet'`)).toEqual(wide.map(({ long }) => [long]));
});

describePython('in Python', ['pyarrow', 'polars'], () => {
  test('pyarrow and polars read their values', () => {
    const script = `import json, polars as pl, pyarrow.parquet as pq
rows = [json.loads(line) for line in open("in.jsonl")]
print(pq.read_table("out.parquet").to_pylist() == rows, pl.read_parquet("out.parquet").to_dicts() == rows)`;
    expect(python(script, folder)).toBe('True True');
  });
});
