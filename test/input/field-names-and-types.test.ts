// Naming the fields of an input, giving them types, and having very many.
import { describe, expect, it } from 'vitest';
import { Output } from '../../dist/assembly/abi.js';
import { encodePlan } from '../../dist/src/engine/plan.js';
import { sharedCore } from '../../dist/src/engine/shared-core.js';
import { ValuesReader } from '../../dist/src/engine/values.js';
import { detect } from '../../dist/src/input/detect/detect.js';
import { Sample } from '../../dist/src/input/detect/sample.js';
import { readingPlan } from '../../dist/src/input/reading-plan.js';
import { Random, times } from '../support/random.js';
import { failureOf, linesOf, rowsOf, runOn } from '../support/rows.js';
import { MATE, ROOK } from '../support/samples.js';

describe('a dotted path', () => {
  it('leads where it does in the parsed record', async () => {
    const random = new Random(10);
    const keys = ['a', 'ab', '0', '1', 'é"', 'x y'];
    const randomValue = (depth) => {
      const kind = random.between(0, depth ? 3 : 1);
      if (kind < 2) return random.pick([null, true, -1.5, '', 'a,]}', 'line\nbreak\\', [], {}]);
      const members = keys.filter(() => random.between(0, 3)).map((key) => [key, randomValue(depth - 1)]);
      return kind === 2 ? members.map(([, value]) => value) : Object.fromEntries(members);
    };
    const records = times(300, () => ({ fen: ROOK, v: randomValue(3) }));
    const paths = keys.flatMap((first) => [
      ['v', first],
      ...keys.flatMap((second) => [
        ['v', first, second],
        ['v', first, second, '1'],
      ]),
    ]);
    const follow = (record, path) =>
      path.reduce((value, key) => (typeof value === 'object' ? value?.[key] : null) ?? null, record);
    const expected = records.map((record) =>
      Object.fromEntries(paths.map((path) => [path.join('.'), follow(record, path)])),
    );
    const columns = paths.map((path) => path.join('.')).filter((name) => expected.some((row) => row[name] !== null));
    expect(columns.length).toBeGreaterThan(50);
    const written = expected.map((row) => Object.fromEntries(columns.map((name) => [name, row[name]])));
    for (const text of [records.map((record) => JSON.stringify(record)).join('\n'), JSON.stringify(records, null, 1)])
      expect(await rowsOf(text, { columns })).toEqual(written);
  });

  it('gives way to a key that spells it, and goes through keys with dots', async () => {
    const text = `{"fen":"${ROOK}","a":{"b":1,"c.d":{"e":"x\\u00e9"}},"a.b":2}`;
    expect((await runOn(text, { columns: 'a.b,a.c.d.e' })).text).toBe('a.b,a.c.d.e\n2,xé\n');
  });

  it('must be in the sample, unless more records follow', async () => {
    const line = `{"fen":"${ROOK}"}\n`;
    expect((await failureOf(line, { columns: 'a.0' })).code).toBe('usage');
    const { text, warnings } = await runOn(`${line.repeat(9000)}{"fen":"${ROOK}","a":[5]}`, { columns: 'a.0' });
    expect([linesOf(text).at(-1), warnings.length]).toEqual(['5', 1]);
  });
});

describe('an EPD opcode', () => {
  const text = `${`${ROOK}\n`.repeat(40)}${ROOK} bm Rh8+ Kd2; id "a; b";c9 "1" "2"; bm no\n${MATE} ;D1 0 ;noop; moves 3\n`;

  it('names a field', async () => {
    expect((await rowsOf(text, { columns: 'bm,id,c9,D1,noop,input_moves', types: 'auto' })).slice(39)).toEqual([
      { bm: null, id: null, c9: null, D1: null, noop: null, input_moves: null },
      { bm: 'Rh8+ Kd2', id: 'a; b', c9: '"1" "2"', D1: null, noop: null, input_moves: null },
      { bm: null, id: null, c9: null, D1: 0, noop: '', input_moves: 3 },
    ]);
  });

  it('is written only when asked for, and must be there', async () => {
    expect((await runOn(text)).text).toMatch(/^board,safe,/);
    expect(await failureOf(text, { columns: 'am' })).toMatchObject({
      code: 'usage',
      message: expect.stringContaining('"bm"'),
    });
  });
});

describe('--types', () => {
  const tableOf = (values) => `n,fen\n${values.map((value) => `${value},${ROOK}\n`).join('')}`;
  const typed = async (values, types) =>
    (await rowsOf(tableOf(values), { types, columns: 'n', onError: 'keep' })).map(({ n, error }) => error ?? n);

  /** The numbers as they go to Parquet. */
  function stored(values, numberType, read) {
    const bytes = Buffer.from(tableOf(values));
    const layout = detect(new Sample('table', bytes, true), {});
    const core = sharedCore();
    core.setPlan(encodePlan({ ...readingPlan(layout), output: Output.Values, cells: [{ source: 0, numberType }] }));
    core.input(bytes.length - layout.dataStart).set(bytes.subarray(layout.dataStart));
    const rows = new ValuesReader(core.processFirst().output);
    return values.map(() => {
      rows.nextRow();
      return rows.nextCell() ? rows.view[read](rows.start, true) : null;
    });
  }

  it('makes numbers of what fits, null of what is unknown, and bad records of the rest', async () => {
    expect(await typed(['+5', ' -07 ', '1800.0', '', '?'], 'n:int')).toEqual([5, -7, 1800, null, null]);
    expect(await typed(['.5', '-1.', '00.10', '1.e3', '2E-2', 'nan'], 'n:float')).toEqual([
      0.5,
      -1,
      0.1,
      1000,
      0.02,
      null,
    ]);
    const neither = ['-', '.', '1e', 'e1', '1 2', '0x10', '1.2.3', '"1,5"', '--1', 'infinit'];
    for (const [type, wrong] of [
      ['int', [...neither, '1.5', '1e3', 'nan', '9223372036854775808']],
      ['float', neither],
    ])
      expect(await typed(['1', ...wrong], `n:${type}`)).toEqual([1, ...wrong.map(() => 'bad-number')]);
    expect((await failureOf(tableOf(['1', 'n/a']), { types: 'n:int' })).message).toContain(':3: "n/a" is not an int');
  });

  it('stores each number exactly', () => {
    const random = new Random(11);
    const digits = (most) => times(random.between(1, most), () => random.between(0, 9)).join('');
    const exponent = () => random.pick(['', '', `e${random.between(-330, 310)}`]);
    const floats = times(3000, () => `${random.pick(['', '-'])}${digits(9)}.${digits(12)}${exponent()}`);
    const all = [...floats, '-Infinity', 'NaN', '-0', '7'];
    expect(stored([...all, '?'], 'float', 'getFloat64')).toEqual([...all.map(Number), null]);
    const integers = [...times(500, () => digits(18)), '9223372036854775807', '-9223372036854775808'];
    expect(stored(integers, 'int', 'getBigInt64')).toEqual(integers.map(BigInt));
  });

  it.each([
    [
      ['1', '-2', '', '?'],
      [1, -2, null, null],
    ],
    [
      ['1', '2.5'],
      [1, 2.5],
    ],
    [
      ['00008', '12345'],
      ['00008', '12345'],
    ],
    [
      ['1', '99999999999999999999'],
      ['1', '99999999999999999999'],
    ],
    [
      ['', ''],
      ['', ''],
    ],
    [
      [...times(100, () => '1'), 'x'],
      [...times(100, () => '1'), 'x'],
    ],
  ])('judges by the whole sample (%#)', async (values, expected) => {
    expect(await typed(values, 'auto')).toEqual(expected);
  });

  it('takes the strings and numbers of JSON, and leaves out what a record lacks', async () => {
    const text = `{"fen":"${ROOK}","n":"12","e":{"cp":3}}\n{"fen":"${ROOK}","e":{"cp":"4"}}\n`;
    expect((await rowsOf(text, { types: 'auto' })).map(({ n }) => n)).toEqual([12, undefined]);
    expect(await rowsOf(text, { types: 'auto', columns: 'e.cp' })).toEqual([{ 'e.cp': 3 }, { 'e.cp': 4 }]);
  });

  it.each([{ types: 'n' }, { types: 'n:date' }, { types: 'm:int' }, { types: 'auto', to: 'judge' }])(
    'refuses %j',
    async (options) => {
      expect(await failureOf(tableOf([1]), options)).toMatchObject({
        code: 'usage',
        message: expect.stringContaining('--types'),
      });
    },
  );
});

describe('a very wide input', () => {
  const WIDTH = 50_000;
  const tableOf = (nameOf) => `fen,${times(WIDTH, nameOf)}\n${ROOK},${times(WIDTH, String)}\n`;

  it.each([
    ['different names', (index) => `c${index}`, `c${WIDTH - 1}`],
    ['one name', () => 'c', `c_${WIDTH}`],
    ["a result's name", () => 'safe', `input_safe_${WIDTH}`],
  ])('keeps each column of a table with %s', async (_, nameOf, last) => {
    const [row] = await rowsOf(tableOf(nameOf));
    expect(Object.keys(row)).toHaveLength(WIDTH + 5);
    expect(row[last]).toBe(String(WIDTH - 1));
  });

  it('finds each key of JSON in any order', async () => {
    const members = times(WIDTH, (index) => `"k${index}":${index}`);
    const text = [members, members.toReversed()].map((some) => `{"fen":"${ROOK}",${some}}\n`).join('');
    const [, first, second] = linesOf((await runOn(text)).text);
    expect(first).toContain(`${ROOK},${times(WIDTH, String)},`);
    expect(second).toBe(first);
  });

  it('gets short messages', async () => {
    const text = tableOf((index) => (index ? `c${index}` : 'x'.repeat(100_000)));
    for (const options of [{ columns: 'y'.repeat(100_000) }, { field: 'y' }, { side: 'y' }, { types: 'y:int' }])
      expect((await failureOf(text, options)).message).toMatch(/^.{1,1200} more\)?$/);
  });

  it('is refused past the limit', async () => {
    const { code, message } = await failureOf(`fen${',c'.repeat(1 << 20)}\n${ROOK}\n`);
    expect([code, message]).toEqual(['record-too-large', expect.stringContaining('1,048,576 fields')]);
  });
});
