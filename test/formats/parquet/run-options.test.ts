// The flags of `run`, with Parquet on either side.

import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Output } from '../../../dist/assembly/abi.js';
import { Core } from '../../../dist/src/engine/core.js';
import { coreModule } from '../../../dist/src/engine/module.js';
import { encodePlan } from '../../../dist/src/engine/plan.js';
import { run } from '../../../dist/src/index.js';
import { WHOLE } from '../../../dist/src/input/dataset.js';
import { openDataset } from '../../../dist/src/input/open.js';
import { readingPlan } from '../../../dist/src/input/reading-plan.js';
import { runTuned } from '../../../dist/src/run/run.js';
import { solveChunk } from '../../../dist/src/run/solve-chunk.js';
import { cellsOf, linesOf, query, typesOf, writeParquet } from '../../support/duckdb.ts';
import { attackmap, generated, runToMemory, scratch } from '../../support/product.ts';

const ROWS = 9000;
const FENS = generated({ rules: 'chess', count: ROWS });
const FEN = FENS.slice(0, FENS.indexOf('\n'));

/** The files that `twins` has made, by their `board`. */
const madeTwins = new Map();

/** A new folder with the same rows as CSV and as five row groups. `board` is the SQL for their boards. */
async function twins(board = 'fen') {
  const folder = scratch(madeTwins.get(board) ?? { 'boards.fen': FENS });
  const parquet = join(folder, 'in.parquet');
  const csv = join(folder, 'in.csv');
  if (!madeTwins.has(board)) {
    const rows = `FROM ${linesOf(join(folder, 'boards.fen'))}`;
    await writeParquet(parquet, `SELECT n, ${board} AS fen, [n % 9] AS list ${rows}`, 'ROW_GROUP_SIZE 2048');
    await query(`COPY (FROM '${parquet}') TO '${csv}'`);
    madeTwins.set(board, { 'in.parquet': readFileSync(parquet), 'in.csv': readFileSync(csv) });
  }
  return { folder, parquet, csv };
}

const SOME_BAD = "CASE WHEN n = 2500 THEN NULL WHEN n % 4000 = 0 THEN 'x' || fen ELSE fen END";

describe('Parquet input', () => {
  test.each([
    [{}],
    [{ columns: ['index', 'list', 'moves', 'n'], where: ['safe<=20'] }],
    [{ to: 'judge' }],
    [{ to: 'npy', planes: ['counts', 'pieces'] }],
    [{ onError: 'keep', field: '2' }],
  ])('gives what CSV gives with %j', async (flags) => {
    const { folder, parquet, csv } = await twins();
    const outputOf = async (input, tuning) => {
      const output = join(folder, 'out');
      const { totals } = await runTuned({ inputs: [input], output, report: `${output}.html`, ...flags }, tuning);
      return [readFileSync(output, 'latin1'), totals.sums, totals.statuses];
    };
    const expected = await outputOf(csv);
    expect(await outputOf(parquet)).toEqual(expected);
    expect(await outputOf(parquet, { chunkBytes: 5000 })).toEqual(expected);
  });

  test('bad rows are numbered from 1, and quoted as the file has them', async () => {
    const { folder, parquet } = await twins(SOME_BAD);
    const output = join(folder, 'out.parquet');
    await expect(run({ inputs: [parquet], output })).rejects.toMatchObject({ code: 'missing-field', line: 2500 });
    expect(existsSync(output)).toBe(false);
    const rejects = join(folder, 'rejects.jsonl');
    await run({ inputs: [parquet], output, rejects, onError: 'skip' });
    const listed = readFileSync(rejects, 'utf8').trim().split('\n').map(JSON.parse);
    expect(listed.map(({ line, index }) => [line, index])).toEqual([2500, 4000, 8000].map((row) => [row, row]));
    expect(listed[1].text).toBe(`x${FENS.split('\n')[3999]}`);
    expect(await query(`SELECT n, fen FROM '${output}'`)).toEqual(
      await query(`SELECT n, fen FROM '${parquet}' WHERE fen NOT LIKE 'x%'`),
    );
    await run({ inputs: [parquet], output, onError: 'keep' });
    expect(await cellsOf(output, 'list(n) FILTER (error IS NOT NULL AND safe IS NULL)')).toEqual([
      ['[2500, 4000, 8000]'],
    ]);
  });

  test.each([['skip'], ['keep']])('more bad rows than one piece may list are all counted with %s', async (onError) => {
    const folder = scratch();
    const sql = `SELECT n, CASE WHEN n % 10 = 0 THEN '${FEN}' ELSE 'x' END AS fen, [n] AS l FROM range(90000) t(n)`;
    const inputs = [await writeParquet(join(folder, 'in.parquet'), sql)];
    const output = join(folder, 'out.parquet');
    const summary = await run({ inputs, output, onError, columns: ['n', 'l', 'index'] });
    expect(summary).toMatchObject({ boards: 9000, rejected: 81000 });
    const matching = await cellsOf(output, `count(*) FILTER ("index" = n + 1 AND l = '[' || n || ']')`);
    expect(matching).toEqual([[String(summary.written)]]);
  });

  test('finds lists of ChessCover rows inside a struct', async () => {
    const folder = scratch();
    const sql = "SELECT 'a' AS id, {'rows': ['UUU', 'UPU', 'UUU'], 'note': 'b'} AS game";
    const inputs = [await writeParquet(join(folder, 'no-extension'), sql)];
    for (const field of [undefined, 'game.rows'])
      expect((await runToMemory({ inputs, field, columns: ['board', 'safe'] })).text).toBe(
        'board,safe\nUUU/UPU/UUU,4\n',
      );
    await run({ inputs, output: join(folder, 'out.npy') });
    expect(readFileSync(join(folder, 'out.npy'), 'latin1')).toContain('(1, 1, 3, 3)');
    await expect(runToMemory({ inputs, field: 'game.x' })).rejects.toThrow(/game\.rows/);
  });

  test('asks when several fields hold boards, and says when none does', async () => {
    const folder = scratch();
    const two = await writeParquet(join(folder, 'two.parquet'), `SELECT '${FEN}' AS a, {'b': '${FEN}'} AS s`);
    await expect(runToMemory({ inputs: [two] })).rejects.toMatchObject({ code: 'ambiguous-input' });
    const none = await writeParquet(join(folder, 'none.parquet'), "SELECT 1 AS a, 'text' AS b");
    await expect(runToMemory({ inputs: [none] })).rejects.toMatchObject({ code: 'not-boards' });
  });

  test('show finds a row', async () => {
    const { parquet } = await twins();
    expect(attackmap(['show', parquet, '--index', '7000']).stdout).toContain(FENS.split('\n')[6999]);
  });
});

describe.each([
  ['parquet', 'parquet'],
  ['parquet', 'csv.gz'],
  ['csv', 'parquet'],
])('%s to %s', (from, to) => {
  const COLUMNS = ['index', 'n', 'list', 'fen', 'safe'];

  test.each([[30_000], [5000]])('is the same for any thread count, in chunks of %i', async (chunkBytes) => {
    const files = await twins(SOME_BAD);
    const output = join(files.folder, `out.${to}`);
    const bytesWith = async (threads, onlyWorkers) => {
      await runTuned({ inputs: [files[from]], output, threads, onError: 'keep' }, { chunkBytes, onlyWorkers });
      return readFileSync(output);
    };
    const expected = await bytesWith(1, false);
    expect((await bytesWith(2, false)).equals(expected)).toBe(true);
    expect((await bytesWith(4, true)).equals(expected)).toBe(true);
  });

  test.each([[2], [3], [11]])('in %i shards has the rows of the whole run', async (count) => {
    const files = await twins();
    const rowsOf = async (shard) => {
      const output = join(files.folder, `out.${to}`);
      await run({ inputs: [files[from]], output, shard, columns: COLUMNS });
      return to === 'parquet'
        ? cellsOf(output)
        : String(gunzipSync(readFileSync(output)))
            .split('\n')
            .slice(1, -1);
    };
    const parts = [];
    for (let index = 0; index < count; index++) parts.push(await rowsOf(`${index}/${count}`));
    expect(parts.flat()).toEqual(await rowsOf(undefined));
    expect(Math.max(...parts.map((rows) => rows.length))).toBeLessThan(ROWS / count + 2048);
  });

  test('resumes to the bytes of an unbroken run, and then has nothing to do', async () => {
    const files = await twins(SOME_BAD);
    const output = join(files.folder, `out.${to}`);
    const warnings = [];
    const options = { inputs: [files[from]], threads: 1, onError: 'skip', columns: COLUMNS };
    const tuning = { chunkBytes: 5000, checkpointMilliseconds: 0 };
    await runTuned({ ...options, output: join(files.folder, `whole.${to}`) }, tuning);
    const resumed = { ...options, output, resume: true, onWarning: (message) => warnings.push(message) };
    // Too many bad records stop it at a known row, and a higher limit is not a change of options.
    await expect(runTuned({ ...resumed, maxErrors: 2 }, tuning)).rejects.toMatchObject({ code: 'too-many-errors' });
    expect(readdirSync(files.folder).some((name) => name.includes('out.'))).toBe(to !== 'parquet');
    const { summary } = await runTuned(resumed, tuning);
    expect(warnings.some((message) => message.includes('resuming after'))).toBe(to !== 'parquet');
    expect(summary).toMatchObject({ boards: ROWS - 3, rejected: 3 });
    expect(readFileSync(output).equals(readFileSync(join(files.folder, `whole.${to}`)))).toBe(true);
    await runTuned(resumed, tuning);
    expect(warnings).toContainEqual(expect.stringContaining('an earlier run had finished'));
  });
});

describe('Parquet output', () => {
  test('goes to standard output as it goes to a file', async () => {
    const { folder, parquet } = await twins();
    await run({ inputs: [parquet], output: join(folder, 'out.parquet') });
    const { bytes } = attackmap(['run', parquet, '--to', 'parquet']);
    expect(bytes.equals(readFileSync(join(folder, 'out.parquet')))).toBe(true);
  });

  test('joins inputs whose fields are in another order, and names types that differ', async () => {
    const folder = scratch({ 'c.csv': `fen,n\n${FEN},3\n` });
    const write = (name, columns, ...options) => writeParquet(join(folder, name), `SELECT ${columns}`, ...options);
    const a = await write('a.parquet', `1 AS n, '${FEN}' AS fen`);
    const b = await write('b.parquet', `'${FEN}' AS fen, 2 AS n`, 'COMPRESSION zstd');
    const wide = await write('wide.parquet', `3::BIGINT AS n, '${FEN}' AS fen`);
    const output = join(folder, 'out.parquet');
    await run({ inputs: [a, b], output, columns: ['n', 'file'] });
    expect(await query(`FROM '${output}'`)).toEqual([
      [1, a],
      [2, b],
    ]);
    await expect(run({ inputs: [a, wide], output })).rejects.toThrow(/n.? is int64, not int32/);
    await expect(run({ inputs: [a, join(folder, 'c.csv')], output })).rejects.toThrow(/is string, not int32/);
    const { text } = await runToMemory({ inputs: [a, join(folder, 'c.csv'), wide], columns: ['n'] });
    expect(text).toBe('n\n1\n3\n3\n');
  });

  test('a required column stays so, unless another input could bring nulls', async () => {
    const columnData = [
      { name: 'n', data: [1, 2], type: 'INT32', nullable: false },
      { name: 'fen', data: [FEN, FEN], type: 'STRING', nullable: false },
    ];
    const folder = scratch({ 'in.parquet': Buffer.from(parquetWriteBuffer({ columnData })) });
    const [input, output] = [join(folder, 'in.parquet'), join(folder, 'out.parquet')];
    for (const onError of ['fail', 'skip']) {
      await run({ inputs: [input], output, onError });
      expect(await query(`SELECT repetition_type FROM parquet_schema('${output}') WHERE name = 'n'`)).toEqual([
        ['REQUIRED'],
      ]);
      expect(await cellsOf(output, 'n, fen')).toEqual(await cellsOf(input));
    }
    const nulls = await writeParquet(join(folder, 'nulls.parquet'), `SELECT NULL::INTEGER AS n, '${FEN}' AS fen`);
    await run({ inputs: [input, nulls], output, columns: ['n'] });
    expect(await query(`FROM '${output}'`)).toEqual([[1], [2], [null]]);
  });

  test('into a folder, jobs that share a thread keep their rows apart', async () => {
    const folder = scratch();
    const inputs = [];
    for (const n of [1, 2, 3, 4])
      inputs.push(
        await writeParquet(join(folder, `${n}.parquet`), `SELECT '${FEN}' AS fen, [${n}] AS l FROM range(50000)`),
      );
    await run({ inputs, output: `${folder}/out/`, to: 'parquet', threads: 2 });
    for (const n of [1, 2, 3, 4])
      expect(await query(`SELECT l, count(*) FROM '${folder}/out/${n}.parquet' GROUP BY l`)).toEqual([
        [`[${n}]`, '50000'],
      ]);
  });

  test('without rows still has its columns', async () => {
    const { folder, parquet } = await twins();
    const output = join(folder, 'out.parquet');
    const noRows = await writeParquet(join(folder, 'none.parquet'), `FROM '${parquet}' LIMIT 0`);
    const noBytes = join(folder, 'empty.parquet');
    writeFileSync(noBytes, '');
    for (const [options, types] of [
      [
        { inputs: [parquet], where: ['safe>64'] },
        { n: 'BIGINT', status: 'VARCHAR' },
      ],
      [{ inputs: [noRows] }, { n: 'BIGINT', safe: 'INTEGER' }],
      [
        { inputs: [noBytes], from: 'parquet' },
        { board: 'VARCHAR', safe: 'INTEGER' },
      ],
    ]) {
      await run({ ...options, output });
      expect([await typesOf(output), await cellsOf(output)]).toMatchObject([types, []]);
      expect((await runToMemory({ inputs: [output] })).summary.boards).toBe(0);
    }
    expect((await run({ inputs: [noRows, parquet, noBytes], output })).written).toBe(ROWS);
  });
});

test('a thread hears of an abort inside a row group', async () => {
  const sql = `SELECT '${FEN}' AS fen, range(n % 40) AS l FROM range(120000) t(n)`;
  const path = await writeParquet(join(scratch(), 'in.parquet'), sql);
  const stopper = new AbortController();
  const dataset = await openDataset({ path, size: statSync(path).size }, { hints: {}, signal: stopper.signal });
  onTestFinished(() => dataset.close());
  const { value: chunk } = await dataset.chunks(WHOLE, 1 << 20).next();
  const plan = encodePlan({ ...readingPlan(dataset.layout), output: Output.Values, cells: [{ source: 1 }] });
  const task = { plan, body: chunk.body, isLast: true };
  setImmediate(() => stopper.abort(new Error('stop')));
  await expect(solveChunk(new Core(coreModule()), task, stopper.signal).next()).rejects.toThrow('stop');
});
