// Arrow output has the types and values of Parquet output, in every reader.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { resultsOf } from '../../../dist/src/schema/columns.js';
import { cellsOf, writeParquet } from '../../support/duckdb.ts';
import { asLines, asQuotedCsv, fens, runInProcess } from '../../support/jobs.ts';
import { generated, runToMemory, scratch } from '../../support/product.ts';
import { describePython, sharedPython } from '../../support/python.ts';

const FEN = '4k3/8/8/8/8/8/8/4K2R w K - 0 1';
const python = sharedPython();

const everyColumn = (rules) => ({
  columns: [...resultsOf(rules), 'Result', 'WhiteElo', 'odd', 'half', 'twice', 'names'],
  add: ['odd=ply % 2 == 1', 'half=ply / 2', 'twice=ply * 2', 'names=squares(checkers)'],
});
const damagedGames = (rules) => `[Event "?"]\n\n1. Zz9 *\n\n${generated({ rules, count: 30, to: 'pgn' })}`;
const NOTES = ['"é"', '""', 'null', '[1,{"a":2}]', `"${'long '.repeat(900)}"`];

/** Each job's input and options. */
const JOBS = {
  chess: [damagedGames('chess'), everyColumn('chess')],
  xiangqi: [damagedGames('xiangqi'), everyColumn('xiangqi')],
  cover: [`${generated({ rules: 'chesscover', count: 300 })}\nKZ\n\nUQ\n`, { columns: resultsOf('chesscover') }],
  uva: [generated({ rules: 'xiangqi', count: 100, to: 'uva' }), {}],
  csv: [asQuotedCsv(fens(9000, { badEvery: 70 })), { types: 'id:int', where: 'index % 7 > 0' }],
  json: [asLines(fens(3000).map((fen, n) => `{"fen":"${fen}"${n % 6 ? `,"note":${NOTES[(n % 6) - 1]}` : ''}}`)), {}],
  none: [FEN, { where: 'safe > 64' }],
};

/** Writes `NAME.parquet`, `NAME.arrow` and `NAME.arrows`. Returns the warnings for the last. */
async function writeAll(folder, name, inputs, options = {}) {
  let warnings = [];
  for (const extension of ['parquet', 'arrow', 'arrows']) {
    const output = join(folder, `${name}.${extension}`);
    ({ warnings } = await runInProcess({ inputs: inputs.map((input) => join(folder, input)), output, ...options }));
  }
  return warnings;
}

async function writeJobs() {
  const folder = scratch(Object.fromEntries(Object.entries(JOBS).map(([name, [text]]) => [name, text])));
  for (const [name, [, options]] of Object.entries(JOBS))
    await writeAll(folder, name, [name], { ...options, onError: 'keep' });
  return folder;
}

const READERS = `import duckdb, numpy as np, pandas as pd, polars as pl, pyarrow as pa, pyarrow.parquet as pq
def tables(name):
  both = [pa.ipc.open_file(name + ".arrow").read_all(), pa.ipc.open_stream(name + ".arrows").read_all()]
  for table in both: table.validate(full=True)
  return both
def check_pyarrow(name):
  expected = pq.read_table(name + ".parquet")
  for table in tables(name):
    assert table.schema.equals(expected.schema), (name, table.schema, expected.schema)
    assert table.equals(expected), name
def check_polars(name):
  for frame in pl.read_ipc(name + ".arrow"), pl.read_ipc_stream(name + ".arrows"):
    assert frame.equals(pl.read_parquet(name + ".parquet")), name
def check_duckdb(name):
  for table in tables(name):
    assert duckdb.from_arrow(table).fetchall() == duckdb.read_parquet(name + ".parquet").fetchall(), name
`;

test('apache-arrow reads what DuckDB reads from Parquet', async () => {
  const folder = await writeJobs();
  for (const name of Object.keys(JOBS)) {
    const expected = await cellsOf(join(folder, `${name}.parquet`));
    expect(expected.length > 0).toBe(name !== 'none');
    for (const extension of ['arrow', 'arrows']) {
      const { schema, batches } = tableFromIPC(readFileSync(join(folder, `${name}.${extension}`)));
      const isDouble = schema.fields.map(({ type }) => String(type) === 'Float64');
      const spell = (row) => row.map((cell, at) => (cell === null ? null : String(isDouble[at] ? Number(cell) : cell)));
      const rows = batches.flatMap((batch) => batch.toArray().map((row) => spell(row.toArray())));
      expect(JSON.stringify(rows) === JSON.stringify(expected.map(spell)), `${name}.${extension}`).toBe(true);
    }
  }
});

test('text of Parquet input that is not UTF-8 is replaced, even where two cells join to a character', async () => {
  const notes = [[0x61, 0xc3], [0xa9], [0xc3, 0xa9]].map((bytes) => Uint8Array.from(bytes));
  const columnData = [
    { name: 'fen', data: notes.map(() => FEN) },
    { name: 'note', data: notes, type: 'STRING' },
  ];
  const folder = scratch({ 'in.parquet': Buffer.from(parquetWriteBuffer({ columnData })) });
  const { bytes, warnings } = await runToMemory({ inputs: join(folder, 'in.parquet'), to: 'arrow' });
  expect(bytes.includes('a\ufffd\ufffdé')).toBe(true);
  expect(warnings).toEqual([expect.stringContaining('UTF-8')]);
});

test('a long field of Parquet games, which each of their rows repeats, makes batches of few games', async () => {
  const folder = scratch();
  const sql = `SELECT 'e4 e5 Nf3 Nc6' AS moves, repeat(n::VARCHAR, 40000) AS note FROM range(10) t(n)`;
  await writeParquet(join(folder, 'in'), sql);
  await writeAll(folder, 'out', ['in'], { columns: 'note,ply' });
  const table = tableFromIPC(readFileSync(join(folder, 'out.arrow')));
  expect(table.batches.map(({ numRows }) => numRows)).toEqual([10, 10, 10, 10, 10]);
  const notes = Array.from({ length: 50 }, (_, row) => String(Math.floor(row / 5)).repeat(40_000));
  expect([...table.getChild('note')].join() === notes.join()).toBe(true);
  expect((await cellsOf(join(folder, 'out.parquet'), 'note')).join() === notes.join()).toBe(true);
});

describePython('in Python', ['duckdb', 'pandas', 'polars', 'pyarrow'], () => {
  test('pyarrow, polars and DuckDB read what they read from Parquet, and pandas keeps masks exact', async () => {
    const script = `${READERS}
for name in ${JSON.stringify(Object.keys(JOBS))}: check_pyarrow(name), check_polars(name), check_duckdb(name)
print(pd.read_feather("chess.arrow")["checkers"].dtype, pa.ipc.open_file("json.arrow").num_record_batches > 1)`;
    expect(await python(script, await writeJobs())).toBe('UInt64 True');
  });

  test('every type of Parquet input passes through, and nested ones as JSON text', async () => {
    const folder = scratch();
    // biome-ignore format: a list
    const values = [
      '(n - 100)::TINYINT', '(n * -99)::SMALLINT', 'n::INTEGER', '-n', 'n::UTINYINT', '(n * 300)::USMALLINT',
      '4294967295::UINTEGER', 'hash(n)', '(n / 8)::FLOAT', 'n / 3', 'n % 5 = 0', '(n / 4 - 9)::DECIMAL(4,2)',
      '(-n * 1e12)::DECIMAL(18,3)', '((n - 50) * 1e24)::DECIMAL(38,10)', "DATE '2024-01-01' + n::INTEGER",
      "TIME '23:59:58.000120'", "TIMESTAMP_MS '1969-12-31 23:59:59.999'", "TIMESTAMP_NS '2024-02-29 01:02:03.123456789'",
      "TIMESTAMPTZ '2024-02-29 01:02:03.5+00'", "INTERVAL '14 months 3 days'", 'md5(n::VARCHAR)::UUID', "'a\\xff'::BLOB",
      "repeat('é', n % 4)", 'range(n % 3)', "{'a': n, 'b': ['x']}", 'NULL',
    ];
    const columns = values.map((value, at) => `CASE WHEN n % 11 <> ${at % 12} THEN ${value} END AS c${at}`);
    await writeParquet(
      join(folder, 'in'),
      `SELECT '${FEN}' AS fen, 'h1h2 e8e7' AS line, ${columns} FROM range(200) t(n)`,
    );
    await python(
      `import datetime, decimal, pyarrow as pa, pyarrow.parquet as pq
pq.write_table(pa.table({"fen": ["${FEN}"] * 2, "at": [datetime.datetime(1901, 2, 3), None], "nothing": [None] * 2,
  "wide": pa.array([decimal.Decimal(-10**60), None], pa.decimal256(70, 2)), "pair": pa.array([b"ab", None], pa.binary(2)),
  "half": pa.array([1.5, None]).cast(pa.float16()), "json": pa.array(["[]", None], pa.json_())}),
  "old", use_deprecated_int96_timestamps=True, store_schema=False)`,
      folder,
    );
    await writeAll(folder, 'all', ['in']);
    await writeAll(folder, 'plies', ['in'], { play: 'line', plies: 'all', where: 'index % 3 > 0' });
    await writeAll(folder, 'paths', ['in'], { columns: 'c24.a,c23.1,c2', types: 'c2:float' });
    await writeAll(folder, 'rare', ['old']);
    const script = `${READERS}
for name in "all", "plies", "paths", "rare": check_pyarrow(name)
check_polars("paths"), check_duckdb("paths")
print(tables("plies")[0].num_rows, tables("all")[0]["c24"][1])`;
    expect(await python(script, folder)).toBe('402 {"a":1,"b":["x"]}');
  });

  test('an INT96 time that nanoseconds cannot hold is refused', async () => {
    const folder = scratch();
    const table = `pa.table({"fen": ["${FEN}"], "at": [datetime.datetime(1600, 1, 1)]})`;
    await python(
      `${READERS}import datetime\npq.write_table(${table}, "in", use_deprecated_int96_timestamps=True)`,
      folder,
    );
    const running = runToMemory({ inputs: join(folder, 'in'), to: 'arrow' });
    await expect(running).rejects.toMatchObject({
      code: 'unsupported-parquet',
      message: expect.stringContaining('INT96'),
    });
  });

  test("pandas' types pass through, apart from categories, and apart from those that inputs disagree on", async () => {
    const folder = scratch();
    const frame = `${READERS}
frame = pd.DataFrame({
  "fen": "${FEN}", "think": pd.to_timedelta(range(4), unit="s"), "month": pd.period_range("2020-01", periods=4, freq="M"),
  "at": pd.date_range("2024-01-01", periods=4, tz="Asia/Shanghai"), "elo": pd.array([2**60 + 1, None, 3, 4], "Int64"),
  "level": pd.Categorical(["low", None, "top", "low"])}).set_axis(pd.RangeIndex(5, 9, name="game"))
`;
    await python(
      `${frame}frame.to_parquet("a")\nframe.assign(think=frame.think.dt.as_unit("ms")).to_parquet("b")`,
      folder,
    );
    await writeAll(folder, 'one', ['a']);
    expect(await writeAll(folder, 'two', ['a', 'b'])).toEqual([expect.stringContaining('different units')]);
    const script = `${frame}
for table in tables("one"):
  pd.testing.assert_frame_equal(table.to_pandas()[frame.columns], frame.astype({"level": "str"}))
print(tables("two")[1]["think"].to_pylist())`;
    expect(await python(script, folder)).toBe('[0, 1, 2, 3, 0, 1000, 2000, 3000]');
  });

  test('the column of planes is the array that npy holds', async () => {
    const folder = scratch({ chess: JOBS.chess[0], xiangqi: JOBS.xiangqi[0], fens: asLines(fens(50)) });
    await python(`open("cover", "w").write("QUU\\nUUK\\nUPU\\n\\n" * 5)`, folder);
    await writeParquet(join(folder, 'parquet'), `SELECT '${FEN}' AS fen, n AS planes FROM range(9) t(n)`);
    const jobs = {
      chess: { planes: 'pieces,legal,side', pov: 'mover' },
      xiangqi: { planes: 'counts,checkers', sample: 0.3 },
      cover: { planes: 'attacks' },
      parquet: { planes: 'pieces' },
      fens: { planes: 'counts', where: 'safe > 64' },
    };
    for (const [name, options] of Object.entries(jobs))
      for (const extension of ['npy', 'arrow', 'arrows']) {
        const paths = { inputs: join(folder, name), output: join(folder, `${name}.${extension}`) };
        await runInProcess({ ...paths, ...options, onError: 'keep' });
      }
    const script = `${READERS}
for name in ${JSON.stringify(Object.keys(jobs))}:
  expected = np.load(name + ".npy")
  for table in tables(name):
    assert table.columns[-1].type == pa.fixed_shape_tensor(pa.uint8(), expected.shape[1:]), name
    found = [chunk.to_numpy_ndarray() for chunk in table.columns[-1].chunks]
    assert np.array_equal(np.concatenate([expected[:0], *found]), expected), name
flat = np.load("xiangqi.npy").reshape(-1, 270)
assert np.array_equal(pl.read_ipc_stream("xiangqi.arrows")["planes"].ext.storage().to_numpy(), flat)
assert np.array_equal([row[0] for row in duckdb.from_arrow(tables("xiangqi")[0]).select("planes").fetchall()], flat)
print(tables("chess")[0].column_names[-1], tables("parquet")[0].column_names[-1])`;
    expect(await python(script, folder)).toBe('planes result_planes');
  });
});
