import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { check as checkSolver } from '../../dist/src/commands/check/check.js';
import { PROBLEMS } from '../../dist/src/commands/check/input-cases.js';
import { describeFinding } from '../../dist/src/commands/check/search.js';
import { SeededRandom } from '../../dist/src/rules/random.js';
import { referenceChessCover, referenceJudgeUva, referenceXiangqi, uvaToFen } from '../reference/index.js';
import { blocksOf, readersFolder, runShell } from '../support/manual.js';
import { compileWithMistakes, LEAKS, MISTAKES } from '../support/mistakes.mjs';
import { attackmap, scratch, startAttackmap } from '../support/product.js';
import { linesOf } from '../support/rows.js';

const HAS_COMPILER = Boolean(process.env.ATTACKMAP_REQUIRE_ALL) || !spawnSync('g++', ['--version']).error;
const PATIENT = ['--timeout', '60'];
/** Right for a board without pieces. */
const COUNT_EMPTY = `awk -v RS= '{ print gsub(/U/, "") }'`;

const casesOf = (text) => text.split('\n\n').filter((one) => one && one !== '0 0 0\n');
const piecesIn = (one) => (one.match(/[QRBKPGHC]/g)?.length ?? 0) + Number(/\d/.test(one));
const generated = (problem, count, seed = 1) => [...PROBLEMS[problem].cases(count, new SeededRandom(seed))];

const ALLOWED = {
  chesscover: (one) =>
    /^([UQRBKP]{1,10}\n){1,10}$/.test(`${one}\n`) && new Set(linesOf(one).map((row) => row.length)).size === 1,
  uva1589: (one) =>
    /^[2-7] [1-3] [4-6](\n[GRHC] \d+ \d)+$/.test(one) &&
    /^C{0,2}GH{0,2}R{0,2}$/.test(one.match(/[A-Z]/g).sort().join('')) &&
    uvaToFen(one).match(/[KRNC]/g).length === Number(one[0]) &&
    referenceXiangqi(uvaToFen(one)).status.startsWith('check'),
};
const ANSWER = { chesscover: (one) => String(referenceChessCover(linesOf(one)).safe), uva1589: referenceJudgeUva };

/** In this process, which spares each test a start of Node. The solver runs in a folder that holds `files`. */
async function check(problem, operands, { files = {}, ...options } = {}) {
  const [cwd, home] = [scratch(files), process.cwd()];
  let stdout = '';
  const terminal = { print: (text) => (stdout += `${text}\n`), say() {}, onStatus() {} };
  process.chdir(cwd);
  try {
    const flags = { problem, save: 'saved', timeout: 60, ...options };
    const status = await checkSolver(operands, flags, terminal, new AbortController().signal);
    return { status, stdout, cwd, saved: existsSync('saved') ? readFileSync('saved', 'utf8') : undefined };
  } finally {
    process.chdir(home);
  }
}

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // A process that has ended may wait a while to be reaped.
    return !existsSync('/proc') || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}
const childrenOf = (cwd) => linesOf(readFileSync(join(cwd, 'children'), 'utf8')).map(Number);
const WITH_CHILD = 'sleep 100 & echo $! >> children;';

describe('the cases', () => {
  it.each(Object.keys(PROBLEMS))('of %s are legal, as are the smaller ones, and follow the seed', (problem) => {
    const { reductions, variations } = PROBLEMS[problem];
    const cases = generated(problem, 403);
    const smaller = [...cases.slice(-40).flatMap((one) => [...reductions(one)]), ...variations(cases[210])];
    expect([cases.length, smaller.length > 100]).toEqual([403, true]);
    expect([...cases, ...smaller].filter((one) => !ALLOWED[problem](one))).toEqual([]);
    expect(generated(problem, 403)).toEqual(cases);
    expect(generated(problem, 403, 2)).not.toEqual(cases);
  });

  it('of ChessCover have every size, from empty to full', () => {
    const cases = generated('chesscover', 100);
    expect(new Set(cases.map((one) => one.replace(/\w/g, 'U'))).size).toBe(100);
    for (const kind of [/^[U\n]{20,}$/, /^[^U]{20,}$/]) expect(cases.some((one) => kind.test(one))).toBe(true);
  });

  it('of UVa have every number of pieces on every point of the palace, and mates on each', () => {
    const cases = generated('uva1589', 1000);
    expect(new Set(cases.map((one) => one.slice(0, 5))).size).toBe(6 * 9);
    expect(new Set(cases.map((one) => one.slice(2, 5) + referenceJudgeUva(one))).size).toBe(9 * 2);
  });
});

describe.skipIf(!HAS_COMPILER).each(Object.keys(PROBLEMS))('the baseline of %s (needs g++)', (problem) => {
  let folder: string;
  let making: (mistake?: string) => string;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'attackmap-test-'));
    making = compileWithMistakes(problem, folder);
  });
  afterAll(() => rmSync(folder, { recursive: true }));
  const answersTo = (mistake, cwd) =>
    linesOf(spawnSync('sh', ['-c', making(mistake).replace('{}', 'saved')], { cwd, encoding: 'utf8' }).stdout);

  it('passes', async () => {
    const passed = { status: 0, saved: undefined, stdout: expect.stringMatching(/^Passed.*20,000 cases/) };
    expect(await check(problem, [making()])).toMatchObject(passed);
  });

  it.each([...Object.entries(MISTAKES[problem]), ...Object.entries(LEAKS[problem])])(
    'fails if %s',
    async (mistake, [most]) => {
      const hangs = mistake.includes('hangs');
      const { status, stdout, saved, cwd } = await check(problem, [making(mistake)], hangs ? { timeout: 1 } : {});
      const cases = casesOf(saved);
      expect([status, cases.length]).toEqual([1, mistake in LEAKS[problem] ? 2 : 1]);
      expect(cases.filter((one) => !ALLOWED[problem](one) || piecesIn(one) > most)).toEqual([]);
      expect(stdout).toContain(`:\n\n${saved.trimEnd()}\n\n`);
      expect(stdout).toMatch(/attackers/i);
      if (hangs) expect(saved).toMatch(/ 9\n/);
      else expect(answersTo(mistake, cwd)).not.toEqual(cases.map(ANSWER[problem]));
    },
  );
});

describe('a solver', () => {
  const EMPTY = { in: 'UU\nUU\n\nUUU\n\nU\nU\n' };
  const onEmpty = (command, timeout = 60) => check('chesscover', [command, 'in'], { files: EMPTY, timeout });
  /** Does something else once it has read a row of three squares. */
  const upon = (action) => `if grep -q UUU {}; then ${action}; fi; ${COUNT_EMPTY} {}`;

  it('may space its answers as it likes, and log', async () => {
    const result = await onEmpty(`${COUNT_EMPTY} | sed 's/.*/ & \\r\\n/'; echo log >&2`);
    expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('3 cases') });
  });

  it.each([
    ['crashes', 'printf "oh \\033[2Jno" >&2; exit 3', 'exited with 3:\noh \\x1b[2Jno'],
    ['is killed', 'kill -SEGV $$', 'was ended by SIGSEGV'],
    ['says too little', 'exit', 'attackmap says "3", but your solver says nothing more'],
    ['says too much', `${COUNT_EMPTY} {}`, 'goes on after the last board, with "3"'],
    ['floods its output', 'yes', 'flooded its output'],
    ['floods its log', 'yes "$PATH" >&2', 'flooded its standard error'],
  ])('that %s is reported with the case', async (_, action, message) => {
    const { status, stdout, saved } = await onEmpty(upon(action));
    expect({ status, stdout, saved }).toEqual({
      status: 1,
      stdout: expect.stringContaining(message),
      saved: 'UUU\n\n',
    });
    expect(stdout).toContain('case 2 of in');
  });

  it.each([
    ['hangs', `${WITH_CHILD} wait`, 1, 'did not finish within 1 s'],
    ['leaves a child', `${WITH_CHILD} true`, 60, 'left a process running'],
  ])('that %s is stopped with its group', async (_, action, timeout, message) => {
    const { status, stdout, saved, cwd } = await onEmpty(upon(action), timeout);
    expect({ status, stdout, saved }).toEqual({
      status: 1,
      stdout: expect.stringContaining(message),
      saved: 'UUU\n\n',
    });
    expect(childrenOf(cwd).filter(isRunning)).toEqual([]);
  });

  it('that fails only once is told so', async () => {
    const { status, stdout } = await onEmpty(`mkdir once && exit 1; ${COUNT_EMPTY}`);
    expect([status, stdout]).toEqual([1, expect.stringContaining('It passed when it was given the same cases again')]);
  });

  it("that has room for only the contest's 40 cases is told so", async () => {
    const files = { in: '2 1 4 G 10 5 R 6 4\n'.repeat(90) };
    const { stdout, saved } = await check('uva1589', ['grep G | head -40 | sed s/.*/YES/', 'in'], { files });
    expect([casesOf(saved).length, stdout]).toEqual([41, expect.stringContaining('--count 40')]);
  });

  it.each([
    ['a busy machine', { caveat: 'unrepeatable' }, 'may have been busy'],
    ['a slow solver', {}, 'slow rather than stuck'],
  ])('is not sent looking for a fault when a time-out points to %s', async (_, more, remark) => {
    const failure = { cases: Array(9).fill('U'), exit: { isTimedOut: true }, description: 'late' };
    const report = await describeFinding(PROBLEMS.chesscover, { failure, origin: 0, passed: 0, ...more }, 'in');
    expect(report).toContain(remark);
    expect(report).not.toContain('Look for');
  });

  it('is stopped by Ctrl-C, which still shows a failure that was found', async () => {
    const [cwd, temporary] = [scratch(EMPTY), scratch()];
    const command = `mkdir once && exit 7; ${WITH_CHILD} touch started; wait`;
    const env = { ...process.env, TMPDIR: temporary };
    const args = ['check', command, 'in', '--problem', 'chesscover', '--save', 'saved', ...PATIENT];
    const { child, done } = startAttackmap(args, { cwd, env });
    await vi.waitUntil(() => existsSync(join(cwd, 'started')), { timeout: 60_000 });
    child.kill('SIGINT');
    expect((await done).status).toBe(130);
    expect([readdirSync(temporary), childrenOf(cwd).filter(isRunning)]).toEqual([[], []]);
    expect(readFileSync(join(cwd, 'saved'), 'utf8')).toBe('UU\nUU\n\n');
  });
});

describe('an INPUT', () => {
  it.each([
    ['uva1589', gzipSync('\ufeff2 1 4 r 6 4\r\ng 10 5 0 0 0\r\n'), '2 1 4\nR 6 4\nG 10 5\n\n0 0 0\n', 'echo YES'],
    [
      'chesscover',
      '{"UU", "UQ"}\r\nu/k\r\n \r\nUR\r\nUU\r\n\r\n\r\nB',
      'UU\nUQ\n\nU\nK\n\nUR\nUU\n\nB\n\n',
      `awk -v RS= '{ print 0 + /K|R/ }'`,
    ],
  ])("of %s reaches the solver in the contest's format and order", (problem, input, given, solver) => {
    const cwd = scratch();
    const args = ['check', `cat {} >> given; ${solver} < {}`, '-', '--problem', problem, ...PATIENT];
    expect([attackmap(args, { cwd, input }).status, readFileSync(join(cwd, 'given'), 'utf8')]).toEqual([0, given]);
  });

  it('may go beyond what the contest allows', async () => {
    const files = { large: `${'U'.repeat(300)}\n`.repeat(299) + 'B'.repeat(300), calm: '3 1 5 G 10 5 H 9 9 H 9 8' };
    expect((await check('chesscover', [COUNT_EMPTY, 'large'], { files })).saved).toMatch(/^[UB]{2}\n[UB]{2}\n\n$/);
    expect((await check('uva1589', ['echo YES', 'calm'], { files })).saved).toMatch(/^2 1 5\n/);
  });

  it('with a bad record is named as it was given, without advice that check cannot take', () => {
    const outcome = attackmap(['check', 'true', '-', '--problem', 'chesscover'], { input: 'UU\n\nUX\n' });
    expect(outcome).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/^-:3: .* K and P\n$/) });
  });
});

it("runs the manual's commands", () => {
  const [{ code }] = blocksOf(readFileSync('docs/reference/check.md', 'utf8'));
  const quick = code.replaceAll('--problem', '--timeout 60 $&').replace(/--count \d+|(?=--save)/g, '--count 2 ');
  const { status, stdout } = runShell(quick, readersFolder());
  expect([status, stdout.match(/^Passed/gm).length]).toEqual([0, 3]);
});

it('needs --problem, and a file that it can save', () => {
  const cwd = scratch({ in: '' });
  const unsaved = attackmap(['check', 'true', '--problem', 'uva1589', '--save', 'in/saved'], { cwd });
  expect(unsaved).toMatchObject({ status: 3, stdout: '', stderr: expect.stringContaining('in/saved') });
  expect(attackmap(['check', 'true'])).toMatchObject({ status: 2, stderr: expect.stringContaining('problem') });
});

it.each([
  ['./none', {}, 'could not be started'],
  ['./in', {}, 'could not be started'],
  ['', {}, "needs your solver's command"],
  ['true', { problem: 'chess' }, 'chesscover, uva1589'],
  ['python3 a.py', {}, 'quote a command'],
  ['java Main in', {}, 'quote a command'],
  ['true none', {}, 'no such file'],
  ['true empty', {}, 'no cases'],
  ['true in', { seed: 2 }, 'only to generated'],
  ['true in', { save: 'in' }, 'both an input and an output'],
  ['true', { timeout: 0 }, '--timeout takes'],
])('check %s with %j is wrong usage', async (line, options, message) => {
  const outcome = check('uva1589', line.split(' '), { files: { in: '2 1 4 G 10 5 R 6 4', empty: '' }, ...options });
  await expect(outcome).rejects.toMatchObject({ name: 'UsageError', message: expect.stringContaining(message) });
});
