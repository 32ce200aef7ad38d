// The group `jobs`: the rates of the usual jobs on one thread.
import type { StandardWorkload } from '../dist/src/commands/bench/inputs.js';
import type { WorkloadFlags } from '../dist/src/commands/bench/workload.js';
import { BOARDS_PER_FILE, CHESS, COVER, hasZstd, UVA, XIANGQI } from './datasets.js';
import type { Session } from './session.js';
import { type Target, target } from './targets.js';

/** The target when `--released` is a build of version 1.1, and that build's flags if it lacks the job's own. */
export interface SpeedUp {
  min: number;
  flags?: WorkloadFlags;
}

export type Job = [name: string, input: string, flags: WorkloadFlags, against1_1?: SpeedUp];

export const START_UP_JOB = 'One board';
/** The columns of version 1.0, spelled out because a released build may lack newer ones. */
const columns =
  'board,file,index,safe,safe_map,status,white_attacks,black_attacks,moves,checkers,pinned,hanging,flaw,comment,error';

export async function listJobs({ count, datasets }: Session): Promise<Job[]> {
  const generated = ({ boards }: StandardWorkload, divisor: number) => datasets.generated(boards, count / divisor);
  const [puzzles, fewPuzzles] = [await datasets.puzzleCsv(count / 4), await datasets.puzzleCsv(count / 10)];
  const parquet = await datasets.parquet(puzzles, 1);
  const fromZstd: Job[] = hasZstd() ? [['Puzzle CSV from zstd', await datasets.zstdCompressed(fewPuzzles), {}]] : [];
  return [
    [START_UP_JOB, await generated(CHESS, count), {}],
    [COVER.name, await generated(COVER, 1), COVER.flags],
    ['ChessCover 17×17 to judge', await datasets.largeCover(17, count), COVER.flags],
    ['ChessCover 200×200 to judge', await datasets.largeCover(200, count), COVER.flags],
    ['ChessCover 1,024×1,024 to judge', await datasets.largeCover(1024, count), COVER.flags],
    [UVA.name, await generated(UVA, 1), UVA.flags],
    ['UVa 1589 to CSV', await generated(UVA, 4), {}],
    [CHESS.name, await generated(CHESS, 2), {}],
    ['Chess, all the columns of 1.0', await generated(CHESS, 4), { columns }],
    ['Chess FEN with a report', await generated(CHESS, 4), { report: 'report.html' }],
    ['Chess FEN to npy counts', await generated(CHESS, 10), { output: 'counts.npy' }],
    [XIANGQI.name, await generated(XIANGQI, 2), {}],
    ['Xiangqi, all the columns of 1.0', await generated(XIANGQI, 10), { columns }],
    ['Puzzle CSV to CSV', puzzles, {}],
    ['Puzzle CSV from gzip', await datasets.gzipped(fewPuzzles), {}],
    ...fromZstd,
    ['Puzzle CSV to Parquet', puzzles, { to: 'parquet' }],
    ['Puzzle Parquet to Parquet', parquet, { to: 'parquet' }],
    ['Puzzle Parquet with --where', parquet, { to: 'parquet', where: 'safe>=20' }],
    ['Puzzle JSON Lines to JSON Lines', await datasets.puzzleJsonLines(count / 10), { to: 'jsonl' }],
    [`Files of ${BOARDS_PER_FILE} boards`, await datasets.chessFolder(Math.ceil(count / 20 / BOARDS_PER_FILE)), {}],
  ];
}

export async function jobs(session: Session): Promise<Target[]> {
  const targets: Target[] = [];
  for (const [name, input, flags] of await listJobs(session)) {
    if (name === START_UP_JOB) continue;
    const rate = (discardsOutput: boolean) => async () => {
      const { seconds, summary } = await session.timeRun({ input, flags, discardsOutput });
      return summary.boards / seconds;
    };
    const [discarded, toFile] = await session.estimate(name, [rate(true), rate(false)]);
    if (!flags.output) targets.push(target(`${name}: output discarded`, discarded, ' boards/s'));
    targets.push(target(`${name}: to a file`, toFile, ' boards/s'));
  }
  return targets;
}
