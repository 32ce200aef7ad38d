// What a job that nobody watches meets: stray and damaged files, changing inputs, and a machine's limits.
import { spawnSync } from 'node:child_process';
import {
  closeSync,
  existsSync,
  openSync,
  renameSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { asLines, asZstd, fens, listing, runInProcess, textOf } from '../support/jobs.js';
import { attackmap, COMMAND, runToMemory, scratch } from '../support/product.js';
import { linesOf, npyOf, parseJsonLines } from '../support/rows.js';

const boards = fens(400);
const text = asLines(boards);
const README = 'These are the boards of last night.\nAsk before you move them.\n';
const logIn = (cwd) =>
  parseJsonLines(textOf(cwd, 'log.jsonl')).map(({ file, outcome, boards, code }) => [file, outcome, boards, code]);
const onLinux = it.runIf(process.platform === 'linux');

describe('a file that cannot be read', () => {
  const files = {
    'in/README.txt': README,
    'in/a.fen': text,
    'in/b.fen.gz': gzipSync(text).subarray(0, 900),
    'in/c.fen': text,
  };
  const nightly = ['run', 'in', '-o', 'out/', '--resume', '--log', 'log.jsonl'];

  it('leaves the others to be done, and then fails the run, night after night', () => {
    const cwd = scratch(files);
    for (const outcome of ['done', 'unchanged']) {
      const { status, stderr } = attackmap(nightly, { cwd });
      expect([status, stderr]).toEqual([1, expect.stringMatching(/b\.fen\.gz.*README\.txt/s)]);
      expect(listing(join(cwd, 'out')).filter((name) => !name.startsWith('.'))).toEqual(['a.csv', 'c.csv']);
      expect(logIn(cwd)).toEqual([
        ['in/README.txt', 'failed', 0, 'not-boards'],
        ['in/a.fen', outcome, 400, null],
        ['in/b.fen.gz', 'failed', 0, 'corrupt-archive'],
        ['in/c.fen', outcome, 400, null],
      ]);
    }
  });

  it.each(['out/', 'out.csv'])('is skipped for %s when it holds no boards, unless it was named', (output) => {
    const cwd = scratch(files);
    const run = (...args) => attackmap(['run', ...args, '-o', output, '--on-error=skip', '--log=log.jsonl'], { cwd });
    expect(run('in', '--exclude=*.gz')).toMatchObject({ status: 0, stderr: expect.stringMatching(/README.*skipped/) });
    expect(logIn(cwd).map(([, outcome]) => outcome)).toEqual(['skipped', 'done', 'done']);
    expect(run('in/README.txt', 'in/a.fen').status).toBe(1);
    expect(run('in/*.txt').status).toBe(1);
    expect(run('gone').status).toBe(2);
    expect(logIn(cwd)).toEqual([['gone', 'failed', 0, 'no-input']]);
  });

  it.each(['--field=fen', '--play=moves', '--side=turn'])('stops no other for lacking the field of %s', (flag) => {
    const table = 'fen,moves,turn\n4k3/8/8/8/8/8/8/R3K3,a1a2,w\n';
    const cwd = scratch({ 'in/README.txt': README, 'in/a.csv': table, 'in/counts.csv': 'name,count\npin,4\n' });
    const outcomesOf = (...args) => [
      attackmap([...nightly, ...args], { cwd }).status,
      ...logIn(cwd).map(([, outcome]) => outcome),
    ];
    expect(outcomesOf(flag)).toEqual([1, 'failed', 'done', 'failed']);
    expect(outcomesOf(flag, '--on-error=skip')).toEqual([0, 'skipped', 'done', 'skipped']);
    expect(outcomesOf(`${flag}x`, '--on-error=skip')[0]).toBe(2);
  });
});

describe('a run that is refused before it starts', () => {
  it('replaces the older log', () => {
    const cwd = scratch({ 'in/a.fen': text, 'in/a.fen.gz': gzipSync(text), 'log.jsonl': '{"outcome":"done"}\n' });
    expect(attackmap(['run', 'in', '-o', 'out/', '--log=log.jsonl'], { cwd }).status).toBe(2);
    expect(logIn(cwd)).toEqual([['in', 'failed', 0, 'usage']]);
  });

  it.each(['a.fen', 'link', 'out.csv'])('does not write its log over %s', (log) => {
    const cwd = scratch({ 'a.fen': text, 'out.csv': text });
    symlinkSync('a.fen', join(cwd, 'link'));
    expect(attackmap(['run', 'a.fen', '-o', 'out.csv', '--log', log], { cwd }).status).toBe(2);
    expect(textOf(cwd, log)).toBe(text);
  });
});

it.each([
  [[], 'in', 'a b/c old/d'],
  [['old'], 'in', 'a b/c'],
  [['b/*.fen', 'a.*'], 'in', 'old/d'],
  [['in/old/'], 'in', 'a b/c'],
  [['old'], 'in/**/*.fen', 'a b/c'],
])('--exclude %j leaves of %s: %s', (exclude, input, left) => {
  const names = ['a', 'b/c', 'old/d', '_temporary/0/e'];
  const cwd = scratch(Object.fromEntries(names.map((name) => [`in/${name}.fen`, boards[0]])));
  const { stdout } = attackmap(['run', input, '--columns=file', ...exclude.map((glob) => `--exclude=${glob}`)], {
    cwd,
  });
  expect(linesOf(stdout).slice(1)).toEqual(left.split(' ').map((name) => `in/${name}.fen`));
});

describe('an input that changes during the run', () => {
  const long = text.repeat(1000);
  const runWhile = (contents, change) => {
    const inputs = join(scratch({ in: contents }), 'in');
    utimesSync(inputs, 1e9, 1e9);
    let writes = 0;
    const output = new Writable({ write: (_, __, done) => done(void (++writes === 2 && change(inputs))) });
    return runInProcess({ inputs, output, to: 'judge' });
  };
  const overwrite = (bytes) => (path) => {
    const fd = openSync(path, 'r+');
    writeSync(fd, bytes, long.length - text.length);
    closeSync(fd);
  };

  it.each([
    ['with other boards', long, overwrite(asLines(boards.toReversed()))],
    ['with what looks like bad records', long, overwrite('?????')],
    ['inside an archive', asZstd(long), overwrite('?????')],
  ])('fails it when it is rewritten %s', async (_, contents, change) => {
    await expect(runWhile(contents, change)).rejects.toMatchObject({ name: 'IoError', code: 'input-changed' });
  });

  it('is read as it was when another file takes its name', async () => {
    const replace = (path) => {
      writeFileSync(`${path}.new`, text);
      renameSync(`${path}.new`, path);
    };
    expect((await runWhile(long, replace)).summary.boards).toBe(400_000);
  });
});

it('gives an empty input the columns of the others', async () => {
  const cwd = scratch({ 'in/a.fen': '', 'in/b.fen': text });
  for (const shard of [[], ['--shard=0/9']])
    expect(attackmap(['run', 'in', '-o', 'out/', ...shard], { cwd }).status).toBe(0);
  for (const name of ['a.csv', 'a.part-00000.csv'])
    expect(textOf(cwd, 'out', name)).toBe(asLines(linesOf(textOf(cwd, 'out/b.csv')).slice(0, 1)));
});

it.each([
  ['the next file', { 'a.txt': 'UUU/UU\n', 'b.txt': 'UUU/UQU\n' }],
  ['far into the file', { 'a.txt': `${'UUU/UU\n'.repeat(20_000)}UUU/UQU\n` }],
])('takes the size of planes from the first good board, in %s', async (_, files) => {
  expect((await npyOf('', { inputs: scratch(files), onError: 'skip' })).header).toContain('(1, 1, 2, 3)');
});

it('leaves no stale part when the folder grows or the shards become fewer', async () => {
  const folder = scratch({ 'in/a.fen': asLines(boards.slice(0, 100)), 'out/z.part-00001.csv': 'board\n' });
  const rowsAfter = async (count) => {
    for (let index = 0; index < count; index++)
      await runInProcess({
        inputs: join(folder, 'in'),
        output: join(folder, 'out/'),
        resume: true,
        columns: 'board',
        shard: `${index}/${count}`,
      });
    const parts = listing(join(folder, 'out')).filter((name) => !name.startsWith('.'));
    expect(parts).toContain('z.part-00001.csv');
    return parts.flatMap((name) => linesOf(textOf(folder, 'out', name)).slice(1));
  };
  expect(await rowsAfter(4)).toEqual(boards.slice(0, 100));
  writeFileSync(join(folder, 'in/b.fen'), asLines(boards.slice(100)));
  expect(await rowsAfter(4)).toEqual(boards);
  expect(await rowsAfter(2)).toEqual(boards);
});

onLinux.each(['summary', 'report', 'rejects'])('publishes nothing when --%s cannot be written', async (flag) => {
  const folder = scratch({ 'in.fen': `${text}bad\n` });
  const output = join(folder, 'out.csv');
  const run = runToMemory({ inputs: join(folder, 'in.fen'), output, onError: 'skip', [flag]: '/dev/full' });
  await expect(run).rejects.toMatchObject({ code: 'io' });
  expect(existsSync(output)).toBe(false);
});

onLinux('keeps escape codes in names and in a solver’s words from the terminal', () => {
  const cwd = scratch({ 'in/\x1b[2Ja.fen': 'bad\x1b[2J', 'b.txt': 'UU/UQ' });
  const solver = ['bench', 'b.txt', '--against', "printf '\\033[2J' >&2; exit 1"];
  for (const args of [['run', 'in'], solver]) {
    const { stdout, stderr } = attackmap(args, { cwd });
    expect(stderr).toContain('\\x1b[2J');
    expect(stdout + stderr).not.toContain('\x1b');
  }
});

describe('under a limit', () => {
  const limited = (limit, script, cwd) =>
    spawnSync('bash', ['-c', `ulimit ${limit}; ${script}`, process.execPath, COMMAND], { cwd, encoding: 'utf8' });

  onLinux('of 8 GB of addresses, the command runs, and the library says what to do', () => {
    const cwd = scratch({ 'in.fen.zst': asZstd(text.repeat(500)) });
    const run = limited('-v 8000000', '"$0" "$1" run in.fen.zst <(cat in.fen.zst) --threads 8 -o out.csv.zst', cwd);
    expect([run.status, run.stderr]).toEqual([0, expect.stringContaining('400,000 boards')]);
    const script = `import(process.argv[1].replace('bin/attackmap', 'src/index')).then((library) => library.run({ inputs: 'in.fen.zst', output: 'out.csv' })).catch((error) => console.log(error.code, error.message))`;
    expect(limited('-v 8000000', `"$0" -e "${script}" "$1"`, cwd).stdout).toMatch(
      /^out-of-memory .*--disable-wasm-trap-handler/,
    );
  });

  onLinux.each(['out.csv', 'out.csv.zst', 'out.parquet'])('of 4 GB of addresses, zstd is read into %s', (output) => {
    const cwd = scratch({ 'in.fen.zst': asZstd(text.repeat(250)) });
    const run = limited('-c 0 -v 4000000', `"$0" "$1" run in.fen.zst -o ${output}`, cwd);
    expect([run.status, run.stderr]).toEqual([0, expect.stringContaining('100,000 boards')]);
  });

  onLinux('of addresses, a command that is killed publishes nothing afterwards', () => {
    const cwd = scratch({ 'in.fen': text });
    // The input ends only once the command is dead. `spawnSync` waits for all who share its standard error.
    const script = `mkfifo pipe; "$0" "$1" run -o out.csv <pipe & exec 3>pipe
      until [ -e .out.csv.attackmap ]; do sleep 0.02; done; cat in.fen >&3; kill -9 $!; wait; exec 3>&-`;
    expect(limited('-v 8000000', script, cwd).status).toBe(0);
    expect(listing(cwd)).toEqual(['in.fen', 'pipe']);
  });

  onLinux.each(['out/', 'out.csv'])('of addresses, no more archives are open for %s than fit', (output) => {
    const cwd = scratch(Object.fromEntries(boards.slice(0, 20).map((board, n) => [`in/${n}.fen.zst`, asZstd(board)])));
    const run = limited('-v 8000000', `"$0" "$1" run in --threads 16 -o ${output}`, cwd);
    expect([run.status, run.stderr]).toEqual([0, expect.stringContaining('20 boards')]);
  });

  onLinux.each([
    [
      'the zstd encoder finds no memory',
      `WebAssembly.instantiate = async () => { throw new RangeError('Out of memory'); };`,
      /not enough memory.*limited to 8,000,000 kB/s,
    ],
    ['Node crashes', `if (process.execArgv.length > 1) process.kill(process.pid, 'SIGTRAP');`, /SIGTRAP.*ulimit -v/s],
    ['nothing is left to wait for', 'WebAssembly.instantiate = () => new Promise(() => {});', /internal failure/],
  ])('of addresses, the command exits 3 when %s', (_, fault, message) => {
    const cwd = scratch({ 'in.fen': text, 'fault.cjs': fault });
    const run = limited('-c 0 -v 8000000', '"$0" --require=./fault.cjs "$1" run in.fen -o out.csv.zst', cwd);
    expect([run.status, run.stderr]).toEqual([3, expect.stringMatching(message)]);
    expect(listing(cwd)).toEqual(['fault.cjs', 'in.fen']);
  });

  onLinux('of open files, there is advice and no stack trace', () => {
    const cwd = scratch({ 'in.fen.zst': asZstd(text.repeat(500)) });
    const results = [20, 23, 26, 30].map((most) =>
      limited(`-n ${most}`, '"$0" "$1" run in.fen.zst --threads 4 -qo out.csv', cwd),
    );
    for (const { status, stderr } of results) expect(`${status} ${stderr}`).toMatch(/^(?:0 |3 .*ulimit -n.*\n)$/);
    expect(results[0].status).toBe(3);
  });
});
