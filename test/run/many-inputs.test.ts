import { linkSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { cpuQuota } from '../../dist/src/platform/cores.js';
import { asLines, asZstd, fens, listing, runInProcess, textOf } from '../support/jobs.js';
import { attackmap, runToMemory, scratch } from '../support/product.js';

const [FEN] = fens(1);
const each = (...names) => Object.fromEntries(names.map((name) => [name, `${FEN}\n`]));

async function filesRead(folder, ...inputs) {
  const { text } = await runToMemory({ inputs: inputs.map((input) => `${folder}/${input}`), columns: 'file' });
  return text.replaceAll(`${folder}/`, '').trim().split('\n').slice(1);
}

describe('finding inputs', () => {
  test('a folder gives its known, visible files in order, at any depth', async () => {
    const folder = scratch(
      each(
        'b.fen',
        'a/z.EPD',
        'a/b/c.txt',
        'B.fen',
        '10.fen',
        '9.fen',
        '.h.fen',
        '.git/x.fen',
        'notes.md',
        '_summary.json',
      ),
    );
    expect(await filesRead(folder, '')).toEqual(['10.fen', '9.fen', 'B.fen', 'a/b/c.txt', 'a/z.EPD', 'b.fen']);
  });

  test('operands keep their order, and each glob is sorted', async () => {
    const folder = scratch(each('z.data', 'x/2.fen', 'x/1.fen', 'x/y/3.fen', 'x/4.txt', '[a].fen'));
    expect(await filesRead(folder, 'z.data', 'x/**/*.fen', '[a].fen')).toEqual([
      'z.data',
      'x/1.fen',
      'x/2.fen',
      'x/y/3.fen',
      '[a].fen',
    ]);
  });

  test('links are followed, but not round in a circle', async () => {
    const folder = scratch(each('in/a.fen', 'other/b.fen'));
    symlinkSync('.', join(folder, 'in/loop'));
    symlinkSync('../other', join(folder, 'in/more'));
    expect(await filesRead(folder, 'in')).toEqual(['in/a.fen', 'in/more/b.fen']);
    expect(await filesRead(folder, 'in/**/*.fen')).toEqual(['in/a.fen', 'in/more/b.fen']);
  });

  test.runIf(process.platform === 'linux').each(['file', 'file/*.fen', 'folder'])(
    'a name that is not UTF-8 is not passed over in %s',
    async (input) => {
      const folder = scratch(each('file/a.fen', 'folder/a.fen'));
      const latin1 = (path) => Buffer.concat([Buffer.from(folder), Buffer.from(path, 'latin1')]);
      writeFileSync(latin1('/file/é.fen'), FEN);
      mkdirSync(latin1('/folder/é'));
      await expect(filesRead(folder, input)).rejects.toThrow('not UTF-8');
    },
  );

  test.each(['missing.fen', '*.csv', 'docs'])('%s matches nothing, which is a usage error', async (input) => {
    await expect(filesRead(scratch(each('a.fen', 'docs/x.md')), 'a.fen', input)).rejects.toMatchObject({
      code: 'no-input',
    });
  });
});

test('hundreds of files, some compressed, give the rows of one file on any number of threads', async () => {
  const boards = fens(1500);
  const encodings = [
    ['fen', String],
    ['fen.gz', gzipSync],
    ['fen', String],
    ['fen.zst', asZstd],
  ];
  const files = Array.from({ length: 300 }, (_, index) => {
    const [extension, encode] = encodings[index % 4];
    return [`${1000 + index}.${extension}`, encode(asLines(boards.slice(5 * index, 5 * index + 5)))];
  });
  const inputs = scratch(Object.fromEntries(files));
  const { text } = await runToMemory({ inputs: scratch({ 'all.fen': asLines(boards) }) });
  expect((await runToMemory({ inputs })).text).toBe(text);
  expect((await runToMemory({ inputs, threads: 3 }, { chunkBytes: 2048, onlyWorkers: true })).text).toBe(text);
  const output = scratch();
  await runInProcess({ inputs, output, threads: 3 }, { chunkBytes: 2048, onlyWorkers: true });
  const rows = (table) => table.slice(table.indexOf('\n') + 1);
  expect(
    listing(output)
      .map((name) => rows(textOf(output, name)))
      .join(''),
  ).toBe(rows(text));
});

describe('into one output', () => {
  test('fields are matched by name', async () => {
    const inputs = scratch({ 'a.csv': `id,fen\n1,${FEN}\n`, 'b.tsv': `fen\tid\n${FEN}\t2\n`, 'c.csv': '' });
    const { text } = await runToMemory({ inputs });
    expect(text.match(/^\w+,\S+/gm).slice(1)).toEqual([1, 2].map((id) => `${id},${FEN.split(' ')[0]}`));
  });

  test('fields that differ are named, and shared ones can be picked', async () => {
    const inputs = scratch({ 'a.csv': `id,fen,elo\n1,${FEN},9\n`, 'b.csv': `id,fen,site\n2,${FEN},x\n` });
    const message = expect.stringMatching(/b.csv: .*a.csv: it lacks .*elo.* and adds .*site/);
    await expect(runToMemory({ inputs })).rejects.toMatchObject({ code: 'inputs-differ', message });
    expect((await runToMemory({ inputs, columns: 'id' })).text).toBe('id\n1\n2\n');
  });

  test('rule sets may not differ, though under DIR/ they may', async () => {
    const inputs = scratch({ ...each('a.fen'), 'b.txt': 'UQ\nUU\n' });
    await expect(runToMemory({ inputs })).rejects.toMatchObject({ code: 'inputs-differ' });
    expect((await runInProcess({ inputs, output: scratch() })).summary.rules).toBe('chess,chesscover');
  });
});

describe('-o DIR/', () => {
  test('mirrors relative paths, and may hold the side files', () => {
    const cwd = scratch({ ...each('in/a.fen', 'in/x/y/b.epd', 'c.data'), 'in/d.fen.gz': gzipSync(FEN) });
    expect(attackmap(['run', 'in', 'c.data', '-o', 'new/out/', '--summary', 'new/out/s.json'], { cwd }).status).toBe(0);
    expect(listing(join(cwd, 'new/out'))).toEqual(['a.csv', 'c.data.csv', 'd.csv', 's.json', 'x', 'x/y', 'x/y/b.csv']);
  });

  test.each([[['in']], [['in/a.fen', 'other/a.fen']]])('refuses two inputs that would get one name: %s', (inputs) => {
    const cwd = scratch(each('in/a.fen', 'in/a.txt', 'other/a.fen'));
    const before = listing(cwd);
    const { status, stderr } = attackmap(['run', ...inputs, '-o', 'out/'], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/would both be written to out\/a.csv/)]);
    expect(listing(cwd)).toEqual(before);
  });

  test('keeps the outputs of a glob that climbs', async () => {
    const folder = scratch(each('in/x/a.fen', 'other/b.fen'));
    await runInProcess({ inputs: `${folder}/in/{x,../other}/*.fen`, output: join(folder, 'out/') });
    expect(listing(folder).filter((name) => name.endsWith('.csv') && !name.startsWith('out/'))).toEqual([]);
    expect(listing(join(folder, 'out'))).toContain('x/a.csv');
  });

  test('leaves no empty folders after a failure', async () => {
    const folder = scratch({ 'in/x/a.fen': asLines(fens(9, { badEvery: 5 })) });
    await expect(runInProcess({ inputs: join(folder, 'in'), output: join(folder, 'new/out/') })).rejects.toThrow(
      /a.fen:5/,
    );
    expect(listing(folder)).toEqual(['in', 'in/x', 'in/x/a.fen']);
  });
});

describe('an output is never an input', () => {
  test.each([
    ['', 'out.csv'],
    ['', 'out/'],
    ['**/*', 'out.csv'],
    ['**/*', 'out/'],
  ])('when "%s" is run twice into %s', async (input, output) => {
    const folder = scratch(each('a.fen'));
    const at = (name) => join(folder, name);
    const options = {
      inputs: at(input),
      output: at(output),
      summary: at('s.json'),
      rejects: at('r.jsonl'),
      resume: true,
    };
    await runInProcess(options);
    expect(await runInProcess(options)).toMatchObject({ summary: { boards: 1 }, solvedBoards: 0 });
  });

  test.each(['a.csv', 'soft.csv', 'hard.csv', './'])('when a.csv is to be written to %s', async (output) => {
    const folder = scratch({ 'a.csv': `fen\n${FEN}\n` });
    symlinkSync('a.csv', join(folder, 'soft.csv'));
    linkSync(join(folder, 'a.csv'), join(folder, 'hard.csv'));
    await expect(runInProcess({ inputs: join(folder, 'a.csv'), output: join(folder, output) })).rejects.toThrow(
      /both an input and an output/,
    );
    expect(textOf(folder, 'a.csv')).toBe(`fen\n${FEN}\n`);
  });
});

test.each([
  ['no control groups', undefined, {}, Number.POSITIVE_INFINITY],
  ['version 2, unlimited', '0::/\n', { 'cpu.max': 'max 100000\n' }, Number.POSITIVE_INFINITY],
  ['version 2, in a container', '0::/\n', { 'cpu.max': '150000 100000\n' }, 1.5],
  [
    'version 2, a tighter parent',
    '0::/a/b\n',
    { 'a/cpu.max': '50000 100000\n', 'a/b/cpu.max': '400000 100000\n' },
    0.5,
  ],
  [
    'version 1, in a container',
    '5:cpuset:/x\n4:cpu,cpuacct:/docker/1\n',
    { 'cpu/cpu.cfs_quota_us': '200000\n', 'cpu/cpu.cfs_period_us': '100000\n' },
    2,
  ],
  [
    'version 1, unlimited',
    '4:cpu:/\n',
    { 'cpu/cpu.cfs_quota_us': '-1\n', 'cpu/cpu.cfs_period_us': '100000\n' },
    Number.POSITIVE_INFINITY,
  ],
])('the CPU quota with %s', (_, groups, files, quota) => {
  const tree = Object.entries(files).map(([name, text]) => [`sys/fs/cgroup/${name}`, text]);
  expect(cpuQuota(scratch(Object.fromEntries(groups ? [...tree, ['proc/self/cgroup', groups]] : [])))).toBe(quota);
});

test.each([
  [`["${FEN}"]`, {}],
  [`["${FEN}"]`, { to: 'jsonl' }],
  [`{"position":"${FEN}"}`, { columns: 'fen,safe' }],
])('a JSON input whose rows would lose their board is refused: %s %o', async (later, options) => {
  const inputs = scratch({ 'a.jsonl': `{"fen":"${FEN}"}`, 'b.json': later });
  await expect(runToMemory({ inputs, ...options })).rejects.toMatchObject({ code: 'inputs-differ' });
});
