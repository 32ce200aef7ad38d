// Fields that are no plain column, and columns whose type another input must settle.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FooterWriter } from '../../../dist/src/formats/parquet/footer.js';
import { run } from '../../../dist/src/index.js';
import { STRING } from '../../../dist/src/parquet/types.js';
import { runTuned } from '../../../dist/src/run/run.js';
import { cellsOf, query, typesOf, writeParquet } from '../../support/duckdb.ts';
import { attackmap, runToMemory, scratch } from '../../support/product.ts';
import { Random } from '../../support/random.ts';

const FEN = '4k3/8/8/8/8/8/8/4K2R w K - 0 1';

/** A folder with a Parquet file for each path, holding `fen` and the given SQL. */
async function tables(files, ...options) {
  const folder = scratch();
  for (const [name, sql] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    await writeParquet(join(folder, name), `SELECT '${FEN}' AS fen, ${sql}`, ...options);
  }
  return folder;
}

describe('key=value folders', () => {
  const FILES = {
    'in/year=2024/event=Caf%C3%A9%2FA=B/a.parquet': '1 AS n',
    'in/year=2025/event=__HIVE_DEFAULT_PARTITION__/a.parquet': '2 AS n',
    'in/year=2026/event=100%/n=9/a.parquet': '3 AS n',
  };

  test('are fields when they are named, unless a column has the name', async () => {
    const folder = await tables(FILES);
    const options = { inputs: [join(folder, 'in')], columns: ['event', 'n', 'year'] };
    const { text, warnings } = await runToMemory(options);
    expect([text, warnings]).toEqual(['event,n,year\nCafé/A=B,1,2024\n,2,2025\n100%,3,2026\n', []]);
    const output = join(folder, 'out.parquet');
    await run({ ...options, output });
    expect(await query(`FROM '${output}'`)).toEqual([
      ['Café/A=B', 1, '2024'],
      [null, 2, '2025'],
      ['100%', 3, '2026'],
    ]);
  });

  test("else get one warning each, unless they are in the output's path", async () => {
    const folder = await tables(FILES);
    const { text, warnings } = await runToMemory({ inputs: [join(folder, 'in')] });
    expect(text).toMatch(/^fen,n,safe,/);
    expect(warnings).toEqual([expect.stringContaining('"event"'), expect.stringContaining('"year"')]);
    const { status, stderr } = attackmap(['run', 'in', '-o', 'out/', '--to', 'parquet'], { cwd: folder });
    expect([status, stderr]).toEqual([0, expect.not.stringContaining('not written')]);
  });
});

test('a dotted path gives what DuckDB finds there, with its type', async () => {
  const pvs =
    "list_transform(range((n + e) % 4), lambda p: CASE WHEN p <> n % 5 THEN {'cp': n * 100 + e * 10 + p, 'line': 'e4 ' || p} END)";
  const evals = `CASE WHEN n % 7 > 0 THEN list_transform(range(n % 3), lambda e: {'pvs': ${pvs}, 'depth': e::TINYINT}) END`;
  const info = "CASE WHEN n % 4 > 0 THEN {'a.b': n, 'in': {'day': DATE '2020-01-01' + n::INTEGER}} END";
  const folder = await tables({ 'in.parquet': `${evals} AS evals, ${info} AS info FROM range(9000) t(n)` });
  const paths = {
    'evals.0.pvs.0.cp': 'evals[1].pvs[1].cp',
    'evals.1.pvs.2.line': 'evals[2].pvs[3].line',
    'evals.1.depth': 'evals[2].depth',
    'evals.5.depth': 'evals[6].depth',
    'evals.0.pvs.1': 'to_json(evals[1].pvs[2])::VARCHAR',
    'evals.1.pvs': 'to_json(evals[2].pvs)::VARCHAR',
    'info.a.b': 'info."a.b"',
    'info.in.day': 'info."in".day',
    'info.in': 'to_json(info."in")::VARCHAR',
  };
  const inputs = [join(folder, 'in.parquet')];
  const selected = Object.entries(paths).map(([name, sql]) => `${sql} AS "${name}"`);
  const expected = await writeParquet(join(folder, 'expected.parquet'), `SELECT ${selected} FROM '${inputs[0]}'`);
  const [output, csv, columns] = [join(folder, 'out.parquet'), join(folder, 'out.csv'), Object.keys(paths)];
  for (const tuning of [{}, { chunkBytes: 20_000 }]) {
    await runTuned({ inputs, output, columns }, tuning);
    expect([await typesOf(output), await cellsOf(output)]).toEqual([await typesOf(expected), await cellsOf(expected)]);
  }
  await run({ inputs, output: csv, columns });
  expect(await query(`FROM read_csv('${csv}', all_varchar = true)`)).toEqual(await cellsOf(expected));
  await expect(runToMemory({ inputs, columns: ['evals.x'] })).rejects.toMatchObject({ code: 'usage' });
});

test('--side takes a column, a path or a folder, and is suggested', async () => {
  const folder = scratch();
  const path = join(folder, 'mover=black/in.parquet');
  mkdirSync(dirname(path));
  const mate = '6k1/5ppp/8/8/8/8/5PPP/r5K1';
  await writeParquet(path, `SELECT '${mate}' AS fen, turn, {'turn': turn} AS s FROM unnest(['w', 'b']) t(turn)`);
  const output = join(folder, 'out.parquet');
  const statusesWith = async (side) => {
    await run({ inputs: [path], output, side, columns: ['status'], onWarning() {} });
    return (await query(`FROM '${output}'`)).join();
  };
  expect(await statusesWith('turn')).toBe('checkmate,illegal');
  expect(await statusesWith('s.turn')).toBe('checkmate,illegal');
  expect(await statusesWith('mover')).toBe('illegal,illegal');
  expect(await statusesWith('b')).toBe('illegal,illegal');
  expect((await runToMemory({ inputs: [path] })).warnings).toContainEqual(expect.stringContaining('--side turn'));
});

test('--types makes numbers of strings, from Parquet as from CSV', async () => {
  const rows = "* FROM (VALUES ('1500', '0.5', '007', 1), ('?', NULL, '8', 2)) t(elo, score, id, n)";
  const folder = await tables({ 'year=2024/in.parquet': rows });
  const [parquet, csv, output] = ['year=2024/in.parquet', 'in.csv', 'out.parquet'].map((name) => join(folder, name));
  await query(`COPY (FROM '${parquet}') TO '${csv}'`);
  const columns = ['elo', 'score', 'id', 'year'];
  for (const input of [parquet, csv]) {
    for (const types of ['auto', 'elo:int,score:float,year:int']) {
      await run({ inputs: [input], output, types, columns });
      expect(await typesOf(output)).toEqual({ elo: 'BIGINT', score: 'DOUBLE', id: 'VARCHAR', year: 'BIGINT' });
      expect(await cellsOf(output)).toEqual([
        ['1500', '0.5', '007', '2024'],
        [null, null, '8', '2024'],
      ]);
    }
  }
  const { text } = await runToMemory({ inputs: [parquet], to: 'jsonl', types: 'auto,n:float', columns: ['elo', 'n'] });
  expect(text.trim().split('\n').map(JSON.parse)).toEqual([
    { elo: 1500, n: 1 },
    { elo: null, n: 2 },
  ]);
  await expect(run({ inputs: [parquet], output, types: 'score:int' })).rejects.toMatchObject({ code: 'bad-number' });
});

describe('a column of nulls', () => {
  test.each([
    ['a', 'b', 'c'],
    ['c', 'b', 'a'],
    ['b', 'a', 'c'],
  ])('takes the type of the other inputs, in the order %s %s %s', async (...order) => {
    const folder = await tables({
      a: "1 AS n, NULL::DOUBLE AS x, 'a' AS y, NULL AS z",
      b: '2 AS n, NULL::VARCHAR AS x, NULL AS y, NULL::DATE AS z',
      c: "3 AS n, DATE '2020-01-02' AS x, NULL::BIGINT AS y, NULL AS z",
    });
    const output = join(folder, 'out.parquet');
    await run({ inputs: order.map((name) => join(folder, name)), output });
    expect(await typesOf(output)).toMatchObject({ x: 'DATE', y: 'VARCHAR' });
    expect(await query(`SELECT x, y, z FROM '${output}' ORDER BY n`)).toEqual([
      [null, 'a', null],
      [null, null, null],
      ['2020-01-02', null, null],
    ]);
  });

  test('does not hide a clash between the others, and the way out works', async () => {
    const folder = await tables({ 'a.parquet': 'NULL AS x', 'b.parquet': "'b' AS x", 'c.parquet': '1.5::DOUBLE AS x' });
    const { stderr } = attackmap(['run', '.', '-o', 'out.parquet'], { cwd: folder });
    expect(stderr).toMatch(/c\.parquet: .*b\.parquet: "x" is double, not string.* -o DIR\/ --to parquet/);
    expect(attackmap(['run', '.', '-o', 'DIR/', '--to', 'parquet'], { cwd: folder }).status).toBe(0);
    expect(await cellsOf(join(folder, 'DIR/c.parquet'), 'x')).toEqual([['1.5']]);
  });
});

describe('a footer that says what is not so', () => {
  /** A file with one row in each of the columns `fen` and `x`, under a footer of the test's choosing. */
  async function forged(nulls, keyValues) {
    const folder = scratch({ 'in.csv': `fen,x\n${FEN},text\n` });
    const path = join(folder, 'in.parquet');
    await run({ inputs: [join(folder, 'in.csv')], output: path, columns: ['fen', 'x'] });
    const lengths = (await query(`SELECT total_compressed_size::INTEGER FROM parquet_metadata('${path}')`)).flat();
    const pages = readFileSync(path).subarray(0, 4 + lengths[0] + lengths[1]);
    const forge = (entries) => {
      const footer = new FooterWriter(['fen', 'x'].map((name) => ({ name, type: STRING })));
      const stored = { dataOffset: 0, codec: 'SNAPPY', encodings: ['PLAIN'], statistics: { nulls } };
      footer.add({ rows: 1, columns: lengths.map((length) => ({ ...stored, length, uncompressedLength: length })) }, 4);
      writeFileSync(path, Buffer.concat([pages, footer.finish(new Map(Object.entries(entries)))]));
    };
    forge(keyValues);
    return { path, forge };
  }

  test('loses no values by calling them null', async () => {
    const { path } = await forged(1, {});
    const inputs = [join(await tables({ a: '1 AS x' }), 'a'), path];
    await expect(runToMemory({ inputs, to: 'parquet' })).rejects.toMatchObject({ code: 'corrupt-parquet' });
  });

  test('about pandas or Arrow does not stop the run', async () => {
    const { path, forge } = await forged(0, {});
    const { defaultField, writeArrowSchema } = await import('../../../dist/src/formats/parquet/arrow-schema.js');
    const columns = ['fen', 'x'].map((name) => ({ name, arrow: defaultField(STRING) }));
    const sound = Buffer.from(writeArrowSchema(columns, new Map([['key', 'value']])), 'base64');
    const pandas = [
      '{',
      'null',
      '{"columns":[null],"index_columns":[]}',
      '{"columns":[],"index_columns":[null]}',
      '{"columns":[{"name":"x","numpy_type":1}],"index_columns":[{"kind":"range","name":"i","start":0,"stop":1,"step":0}]}',
    ];
    const random = new Random(3);
    for (let trial = 0; trial < 150; trial++) {
      const bytes = Buffer.from(sound);
      for (let changes = random.between(1, 3); changes; changes--)
        bytes[random.between(0, bytes.length - 1)] = random.pick([0, 0x7f, 0xff, random.between(0, 26)]);
      forge({ pandas: random.pick(pandas), 'ARROW:schema': bytes.toString('base64') });
      const { summary } = await runToMemory({ inputs: [path, path], to: 'parquet' });
      expect(summary.written, `trial ${trial}`).toBeGreaterThan(0);
    }
  });
});
