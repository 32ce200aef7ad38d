// Each row group's statistics, against what DuckDB finds in its rows.

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../../dist/src/index.js';
import { linesOf, query, writeParquet } from '../../support/duckdb.ts';
import { generated, scratch } from '../../support/product.ts';

const NOISE = '(hash(n) % 2001)::INTEGER - 1000';

const ORDERED = {
  i8: `((${NOISE}) // 10)::TINYINT`,
  i32: `(${NOISE}) * 2000000`,
  u32: '(hash(n) >> 32)::UINTEGER',
  i64: '(hash(n)::HUGEINT - 9223372036854775808)::BIGINT',
  low64: '(hash(n) >> 32)::BIGINT - 5',
  u64: 'hash(n)',
  f32: `((${NOISE}) / 8)::FLOAT`,
  f64: `CASE WHEN n = 5 THEN -1e300 ELSE (${NOISE}) / 7 END`,
  d9: `((${NOISE}) / 4)::DECIMAL(9,2)`,
  d38: `((${NOISE}) * 1e20)::DECIMAL(38,2)`,
  day: `DATE '1970-01-01' + (${NOISE})`,
  yes: 'n % 2 = 0',
  id: 'md5(n::VARCHAR)::UUID',
  text: "['', 'é', 'z'][n % 3 + 1] || 'a shared start' || hash(n)",
  prefix: "repeat('a', 1 + n % 11)",
  longest: "repeat('a', 127) || n % 10",
};

async function statisticsOf(columns, options) {
  const folder = scratch({ 'in.fen': generated({ rules: 'chess', count: 40_000 }) });
  const list = Object.entries(columns).map(([name, sql]) => `CASE WHEN n % 7 > 0 THEN ${sql} END AS "${name}"`);
  const sql = `SELECT fen, ${list} FROM ${linesOf(join(folder, 'in.fen'))}`;
  const output = join(folder, 'out.parquet');
  await run({ inputs: [await writeParquet(join(folder, 'in.parquet'), sql)], output, ...options });
  const rows = await query(
    `SELECT path_in_schema, stats_min_value, stats_max_value, stats_null_count FROM parquet_metadata('${output}')`,
  );
  return { output, stated: Object.fromEntries(rows.map(([name, ...values]) => [name, values])) };
}

const WAYS = [
  ['copied', {}],
  ['written anew', { where: ['safe>10'] }],
];

test.each(WAYS)('columns that are %s have their bounds and their count of nulls', async (_, options) => {
  const { output, stated } = await statisticsOf(ORDERED, options);
  expect(Object.keys(stated)).toEqual(expect.arrayContaining(['fen', 'id', 'safe', 'status', 'white_attacks']));
  for (const [name, values] of Object.entries(stated)) {
    // From a list, since DuckDB would answer `min` from the statistics.
    const found = `list_min(list("${name}"))::VARCHAR, list_max(list("${name}"))::VARCHAR`;
    const [expected] = await query(
      `SELECT ${found}, len(list_filter(list("${name}"), lambda x: x IS NULL)) FROM '${output}'`,
    );
    expect(values, name).toEqual(expected);
  }
});

test.each(WAYS)('columns that are %s have no bounds that could mislead, or that are long', async (_, options) => {
  const columns = {
    nan: "CASE WHEN n BETWEEN 39000 AND 39100 THEN 'NaN'::DOUBLE ELSE n END",
    long: "CASE WHEN n % 100 = 1 THEN repeat('z', 5000) ELSE 'a' END",
    span: 'to_days(n::INTEGER)',
    none: 'NULL::INTEGER',
    inside: "['a', repeat('m', 5000), 'z'][n % 3 + 1]",
    zero: '0::DOUBLE',
  };
  const { stated } = await statisticsOf(columns, options);
  for (const name of ['nan', 'long', 'span', 'none']) expect(stated[name].slice(0, 2), name).toEqual([null, null]);
  expect([stated.inside.slice(0, 2), stated.zero.slice(0, 2)]).toEqual([
    ['a', 'z'],
    ['-0.0', '0.0'],
  ]);
});
