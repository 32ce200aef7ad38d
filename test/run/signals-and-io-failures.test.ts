import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, existsSync, openSync, readSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { asLines, fens, listing, runInProcess, textOf, until } from '../support/jobs.js';
import { attackmap, COMMAND, scratch, startAttackmap } from '../support/product.js';

const block = asLines(fens(2000));
/** Several chunks of the command's own size. */
const large = block.repeat(40);
const OLDER = 'an older result\n';
const STOP_AT_STEP = new URL('../support/stop-at-step.mjs', import.meta.url).href;

const withOlderOutput = (input = large) => scratch({ 'a.fen': input, 'out.csv': OLDER });

function expectUntouched(folder) {
  expect(listing(folder)).toEqual(['a.fen', 'out.csv']);
  expect(textOf(folder, 'out.csv')).toBe(OLDER);
}

function interrupted(args, cwd, signal) {
  const env = {
    ...process.env,
    NODE_OPTIONS: `--import=${STOP_AT_STEP}`,
    STOP_AT_STEP: JSON.stringify({ step: 3, signal }),
  };
  return attackmap(args, { cwd, env });
}

describe.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('%s', (signal, status) => {
  test('ends a run, and leaves nothing', () => {
    const cwd = withOlderOutput();
    const args = ['run', 'a.fen', '-o', 'out.csv', '--threads', '1', '--rejects', 'bad.jsonl', '--summary', 's.json'];
    expect(interrupted(args, cwd, signal).status).toBe(status);
    expectUntouched(cwd);
  });

  test('leaves a checkpoint for --resume', () => {
    const cwd = withOlderOutput();
    const args = ['run', 'a.fen', '-o', 'out.csv', '--threads', '1', '--resume'];
    expect(interrupted(args, cwd, signal).status).toBe(status);
    expect(listing(join(cwd, '.out.csv.attackmap'))).toEqual(['checkpoint.json', 'part']);
    expect(textOf(cwd, 'out.csv')).toBe(OLDER);
    expect(attackmap(args, { cwd }).stderr).toMatch(/resuming after [1-9]/);
    expect(textOf(cwd, 'out.csv') === attackmap(['run', 'a.fen'], { cwd }).stdout).toBe(true);
  });

  test.each(['-', 'pipe'])('ends a run that waits for input from %s', async (input) => {
    const cwd = withOlderOutput('');
    const pipe = join(scratch(), 'pipe');
    execFileSync('mkfifo', [pipe]);
    const { child, done } = startAttackmap(['run', input === '-' ? '-' : pipe, '-o', 'out.csv'], { cwd });
    await until(() => existsSync(join(cwd, '.out.csv.attackmap/part')));
    child.kill(signal);
    expect((await done).status).toBe(status);
    expectUntouched(cwd);
  });

  test('ends a run whose standard output is not being read', async () => {
    const { child } = startAttackmap(['run', 'a.fen'], { cwd: withOlderOutput() });
    await once(child.stdout, 'readable');
    child.kill(signal);
    expect((await once(child, 'exit'))[0]).toBe(status);
  });

  test.each([
    ['has no reader', false],
    ['is not being read', true],
  ])('ends a run whose named pipe %s', async (_, hasReader) => {
    const cwd = withOlderOutput();
    const pipe = join(scratch(), 'pipe');
    execFileSync('mkfifo', [pipe]);
    const { child, done } = startAttackmap(['run', 'a.fen', '-o', pipe, '--summary', 's.json'], { cwd });
    await until(() => existsSync(join(cwd, '.s.json.attackmap')));
    if (hasReader) {
      const reader = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
      onTestFinished(() => closeSync(reader));
      await until(() => readsBytes(reader, 1000));
    }
    child.kill(signal);
    expect((await done).status).toBe(status);
    expectUntouched(cwd);
  });
});

function readsBytes(fd, length) {
  try {
    return readSync(fd, Buffer.alloc(length)) === length;
  } catch (error) {
    if (error.code !== 'EAGAIN') throw error;
    return false;
  }
}

describe('a full disk', () => {
  const limited = (blocks, args, cwd) =>
    spawnSync('sh', ['-c', `ulimit -f ${blocks}; exec "$0" "$1" ${args}`, process.execPath, COMMAND], {
      cwd,
      encoding: 'utf8',
    });

  test.each(['1', '2'])('gives exit 3 on %s threads, and leaves nothing', (threads) => {
    const cwd = withOlderOutput(large.repeat(3));
    const { status, stderr } = limited(4000, `run a.fen -o out.csv --rejects bad.jsonl --threads ${threads}`, cwd);
    expect([status, stderr]).toEqual([3, expect.stringMatching(/^out.csv: cannot write it: .*\n$/)]);
    expectUntouched(cwd);
  });

  test('is survived by --resume', () => {
    const cwd = withOlderOutput();
    const args = ['run', 'a.fen', '-o', 'out.csv', '--resume', '--threads', '1'];
    interrupted(args, cwd, 'SIGTERM');
    expect(limited(4000, args.join(' '), cwd).status).toBe(3);
    expect(attackmap(args, { cwd }).stderr).toMatch(/resuming after [1-9]/);
    expect(textOf(cwd, 'out.csv') === attackmap(['run', 'a.fen'], { cwd }).stdout).toBe(true);
  });

  test('is noticed behind a redirection', () => {
    const { status, stderr } = limited(1, 'run a.fen > redirected.csv', withOlderOutput(block));
    expect([status, stderr]).toEqual([3, expect.stringMatching(/standard output: cannot write/)]);
  });

  test.runIf(existsSync('/dev/full')).each(['-o /dev/full', '> /dev/full', '-o /dev/null --summary /dev/full'])(
    'says what to do: %s',
    (args) => {
      const { status, stderr } = limited('unlimited', `run a.fen ${args}`, withOlderOutput(block));
      expect([status, stderr]).toEqual([3, expect.stringMatching(/free some space/)]);
    },
  );
});

describe('reading', () => {
  test.runIf(existsSync('/proc/self/mem'))('an error gives exit 3, and names the input', () => {
    const cwd = withOlderOutput(block);
    const unreadable = openSync('/proc/self/mem', 'r');
    onTestFinished(() => closeSync(unreadable));
    const { status, stderr } = attackmap(['run', 'a.fen', '-', '-o', 'out.csv'], {
      cwd,
      stdio: [unreadable, 'pipe', 'pipe'],
    });
    expect([status, stderr]).toEqual([3, expect.stringMatching(/cannot read it: i\/o error/)]);
    expectUntouched(cwd);
  });

  test.each([1, 2])('an input that shrinks fails the run, on %i threads', async (threads) => {
    const inputs = join(withOlderOutput(), 'a.fen');
    const output = new Writable({
      write(_block, _encoding, done) {
        truncateSync(inputs, 1 << 19);
        done();
      },
    });
    const running = runInProcess({ inputs, output, threads }, { chunkBytes: 1 << 16, onlyWorkers: true });
    await expect(running).rejects.toMatchObject({ name: 'IoError', code: 'input-changed' });
  });
});

test.each([
  ['as it starts', 0],
  ['in the middle', 3000],
])('a worker that dies %s fails the run', async (_, bytes) => {
  const folder = withOlderOutput();
  const part = join(folder, '.out.csv.attackmap/part');
  const written = () => statSync(part, { throwIfNoEntry: false })?.size ?? 0;
  // One that dies without a task is just replaced, so its successors die too.
  const kill = async (worker) => {
    const goal = written() + bytes;
    if (bytes) await until(() => worker.threadId < 0 || written() > goal);
    await worker.terminate();
  };
  process.on('worker', kill);
  onTestFinished(() => void process.off('worker', kill));
  const options = { inputs: join(folder, 'a.fen'), output: join(folder, 'out.csv'), threads: 2 };
  await expect(runInProcess(options, { chunkBytes: 256, onlyWorkers: true })).rejects.toMatchObject({
    name: 'IoError',
    code: 'worker-failed',
  });
  expectUntouched(folder);
});

test('bad input leaves an older output as it was', () => {
  const cwd = withOlderOutput(`${large}not a board\n`);
  expect(attackmap(['run', 'a.fen', '-o', 'out.csv', '--summary', 's.json'], { cwd }).status).toBe(1);
  expectUntouched(cwd);
});

test('a closed pipe ends the run quietly', async () => {
  const cwd = withOlderOutput();
  const { child, done } = startAttackmap(['run', 'a.fen', '--rejects', 'bad.jsonl'], { cwd });
  await once(child.stdout, 'readable');
  child.stdout.destroy();
  expect(await done).toMatchObject({ status: 0, stderr: '' });
  expectUntouched(cwd);
});

test('a named pipe and standard error can be written to', async () => {
  const cwd = withOlderOutput(block);
  execFileSync('mkfifo', [join(cwd, 'pipe')]);
  const { done } = startAttackmap(['run', 'a.fen', '-q', '-o', 'pipe', '--summary', '/dev/stderr'], { cwd });
  expect(execFileSync('cat', ['pipe'], { cwd, encoding: 'utf8' })).toBe(attackmap(['run', 'a.fen'], { cwd }).stdout);
  expect(JSON.parse((await done).stderr).boards).toBe(2000);
});

test('a slow reader holds the input back', async () => {
  const blocks = 400;
  const { child, done } = startAttackmap(['run', '--threads', '2', '--columns', 'board']);
  let fed = 0;
  const feeding = (async () => {
    for (; fed < blocks; fed++) if (!child.stdin.write(block)) await once(child.stdin, 'drain');
    child.stdin.end();
  })();
  await once(child.stdout, 'readable');
  for (let before = -1; before !== fed; await sleep(500)) before = fed;
  expect(fed).toBeLessThan(blocks / 2);
  let bytes = 0;
  for await (const rows of child.stdout) bytes += rows.length;
  await feeding;
  expect([(await done).status, bytes]).toEqual([0, 'board\n'.length + blocks * block.length]);
});
