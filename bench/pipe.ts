// Planes through a pipe into NumPy, against `cat` sending a saved stream to the same reader.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { say } from '../dist/src/cli/terminal.js';
import { timeRival } from '../dist/src/commands/bench/benchmarks.js';
import { ratio } from '../dist/src/commands/bench/statistics.js';
import { commandFlags, type WorkloadFlags } from '../dist/src/commands/bench/workload.js';
import { FD3_FILE, STDOUT_FILE } from '../dist/src/commands/solver/child.js';
import { withTempFolder } from '../dist/src/commands/solver/temp-files.js';
import { COMMAND_URL } from '../dist/src/paths.js';
import { POSITIONS_PER_GAME } from './datasets.js';
import { inBuild } from './rivals.js';
import type { Session } from './session.js';
import { type Target, target } from './targets.js';

const NAME = '110 planes through a pipe to NumPy';
const PYTHON = process.env.ATTACKMAP_PYTHON ?? 'python3';
/** A position takes 7 kB. */
const SHARE = 1 / 20;
/** `cat` repeats a smaller file, so that the page cache holds it. */
const COPIES = 20;
const FLAGS: WorkloadFlags = {
  ...{ to: 'arrow', columns: 'move_index', pov: 'mover' },
  ...{ planes: 'pieces,halfmove,repetitions', history: 8 },
};

/** Pipes the command into the reader, which fails on a stream that is cut short. `summary` is what went to descriptor 3. */
function intoReader(writer: string[], { signal }: Session): Promise<{ rate: number; summary: string }> {
  const pipeline = 'reader=$1; shift; "$@" | "$0" "$reader"';
  const command = ['sh', '-c', pipeline, PYTHON, inBuild('../peers/read-planes.py'), ...writer];
  return withTempFolder(async (folder) => {
    const seconds = await timeRival({ name: NAME, command }, folder, signal);
    const [bytes, summary = ''] = [STDOUT_FILE, FD3_FILE].map((name) => readFileSync(join(folder, name), 'utf8'));
    if (!Number(bytes)) throw new Error(`${NAME}: the reader got nothing`);
    return { rate: Number(bytes) / seconds / 1e6, summary };
  });
}

function runCommand(input: string, threads: number): string[] {
  const job = ['--quiet', `--threads=${threads}`, '--summary=/dev/fd/3'];
  return [process.execPath, fileURLToPath(COMMAND_URL), 'run', input, ...job, ...commandFlags(FLAGS)];
}

export async function planesThroughPipe(session: Session): Promise<Target[]> {
  if (spawnSync(PYTHON, ['-c', 'import numpy, pyarrow']).status !== 0) {
    say(`warning: ${PYTHON} lacks NumPy or pyarrow, so the pipe is left out; name another in ATTACKMAP_PYTHON`);
    return [];
  }
  const gamesOf = (divisor: number): Promise<string> =>
    session.datasets.pgn('chess', (session.count * SHARE) / divisor / POSITIONS_PER_GAME);
  const [input, tenth, few] = [await gamesOf(1), await gamesOf(10), await gamesOf(COPIES)];
  const [ours, cat] = await withTempFolder(async (folder) => {
    const [stream] = (await session.timeRunIn(folder, { input: few, flags: { ...FLAGS, output: 'a.arrows' } })).outputs;
    const rateOf = (writer: string[]) => async () => (await intoReader(writer, session)).rate;
    return session.estimate(NAME, [rateOf(runCommand(input, 1)), rateOf(['cat', ...Array(COPIES).fill(stream)])]);
  });
  const targets = [
    target(`${NAME}: one thread`, ours, ' MB/s'),
    target(`${NAME}: against cat`, ratio(ours, cat), '×', { min: 0.8 }),
  ];
  for (const threads of [1, 2]) {
    const peakOf = async (games: string): Promise<number> =>
      JSON.parse((await intoReader(runCommand(games, threads), session)).summary).peak_rss_bytes / 1e6;
    const peak = await peakOf(input);
    targets.push(
      target(`${NAME}: peak memory, --threads ${threads}`, peak, ' MB'),
      target(`${NAME}: that against a tenth's`, peak / (await peakOf(tenth)), '×', { max: 1.25 }),
    );
  }
  return targets;
}
