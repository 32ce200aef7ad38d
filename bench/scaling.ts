// The groups `ceilings` and `two-threads`: how well a job spreads over more cores than this machine has, and over two.
import { copyFileSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Run } from '../dist/src/commands/bench/benchmarks.js';
import { ratio } from '../dist/src/commands/bench/statistics.js';
import { STDERR_FILE } from '../dist/src/commands/solver/child.js';
import { withTempFolder } from '../dist/src/commands/solver/temp-files.js';
import { COMMAND_URL } from '../dist/src/paths.js';
import { CHESS, COVER, hasZstd, XIANGQI } from './datasets.js';
import type { Job } from './jobs.js';
import { inBuild } from './rivals.js';
import type { Session } from './session.js';
import { type Target, target } from './targets.js';

const MANY_THREADS = 16;

/** One thread's processor time over the busiest thread's among many: the most that any number of cores could give. */
export async function ceiling([name, input, flags]: Job, session: Session): Promise<Target[]> {
  const nodeArgs = ['--require', inBuild('thread-times.cjs'), fileURLToPath(COMMAND_URL)];
  const threadTimes = (threads: number): Promise<number[]> =>
    withTempFolder(async (folder) => {
      await session.timeRunIn(folder, { input, flags, threads, nodeArgs });
      return JSON.parse(readFileSync(join(folder, STDERR_FILE), 'utf8').split('\n').at(-1) ?? '');
    });
  const [alone, busiest] = await session.estimate(name, [
    async () => (await threadTimes(1)).reduce((sum, seconds) => sum + seconds),
    async () => Math.max(...(await threadTimes(MANY_THREADS))),
  ]);
  return [
    target(`${name}: processor time on one thread`, alone, ' s', { min: 5 }),
    target(`${name}: ceiling`, ratio(alone, busiest), '×', { min: 10 }),
  ];
}

export async function ceilings(session: Session): Promise<Target[]> {
  const { count, datasets } = session;
  const csv = await datasets.puzzleCsv(count);
  const fens = await datasets.generated(CHESS.boards, 3 * count);
  const jobs: Job[] = [
    ['Chess FEN', fens, {}],
    ['Chess FEN with index', fens, { columns: 'index,board,safe,status,white_attacks,black_attacks' }],
    ['Puzzle CSV', csv, {}],
    ...(hasZstd() ? [['Puzzle CSV from pzstd', await datasets.pzstdCompressed(csv), {}] satisfies Job] : []),
    ['Puzzle JSON array', await datasets.puzzleJsonArray(count / 2), {}],
    ['Puzzle CSV to Parquet', await datasets.puzzleCsv(count / 4), { to: 'parquet' }],
  ];
  const targets: Target[] = [];
  for (const job of jobs) targets.push(...(await ceiling(job, session)));
  return targets;
}

/** Two processes on halves of the input share nothing, so their speed is the machine's limit for two threads. */
export async function twoThreads(session: Session): Promise<Target[]> {
  const { count, datasets } = session;
  const targets: Target[] = [];
  /** The halves are the two shards of the input, unless they are given as files. */
  async function compare(name: string, run: Pick<Run, 'input'> & Partial<Run>, halfFiles?: string[]): Promise<void> {
    const halves =
      halfFiles?.map((input) => session.runTimer({ ...run, input })) ??
      ['0/2', '1/2'].map((shard) => session.runTimer({ ...run, flags: { ...run.flags, shard } }));
    const [one, threads, processes] = await session.estimate(name, [
      session.runTimer(run),
      session.runTimer({ ...run, threads: 2 }),
      async () => Math.max(...(await Promise.all(halves.map((time) => time())))),
    ]);
    targets.push(
      target(`${name}: two threads against one`, ratio(one, threads), '×'),
      target(`${name}: two threads against two processes`, ratio(processes, threads), '×', { min: 0.95 }),
    );
  }

  const xiangqi = await datasets.generated(XIANGQI.boards, count);
  await compare(COVER.name, { input: await datasets.generated(COVER.boards, 3 * count), flags: COVER.flags });
  await compare(CHESS.name, { input: await datasets.generated(CHESS.boards, 3 * count) });
  await compare(XIANGQI.name, { input: xiangqi });
  // A shard of CSV scans all before it, so the halves are files. There are two, or the processes would share the caches.
  const half = await datasets.puzzleCsv(count / 4);
  const copy = await datasets.cached(`copy-of-${basename(half)}`, (path) => copyFileSync(half, path));
  await compare('Puzzle CSV', { input: await datasets.puzzleCsv(2 * Math.ceil(count / 4)) }, [half, copy]);
  const chess = await datasets.generated(CHESS.boards, count);
  await compare(`${CHESS.name}, to a file`, { input: chess, discardsOutput: false });
  await compare(`${XIANGQI.name}, to a synced file`, { input: xiangqi, flags: { output: 'out.csv' } });
  return targets;
}
