// How well a job spreads over cores: over more than this machine has, and over two against two processes.
import { copyFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { STANDARD_WORKLOADS } from '../dist/src/commands/bench/inputs.js';
import { ratio } from '../dist/src/commands/bench/statistics.js';
import { hasZstd } from './datasets.mjs';
import { target } from './targets.mjs';
import { inTurn, timeRun } from './timing.mjs';

const [COVER, , CHESS, XIANGQI] = STANDARD_WORKLOADS;
const MANY_THREADS = 16;
const nodeFlags = ['--require', fileURLToPath(new URL('thread-times.cjs', import.meta.url))];

/** One thread's processor time over the busiest thread's among many: the most that any number of cores could give. */
export async function ceiling(name, input, flags, context, least = 10) {
  const threadTimes = async (threads) =>
    JSON.parse((await timeRun({ input, flags: { ...flags, threads }, nodeFlags }, context.signal)).side);
  const [alone, busiest] = await inTurn(
    name,
    [
      async () => (await threadTimes(1)).reduce((sum, seconds) => sum + seconds),
      async () => Math.max(...(await threadTimes(MANY_THREADS))),
    ],
    context,
  );
  return [
    target(`${name}: processor time on one thread`, alone, ' s', { least: 5 }),
    target(`${name}: ceiling`, ratio(alone, busiest), '×', { least }),
  ];
}

export async function ceilings(context) {
  const { count, datasets } = context;
  const csv = await datasets.puzzleCsv(count);
  const fens = await datasets.generated(CHESS.boards, 3 * count);
  const jobs = [
    ['Chess FEN', fens, {}],
    ['Chess FEN with index', fens, { columns: 'index,board,safe,status,white_attacks,black_attacks' }],
    ['Puzzle CSV', csv, {}],
    ...(hasZstd() ? [['Puzzle CSV from pzstd', await datasets.pzstdCompressed(csv), {}]] : []),
    ['Puzzle JSON array', await datasets.puzzleJsonArray(Math.ceil(count / 2)), {}],
    ['Puzzle CSV to Parquet', await datasets.puzzleCsv(Math.ceil(count / 4)), { to: 'parquet' }],
  ];
  const targets = [];
  for (const job of jobs) targets.push(...(await ceiling(...job, context)));
  return targets;
}

/** Two processes on halves of the input share nothing, so their speed is the machine's limit for two threads. */
export async function twoThreads(context) {
  const { count, datasets, signal } = context;
  /** Each resolves to an input, and to the two runs that take a half each. */
  const generated = (boards, times) => async () => {
    const input = await datasets.generated(boards, count * times);
    return [
      input,
      [
        [input, '0/2'],
        [input, '1/2'],
      ],
    ];
  };
  // A shard of CSV scans all before it, so the halves are files. Two, or the processes would share the caches.
  const puzzles = async () => {
    const half = await datasets.puzzleCsv(Math.ceil(count / 4));
    const copy = await datasets.kept(`copy-of-${basename(half)}`, (path) => copyFileSync(half, path));
    return [await datasets.puzzleCsv(2 * Math.ceil(count / 4)), [[half], [copy]]];
  };
  const targets = [];
  for (const [name, inputOf, flags] of [
    [COVER.name, generated(COVER.boards, 3), COVER.flags],
    [CHESS.name, generated(CHESS.boards, 3), {}],
    [XIANGQI.name, generated(XIANGQI.boards, 1), {}],
    ['Puzzle CSV', puzzles, {}],
    [`${CHESS.name}, to a file`, generated(CHESS.boards, 1), { output: 'stdout' }],
    [`${XIANGQI.name}, to a synced file`, generated(XIANGQI.boards, 1), { output: 'out.csv' }],
  ]) {
    const [whole, halves] = await inputOf();
    const time = async (input, threads, shard) =>
      (await timeRun({ input, flags: { ...flags, threads, shard } }, signal)).seconds;
    const [one, threads, processes] = await inTurn(
      name,
      [
        () => time(whole, 1),
        () => time(whole, 2),
        async () => Math.max(...(await Promise.all(halves.map(([input, shard]) => time(input, 1, shard))))),
      ],
      context,
    );
    targets.push(
      target(`${name}: two threads against one`, ratio(one, threads), '×'),
      target(`${name}: two threads against two processes`, ratio(processes, threads), '×', { least: 0.95 }),
    );
  }
  return targets;
}
