// Expressions that compile, but may not do what their author expects.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { query } from '../support/duckdb.js';
import { runToMemory, scratch } from '../support/product.js';
import { rowsOf, runOn } from '../support/rows.js';
import { ROOK } from '../support/samples.js';

it('writes a whole number as empty in every format when 64 bits cannot hold it', async () => {
  const add = ['a=index * 9223372036854774784', 'b=a + 1024', 'c=-b * 2', 'd=b / 1'];
  const options = { add, columns: 'a,b,c,d' };
  const row = { a: 2 ** 63 - 1024, b: null, c: null, d: 2 ** 63 };
  expect(await rowsOf(ROOK, options)).toEqual([row]);
  const [, cells] = (await runOn(ROOK, options)).text.split('\n');
  expect(cells.split(',').map((cell) => (cell ? Number(cell) : null))).toEqual(Object.values(row));
  const output = join(scratch(), 'out.parquet');
  await runOn(ROOK, { ...options, output });
  expect(await query(`SELECT a::DOUBLE AS a, b, c, d FROM '${output}'`)).toEqual([Object.values(row)]);
});

it.each([
  [String.raw`"C:\data"`, 'C:data', [String.raw`\d in`]],
  [String.raw`'C:\books'`, 'C:\books', [String.raw`\b in`]],
  [String.raw`"\\d \" \' \t \n \r"`, '\\d " \' \t \n \r', []],
])('warns of any unknown escape in %s', async (literal, value, warnings) => {
  const result = await runOn(ROOK, { add: `x=${literal}`, columns: 'x', to: 'jsonl' });
  expect(JSON.parse(result.text).x).toBe(value);
  expect(result.warnings).toEqual(warnings.map((words) => expect.stringContaining(words)));
});

describe('a field that is used as a number', () => {
  const records = [
    { Elo: '?', TimeControl: '600+5' },
    { Elo: '1500', TimeControl: '60+0' },
  ];
  const csv = `Elo,fen,TimeControl\n${records.map(({ Elo, TimeControl }) => `${Elo},${ROOK},${TimeControl}\n`).join('')}`;
  const texts = {
    csv,
    json: JSON.stringify(records.map((record) => ({ ...record, fen: ROOK }))),
    pgn: records
      .map(({ Elo, TimeControl }) => `[Elo "${Elo}"]\n[TimeControl "${TimeControl}"]\n\n1. e4 e5 *\n\n`)
      .join(''),
  };
  const where = 'Elo > 1000 or TimeControl < 180';
  const warning = expect.stringMatching(/TimeControl is used as a number.* 2 records.*"600\+5"/);

  it.each(Object.keys(texts))('gives a warning if it never is one in %s, and no row is lost', async (format) => {
    const { warnings, text } = await runToMemory({ data: texts[format], where, columns: 'index' });
    expect([warnings, text]).toEqual([[warning], expect.stringMatching(/^index\n(?:2\n)+$/)]);
  });

  it('gives that warning for Parquet too', async () => {
    const output = join(scratch(), 'in.parquet');
    await runOn(csv, { output });
    const { warnings, text } = await runToMemory({ inputs: output, where, columns: 'index' });
    expect([warnings, text]).toEqual([[warning], 'index\n2\n']);
  });

  it.each([
    [{ add: 'x=TimeControl + 1' }, [warning]],
    [{ rejectIf: 'TimeControl > Elo' }, [warning]],
    [{ where: 'Round > 3' }, [expect.stringMatching(/Round .* empty/)]],
    [{ where: ['TimeControl == "60+0"', 'TimeControl!=600+5', 'TimeControl > "5+"'] }, []],
  ])('is looked for in %j', async (options, warnings) => {
    expect((await runOn(texts.pgn, options)).warnings).toEqual(warnings);
  });
});

it('applies a --where on fields alone before --reject-if, and any other after it', async () => {
  const run = (where) => runOn(`fen,n\n${ROOK},1\n${ROOK},2\n`, { where, rejectIf: 'n == 1', onError: 'skip' });
  expect((await run('n > 1')).summary).toMatchObject({ written: 1, rejected: 0 });
  expect((await run('n > 1 and safe > 0')).summary).toMatchObject({ written: 1, rejected: 1 });
});
