// Records what a released build writes and answers in test/compat/released/VERSION, for test/compat/promises.test.ts.
// Usage: node scripts/record-release.mjs PATH-OF-THE-BUILT-PACKAGE. It needs zstd and redis-server.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { askCommand, askLibrary, commandOf, exportsOf } from '../test/compat/ask.mjs';
import { BENCH, COMMANDS, LONG_FLAGS, libraryCalls, QUEUED_JOBS } from './record/cases.mjs';
import { makeInputs } from './record/inputs.mjs';
import { recordQueue } from './record/queue.mjs';

if (process.argv.length !== 3) throw new Error('give the path of a released build');
const build = resolve(process.argv[2]);
const { version } = JSON.parse(readFileSync(join(build, 'package.json'), 'utf8'));
const record = fileURLToPath(new URL(`../test/compat/released/${version}`, import.meta.url));
if (existsSync(record)) throw new Error(`${record} is there already; remove it to record that release again`);

/** The environment in which a command stops itself at that write to the disk. */
const stoppingAt = (step) => ({
  NODE_OPTIONS: `--import=${new URL('../test/support/stop-at-step.mjs', import.meta.url)}`,
  STOP_AT_STEP: JSON.stringify({ step, signal: 'SIGTERM' }),
});

const argsOf = (line) => [commandOf(build), ...line.split(' ')];

const attackmap = (line, input) =>
  execFileSync(process.execPath, argsOf(line), { cwd: record, input, encoding: 'utf8', maxBuffer: 1 << 26 });

const start = (line, cwd, stopStep) =>
  spawn(process.execPath, argsOf(line), {
    cwd,
    env: { ...process.env, ...(stopStep && stoppingAt(stopStep)) },
    stdio: 'ignore',
  });

function write(name, contents) {
  mkdirSync(dirname(join(record, name)), { recursive: true });
  writeFileSync(join(record, name), contents);
}

const writeLines = (name, values) => write(name, values.map((value) => `${JSON.stringify(value)}\n`).join(''));

function assertEveryFlagIsCovered() {
  for (const command of ['run', 'show', 'generate', 'check', 'bench']) {
    const lines = [...COMMANDS, BENCH].filter((line) => line.startsWith(command));
    const covered = [...lines.join(' ').replaceAll('--no-', '--').split(' '), '--help', '--version'];
    const flags = attackmap(`${command} --help`).match(/(?<=^ {2}(?:-\w,| {3}) )--[\w-]+/gm);
    const missing = flags.filter((flag) => !covered.includes(flag));
    if (missing.length) throw new Error(`add ${command} ${missing.join(' ')} to scripts/record/cases.mjs`);
  }
}

for (const folder of ['written', 'unkept', 'finished', 'unfinished'])
  mkdirSync(join(record, folder), { recursive: true });
assertEveryFlagIsCovered();

const inputs = makeInputs(attackmap);
for (const [name, contents] of Object.entries(inputs)) write(`inputs/${name}`, contents);
attackmap('run inputs/table.csv -q -o inputs/table.parquet --columns id,fen,note,moves,pinned');

const answers = [];
for (const line of COMMANDS) answers.push({ line, ...(await askCommand(build, record, line)) });
writeLines('commands.jsonl', answers);

const calls = libraryCalls(inputs);
writeLines(
  'calls.jsonl',
  askLibrary(build, record, calls).map((answer, index) => ({ call: calls[index], ...answer })),
);

attackmap(BENCH);
rmSync(join(record, 'unkept'), { recursive: true });

const resumed = `run inputs/frames.csv.zst ${LONG_FLAGS} --threads 1 --resume`;
await once(start(`${resumed} -o finished/rows.csv`, record), 'close');
await once(start(`${resumed} -o unfinished/rows.csv`, record, 2), 'close');
writeLines('release.json', [{ exports: exportsOf(build), bench: BENCH, resumed }]);

for (const job of Object.entries(QUEUED_JOBS)) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'attackmap-record-')));
  await recordQueue(start, record, root, job).finally(() => rmSync(root, { recursive: true }));
}
process.exit();
