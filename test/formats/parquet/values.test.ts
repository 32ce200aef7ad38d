// Types and values, with DuckDB at the other end.

import { join } from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { run } from '../../../dist/src/index.js';
import { corpusPath, describeCorpus } from '../../support/corpus.ts';
import { cellsOf, linesOf, query, typesOf, writeParquet } from '../../support/duckdb.ts';
import { generated, runToMemory, scratch } from '../../support/product.ts';

const FEN = '4k3/8/8/8/8/8/8/4K2R w K - 0 1';

/** An SQL value, and the JSON that we write for it. */
const VALUES = {
  i8: ['(-128)::TINYINT', '-128'],
  i16: ['(-32768)::SMALLINT', '-32768'],
  i32: ['(-2147483648)::INTEGER', '-2147483648'],
  i64: ['(-9223372036854775807)::BIGINT', '-9223372036854775807'],
  u8: ['255::UTINYINT', '255'],
  u16: ['65535::USMALLINT', '65535'],
  u32: ['4294967295::UINTEGER', '4294967295'],
  u64: ['18446744073709551615::UBIGINT', '18446744073709551615'],
  f32: ['0.1::FLOAT', '0.1'],
  f64: ['0.1::DOUBLE + 0.2::DOUBLE', '0.30000000000000004'],
  nan: ["'NaN'::DOUBLE", '"NaN"'],
  low: ["'-Infinity'::FLOAT", '"-Infinity"'],
  yes: ['true', 'true'],
  no: ['false', 'false'],
  d4: ['(-0.05)::DECIMAL(4,2)', '-0.05'],
  d18: ['123456789012345.678::DECIMAL(18,3)', '123456789012345.678'],
  d38: ["'-1234567890123456789012345678.0123456789'::DECIMAL(38,10)", '-1234567890123456789012345678.0123456789'],
  day: ["DATE '0001-02-03'", '"0001-02-03"'],
  far: ["DATE '300000-12-31'", '"+300000-12-31"'],
  clock: ["TIME '23:59:58.000120'", '"23:59:58.00012"'],
  ms: ["TIMESTAMP_MS '1969-12-31 23:59:59.999'", '"1969-12-31T23:59:59.999"'],
  us: ["TIMESTAMP '2024-02-29 01:02:03'", '"2024-02-29T01:02:03"'],
  ns: ["TIMESTAMP_NS '2024-02-29 01:02:03.123456789'", '"2024-02-29T01:02:03.123456789"'],
  utc: ["TIMESTAMPTZ '2024-02-29 01:02:03.5+00'", '"2024-02-29T01:02:03.5Z"'],
  span: ["INTERVAL '14 months 3 days 4.5 seconds'", '"P14M3DT4.5S"'],
  id: ["UUID 'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'", '"f81d4fae-7dec-11d0-a765-00a0c91e6bf6"'],
  bytes: ["'ab\\x00'::BLOB", '"ab\\u0000"'],
  text: [`'long enough "é\\' || chr(10)`, '"long enough \\"é\\\\\\n"'],
  blank: ["''", '""'],
};

function everyType(folder, ...options) {
  const columns = Object.entries(VALUES).map(([name, [sql]]) => `CASE WHEN n % 3 <> 1 THEN ${sql} END AS "${name}"`);
  const sql = `SELECT '${FEN}' AS fen, ${columns} FROM range(40) t(n)`;
  return writeParquet(join(folder, 'in.parquet'), sql, ...options);
}

const ENCODINGS = [
  ['dictionaries', []],
  ['plain values', ['DICTIONARY_SIZE_LIMIT 0']],
  ['deltas and split streams', ['DICTIONARY_SIZE_LIMIT 0', 'PARQUET_VERSION v2']],
];

describe.each(ENCODINGS)('every flat type, stored as %s', (_, options) => {
  test.each([
    ['copied', {}],
    ['encoded again', { onError: 'skip' }],
  ])('keeps its type and values in Parquet when %s', async (_, flags) => {
    const folder = scratch();
    const input = await everyType(folder, ...options);
    const output = join(folder, 'out.parquet');
    await run({ inputs: [input], output, ...flags });
    expect(await typesOf(output)).toMatchObject(await typesOf(input));
    expect(await cellsOf(output, '* EXCLUDE (safe, status, white_attacks, black_attacks)')).toEqual(
      await cellsOf(input),
    );
    const asText = async (path) => (await runToMemory({ inputs: [path], columns: Object.keys(VALUES) })).text;
    expect(await asText(output)).toBe(await asText(input));
  });

  test('is exact in JSON Lines', async () => {
    const input = await everyType(scratch(), ...options);
    const { text } = await runToMemory({ inputs: [input], to: 'jsonl', columns: Object.keys(VALUES) });
    const line = (jsonOf) => `{${Object.entries(VALUES).map(([name, [, json]]) => `"${name}":${jsonOf(json)}`)}}`;
    expect(text.split('\n').slice(0, 2)).toEqual([line((json) => json), line(() => 'null')]);
  });
});

test('values that vary survive every encoding and codec', async () => {
  const folder = scratch({ 'in.fen': generated({ rules: 'chess', count: 5000 }) });
  const sql = `SELECT fen, hash(n) AS h, (n * n % 1001 - 500)::INTEGER AS i, n % 7 = 0 AS b, 'k' || n % 600 AS k,
    CASE WHEN hash(n) % 5 > 0 THEN repeat('ab', n % 90) || n END AS s, n / 8 + 0.0625 AS d FROM ${linesOf(join(folder, 'in.fen'))}`;
  const expected = (await query(`SELECT COLUMNS(*)::VARCHAR FROM (${sql})`)).map((row) => `${row.join(',')}\n`);
  for (const codec of ['snappy', 'zstd', 'gzip', 'brotli', 'uncompressed'])
    for (const version of ['v1', 'v2']) {
      const input = join(folder, 'in.parquet');
      // DuckDB's brotli is fifty times as slow as its snappy.
      const rows = codec === 'brotli' ? 500 : expected.length;
      await writeParquet(input, `${sql} LIMIT ${rows}`, `COMPRESSION ${codec}`, `PARQUET_VERSION ${version}`);
      const options = { inputs: [input], columns: ['fen', 'h', 'i', 'b', 'k', 's', 'd'], threads: 2 };
      const { text } = await runToMemory(options, { onlyWorkers: codec === 'zstd' });
      expect(text, `${codec} ${version}`).toBe(`fen,h,i,b,k,s,d\n${expected.slice(0, rows).join('')}`);
    }
});

test('version 2 pages, required columns and shared prefixes are read, whole or in slices', async () => {
  const fens = generated({ rules: 'chess', count: 900 }).trim().split('\n');
  const lists = fens.map((_, row) => (row % 5 ? Array.from({ length: row % 4 }, (_, item) => item + row) : null));
  const columnData = [
    { name: 'fen', data: fens, encoding: 'DELTA_BYTE_ARRAY' },
    { name: 'odd', data: fens.map((_, row) => row % 2 === 1), encoding: 'RLE' },
    { name: 'list', data: lists },
  ];
  const schema = [
    { name: 'root', num_children: 3 },
    { name: 'fen', type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'REQUIRED' },
    { name: 'odd', type: 'BOOLEAN', repetition_type: 'OPTIONAL' },
    { name: 'list', converted_type: 'LIST', repetition_type: 'OPTIONAL', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', type: 'INT32', repetition_type: 'OPTIONAL' },
  ];
  const folder = scratch({ 'in.parquet': Buffer.from(parquetWriteBuffer({ columnData, schema, pageSize: 500 })) });
  const options = { inputs: [join(folder, 'in.parquet')], columns: ['fen', 'odd', 'list'] };
  const expected = fens
    .map((fen, row) => `${JSON.stringify({ fen, odd: row % 2 === 1, list: lists[row] })}\n`)
    .join('');
  for (const tuning of [{}, { chunkBytes: 400, onlyWorkers: true }])
    expect((await runToMemory({ ...options, to: 'jsonl', threads: 3 }, tuning)).text).toBe(expected);
  await run({ ...options, output: join(folder, 'out.parquet') });
  expect((await cellsOf(join(folder, 'out.parquet'), 'fen')).flat()).toEqual(fens);
});

test('INT96 and half floats are read, and kept', async () => {
  const stamp = Buffer.alloc(12);
  stamp.writeBigInt64LE(3_723_000_000_001n);
  stamp.writeInt32LE(2_440_589, 8);
  const schema = [
    { name: 'root', num_children: 3 },
    { name: 'fen', type: 'BYTE_ARRAY', repetition_type: 'REQUIRED' },
    { name: 'at', type: 'FIXED_LEN_BYTE_ARRAY', type_length: 12, repetition_type: 'REQUIRED' },
    {
      name: 'half',
      type: 'FIXED_LEN_BYTE_ARRAY',
      type_length: 2,
      logical_type: { type: 'FLOAT16' },
      repetition_type: 'REQUIRED',
    },
  ];
  const columnData = [
    { name: 'fen', data: [Buffer.from(FEN)] },
    { name: 'at', data: [stamp] },
    { name: 'half', data: [1.5] },
  ];
  // Neither writer makes INT96, so the twelve bytes are given that type in the schema and in their column's metadata.
  const file = Buffer.from(parquetWriteBuffer({ columnData, schema }))
    .toString('latin1')
    .replace('\x15\x0e\x15\x18', '\x15\x06\x15\x18')
    .replace('\x1c\x15\x0e', '\x1c\x15\x06');
  const folder = scratch({ 'in.parquet': Buffer.from(file, 'latin1') });
  const output = join(folder, 'out.parquet');
  await run({ inputs: [join(folder, 'in.parquet')], output });
  expect(await query(`SELECT type FROM parquet_schema('${output}') WHERE name = 'at'`)).toEqual([['INT96']]);
  expect(await cellsOf(output, '"at", half')).toEqual([['1970-01-02 01:02:03', '1.5']]);
  const { text } = await runToMemory({ inputs: [output], columns: ['at', 'half'] });
  expect(text).toBe('at,half\n1970-01-02T01:02:03.000000001,1.5\n');
});

test('nested values become the JSON that DuckDB makes of them', async () => {
  const folder = scratch();
  const maybe = (salt, sql) => `CASE WHEN hash(n, ${salt}) % 4 > 0 THEN ${sql} END`;
  const point = `{'x': ${maybe(1, 'n')}, 'tags': ${maybe(2, "list_transform(range(n % 3), lambda v: 't\"' || v)")}}`;
  const sql = `SELECT '${FEN}' AS fen, ${maybe(3, point)} AS one,
    ${maybe(4, `[${maybe(5, point)}, ${point}]`)} AS many, ${maybe(6, `[range(n % 3), NULL, [], [${maybe(7, 'n')}]]`)} AS deep,
    ${maybe(8, `MAP {n: ${maybe(9, '[1]')}, -1: [2, 3]}`)} AS pairs FROM range(6000) t(n)`;
  const input = await writeParquet(join(folder, 'in.parquet'), sql);
  const columns = ['one', 'many', 'deep', 'pairs'];
  const expected = await cellsOf(input, columns.map((name) => `to_json(${name})`).join());
  await run({ inputs: [input], output: join(folder, 'out.parquet'), columns });
  expect(await cellsOf(join(folder, 'out.parquet'))).toEqual(expected);
  const { text } = await runToMemory({ inputs: [input], to: 'jsonl', columns });
  const rows = text.trim().split('\n');
  expect(rows.map((row) => Object.values(JSON.parse(row)))).toEqual(expected.map((row) => row.map(JSON.parse)));
});

test('bytes that are not UTF-8 stay in CSV and in a binary column, and become U+FFFD in JSON', async () => {
  const folder = scratch();
  const sql = `SELECT '${FEN}' AS fen, 'a\\xFFb'::BLOB AS raw, ['\\xFE'::BLOB] AS list`;
  const inputs = [await writeParquet(join(folder, 'in.parquet'), sql)];
  expect((await runToMemory({ inputs, columns: ['raw'] })).bytes.toString('latin1')).toBe('raw\na\xffb\n');
  const json = await runToMemory({ inputs, columns: ['raw'], to: 'jsonl' });
  expect([json.text, json.warnings]).toEqual(['{"raw":"a\ufffdb"}\n', [expect.stringContaining('U+FFFD')]]);
  const warnings = [];
  const output = join(folder, 'out.parquet');
  await run({ inputs, output, columns: ['raw', 'list'], onWarning: (message) => warnings.push(message) });
  expect([await cellsOf(output), warnings.length]).toEqual([[['a\\xFFb', '["\ufffd"]']], 1]);
});

describe('result columns', () => {
  const POSITION =
    'board,file,index,safe,safe_map,status,white_attacks,black_attacks,moves,checkers,pinned,hanging,flaw';
  test.each([
    ['chess', POSITION, 'UBIGINT'],
    ['xiangqi', POSITION, 'VARCHAR'],
    ['chesscover', 'board,index,safe,safe_map,attacks', 'VARCHAR'],
  ])('of %s are those of the CSV run', async (rules, columns, maskType) => {
    const folder = scratch({ 'in.txt': `${generated({ rules, count: 3000 })}\nx/y\n` });
    const options = { inputs: [join(folder, 'in.txt')], columns: columns.split(','), onError: 'keep' };
    const [parquet, csv] = [join(folder, 'out.parquet'), join(folder, 'out.csv')];
    await run({ ...options, output: parquet });
    await run({ ...options, output: csv });
    const types = await typesOf(parquet);
    expect(types).toMatchObject({ board: 'VARCHAR', index: 'BIGINT', safe: 'INTEGER', safe_map: maskType });
    const typed = Object.entries(types).map(([name, type]) => `"${name}"::${type}`);
    const expected = await query(`SELECT ${typed} FROM read_csv('${csv}', all_varchar = true)`);
    expect(expected).toHaveLength(3001);
    expect(await query(`FROM '${parquet}'`)).toEqual(expected);
  });

  test('fields of text are strings, and an empty cell is not null', async () => {
    const folder = scratch({
      'a.csv': `fen,n\n${FEN},007\n${FEN},\n`,
      'b.jsonl': `{"fen":"${FEN}","n":[1]}\n{"fen":"${FEN}","n":null}\n`,
    });
    await run({ inputs: [folder], output: join(folder, 'out.parquet') });
    expect(await query(`SELECT n FROM '${folder}/out.parquet'`)).toEqual([['007'], [''], ['[1]'], [null]]);
  });
});

describeCorpus('real files', () => {
  test('the boards of nested.parquet are found with no flag', async () => {
    const input = corpusPath('chess/nested.parquet');
    const output = join(scratch(), 'out.parquet');
    expect((await run({ inputs: [input], output })).boards).toBe(2048);
    const { text } = await runToMemory({ inputs: [input], columns: ['board'] });
    expect(text.trim().split('\n').slice(1)).toEqual((await cellsOf(input, 'extra_info.board')).flat());
    expect(await cellsOf(output, 'prompt::JSON ->> 0')).toEqual(await cellsOf(input, 'to_json(prompt) ->> 0'));
  });

  test('Lichess puzzles give the same CSV by way of Parquet', async () => {
    const csv = corpusPath('chess/lichess-puzzles.csv');
    const input = await writeParquet(join(scratch(), 'in.parquet'), `FROM read_csv('${csv}')`);
    expect((await runToMemory({ inputs: [input] })).text).toBe((await runToMemory({ inputs: [csv] })).text);
  });
});
