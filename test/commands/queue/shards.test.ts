// What submitters and workers do on the shared file system, which needs no server.

import { appendFileSync, mkdirSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { checkShardJob, manifestId } from '../../../dist/src/commands/queue/formats.js';
import { JobFolder } from '../../../dist/src/commands/queue/job-folder.js';
import { planJob } from '../../../dist/src/commands/queue/manifest.js';
import { Root } from '../../../dist/src/commands/queue/root.js';
import { asLines, fens, killRun, listing, pauseRun, runInProcess, textOf } from '../../support/jobs.js';
import { scratch } from '../../support/product.js';
import { PARTS, sharedDisk, signal, tuning } from '../../support/shared-disk.js';
import { zipOf } from '../../support/zip.js';
import { zstdFrame } from '../../support/zstd.js';

describe('a shard', () => {
  test('publishes its labels beside its planes, and makes both again if one is lost', async () => {
    const { root, at, submit, workAll, published, expectWhole } = sharedDisk();
    const options = { to: 'npy', labels: 'labels.csv', columns: 'index,key', pov: 'mover', sample: 0.5 };
    const submitted = await submit(options);
    await killRun({ job: submitted.jobs[0], root, tuning, renameTo: join('out', 'part-00000.npy') });
    await workAll(submitted);
    rmSync(at('out/part-00001.labels.csv'));
    await workAll(await submit(options));
    const files = [0, 1].flatMap((shard) => [`part-0000${shard}.labels.csv`, `part-0000${shard}.npy`]);
    expect(published()).toEqual(['_summary.json', ...files]);
    await runInProcess({ ...options, inputs: at('in'), output: at('whole.npy'), labels: at('whole.csv') });
    expect(textOf(at('out', files[0])) + textOf(at('out', files[2])).replace(/.*\n/, '')).toBe(textOf(at('whole.csv')));
    const sizeOf = (...names) => statSync(at(...names)).size - 128;
    expect(sizeOf('out', files[1]) + sizeOf('out', files[3])).toBe(sizeOf('whole.npy'));
    await workAll(await submit());
    await expectWhole();
  });

  test('that is killed leaves no new labels beside an older part', async () => {
    const { root, at, submit, published } = sharedDisk();
    const { jobs } = await submit({ to: 'npy', labels: 'labels.csv' });
    writeFileSync(at('out/part-00000.npy'), 'older');
    await killRun({ job: jobs[0], root, tuning, renameTo: join('out', 'part-00000.npy') });
    expect(published()).toEqual(['part-00000.labels.csv']);
  });

  test('done twice, or submitted again, is not written again', async () => {
    const { at, submit, workAll, expectWhole } = sharedDisk();
    const first = await submit();
    await workAll(first);
    const { ino, mtimeMs } = statSync(at('out', PARTS[0]));
    await workAll(first);
    rmSync(at('out', PARTS[1]));
    await workAll(await submit());
    expect(statSync(at('out', PARTS[0]))).toMatchObject({ ino, mtimeMs });
    await expectWhole();
  });

  test('that another worker is on is left to it', async () => {
    const { root, submit, work, expectWhole } = sharedDisk();
    const { jobs } = await submit();
    const finish = await pauseRun({ job: jobs[0], root, tuning, step: 5 });
    await expect(work(jobs[0])).rejects.toMatchObject({ code: 'output-locked' });
    await work(jobs[1]);
    await finish();
    await expectWhole();
  });

  test('whose worker was killed carries on from its checkpoint', async () => {
    const { root, submit, work, expectWhole } = sharedDisk();
    const { jobs } = await submit();
    await killRun({ job: jobs[0], root, tuning, renameTo: 'checkpoint.json', isAfter: true });
    const notices = [];
    for (const job of jobs) await work(job, (message) => notices.push(message));
    expect(notices).toEqual([expect.stringMatching(/resuming after [1-9]/)]);
    await expectWhole();
  });

  test.each([
    ['.result', false],
    ['.result', true],
    [`out/${PARTS[1]}`, true],
    ['out/_summary.json', false],
  ])(
    'that is last and dies at the rename to %s (after it: %s) still leads to the summary',
    async (renameTo, isAfter) => {
      const { root, submit, work, published, expectWhole } = sharedDisk();
      const { jobs } = await submit();
      await work(jobs[0]);
      await killRun({ job: jobs[1], root, tuning, renameTo, isAfter });
      expect(published()).not.toContain('_summary.json');
      await work(jobs[1]);
      await expectWhole();
    },
  );

  test('refuses an input that has changed', async () => {
    const { at, submit, work, published } = sharedDisk();
    const { jobs } = await submit();
    appendFileSync(at('in/a.fen'), '\n');
    await expect(work(jobs[0])).rejects.toMatchObject({ code: 'input-changed' });
    expect(published()).toEqual([]);
  });
});

describe('another job in the same folder', () => {
  test('starts from no parts and no summary, and leaves other files', async () => {
    const { at, submit, workAll, published, expectWhole } = sharedDisk();
    await workAll(await submit({ to: 'csv', shards: 3 }));
    writeFileSync(at('out/notes.md'), '');
    const second = await submit();
    expect(published()).toEqual(['notes.md']);
    rmSync(at('out/notes.md'));
    await workAll(second);
    await expectWhole();
  });

  test.each([`out/${PARTS[1]}`, 'out/_summary.json'])(
    'is safe from an older worker that is about to publish %s',
    async (renameTo) => {
      const { root, submit, work, workAll, expectWhole } = sharedDisk();
      const { jobs } = await submit({ columns: 'safe', where: 'safe>30' });
      await work(jobs[0]);
      const finish = await pauseRun({ job: jobs[1], root, tuning, renameTo });
      await workAll(await submit());
      expect((await finish()).stdout).toMatch(/job-replaced/);
      await expect(work(jobs[0])).rejects.toMatchObject({ code: 'job-replaced' });
      await expectWhole();
    },
  );
});

test("an older job's worker cannot overwrite a newer job's side file", async () => {
  const { root, at, submit, work } = sharedDisk();
  const [older] = (await submit({ shards: 1, where: 'safe>99', summary: at('s.json') })).jobs;
  const finish = await pauseRun({ job: older, root, tuning, renameTo: '/s.json' });
  const [newer] = (await submit({ shards: 1, summary: at('s.json') })).jobs;
  await expect(work(newer)).rejects.toMatchObject({ code: 'output-locked' });
  await finish();
  await work(newer);
  expect(JSON.parse(textOf(at('s.json'))).written).toBe(400);
  expect(textOf(at('out/_summary.json'))).toBe(textOf(at('s.json')));
});

describe('rules about bad records apply to the totals', () => {
  const bad = asLines(fens(50, { badEvery: 1 }));
  const lenient = { onError: 'skip', from: 'fen', rules: 'chess' };

  test.each([
    ['too-many-errors', asLines(fens(400, { badEvery: 90 })), { maxErrors: 3 }, 4],
    ['no-good-records', bad, {}, 50],
  ])('%s', async (code, text, extra, rejected) => {
    const { at, submit, work, published } = sharedDisk({ 'in/a.fen': text });
    const { jobs, files } = await submit({ ...lenient, ...extra, rejects: at('bad.jsonl') });
    await work(jobs[0]);
    await expect(work(jobs[1])).rejects.toMatchObject({ code });
    expect(files.readFailure().error.code).toBe(code);
    expect(published()).not.toContain('_summary.json');
    expect(textOf(at('bad.jsonl')).match(/\n/g)).toHaveLength(rejected);
  });

  test('one shard of bad records alone fails nothing', async () => {
    const { at, submit, workAll } = sharedDisk({ 'in/a.fen': bad, 'in/b.fen': asLines(fens(10)) });
    await workAll(await submit(lenient));
    expect(JSON.parse(textOf(at('out/_summary.json')))).toMatchObject({ boards: 10, rejected: 50 });
  });
});

describe('as in one run', () => {
  const logOf = (path) =>
    textOf(path)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  const mixed = {
    'in/README.txt': 'These are the positions of last night.\n'.repeat(40),
    'in/a.fen': asLines(fens(60, { badEvery: 25 })),
    'in/b.fen': '',
    'in/c.fen.gz': gzipSync(asLines(fens(40))),
  };

  test('a stray file is skipped, and the log covers the whole job', async () => {
    const { at, options, submit, workAll } = sharedDisk(mixed);
    await expect(planJob(options)).rejects.toMatchObject({ code: 'not-boards' });
    const flags = { onError: 'skip', log: at('log.jsonl'), shards: 7 };
    await workAll(await submit(flags));
    await runInProcess({ inputs: at('in'), output: at('whole.jsonl'), onError: 'skip', log: at('whole.log') });
    const outcomes = () => logOf(at('log.jsonl')).map(({ outcome }) => outcome);
    expect(outcomes()).toEqual(['skipped', 'done', 'done', 'done']);
    expect(textOf(at('log.jsonl'))).toBe(textOf(at('whole.log')));

    const again = await submit(flags);
    await workAll({ jobs: again.jobs.map((job) => ({ ...job, ticket: '1'.repeat(16) })) });
    expect(outcomes()).toEqual(['skipped', 'unchanged', 'unchanged', 'unchanged']);
  });

  test('ZIP entries are inputs, and what was left out at submission stays out', async () => {
    const [a, b] = [0, 200].map((start) => asLines(fens(400).slice(start, start + 200)));
    const { at, submit, workAll } = sharedDisk({
      'in/boards.zip': zipOf({ 'a.fen': a, 'draft.fen': 'x/y', 'deep/b.fen': b, 'README.txt': 'No boards here.' }),
      'in/drafts.zip': zipOf({ 'draft.fen': 'x' }),
      'in/old/c.zip': zipOf({ 'c.fen': a }),
    });
    const flags = { exclude: ['draft.*', 'old'], onError: 'skip', columns: 'file,index,safe' };
    await workAll(await submit({ ...flags, log: at('log.jsonl') }));
    await runInProcess({ inputs: at('in'), output: at('whole.jsonl'), ...flags, log: at('whole.log') });
    expect(PARTS.map((part) => logOf(at('out', part)).length)).toEqual([200, 200]);
    expect(PARTS.map((part) => textOf(at('out', part))).join('')).toBe(textOf(at('whole.jsonl')));
    expect(textOf(at('log.jsonl'))).toBe(textOf(at('whole.log')));
  });

  test('a ZIP file is watched for changes, and must be inside the root', async () => {
    const { at, submit, work } = sharedDisk({ 'in/a.zip': zipOf({ 'a.fen': asLines(fens(9)) }) });
    const { jobs, files } = await submit();
    const manifest = JSON.parse(textOf(files.manifest));
    appendFileSync(at('in/a.zip'), ' ');
    await expect(work(jobs[0])).rejects.toMatchObject({ code: 'input-changed' });
    manifest.inputs[0].entry.archive = join(scratch({ 'a.zip': '' }), 'a.zip');
    await new JobFolder(files.path, manifestId(manifest)).install(manifest, signal);
    await expect(work({ ...jobs[0], id: manifestId(manifest) })).rejects.toMatchObject({ code: 'outside-root' });
  });

  const games = (game) => asLines(Array.from({ length: 40 }, (_, id) => game(id, id % 2 ? 'e4 e5 Nf3' : 'd4 d5 c4')));
  test.each([
    ['a.pgn', games((id, moves) => `[Round "${id}"]\n\n${moves} *\n`), { plies: '1-2' }, 80],
    ['a.csv', `id,theirs,ours\n${games((id, moves) => `${id},${moves},h3 h6`)}`, { play: 'ours', plies: 1 }, 40],
  ])('the games of %s are played', async (name, text, flags, boards) => {
    const { at, submit, workAll } = sharedDisk({ [`in/${name}`]: text });
    await workAll(await submit(flags));
    await runInProcess({ inputs: at('in'), output: at('whole.jsonl'), ...flags });
    expect(PARTS.map((part) => textOf(at('out', part))).join('')).toBe(textOf(at('whole.jsonl')));
    expect(JSON.parse(textOf(at('out/_summary.json')))).toMatchObject({ records: 40, boards });
  });

  test('a zstd file is divided at its frames', async () => {
    const frames = asLines(fens(400)).match(/.{1,2000}/gs);
    const { at, submit, workAll, expectWhole } = sharedDisk({
      'in/a.fen.zst': Buffer.concat(frames.map((frame) => zstdFrame(frame))),
    });
    await workAll(await submit());
    await expectWhole();
    for (const part of PARTS) expect(logOf(at('out', part)).length).toBeGreaterThan(150);
  });

  test('the submitter hears of files that a folder leaves out', async () => {
    const { options } = sharedDisk({ 'in/a.fen': asLines(fens(9)), 'in/a.zip': zipOf({ 'a.fen': '' }) });
    const warnings = [];
    await planJob({ ...options, onWarning: (message) => warnings.push(message) });
    expect(warnings).toEqual([expect.stringMatching(/left out .*a.zip/)]);
  });

  test('the log lists the files that a folder leaves out', async () => {
    const { at, submit, workAll } = sharedDisk({ 'in/a.fen': asLines(fens(9)), 'in/b.pgn': '1. e4 *' });
    await workAll(await submit({ log: at('log.jsonl') }));
    expect(logOf(at('log.jsonl'))).toMatchObject([
      { file: at('in/a.fen'), outcome: 'done' },
      { file: at('in/b.pgn'), outcome: 'skipped', code: 'left-out' },
    ]);
  });

  test('the log is written when bad input fails the job', async () => {
    const { at, submit, workAll } = sharedDisk({ 'in/a.fen': asLines(fens(9)), 'in/b.fen': mixed['in/a.fen'] });
    await expect(workAll(await submit({ log: at('log.jsonl') }))).rejects.toMatchObject({ code: 'rank-length' });
    const failure = { outcome: 'failed', code: 'rank-length', error: expect.stringContaining('b.fen:25: ') };
    expect(logOf(at('log.jsonl'))).toMatchObject([failure, failure]);
  });

  test.each([
    [{ delimiter: ';', header: false, field: 2, columns: ['column1', 'status'], where: ['safe>9', 'moves<40'] }],
    [{ encoding: 'latin1' }],
    [{ add: ['x=safe * 2'], rejectIf: ['x % 14 == 0'], where: ['x > 30 or checkers'], onError: 'skip' }],
    [{ names: ['name', 'position', 'rating'], types: 'rating:int', side: 'b', encoding: 'latin1' }],
  ])('the options apply: %j', async (flags) => {
    const table = asLines(fens(400).map((fen, id) => `caf\xe9 ${id};${fen}`));
    const { at, submit, workAll } = sharedDisk({ 'in/a.csv': Buffer.from(table, 'latin1') });
    await workAll(await submit(flags));
    await runInProcess({ inputs: at('in'), output: at('whole.jsonl'), ...flags });
    expect(PARTS.map((part) => textOf(at('out', part))).join('')).toBe(textOf(at('whole.jsonl')));
  });
});

describe('a worker', () => {
  const moveOut = (path, outside) => {
    renameSync(path, join(outside, 'moved'));
    symlinkSync(join(outside, 'moved'), path);
  };
  const stagingOf = (files) => join(files.work, `.${PARTS[0]}.attackmap`);
  test.each([
    ['an input', ({ at, outside }) => moveOut(at('in/a.fen'), outside)],
    ["an input's folder", ({ at, outside }) => moveOut(at('in'), outside)],
    ['the output folder', ({ at, outside }) => moveOut(at('out'), outside)],
    ["the job's work folder", ({ files, outside }) => moveOut(files.work, outside)],
    ["a side file's folder", ({ at, outside }) => moveOut(at('side'), outside)],
    ['a side file', ({ at, outside }) => symlinkSync(join(outside, 'file'), at('side/s.json'))],
    ["a side file's work folder", ({ at, outside }) => symlinkSync(outside, at('side/.s.json.attackmap'))],
    ['a part', ({ at, outside }) => symlinkSync(join(outside, 'file'), at('out', PARTS[0]))],
    ["a part's work folder", ({ files, outside }) => symlinkSync(outside, stagingOf(files))],
    [
      'a partial part',
      ({ files, outside }) => {
        mkdirSync(stagingOf(files));
        symlinkSync(join(outside, 'file'), join(stagingOf(files), 'part'));
      },
    ],
  ])('refuses %s that is a link out of its root', async (_, link) => {
    const { at, submit, work } = sharedDisk({ 'in/a.fen': asLines(fens(9)), 'side/x': '' });
    const outside = scratch({ file: 'precious' });
    const { jobs, files } = await submit({ shards: 1, summary: at('side/s.json') });
    link({ at, files, outside });
    const before = listing(outside);
    await expect(work(jobs[0])).rejects.toMatchObject({ code: 'outside-root' });
    expect([listing(outside), textOf(outside, 'file')]).toEqual([before, 'precious']);
  });

  test('takes a root that is a link, but not a folder whose name only starts like it', () => {
    const folder = scratch({ 'data/a': '', 'data-2/a': '' });
    symlinkSync('data', join(folder, 'link'));
    const root = new Root(join(folder, 'link'));
    expect(root.checkPath(join(folder, 'link/new/..b'))).toMatch(/data\/new\/..b$/);
    expect(() => root.checkPath(join(folder, 'data-2/a'))).toThrow(/outside/);
  });

  test('refuses jobs and manifests that submit would not write', async () => {
    const { submit, work } = sharedDisk();
    const { jobs, files } = await submit();
    const [job] = jobs;
    expect(checkShardJob(job)).toBe(job);
    for (const change of [
      { id: '../..' },
      { folder: 'out' },
      { folder: '/a/../b' },
      { shard: -1 },
      { shard: '0' },
      { threads: 0 },
      { extra: 1 },
      { ticket: undefined },
    ])
      expect(() => checkShardJob({ ...job, ...change }), JSON.stringify(change)).toThrow(/not as attackmap/);
    expect(() => checkShardJob(null)).toThrow(/not as attackmap/);
    expect(() => checkShardJob({ ...job, format: 2 })).toThrow(/has format 2/);
    await expect(work({ ...job, shard: 2 })).rejects.toThrow(/no shard 2/);

    const manifest = JSON.parse(textOf(files.manifest));
    writeFileSync(files.manifest, JSON.stringify({ ...manifest, shards: 3 }));
    await expect(work(job)).rejects.toThrow(/it was changed/);
    for (const [change, message] of [
      [{ version: '1.100.0' }, /upgrade the workers/],
      [{ format: 3 }, /has format 3/],
      [{ sideFiles: { output: '/x' } }, /not as attackmap/],
      ...[
        { output: 'x' },
        { inputs: ['x'] },
        { log: 'x' },
        { rejects: 'x' },
        { onWarning: 'x' },
        { nonesuch: 1 },
        { to: '../x' },
        { to: undefined },
        { columns: [1] },
      ].map((change) => [{ options: { ...manifest.options, ...change } }, /not as attackmap/]),
    ]) {
      const other = { ...manifest, ...change };
      await new JobFolder(job.folder, manifestId(other)).install(other, signal);
      await expect(work({ ...job, id: manifestId(other) })).rejects.toMatchObject({
        code: 'bad-job',
        message: expect.stringMatching(message),
      });
    }
  });
});

test.each([
  [() => ({ shard: '0/2' }), /--shard does not apply/],
  [() => ({ resume: false }), /--no-resume/],
  [() => ({ shards: 0 }), /--shards takes/],
  [() => ({ inputs: undefined }), /standard input/],
  [() => ({ inputs: '/dev/null' }), /needs files/],
  [() => ({ output: undefined }), /-o DIR\//],
  [(at) => ({ output: at('out.csv') }), /-o DIR\//],
  [() => ({ columns: 'nonesuch' }), /nonesuch/],
  [() => ({ where: 'attacks=1' }), /attacks/],
  [() => ({ maxErrors: 1 }), /--max-errors needs/],
  [() => ({ summary: '/dev/null' }), /--summary needs a file/],
  [(at) => ({ summary: at('out/_summary.json') }), /writes itself/],
  [(at) => ({ report: at('nowhere/r.html') }), /does not exist/],
  [(at) => ({ inputs: at('in/a.fen'), rejects: at('in/a.fen') }), /both an input and an output/],
  [(at) => ({ inputs: at('old/part-00000.csv'), output: at('old/') }), /both an input and an output/],
])('submit refuses at once: %s', async (change, message) => {
  const { at, options } = sharedDisk({ 'in/a.fen': asLines(fens(2)), 'old/part-00000.csv': '' });
  await expect(planJob({ ...options, ...change(at) })).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringMatching(message),
  });
});
