// Our Parquet, as pandas, pyarrow and polars read it.

import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runTuned } from '../../../dist/src/run/run.js';
import { corpusPath, describeCorpus } from '../../support/corpus.ts';
import { attackmap, generated, runToMemory, scratch } from '../../support/product.ts';
import { describePython, sharedPython } from '../../support/python.ts';

const MODULES = ['pandas', 'pyarrow', 'polars'];
const FENS = generated({ rules: 'chess', count: 600 });
const python = sharedPython();

function inPython(folder, script) {
  const preamble = `import datetime, decimal, pandas as pd, polars as pl, pyarrow as pa, pyarrow.parquet as pq
from pandas.testing import assert_frame_equal as same_frame
from polars.testing import assert_frame_equal as same_polars
fens = open("in.fen").read().splitlines()
n = len(fens)
`;
  return python(preamble + script, folder);
}

/** Runs each job, named by its output, and returns their warnings. `rows` cuts row groups into slices. */
async function runAll(folder, jobs) {
  const warnings = {};
  for (const [name, { inputs, rows, ...options }] of Object.entries(jobs)) {
    warnings[name] = [];
    const onWarning = (message) => warnings[name].push(message);
    await runTuned(
      { inputs: inputs.map((input) => join(folder, input)), output: join(folder, name), onWarning, ...options },
      rows ? { chunkBytes: rows * 8 } : {},
    );
  }
  return warnings;
}

const FRAME = `frame = pd.DataFrame({
  "fen": fens,
  "think": pd.to_timedelta(range(n), unit="s").as_unit("s"),
  "month": pd.period_range("2020-01", periods=n, freq="M"),
  "at": pd.date_range("2024-01-01", periods=n, tz="Asia/Shanghai"),
  "level": pd.Categorical([["mid", "top", None, "low"][i % 4] for i in range(n)], ["low", "unused", "mid", "top"], True),
  "many": pd.Categorical([str(i * 7 % 300) for i in range(n)], [str(i) for i in range(300)]),
  "elo": pd.array([2**60 + i if i % 3 else None for i in range(n)], "Int64"),
  "won": pd.array([[True, False, None][i % 3] for i in range(n)], "boolean"),
  "n": range(n),
})
`;

describePython('with pandas, pyarrow and polars', MODULES, () => {
  test('integer results are exact, with nulls or without, also in a folder whose first file has none', async () => {
    const folder = scratch({ 'in.fen': FENS, 'parts/a.fen': FENS, 'parts/b.fen': `${FENS}8/8 w - - 0 1\n${FENS}` });
    const kept = { inputs: ['parts'], onError: 'keep', columns: ['index', 'safe', 'moves', 'white_attacks', 'status'] };
    await runAll(folder, {
      'out.parquet': kept,
      'out/': { ...kept, to: 'parquet' },
      'out.csv': kept,
      'plain.parquet': { inputs: ['in.fen'] },
    });
    const printed = await inPython(
      folder,
      `import csv
rows = list(csv.DictReader(open("out.csv")))
for path, files in [("out.parquet", "out.parquet"), ("out", "out/*.parquet")]:
  frame = pd.read_parquet(path)
  for name in ["index", "safe", "moves", "white_attacks"]:
    wanted = [int(row[name], 0) if row[name] else None for row in rows]
    assert [None if pd.isna(value) else value for value in frame[name].astype(object)] == wanted, name
    assert pq.read_table(path)[name].to_pylist() == wanted == pl.read_parquet(files)[name].to_list()
print(*frame.dtypes[:4], frame.safe.isna().sum(), pd.read_parquet("plain.parquet").white_attacks.dtype)
assert frame.status.dtype == pd.read_parquet("plain.parquet").status.dtype`,
    );
    expect(printed).toBe('int64 Int32 Int32 UInt64 1 uint64');
  });

  test("a frame's types and index come through, however its rows and columns are picked", async () => {
    const folder = scratch({ 'in.fen': FENS });
    await inPython(
      folder,
      `${FRAME}
frame.index = pd.RangeIndex(1000, 1000 + 2 * n, 2, name="game")
frame.to_parquet("range.parquet", row_group_size=200)
frame[:250].to_parquet("head.parquet")
frame[250:].to_parquet("tail.parquet", index=True)
frame.set_index(["at", "n"]).to_parquet("levels.parquet")
frame.rename_axis(None).to_parquet("unnamed.parquet")`,
    );
    const where = ['index>100', 'safe<25'];
    const warnings = await runAll(folder, {
      'whole.parquet': { inputs: ['range.parquet'] },
      'sliced.parquet': { inputs: ['range.parquet'], rows: 70 },
      'some.parquet': { inputs: ['range.parquet'], where },
      'none.parquet': { inputs: ['range.parquet'], where: ['safe>64'] },
      'shard.parquet': { inputs: ['range.parquet'], shard: '2/3' },
      'merged.parquet': { inputs: ['head.parquet', 'tail.parquet'] },
      'picked.parquet': { inputs: ['range.parquet'], columns: ['safe', 'month', 'level', 'game'], where },
      'two-levels.parquet': { inputs: ['levels.parquet'], where },
      'one-level.parquet': { inputs: ['levels.parquet'], columns: ['think', 'at'] },
      'renumbered.parquet': { inputs: ['unnamed.parquet'], where },
    });
    expect(Object.values(warnings).flat()).toEqual([]);
    await inPython(
      folder,
      `given = pd.read_parquet("range.parquet")
def check(name, wanted):
  same_frame(pd.read_parquet(name + ".parquet")[wanted.columns], wanted, obj=name)
some = given[(given.n >= 100) & (pd.read_parquet("whole.parquet").safe < 25)]
assert 0 < len(some) < 400
for name in ["whole", "sliced", "merged"]: check(name, given)
check("some", some)
check("shard", given[400:])
check("picked", some[["month", "level"]])
check("two-levels", some.set_index(["at", "n"]))
check("one-level", given.set_index("at")[["think"]])
check("renumbered", some.reset_index(drop=True))
assert pd.read_parquet("none.parquet").month.dtype == given.month.dtype
assert "game" not in pq.read_schema("whole.parquet").names
for name in ["whole", "sliced"]:
  same_polars(pl.read_parquet(name + ".parquet").select(*given), pl.read_parquet("range.parquet"))
  assert list(pq.read_schema(name + ".parquet"))[:9] == list(pq.read_schema("range.parquet"))`,
    );
  });

  test('each position of a game keeps its place in a named range', async () => {
    const folder = scratch({ 'in.fen': FENS });
    await inPython(
      folder,
      'pd.DataFrame({"line": ["e4 e5", "d4"]}, pd.RangeIndex(10, 12, name="game")).to_parquet("games.parquet")',
    );
    await runAll(folder, { 'out.parquet': { inputs: ['games.parquet'] } });
    await inPython(folder, 'assert list(pd.read_parquet("out.parquet").reset_index().game) == [10, 10, 10, 11, 11]');
  });

  test("polars' own types come through, and its widest integers are digits in text", async () => {
    const folder = scratch({ 'in.fen': FENS });
    await inPython(
      folder,
      `pl.DataFrame({
  "fen": fens,
  "signed": pl.Series([None] + [-2**127 + i for i in range(1, n)], dtype=pl.Int128),
  "unsigned": pl.Series([2**128 - 1 - i for i in range(n)], dtype=pl.UInt128),
  "level": pl.Series(["top", "low"] * (n // 2), dtype=pl.Enum(["low", "mid", "top"])),
  "kind": pl.Series(["b", "a"] * (n // 2), dtype=pl.Categorical),
  "think": [datetime.timedelta(seconds=i) for i in range(n)],
  "list": pl.Series([[-i] for i in range(n)], dtype=pl.List(pl.Int128)),
}).write_parquet("in.parquet", compression="lz4")`,
    );
    await runAll(folder, {
      'whole.parquet': { inputs: ['in.parquet'] },
      'twice.parquet': { inputs: ['in.parquet', 'whole.parquet'], columns: ['signed', 'level', 'kind'] },
      'some.parquet': { inputs: ['in.parquet'], where: ['index>1'] },
      'out.csv': { inputs: ['in.parquet'], columns: ['signed', 'unsigned', 'list'] },
    });
    expect(readFileSync(join(folder, 'out.csv'), 'utf8').split('\n')[2]).toBe(
      `${-(2n ** 127n) + 1n},${2n ** 128n - 2n},[-1]`,
    );
    await inPython(
      folder,
      `given = pl.read_parquet("in.parquet").drop("list")
same_polars(pl.read_parquet("whole.parquet").select(given.columns), given)
same_polars(pl.read_parquet("some.parquet").select(given.columns), given[1:])
same_polars(pl.read_parquet("twice.parquet"), pl.concat([given, given]).select("signed", "level", "kind"))`,
    );
  });

  test('a merge says only what all its inputs say, but for those that have only nulls', async () => {
    const folder = scratch({ 'in.fen': FENS });
    await inPython(
      folder,
      `${FRAME}
frame.to_parquet("a.parquet")
frame.assign(think=frame.think.dt.as_unit("ms"), elo=7, many=pd.Categorical(["x"] * n)).to_parquet("b.parquet")
frame.assign(**{name: None for name in frame.columns[1:]}).to_parquet("nulls.parquet")
pq.write_table(pa.table({
  "fen": fens, "u": pa.array([7] * n, pa.uint8()), "day": [datetime.date(2020, 1, 2)] * n, "f": [0.5] * n,
  "d": [decimal.Decimal("1.50")] * n, "t": [datetime.time(1, 2)] * n, "b": [b"x"] * n, "yes": [True] * n,
  "at": pa.array([5] * n, pa.timestamp("ms", "UTC")), "id": pa.array([b"ab"] * n, pa.binary(2)),
}), "flat.parquet")
flat = pq.read_table("flat.parquet")
pq.write_table(pa.table({"fen": fens, "s": flat.drop_columns("fen").to_struct_array()}), "struct.parquet")`,
    );
    const warnings = await runAll(folder, {
      'ab.parquet': { inputs: ['b.parquet', 'a.parquet'] },
      'nulls-first.parquet': { inputs: ['nulls.parquet', 'a.parquet'] },
      'nulls-last.parquet': { inputs: ['a.parquet', 'nulls.parquet'] },
      'paths.parquet': {
        inputs: ['struct.parquet'],
        columns: 'u day f d t b yes at id'.split(' ').map((name) => `s.${name}`),
      },
    });
    expect(Object.values(warnings).flat()).toEqual([expect.stringMatching(/"think" different units/)]);
    await inPython(
      folder,
      `given, both = pd.read_parquet("a.parquet"), pd.read_parquet("ab.parquet")
assert both.think.dtype == "int64" and both.many.dtype == "category" and list(both.many[n - 1:n + 2]) == ["x", "0", "7"]
same_frame(both[n:].reset_index()[["month", "at", "level", "elo"]], given[["month", "at", "level", "elo"]])
for name, start in [("nulls-first", n), ("nulls-last", 0)]:
  found = pd.read_parquet(name + ".parquet")[given.columns]
  same_frame(found[start:start + n].reset_index(drop=True), given.astype({"n": "Int64"}))
  assert found.isna().sum()["n"] == n == pl.read_parquet(name + ".parquet")["month"].null_count()
flat = pq.read_table("flat.parquet").drop_columns("fen")
assert pq.read_table("paths.parquet").rename_columns(flat.column_names).equals(flat)
same_polars(pl.read_parquet("paths.parquet").rename(lambda name: name[2:]), pl.read_parquet("flat.parquet").drop("fen"))`,
    );
  });

  describeCorpus("the corpus's forms", () => {
    test('give the rows and the types that pandas and polars read in them', async () => {
      const folder = scratch({ 'in.fen': '' });
      cpSync(corpusPath('forms'), join(folder, 'forms'), { recursive: true });
      const parts = [
        'all-null-column',
        'spark-temporary',
        'polars-lz4.parquet',
        'pandas-duration-period-index.parquet',
      ];
      await runAll(folder, {
        ...Object.fromEntries(parts.map((name) => [name, { inputs: [`forms/${name}`], to: 'parquet' }])),
        'hive.parquet': { inputs: ['forms/hive-partitions'], columns: ['fen', 'result'] },
        'int128.parquet': { inputs: ['forms/polars-int128.parquet'] },
        'masks.parquet': { inputs: ['forms/null-mask.fen'], onError: 'keep' },
        'parts/': { inputs: ['forms/empty-first-part'], to: 'parquet' },
      });
      await inPython(
        folder,
        `for name in ${JSON.stringify(parts)}:
  given = pd.read_parquet("forms/" + name)
  same_frame(pd.read_parquet(name)[given.columns], given, obj=name)
assert pd.read_parquet("hive.parquet").values.tolist() == pd.read_parquet("forms/hive-partitions")[["fen", "result"]].values.tolist()
same_polars(pl.read_parquet("int128.parquet").select("fen", "h"), pl.read_parquet("forms/polars-int128.parquet"))
masks = pd.read_parquet("masks.parquet").white_attacks
assert masks.hasnans and masks.dropna().tolist() == pq.read_table("masks.parquet")["white_attacks"].drop_null().to_pylist()
assert pd.read_parquet("parts").status.count() == 6 == pl.read_parquet("parts/*.parquet")["status"].count()`,
      );
    });
  });
});

describeCorpus("the corpus's forms", () => {
  test.each([
    ['all-null-column', 12],
    ['spark-temporary', 6],
    ['hive-partitions', 6],
    ['polars-lz4.parquet', 6],
  ])('%s has %i rows', async (name, rows) => {
    const { summary } = await runToMemory({ inputs: [corpusPath(`forms/${name}`)], to: 'parquet' });
    expect(summary.written).toBe(rows);
  });

  // In a new process, which has not loaded the writer's parts of apache-arrow.
  test("polars' Int128 is digits in CSV", () => {
    const { stdout } = attackmap(['run', corpusPath('forms/polars-int128.parquet'), '--columns=h']);
    expect(stdout).toBe('h\n1\n2\n3\n4\n5\n6\n');
  });
});
