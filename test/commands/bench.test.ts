import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { renderChart } from '../../dist/src/commands/bench/chart.js';
import { compareResults } from '../../dist/src/commands/bench/compare.js';
import { measure } from '../../dist/src/commands/bench/measure.js';
import { createResult, readResult, speedRatio, stageShares } from '../../dist/src/commands/bench/result.js';
import { estimate, median, ratio } from '../../dist/src/commands/bench/statistics.js';
import { attackmap, COMMAND, generated, scratch, startAttackmap } from '../support/product.js';
import { zipOf } from '../support/zip.js';

const QUICK = ['--samples', '1', '--threads', '1'];
const STEADY = [1, 1.01, 0.99, 1.005, 0.995];
const BOARDS = 'UU\nUQ\n\nUUU\nUPU\nUUU\n\nU\n';
const NODE = `'${process.execPath}'`;
const FAST_CLOCK = fileURLToPath(new URL('../support/fast-clock.cjs', import.meta.url));

/** Runs `attackmap bench` on a fast clock, since it would keep the core busy for 0.4 s with any input. */
function bench(args, { env, ...options } = {}) {
  return attackmap(['bench', ...args], {
    ...options,
    env: { ...process.env, ...env, NODE_OPTIONS: `--require "${FAST_CLOCK}"` },
  });
}

const timing = (seconds, rest = {}) => ({
  name: 'run',
  kind: 'run',
  boards: 9,
  bytes: 99,
  digest: 'a',
  seconds,
  ...rest,
});
const workload = (timings, rest = {}) => ({
  name: 'boards',
  flags: [],
  input: { boards: 9, bytes: 99, digest: 'in' },
  notes: [],
  timings,
  ...rest,
});
const resultOf = (seconds, rest = {}) => createResult([workload([timing(seconds, rest)])]);
const times = (factor, seconds = STEADY) => seconds.map((time) => time * factor);
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

describe('statistics', () => {
  test('one outlier moves neither the median nor the spread', () => {
    expect(median([4, 1, 3, 2])).toBe(2.5);
    expect(estimate([3, 1, 2, 500, 4])).toEqual({ value: 3, spread: 2 / 1.349 });
    expect(estimate([7])).toEqual({ value: 7, spread: 0 });
  });

  test('a ratio has the spread of both sides, and is by the board', () => {
    expect(ratio({ value: 100, spread: 3 }, { value: 10, spread: 0.4 }).spread).toBeCloseTo(0.5);
    expect(speedRatio(timing([1], { boards: 1000 }), timing([2], { boards: 100 })).value).toBe(20);
  });

  test('stages are differences, and never negative', () => {
    const shares = (...seconds) =>
      stageShares(workload(['parse', 'solve', 'core'].map((kind, index) => timing([seconds[index]], { kind }))));
    expect(shares(1, 3, 4)).toEqual({ parse: 0.25, solve: 0.5, format: 0.25 });
    expect(shares(1, 5, 4)).toEqual({ parse: 0.25, solve: 0.75, format: 0 });
  });
});

describe('--compare', () => {
  const gate = (now, old = resultOf(STEADY)) => compareResults(old, now, 10);

  test.each([0.5, 1, 1.09])('passes %d times the time', (factor) => {
    expect(gate(resultOf(times(factor)))).toMatchObject({ failures: [], warnings: [], lines: [expect.any(String)] });
  });

  test('fails a clear slowdown', () => {
    expect(gate(resultOf(times(1.2))).failures).toEqual([expect.stringMatching(/20.0% more time.*limit of 10%/)]);
  });

  test('only warns of a slowdown that noise may explain', () => {
    const verdict = gate(resultOf(times(1.2, [0.7, 0.85, 1, 1.2, 1.5])));
    expect(verdict).toMatchObject({ failures: [], warnings: [expect.stringContaining('noise may explain')] });
  });

  test('fails changed results, however fast', () => {
    expect(gate(resultOf(times(0.5), { digest: 'b' })).failures).toEqual([expect.stringContaining('results changed')]);
  });

  test('tells a changed input from changed results, and fails when nothing is left to compare', () => {
    const changed = workload([timing(STEADY, { digest: 'b' })], { input: { digest: 'other' } });
    expect(gate(createResult([changed]))).toMatchObject({
      warnings: [expect.stringContaining('its input has changed')],
      failures: [expect.stringContaining('no timing could be compared')],
    });
  });

  test('does not pass on too few samples, or on other workloads', () => {
    expect(gate(resultOf(STEADY), resultOf([1])).failures).toHaveLength(1);
    const verdict = gate(createResult([workload([timing(STEADY)], { name: 'others' })]));
    expect([verdict.warnings.length, verdict.failures.length]).toEqual([2, 1]);
  });

  test('warns of another machine', () => {
    const now = resultOf(STEADY);
    now.machine.cpu = 'abacus';
    expect(gate(now)).toMatchObject({ failures: [], warnings: [expect.stringMatching(/machine differs.*abacus/)] });
  });
});

test('a stored result may have new members and kinds, but no damaged timing', () => {
  const read = (result) => readResult(join(scratch({ 'r.json': JSON.stringify(result) }), 'r.json'));
  const newer = { ...resultOf(STEADY, { kind: 'disk', cycles: [1] }), targets: [] };
  expect(read(newer)).toEqual(newer);
  for (const damage of [{ seconds: [0] }, { seconds: '1' }, { boards: undefined }, { name: null }])
    expect(() => read(resultOf(STEADY, damage))).toThrow(/r\.json: it is not a benchmark result/);
});

test('names stay text in the chart', () => {
  const svg = renderChart(createResult([workload([timing(STEADY)], { name: '<script>&\x01' })]));
  expect(svg).toContain('>&#60;script&#62;&#38;\ufffd<');
  expect(svg).not.toMatch(/<script|NaN|undefined/);
});

test('a rival on a prefix is compared with as much of our output', async () => {
  const input = join(scratch({ boards: BOARDS }), 'boards');
  const rivals = ['0\\n4', '0\\n5', '0'].map((answers) => ({
    name: 'peer',
    command: ['printf', answers],
    prefix: { boards: 2, bytes: 20, lines: 2 },
  }));
  const [{ timings }] = await measure(
    [{ name: 'boards', input, flags: { to: 'judge' }, threads: [1], rivals, onlyWholeRuns: true }],
    { samples: 0, signal: new AbortController().signal, onStatus: () => {} },
  );
  const onSecond = expect.stringContaining('on board 2');
  expect(timings.map(({ difference }) => difference)).toEqual([undefined, undefined, onSecond, onSecond]);
});

describe('attackmap bench', () => {
  test('measures the generated workloads, and leaves only its files', () => {
    const cwd = scratch();
    const flags = ['--count', '200', '--samples', '2', '--threads', '1,2', '--json', 'r.json', '--svg', 'r.svg'];
    const { status, stdout, stderr } = bench(flags, { cwd, env: { TMPDIR: cwd } });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(readdirSync(cwd).sort()).toEqual(['r.json', 'r.svg']);
    const { schema, workloads } = readJson(cwd, 'r.json');
    expect([schema, workloads.length]).toEqual([1, 4]);
    for (const { name, timings } of workloads) {
      expect(timings.map(({ kind }) => kind)).toEqual(['run', 'run', 'parse', 'solve', 'core', 'read']);
      for (const { boards, seconds } of timings) expect([boards, seconds.length]).toEqual([200, 2]);
      expect(timings[0].peak_rss_bytes[0]).toBeGreaterThan(1e6);
      expect(stdout).toContain(timings[1].digest);
      expect(readFileSync(join(cwd, 'r.svg'), 'utf8')).toContain(name);
    }
    // Judge output has no header, so the core alone gives the very bytes of the whole run.
    expect(workloads[0].timings[4].digest).toBe(workloads[0].timings[0].digest);
  });

  test('takes archives, folders, pipes, input flags and bad records', () => {
    const fens = generated({ rules: 'chess', count: 30 });
    const table = `a,b\n${fens.replace(/.+/g, '$&,$&')}bad,bad\n`;
    const cwd = scratch({ 't.csv.gz': gzipSync(table), 'in/1.csv': table, 'in/2.csv': table });
    const args = ['t.csv.gz', 'in', '-', '--field', 'b', '--json', 'r.json', ...QUICK];
    const { status, stdout } = bench(args, { cwd, input: table });
    expect(status).toBe(0);
    expect(stdout).toContain('skipped 2 bad records');
    const boards = readJson(cwd, 'r.json').workloads.map(({ timings }) => [...new Set(timings.map((t) => t.boards))]);
    expect(boards).toEqual([[30], [60], [30]]);
  });

  test.each([
    ['--to jsonl --plies 2-9 --add z=safe+1 --add a=z*2 --where a>30 --where ply!=3 --columns ply,a', 'out.jsonl'],
    ['-o out.csv.gz --unique --limit 50 --pov mover', 'out.csv.gz'],
    ['--to parquet --sample 0.5 --seed 3', 'out.parquet'],
    ['--to npy --planes pieces,legal --labels labels.csv --columns index,move', 'out.npy labels.csv'],
  ])('times the job that run does with %s', (line, written) => {
    const cwd = scratch({ 'in/a.pgn': generated({ rules: 'chess', to: 'pgn', count: 3 }), 'in/b.pgn': '?' });
    const [flags, files] = [['in', '--exclude', 'b.*', ...line.split(' ')], written.split(' ')];
    expect(bench([...flags, '--json', 'r.json', ...QUICK], { cwd })).toMatchObject({
      status: 0,
      stderr: '',
    });
    expect(readdirSync(cwd).sort()).toEqual(['in', 'r.json']);
    attackmap(['run', ...flags, ...(flags.includes('-o') ? [] : ['-o', files[0]])], { cwd });
    const hash = files.reduce((all, name) => all.update(readFileSync(join(cwd, name))), createHash('sha256'));
    expect(readJson(cwd, 'r.json').workloads[0].timings[0].digest).toBe(hash.digest('hex').slice(0, 16));
  });

  test('writes a generated workload as the flags say', () => {
    const { stdout } = bench(['--from', 'uva', '--count', '9', '--columns', 'moves', ...QUICK]);
    expect(stdout).toContain('UVa 1589 to CSV (9 boards');
  });

  test('--compare passes the same results and fails changed ones', () => {
    const cwd = scratch({ 'b.txt': BOARDS });
    const measureWith = (...flags) => bench(['b.txt', '--samples', '3', '--threads', '1', ...flags], { cwd });
    measureWith('--json', 'old.json');
    const gate = ['--compare', 'old.json', '--max-slowdown', '1e9'];
    expect(measureWith(...gate)).toMatchObject({
      status: 0,
      stderr: '',
      stdout: expect.stringContaining('Compared with'),
    });
    const old = readJson(cwd, 'old.json');
    old.workloads[0].timings[0].digest = 'other';
    writeFileSync(join(cwd, 'old.json'), JSON.stringify(old));
    expect(measureWith(...gate)).toMatchObject({ status: 1, stderr: expect.stringContaining('results changed') });
  });

  test.each([
    ['--compare none.json', 2, 'none.json: cannot read'],
    ['--compare b.txt', 2, 'not JSON'],
    ['--compare next.json', 2, 'its schema is 2'],
    ['--compare summary.json', 2, 'not a benchmark result'],
    ['--compare next.json --samples 2', 2, 'at least 3 samples'],
    ['--max-slowdown 5', 2, 'needs --compare'],
    ['--threads 1,x', 2, '--threads takes'],
    ['--against true', 2, 'needs an INPUT'],
    ['--timeout 1', 2, 'needs --against'],
    ['b.txt --against true --where safe>1', 2, '--where does not apply'],
    ['b.zip --against true', 2, 'b.zip/b.txt: a solver cannot be given an entry'],
    ['b.txt -o out/', 2, 'only a name'],
    ['b.txt --columns saef', 2, 'saef'],
    ['b.txt --planes counts', 2, 'only to arrow or npy'],
    ['--from csv', 2, 'no generated input'],
    ['b.txt --json b.txt', 2, 'both an input and an output'],
    ['empty.txt', 2, 'no boards'],
    ['none.txt', 2, 'no such file'],
    ['page.txt', 1, 'page.txt:1: '],
  ])('refuses %s', (line, status, message) => {
    const json = { 'next.json': '{"schema":2}', 'summary.json': '{"schema":1}' };
    const inputs = { 'b.txt': BOARDS, 'b.zip': zipOf({ 'b.txt': BOARDS }), 'empty.txt': '', 'page.txt': '<html>\n' };
    const cwd = scratch({ ...inputs, ...json });
    const outcome = bench(line.split(' '), { cwd });
    expect(outcome).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
  });
});

describe('--against', () => {
  const NAME = `it's a "$(touch ran)" board.txt`;
  const against = (solver, ...flags) => {
    const cwd = scratch({ [NAME]: BOARDS });
    return { cwd, ...bench([NAME, '--against', solver, ...QUICK, ...flags], { cwd }) };
  };

  test.each([
    ['the path', `${NODE} '${COMMAND}' run --to judge {}`],
    ['a path that it quotes itself', String.raw`grep -q UPU "{}" && printf '0\n4\n1\n'`],
    ['standard input', String.raw`grep -q UPU && printf '0\n4\n1\n'`],
    ['other white space', String.raw`printf '0 \r\n4\r\n\n1'`],
  ])('accepts a right solver, with %s', (_, solver) => {
    const { cwd, status, stdout } = against(solver);
    expect([status, readdirSync(cwd)]).toEqual([0, [NAME]]);
    expect(stdout).toContain('your solver agrees on every board');
  });

  test.each([
    [
      String.raw`printf '0\n5\n2\n'`,
      'on board 2, attackmap says "4", but your solver says "5". The board is UUU/UPU/UUU',
    ],
    ['echo 0', 'on board 2, attackmap says "4", but your solver says nothing more'],
    [String.raw`printf '0\n4\n1\n7\n'`, 'goes on after the last board, with "7"'],
    ['echo broken >&2; exit 9', 'your solver exited with 9:\nbroken'],
    [String.raw`printf '0\n4\n1\n'; ls | sed 's/.*//'; mktemp -p . >&2`, 'different results from one sample'],
    ['yes', 'flooded its output'],
  ])('reports %s', (solver, message) => {
    const { status, stdout, stderr } = against(solver);
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(message) });
    expect(stdout).toBe('');
  });

  test('reports a wrong answer first, and then times it for the files, which record the difference', () => {
    const { cwd, status, stderr } = against(String.raw`printf '0\n5\n1\n'`, '--json', 'r.json', '--svg', 'r.svg');
    const { difference } = readJson(cwd, 'r.json').workloads[0].timings.find(({ kind }) => kind === 'rival');
    expect(difference).toContain('on board 2');
    expect([status, stderr]).toEqual([1, `${NAME}: ${difference}\n`.repeat(2)]);
    expect(readFileSync(join(cwd, 'r.svg'), 'utf8')).toContain('(differs)');
  });

  test('only warns of a right solver that leaves a process', () => {
    const args = ['-', '--against', 'echo NO; sleep 100 &', ...QUICK];
    const { status, stdout, stderr } = bench(args, { input: '4k3/8/8/8/8/8/8/4K3 w' });
    expect([status, stderr]).toEqual([0, expect.stringMatching(/^warning: .*left a process running/)]);
    expect(stdout).toContain('your solver agrees on every board');
  });

  test('only warns of a solver that is made for the generated boards alone', () => {
    const cwd = scratch();
    attackmap(['generate', '--rules', 'chesscover', '--to', 'grid', '--count', '3', '-o', 'in'], { cwd });
    attackmap(['run', 'in', '--to', 'judge', '-o', 'answers'], { cwd });
    const args = ['--from', 'grid', '--count', '3', '--against', 'cat answers', ...QUICK];
    const warning = expect.stringMatching(/^warning: .*would not pass attackmap check\nFailed/);
    expect(bench(args, { cwd })).toMatchObject({ status: 0, stderr: warning });
  });

  test("shows a UVa case in UVa's format, whether the answer is wrong or never comes", () => {
    const second = '3 1 5\nH 4 5\nG 10 5\nC 7 5';
    const cwd = scratch({ in: `2 1 4 G 10 5 R 6 4 ${second}` });
    const race = (...flags) => bench(['in', '--against', ...flags], { cwd });
    expect(race('echo YES; echo YES').stderr).toContain(`"YES". The case is:\n${second}\n\n0 0 0\n`);
    const { status, stderr } = race('grep -q H && sleep 100; echo YES', '--timeout', '1');
    expect([status, stderr]).toEqual([1, expect.stringMatching(/within 1 s.*case 2 of in:\n\n3 1 5\n.*\n0 0 0\n/s)]);
  });

  test('a signal leaves no temporary files', async () => {
    const [cwd, temporary] = [scratch(), scratch()];
    const args = ['bench', '--from', 'uva', '--count', '9', '--against', 'touch started; sleep 100'];
    const { child, done } = startAttackmap(args, { cwd, env: { ...process.env, TMPDIR: temporary } });
    await vi.waitUntil(() => existsSync(join(cwd, 'started')), { timeout: 60_000 });
    expect(readdirSync(temporary)).not.toEqual([]);
    child.kill('SIGTERM');
    expect((await done).status).toBe(143);
    expect(readdirSync(temporary)).toEqual([]);
  });
});
