import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { COMMANDS } from '../../dist/src/cli/commands.js';
import { parseCommandLine } from '../../dist/src/cli/parse.js';
import { OPTIONS } from '../../dist/src/options/table.js';
import { attackmap, COMMAND, scratch } from '../support/product.js';
import { failureOf, linesOf } from '../support/rows.js';
import { MATE, ROOK } from '../support/samples.js';

const RUN_FLAGS = `output rules from delimiter header field to columns where planes threads on-error rejects max-errors
  summary report resume shard escape-formulas quiet`.split(/\s+/);

describe('the command', () => {
  it('prints its version', () => {
    const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
    expect(attackmap(['--version'])).toMatchObject({ status: 0, stdout: `${version}\n` });
  });

  it('lists its commands, and the flags of run, with examples', () => {
    const [general, ofRun] = [attackmap(['--help']), attackmap(['run', '--help'])];
    for (const name of ['run', 'show', 'generate', 'check', 'bench', 'queue'])
      expect(general.stdout).toContain(`attackmap ${name}`);
    for (const flag of RUN_FLAGS) expect(ofRun.stdout).toMatch(new RegExp(`--(no-)?${flag}\\b`));
    expect(ofRun.stdout).toContain('Examples');
    expect(general.stdout).toMatch(/^.*\n\nMost people need.*\n.*\n +attackmap run /);
    expect([general.status, ofRun.status]).toEqual([0, 0]);
  });

  it('fits the help of run on two screens, also at 80 columns', () => {
    const narrow = ['--import', 'data:text/javascript,process.stdout.columns=80', COMMAND, 'run', '--help'];
    const lines = linesOf(execFileSync(process.execPath, narrow, { encoding: 'utf8' }));
    expect(lines.length).toBeLessThanOrEqual(70);
    expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(80);
  });

  it('writes data to standard output and one closing line to standard error', () => {
    const { status, stdout, stderr } = attackmap(['run'], { input: 'UU\nUP\n' });
    expect([status, stdout]).toEqual([0, 'board,safe\nUU/UP,2\n']);
    expect(linesOf(stderr)).toEqual([expect.stringMatching(/1 board/)]);
  });

  it('passes its flags on, and with -q says nothing', () => {
    const flags = `run - -q --no-header --delimiter ; --field 2 --from csv --rules chess --to tsv --columns column1,status
      --where safe>0 --where status!=none --on-error skip --max-errors 1 --no-escape-formulas --threads 1`;
    const input = `a;${ROOK}\n=B1;${MATE}\nc;8/8\n`;
    const result = attackmap(flags.split(/\s+/), { input });
    expect(result).toMatchObject({ status: 0, stdout: 'column1\tstatus\n=B1\tcheckmate\n', stderr: '' });
  });

  it('exits with 1 on bad input, saying FILE:LINE, and leaves an older output alone', () => {
    const cwd = scratch({ 'in.fen': `${ROOK}\n8/8 w\n`, 'out.csv': 'older' });
    const { status, stderr } = attackmap(['run', 'in.fen', '-o', 'out.csv', '-q'], { cwd });
    expect(status).toBe(1);
    expect(linesOf(stderr)).toEqual([expect.stringMatching(/^in\.fen:2: .*--on-error/)]);
    expect([readdirSync(cwd).sort(), readFileSync(join(cwd, 'out.csv'), 'utf8')]).toEqual([
      ['in.fen', 'out.csv'],
      'older',
    ]);
  });

  it.each([
    [2, '', 'name a command'],
    [2, 'solve', 'no command solve'],
    [2, 'run in.fen --colums safe', 'colums'],
    [2, 'run in.fen --to', 'to'],
    [2, 'run in.fen --threads two', '--threads'],
    [2, 'run missing.fen', 'missing.fen'],
    [2, 'run in.fen -o in.fen --to csv', 'in.fen'],
    [2, 'generate --count 1', 'rules'],
    [3, 'run in.fen -o in.fen/out.csv', 'in.fen/out.csv'],
  ])('exits with %i for "%s", with no stack trace', (code, line, named) => {
    const cwd = scratch({ 'in.fen': ROOK });
    const { status, stdout, stderr } = attackmap(line.split(' ').filter(Boolean), { cwd });
    expect([status, stdout]).toEqual([code, '']);
    expect(stderr).toContain(named);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  it.each([
    ['run --to', 'Not enough arguments following: to'],
    ['run -o -q', 'Not enough arguments following: o'],
    ['run --colums safe', 'Unknown argument: colums'],
    ['run --on-eror skip -x', 'Unknown arguments: on-eror, onEror, x'],
    ['run --colums --to csv --to tsv', 'a flag that takes one value was given several: csv, tsv'],
    ['generate --colums --count 1', 'Missing required argument: rules'],
    ['run --where --unique=1', 'Not enough arguments following: where'],
    ['run --unique=maybe', '--unique takes true or false, or no value, and was given "maybe"'],
    ['generate', 'Missing required arguments: rules, count'],
    ['queue status -- --now', 'queue status takes only flags, not --now'],
  ])('names the first mistake of "%s"', async (line, message) => {
    await expect(parseCommandLine(line.split(' '))).rejects.toMatchObject({ name: 'UsageError', message });
  });

  const argsOf = async (...words) => (await parseCommandLine(['run', ...words])).args;

  it.each([
    [true, ['true', 'TRUE', '1', 'yes', 'y', 'on']],
    [false, ['false', 'False', '0', 'no', 'n', 'off', '']],
  ])('takes a switch for %s when it is given one of %j', async (truth, values) => {
    for (const value of values) {
      const args = await argsOf(...['--unique', '--escape-formulas', '-q'].map((flag) => `${flag}=${value}`));
      expect(args).toEqual({ unique: truth, escapeFormulas: truth, quiet: truth, operands: [] });
    }
    expect(await argsOf(`--escapeFormulas=${+truth}`, `-q${+truth}`, '--', '--unique=1')).toEqual({
      escapeFormulas: truth,
      quiet: truth,
      operands: ['--unique=1'],
    });
  });

  it.each(['-eval > 100', '-eval==1', '-(a+b)<0', '--eval>1', '-.5<eval'])('takes %s for a value', async (test) => {
    expect(await argsOf('--where', test, '--reject-if', test, '--where', test, '-qo', '-x.csv', 'in')).toEqual({
      where: [test, test],
      rejectIf: test,
      quiet: true,
      output: '-x.csv',
      operands: ['in'],
    });
  });

  it('takes --no- only before an option that can be false, in every command', async () => {
    for (const { name, flags } of COMMANDS) {
      const required = Object.keys(flags).filter((flag) => flags[flag].demandOption);
      for (const [flag, { type }] of Object.entries(flags)) {
        const option = flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
        const others = required.filter((other) => other !== flag).map((other) => `--${other}=1`);
        const parsing = parseCommandLine([...name.split(' '), ...others, `--no-${flag}`]);
        if (type === 'boolean' || OPTIONS[option]?.type.typeofs.includes('boolean'))
          expect((await parsing).args[option]).toBe(false);
        else
          await expect(parsing).rejects.toMatchObject({
            code: 'usage',
            message: expect.stringContaining(`--no-${flag}`),
          });
      }
    }
  });

  it('does not take a blank for the number 0', async () => {
    expect((await argsOf('--limit', ' ')).limit).toBeNaN();
  });

  it('takes a flag in any of its spellings, and keeps operands as text', async () => {
    const { args } = await parseCommandLine('run 007 -qo x --onError=skip --no-header --limit 1e3 -- -1'.split(' '));
    const flags = { quiet: true, output: 'x', onError: 'skip', header: false, limit: 1000 };
    expect(args).toEqual({ ...flags, operands: ['007', '-1'] });
  });
});

describe('wrong usage', () => {
  it.each([
    [{ rules: 'go' }, 'chesscover, xiangqi, chess'],
    [{ from: 'xml' }, 'grid, uva, fen'],
    [{ from: 'grid', rules: 'chess' }, '--rules'],
    [{ from: 'fen', field: 'a' }, '--field'],
    [{ to: 'xml' }, 'csv, tsv, jsonl'],
    [{ to: 'npy' }, 'uncompressed file'],
    [{ to: 'judge', columns: 'safe' }, '--columns'],
    [{ output: 'out.xlsx' }, '--to'],
    [{ output: 'out.csv.xz' }, 'gzip'],
    [{ output: 'out.npy.gz' }, 'uncompressed file'],
    [{ output: 'out.npy', planes: 'move_count' }, 'counts, attacks, pieces'],
    [{ planes: 'counts' }, 'npy'],
    [{ columns: 'safe,safe' }, 'twice'],
    [{ delimiter: 'ab' }, '--delimiter'],
    [{ threads: 0 }, '--threads'],
    [{ onError: 'ignore' }, 'fail, skip, keep'],
    [{ maxErrors: 1 }, '--on-error'],
  ])('%j is refused, mentioning %s', async (options, words) => {
    const output = 'output' in options ? { output: join(scratch(), options.output) } : {};
    const error = await failureOf(ROOK, { ...options, ...output });
    expect(error).toMatchObject({ name: 'UsageError', message: expect.stringContaining(words) });
  });
});
