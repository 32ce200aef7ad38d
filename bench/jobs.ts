// The usual jobs on one thread: their rates, and with --released their speed against that build of attackmap.
import { STANDARD_WORKLOADS } from '../dist/src/commands/bench/inputs.js';
import { ratio } from '../dist/src/commands/bench/statistics.js';
import { hasZstd } from './datasets.mjs';
import { target } from './targets.mjs';
import { inTurn, timeRun } from './timing.mjs';

const [COVER, UVA, CHESS, XIANGQI] = STANDARD_WORKLOADS;
/** Spelled out, since the other build may lack newer ones. */
const columns =
  'board,file,index,safe,safe_map,status,white_attacks,black_attacks,moves,checkers,pinned,hanging,flaw,comment,error';
/** No slower, within the noise. */
const LEVEL = 0.95;
const START_UP_SAMPLES = 21;
export const BOARDS_PER_FILE = 500;

/** Each job is a name, an input with its count of boards, flags, and the least speed against version 1.0.0. */
async function listJobs({ count, datasets }) {
  const made = async (divisor, make) => {
    const boards = Math.ceil(count / divisor);
    return { boards, input: await make(boards) };
  };
  const generated = (workload, divisor) => made(divisor, (boards) => datasets.generated(workload.boards, boards));
  const cover = (side) => generated({ boards: { ...COVER.boards, size: `${side}x${side}` } }, side ** 2 / 50);
  const puzzles = (divisor, convert = (csv) => csv) =>
    made(divisor, async (boards) => convert(await datasets.puzzleCsv(boards)));
  const parquet = await puzzles(4, (csv) => datasets.parquet(csv, 1));
  const folder = await made(20 * BOARDS_PER_FILE, (files) => datasets.chessFolder(files, BOARDS_PER_FILE));
  // biome-ignore format: a job a line
  return [
    ['One board', await generated(CHESS, count), {}],
    [COVER.name, await generated(COVER, 1), COVER.flags, 1.1],
    ['ChessCover 17×17 to judge', await cover(17), COVER.flags, 3],
    ['ChessCover 200×200 to judge', await cover(200), COVER.flags, 1.8],
    ['ChessCover 1,024×1,024 to judge', await cover(1024), COVER.flags, 1.8],
    [UVA.name, await generated(UVA, 1), UVA.flags, 1],
    ['UVa 1589 to CSV', await generated(UVA, 4), {}, 1.6],
    [CHESS.name, await generated(CHESS, 2), {}, 1.2],
    ['Chess, all the columns of 1.0', await generated(CHESS, 4), { columns }, 1.25],
    ['Chess FEN with a report', await generated(CHESS, 4), { report: '/dev/null' }],
    ['Chess FEN to npy counts', await generated(CHESS, 10), { output: 'counts.npy' }],
    [XIANGQI.name, await generated(XIANGQI, 2), {}, 1.6],
    ['Xiangqi, all the columns of 1.0', await generated(XIANGQI, 10), { columns }],
    ['Puzzle CSV to CSV', await puzzles(4), {}, 1.4],
    ['Puzzle CSV from gzip', await puzzles(10, (csv) => datasets.gzipped(csv)), {}],
    ...(hasZstd() ? [['Puzzle CSV from zstd', await puzzles(10, (csv) => datasets.zstdCompressed(csv)), {}]] : []),
    ['Puzzle CSV to Parquet', await puzzles(4), { to: 'parquet' }, 2],
    ['Puzzle Parquet to Parquet', parquet, { to: 'parquet' }],
    ['Puzzle Parquet with --where', parquet, { to: 'parquet', where: 'safe>=20' }, 2],
    ['Puzzle JSON Lines to JSON Lines', await made(10, (boards) => datasets.puzzleJsonLines(boards)), { to: 'jsonl' }, 1.5],
    [`Files of ${BOARDS_PER_FILE} boards`, { ...folder, boards: folder.boards * BOARDS_PER_FILE }, {}],
  ];
}

export async function jobs(context) {
  const targets = [];
  for (const [name, { input, boards }, flags, least = LEVEL] of await listJobs(context)) {
    const timer = (program, output) => async () =>
      (await timeRun({ input, flags: { output, ...flags, threads: 1 }, program }, context.signal)).seconds;
    const timers = [timer(), timer(undefined, 'stdout'), ...(context.program ? [timer(context.program)] : [])];
    const samples = Math.max(context.samples, boards === 1 ? START_UP_SAMPLES : 0);
    const [ours, toFile, theirs] = await inTurn(name, timers, { ...context, samples });
    const rate = (seconds) => ratio({ value: boards, spread: 0 }, seconds);
    if (boards > 1 && !flags.output) targets.push(target(`${name}: output discarded`, rate(ours), ' boards/s'));
    if (boards > 1) targets.push(target(`${name}: to a file`, rate(toFile), ' boards/s'));
    if (theirs) targets.push(target(`${name}: speed against the other build`, ratio(theirs, ours), '×', { least }));
  }
  return targets;
}
