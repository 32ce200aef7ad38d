// One thread against another build of attackmap, such as the last release, on the work of the performance page.
import { STANDARD_WORKLOADS } from '../dist/src/bench/inputs.js';
import { ratio } from '../dist/src/bench/statistics.js';
import { hasZstd } from './datasets.mjs';
import { target } from './targets.mjs';
import { inTurn, timeRun } from './timing.mjs';

const [COVER, UVA, CHESS, XIANGQI] = STANDARD_WORKLOADS;
/** Spelled out, since the other build may lack newer ones. */
const columns =
  'board,file,index,safe,safe_map,status,white_attacks,black_attacks,moves,checkers,pinned,hanging,flaw,comment,error';

export async function released(context) {
  const { count, datasets, signal, program } = context;
  if (!program) return [];
  const part = (divisor) => Math.ceil(count / divisor);
  const generated = ({ boards }, divisor) => datasets.generated(boards, part(divisor));
  const cover = (side) => datasets.generated({ ...COVER.boards, size: `${side}x${side}` }, part(side ** 2 / 10));
  const csv = await datasets.puzzleCsv(part(10));
  const jobs = [
    ['One board', await generated(CHESS, count), {}],
    [COVER.name, await generated(COVER, 1), COVER.flags],
    [UVA.name, await generated(UVA, 1), UVA.flags],
    [CHESS.name, await generated(CHESS, 2), {}],
    [XIANGQI.name, await generated(XIANGQI, 4), {}],
    ['Chess FEN with a report', await generated(CHESS, 4), { report: '/dev/null' }],
    ['Chess FEN to npy counts', await generated(CHESS, 10), { output: 'counts.npy' }],
    ['Puzzle CSV', csv, {}],
    ['Puzzle CSV from gzip', await datasets.gzipped(csv), {}],
    ...(hasZstd() ? [['Puzzle CSV from zstd', await datasets.zstdCompressed(csv), {}]] : []),
    ['Puzzle Parquet to Parquet', await datasets.parquet(csv, 1), { to: 'parquet' }],
    ['Puzzle JSON Lines to JSON Lines', await datasets.puzzleJsonLines(part(10)), { to: 'jsonl' }],
    ['ChessCover 17×17', await cover(17), COVER.flags],
    ['ChessCover 1,024×1,024', await cover(1024), COVER.flags],
    ['Chess, all the columns of 1.0', await generated(CHESS, 10), { columns }],
    ['Xiangqi, all the columns of 1.0', await generated(XIANGQI, 10), { columns }],
    ['UVa 1589 to CSV', await generated(UVA, 10), {}],
    ['Many small files', await datasets.chessFolder(part(10_000), 500), {}],
  ];
  const targets = [];
  for (const [name, input, flags] of jobs) {
    const timer = (program) => async () =>
      (await timeRun({ input, flags: { ...flags, threads: 1 }, program }, signal)).seconds;
    const [theirs, ours] = await inTurn(name, [timer(program), timer()], context);
    targets.push(target(`${name}: speed against the other build`, ratio(theirs, ours), '×', { least: 0.95 }));
  }
  return targets;
}
