import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { asLines, countsOf, fens, listing, runInProcess, textOf, until } from '../../support/jobs.js';
import { attackmap, scratch, startAttackmap } from '../../support/product.js';
import { closedPort, describeWithServer, listen, PASSWORD, startServer, urlOf, visible } from '../../support/queue.js';

const JOB = ['in', '-o', 'out/'];
const small = () => scratch({ 'in/a.fen': asLines(fens(200)) });

describeWithServer('with a server', () => {
  test('two workers, one killed midway, give every row exactly once', async () => {
    const { submit, work, command, expireLock } = await startServer();
    const root = scratch({
      'in/a.fen': asLines(fens(2000, { badEvery: 500 })).repeat(60),
      'in/b.fen': asLines(fens(99)),
    });
    const at = (name) => join(root, name);
    const flags = ['--columns', 'file,index,status', '--on-error', 'skip', '--rejects', 'bad.jsonl'];
    const doomed = work(root, { step: 4, signal: 'SIGKILL' });
    const sideFiles = ['--summary', 's.json', '--report', 'r.html'];
    const waiting = submit(root, ...JOB, '--shards', '3', '--wait', ...sideFiles, ...flags);
    expect((await doomed.done).signal).toBe('SIGKILL');
    expect(visible(at('out'))).toEqual([]);
    await expireLock();
    const survivor = work(root);
    const { status, stderr } = await waiting;
    expect([status, stderr]).toEqual([0, expect.stringMatching(/skipped 240 bad records.*\n119,859 boards/)]);

    const options = { inputs: at('in'), output: at('whole.csv'), rejects: at('whole.jsonl') };
    const whole = await runInProcess({ ...options, columns: 'file,index,status', onError: 'skip' });
    const parts = [0, 1, 2].map((shard) => `part-0000${shard}.csv`);
    expect(visible(at('out'))).toEqual(['_summary.json', ...parts]);
    const header = 'file,index,status\n';
    const rows = parts.map((part) => textOf(root, 'out', part).replace(header, ''));
    expect(header + rows.join('') === textOf(at('whole.csv'))).toBe(true);
    expect(textOf(at('bad.jsonl'))).toBe(textOf(at('whole.jsonl')));
    const summary = JSON.parse(textOf(at('out/_summary.json')));
    expect(Object.keys(summary)).toEqual(Object.keys(whole.summary));
    expect(countsOf(summary)).toEqual({
      ...countsOf(whole.summary),
      bytes_out: whole.summary.bytes_out + 2 * header.length,
    });
    expect(textOf(at('s.json'))).toBe(textOf(at('out/_summary.json')));
    expect(textOf(at('r.html'))).toMatch(/119,?859/);

    await until(async () => (await command(['status']).done).stdout.includes('0 waiting, 0 active, 3 done, 0 failed'));
    survivor.child.kill('SIGTERM');
    expect(await survivor.done).toMatchObject({ status: 143, stderr: expect.not.stringContaining('hunter') });
  });

  test('a stopped worker hands its shard back, and the next carries on with nobody waiting', async () => {
    const { submit, work } = await startServer();
    const root = scratch({ 'in/a.fen': asLines(fens(2000)).repeat(40) });
    expect((await submit(root, ...JOB)).status).toBe(0);
    expect((await work(root, { step: 3, signal: 'SIGTERM' }).done).status).toBe(143);
    const next = work(root);
    await until(() => existsSync(join(root, 'out/_summary.json')));
    next.child.kill('SIGINT');
    expect(await next.done).toMatchObject({
      status: 130,
      stderr: expect.stringMatching(/out\/part-00000.csv: resuming after [1-9]/),
    });
    expect(textOf(root, 'out/part-00000.csv') === attackmap(['run', 'in'], { cwd: root }).stdout).toBe(true);
  });

  test('bad input fails once, and --wait ends as run does', async () => {
    const { submit, work, command, queue } = await startServer();
    const root = scratch({ 'in/a.fen': asLines(fens(300, { badEvery: 140 })) });
    work(root);
    const { status, stderr } = await submit(root, ...JOB, '--shards', '3', '--wait', '-q');
    expect([status, stderr]).toEqual([1, attackmap(['run', join(root, 'in')]).stderr]);
    await until(async () => (await queue.getFailedCount()) === 2);
    expect((await queue.getFailed()).map((job) => job.attemptsMade)).toEqual([1, 1]);
    expect(visible(join(root, 'out'))).toEqual(['part-00000.csv']);
    expect((await command(['status']).done).stdout).toMatch(/1 done, 2 failed\n .*a.fen:140: /);
  });

  test('a failure to write is tried again', async () => {
    const { submit, work, queue } = await startServer();
    const root = small();
    await submit(root, ...JOB);
    const obstacle = join(root, 'out/part-00000.csv');
    mkdirSync(obstacle);
    work(root);
    await until(async () => (await queue.getJobs()).some((job) => job.attemptsMade));
    rmSync(obstacle, { recursive: true });
    await queue.promoteJobs();
    await until(async () => (await queue.getCompletedCount()) === 1);
    expect(visible(join(root, 'out'))).toEqual(['_summary.json', 'part-00000.csv']);
  });

  test('a worker refuses strange jobs and those outside its root, and goes on', async () => {
    const { submit, work, queue } = await startServer();
    const [root, outside] = [small(), small()];
    work(root);
    await queue.add('shard', { format: 2 }, { attempts: 3 });
    const refused = await submit(outside, ...JOB, '--wait');
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringMatching(/outside the worker's --root/)]);
    expect(visible(join(outside, 'out'))).toEqual([]);
    expect((await submit(root, ...JOB, '--wait')).status).toBe(0);
    expect(
      (await queue.getFailed()).map((job) => [JSON.parse(job.failedReason).error.code, job.attemptsMade]).sort(),
    ).toEqual([
      ['bad-job', 1],
      ['outside-root', 1],
    ]);
  });

  test('--wait does not wait for a job that was replaced, or that the server lost', async () => {
    const { submit, queue, connection } = await startServer();
    const root = small();
    const first = submit(root, ...JOB, '--wait');
    await until(async () => (await queue.getWaitingCount()) === 1);
    const second = submit(root, ...JOB, '--shards', '2', '--wait');
    expect(await first).toMatchObject({ status: 3, stderr: expect.stringMatching(/another replaced it/) });
    await until(async () => (await queue.getWaitingCount()) === 3);
    await connection.flushdb();
    expect(await second).toMatchObject({ status: 3, stderr: expect.stringMatching(/submit it again/) });
  });

  test('a shard that is given up still leaves a log, and status shows no escape codes', async () => {
    const { submit, work, command, queue } = await startServer();
    const root = scratch({ 'in/\x1b[2J.fen': asLines(fens(9)) });
    await submit(root, 'in', '-o', 'out\x1b[31m\r/', '--log', 'log.jsonl');
    rmSync(join(root, 'in'), { recursive: true });
    work(root);
    await until(async () => (await queue.getFailedCount()) === 1);
    expect(JSON.parse(textOf(root, 'log.jsonl'))).toMatchObject({ outcome: 'failed', code: 'input-changed' });
    const lines = (await command(['status']).done).stdout.split('\n');
    expect(lines).toEqual([expect.stringContaining('[31m'), expect.stringContaining('[2J.fen: it was changed'), '']);
    expect(lines.join('')).not.toMatch(/\p{Cc}/u);
  });

  test('a wrong password gives exit 3, and is not printed', async () => {
    const { command, port } = await startServer();
    const { status, stderr } = await command(['status', '--redis', urlOf(port, 'hunter3')]).done;
    expect([status, stderr]).toEqual([3, expect.stringMatching(/WRONGPASS/)]);
    expect(stderr).not.toMatch(/hunter/);
  });
});

describe('without a server', () => {
  const env = { ...process.env, ATTACKMAP_REDIS_URL: '' };
  const ended = (args, cwd, more) => startAttackmap(['queue', ...args], { cwd, env: { ...env, ...more } }).done;
  const fastClock = {
    NODE_OPTIONS: `--require "${fileURLToPath(new URL('../../support/fast-clock.cjs', import.meta.url))}"`,
  };

  test.each([
    ['is not there', closedPort],
    ['hangs up', () => listen(createServer((socket) => socket.destroy()))],
    ['never answers', () => listen(createServer((socket) => socket.on('error', () => {}).resume())), fastClock],
  ])('one that %s gives exit 3, and nothing is written', async (_, findPort, moreEnv = {}) => {
    const cwd = small();
    const port = await findPort();
    const commands = [['status'], ['submit', ...JOB], ['work', '--root', '.']];
    for (const { status, stderr } of await Promise.all(
      commands.map((args) => ended([...args, '--redis', urlOf(port)], cwd, moreEnv)),
    )) {
      expect([status, stderr]).toEqual([3, expect.stringContaining(`127.0.0.1:${port}`)]);
      expect(stderr).not.toMatch(/hunter/);
    }
    expect(listing(cwd)).toEqual(['in', 'in/a.fen']);
  });

  test.each([
    ['in', 'log.jsonl', 3, 'queue-server'],
    ['nowhere', 'log.jsonl', 2, 'no-input'],
    ['nowhere', 'out/_summary.json', 2, undefined],
  ])('a refused submission of %s with --log %s gives exit %d, and logs %s', async (input, log, status, code) => {
    const cwd = scratch({ 'in/a.fen': asLines(fens(9)), [log]: '{}' });
    const args = ['submit', input, '-o', 'out/', '--log', log, '--redis', urlOf(await closedPort())];
    expect((await ended(args, cwd)).status).toBe(status);
    expect(JSON.parse(textOf(cwd, log)).code).toBe(code);
  });

  test('there is no default URL', async () => {
    expect(await ended(['status'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/--redis URL or ATTACKMAP_REDIS_URL/),
    });
  });

  test.each([
    (port) => ['status', '--redis', `redis://:${PASSWORD}@127.0.0.1:${port}`],
    (port) => ['status', '--redis', `hunter2@127.0.0.1:${port}`],
    () => ['status', '--redis', 'hunter2', '--redis', 'hunter2'],
    (port) => ['status', urlOf(port)],
    (port) => [urlOf(port)],
    (port) => ['submit', urlOf(port), '-o', 'out/'],
  ])('a mistake does not print the password: %s', async (argsFor) => {
    const args = argsFor(await closedPort());
    expect(await ended(args, scratch())).toMatchObject({ status: 2, stderr: expect.not.stringContaining('hunter') });
  });

  test.each([
    ['in a project', true, (place) => `in ${place}, run: npm install bullmq@6 ioredis@6`],
    ['globally', false, () => 'run: npm install --global bullmq@6 ioredis@6'],
  ])('installed %s without BullMQ, run works and queue says what to install', async (_, isProject, hint) => {
    const project = fileURLToPath(new URL('../../..', import.meta.url));
    const [cwd, place] = [small(), realpathSync(scratch())];
    const installed = (name) => join(place, 'node_modules', name);
    const link = (name) => {
      mkdirSync(dirname(installed(name)), { recursive: true });
      symlinkSync(join(project, 'node_modules', name), installed(name));
    };
    if (isProject) writeFileSync(join(place, 'package.json'), '{}');
    for (const name of ['dist', 'package.json'])
      cpSync(join(project, name), installed(`attackmap/${name}`), { recursive: true });
    Object.keys(JSON.parse(textOf(project, 'package.json')).dependencies).forEach(link);
    const command = (...args) =>
      spawnSync(process.execPath, [installed('attackmap/dist/bin/attackmap.js'), ...args], { cwd, encoding: 'utf8' });
    expect(command('run', 'in').status).toBe(0);
    const status = ['queue', 'status', '--redis', urlOf(await closedPort())];
    expect(command(...status)).toMatchObject({ status: 2, stderr: expect.stringContaining(hint(place)) });
    ['bullmq', 'ioredis'].forEach(link);
    expect(command(...status)).toMatchObject({ status: 3, stderr: expect.stringContaining('ECONNREFUSED') });
  });
});
