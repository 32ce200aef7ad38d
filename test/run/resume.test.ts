import { createHash } from 'node:crypto';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  asJsonArray,
  asLines,
  asQuotedCsv,
  asZstd,
  countsOf,
  fens,
  killRun,
  listing,
  pauseRun,
  runInProcess,
  seeded,
  textOf,
} from '../support/jobs.js';
import { scratch } from '../support/product.js';

const tuning = { chunkBytes: 1024, checkpointMilliseconds: 0 };
const boards = fens(1500, { badEvery: 37 });
const lines = asLines(boards);
const WORK = '.out.csv.attackmap';

describe('a run killed with SIGKILL', () => {
  const third = (index) => asLines(boards.slice(500 * index, 500 * index + 500));
  const indexed = { columns: 'index,board,status' };
  const cases = [
    ['plain text', { 'a.fen': lines }, 'out.csv', indexed],
    ['gzip input', { 'a.fen.gz': gzipSync(lines) }, 'out.jsonl', { ...indexed, onError: 'keep' }],
    ['zstd input', { 'a.fen.zst': asZstd(lines) }, 'out.csv', indexed],
    ['gzip output', { 'a.fen': lines }, 'out.csv.gz', { threads: 2 }],
    ['CSV with quoted newlines', { 'a.csv': asQuotedCsv(boards) }, 'out.csv', { columns: 'index,note,safe' }],
    ['a JSON array', { 'a.json': asJsonArray(boards) }, 'out.jsonl', {}],
    ['npy output', { 'a.fen': lines }, 'out.npy', { onError: 'keep' }],
    ['many inputs', { 'a.fen': third(0), 'b.fen.gz': gzipSync(third(1)), 'c.fen': third(2) }, 'out.csv', indexed],
    ['a shard', { 'a.csv': asQuotedCsv(boards) }, 'out.csv', { columns: 'index,id', shard: '1/3' }],
  ];
  test.each(cases)('resumes to the unbroken result: %s', async (name, files, output, extra) => {
    const inputs = scratch(files);
    const optionsIn = (folder) => ({
      inputs,
      output: join(folder, output),
      rejects: join(folder, 'bad.jsonl'),
      onError: 'skip',
      resume: true,
      ...extra,
    });
    const unbroken = scratch();
    const { summary } = await runInProcess({ ...optionsIn(unbroken), resume: false }, tuning);
    expect(summary.rejected).toBeGreaterThan(5);

    const random = seeded(name.length * 7919 + output.length);
    const folder = scratch();
    const options = optionsIn(folder);
    // The first kill follows a checkpoint. The others fall anywhere, each in a run that has itself resumed.
    await killRun({ options, tuning, renameTo: 'checkpoint.json', isAfter: true });
    for (let kill = 0; kill < 3; kill++) {
      await killRun({ options, tuning, step: 1 + random(20), isAfter: random(2) === 1 });
      expect(existsSync(options.output)).toBe(false);
    }
    const resumed = await runInProcess(options, tuning);
    expect(resumed.warnings[0]).toMatch(/resuming after [1-9]/);
    expect(resumed.solvedBoards).toBeGreaterThan(0);
    expect(resumed.solvedBoards).toBeLessThan(summary.boards);
    expect(countsOf(resumed.summary)).toEqual(countsOf(summary));
    for (const file of [output, 'bad.jsonl'])
      expect(readFileSync(join(folder, file)).equals(readFileSync(join(unbroken, file))), file).toBe(true);
    const work = `.${output}.attackmap`;
    expect(listing(folder)).toEqual([work, `${work}/checkpoint.json`, `${work}/rejects`, 'bad.jsonl', output]);
  });

  test.each([
    ['out.npy', false],
    ['out.npy', true],
    ['bad.jsonl', false],
  ])('around the rename to %s (after it: %s) solves nothing again', async (renameTo, isAfter) => {
    const folder = scratch({ 'a.fen': lines });
    const at = (name) => join(folder, name);
    const options = { inputs: at('a.fen'), output: at('out.npy'), rejects: at('bad.jsonl'), onError: 'skip' };
    const whole = await runInProcess({ ...options, output: at('whole.npy'), rejects: at('whole.jsonl') }, tuning);
    await killRun({ options: { ...options, resume: true }, tuning, renameTo, isAfter });
    const resumed = await runInProcess({ ...options, resume: true }, tuning);
    expect(resumed.solvedBoards).toBe(0);
    expect(countsOf(resumed.summary)).toEqual(countsOf(whole.summary));
    expect(readFileSync(at('out.npy')).equals(readFileSync(at('whole.npy')))).toBe(true);
    expect(textOf(at('bad.jsonl'))).toBe(textOf(at('whole.jsonl')));
  });
});

function job() {
  const folder = scratch({ 'a.fen': lines });
  const at = (...names) => join(folder, ...names);
  utimesSync(at('a.fen'), 1e9, 1e9);
  const options = {
    inputs: at('a.fen'),
    output: at('out.csv'),
    rejects: at('bad.jsonl'),
    onError: 'skip',
    resume: true,
  };
  return { folder, at, options };
}

function editCheckpoint(path, change) {
  const { digest: _, ...checkpoint } = { ...JSON.parse(textOf(path)), ...change };
  const digest = createHash('sha256').update(JSON.stringify(checkpoint)).digest('hex');
  writeFileSync(path, JSON.stringify({ ...checkpoint, digest }));
}

describe('starting again', () => {
  const rewriteKeepingTime = ({ at }) => {
    writeFileSync(at('a.fen'), lines.replace(' w ', ' b '));
    utimesSync(at('a.fen'), 1e9, 1e9);
  };
  const checkpoint = ({ at }) => at(WORK, 'checkpoint.json');
  test.each([
    ['a longer input', 'the input changed', ({ at }) => appendFileSync(at('a.fen'), asLines(fens(1)))],
    ['a touched input', 'the input changed', ({ at }) => utimesSync(at('a.fen'), 2e9, 2e9)],
    ['other bytes of the same size and time', 'the input changed', rewriteKeepingTime],
    ['another option', 'the options changed', ({ options }) => Object.assign(options, { where: 'safe>20' })],
    ['another version', 'version changed', (made) => editCheckpoint(checkpoint(made), { version: '0.0.1' })],
    ['another format', 'version changed', (made) => editCheckpoint(checkpoint(made), { format: 3 })],
    ['a cut-off checkpoint', 'is damaged', (made) => truncateSync(checkpoint(made), 90)],
    ['a checkpoint of other JSON', 'is damaged', (made) => writeFileSync(checkpoint(made), '{}')],
    [
      'an altered count',
      'is damaged',
      (made) => writeFileSync(checkpoint(made), textOf(checkpoint(made)).replace('"boards":', '"boards":1')),
    ],
    ['a shortened part', 'partial output is gone', ({ at }) => truncateSync(at(WORK, 'part'), 10)],
    ['removed rejects', 'bad records is gone', ({ at }) => rmSync(at(WORK, 'rejects'))],
  ])('follows %s, and is said', async (_, reason, change) => {
    const made = job();
    const { at, options } = made;
    // Chunks of this size put a bad record before the first checkpoint.
    await killRun({ options, tuning: { ...tuning, chunkBytes: 4096 }, renameTo: 'checkpoint.json', isAfter: true });
    change(made);
    const again = await runInProcess(options, { ...tuning, chunkBytes: 4096 });
    expect(again.warnings[0]).toMatch(new RegExp(`out.csv: starting again, because .*${reason}`));
    await runInProcess({ ...options, output: at('whole.csv'), rejects: at('whole.jsonl'), resume: false });
    expect(textOf(at('out.csv'))).toBe(textOf(at('whole.csv')));
    expect(textOf(at('bad.jsonl'))).toBe(textOf(at('whole.jsonl')));
  });

  test.each([
    ['removed', rmSync],
    ['edited', (path) => appendFileSync(path, 'x')],
  ])('follows a finished output that was %s', async (_, change) => {
    const { options } = job();
    await runInProcess(options);
    const whole = textOf(options.output);
    change(options.output);
    expect((await runInProcess(options)).warnings[0]).toMatch(/the output was changed or removed/);
    expect(textOf(options.output)).toBe(whole);
  });

  test('without --resume clears what a killed run left', async () => {
    const { folder, options } = job();
    await killRun({ options, tuning, renameTo: 'checkpoint.json', isAfter: true });
    const { solvedBoards, summary } = await runInProcess({ ...options, resume: false });
    expect(solvedBoards).toBe(summary.boards);
    expect(listing(folder)).toEqual(['a.fen', 'bad.jsonl', 'out.csv']);
  });
});

test('a growing folder has only its new and changed files solved, and all of them counted', async () => {
  const folder = scratch({ 'in/b.fen': lines, 'in/deep/c.fen': asLines(fens(20)) });
  const at = (name) => join(folder, name);
  const options = { inputs: at('in'), output: at('out/'), rejects: at('bad.jsonl'), onError: 'skip', resume: true };
  await runInProcess(options);
  const before = statSync(at('out/b.csv'));
  writeFileSync(at('in/a.fen'), asLines(fens(10, { badEvery: 5 })));
  appendFileSync(at('in/deep/c.fen'), asLines(fens(1)));

  const second = await runInProcess(options);
  expect(second.solvedBoards).toBe(8 + 21);
  expect(second.warnings.join()).toMatch(/c.csv: starting again.*skipped 1 output/);
  expect(statSync(at('out/b.csv'))).toMatchObject({ ino: before.ino, mtimeMs: before.mtimeMs });
  const whole = await runInProcess({ ...options, output: at('whole/'), rejects: at('whole.jsonl'), resume: false });
  expect(countsOf(second.summary)).toEqual(countsOf(whole.summary));
  expect(textOf(at('bad.jsonl'))).toBe(textOf(at('whole.jsonl')));
  await expect(runInProcess({ ...options, maxErrors: 3 })).rejects.toMatchObject({ code: 'too-many-errors' });
});

describe('the lock', () => {
  const standingRun = (options) => pauseRun({ options, tuning, step: 30 });

  function foreignLock({ at }) {
    mkdirSync(at(WORK), { recursive: true });
    writeFileSync(at(WORK, 'lock+elsewhere+1+1+x'), '');
    return at(WORK, 'lock+elsewhere+1+1+x');
  }

  test('keeps a second run off an output, and the first ends well', async () => {
    const { at, options } = job();
    const finish = await standingRun(options);
    for (const resume of [true, false]) {
      const second = runInProcess({ ...options, rejects: undefined, columns: 'safe', resume });
      await expect(second).rejects.toMatchObject({ code: 'output-locked' });
    }
    expect((await finish()).status).toBe(0);
    await runInProcess({ ...options, output: at('whole.csv') });
    expect(textOf(at('out.csv'))).toBe(textOf(at('whole.csv')));
  });

  test('of another machine holds while its heartbeat goes on', async () => {
    const made = job();
    const lock = foreignLock(made);
    const beating = setInterval(() => utimesSync(lock, new Date(), new Date()), 20);
    onTestFinished(() => clearInterval(beating));
    await expect(runInProcess(made.options)).rejects.toMatchObject({ code: 'output-locked' });
  });

  test('of another machine is taken over once silent, and its run then publishes nothing', async () => {
    const { at, options } = job();
    const plain = { ...options, rejects: undefined, resume: false };
    const finish = await standingRun(plain);
    const held = readdirSync(at(WORK)).find((name) => name.startsWith('lock'));
    renameSync(at(WORK, held), foreignLock({ at }));
    utimesSync(at(WORK, 'lock+elsewhere+1+1+x'), 1e9, 1e9);
    await runInProcess({ ...plain, columns: 'safe' });
    const second = textOf(at('out.csv'));
    expect((await finish()).stdout).toMatch(/output-locked/);
    expect(textOf(at('out.csv'))).toBe(second);
  });

  test('refuses a work folder that is a link, and leaves what it leads to', async () => {
    const { at, options } = job();
    const other = scratch({ 'precious.txt': 'x' });
    symlinkSync(other, at(WORK));
    await expect(runInProcess(options)).rejects.toThrow(/work folder .* is a link/);
    expect(listing(other)).toEqual(['precious.txt']);
  });
});
