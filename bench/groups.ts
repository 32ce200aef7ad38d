// The table of groups, and the groups that need no file of their own. A group's workloads are sampled in turn, and its
// ratios use only those samples.
import { say } from '../dist/src/cli/terminal.js';
import { speedRatio, type WorkloadResult } from '../dist/src/commands/bench/result.js';
import { difference, estimate, scaled } from '../dist/src/commands/bench/statistics.js';
import type { Rival, Workload, WorkloadFlags } from '../dist/src/commands/bench/workload.js';
import { arrow } from './arrow.js';
import { BOARDS_PER_FILE, CHESS, COVER, hasZstd, UVA, XIANGQI } from './datasets.js';
import { expressions } from './expressions.js';
import { games } from './games.js';
import { jobs } from './jobs.js';
import { library } from './library.js';
import { BASELINE, baseline, fenPeers, PEERS, peerStartUp } from './rivals.js';
import { ceilings, twoThreads } from './scaling.js';
import { search } from './search.js';
import type { Session } from './session.js';
import { againstRival, peakMegabytes, requireSameResults, rivalOf, runOf, type Target, target } from './targets.js';
import { training } from './training.js';

const PARQUET_COPIES = 4;
const START_UP_SAMPLES = 15;

function oneThread(name: string, input: string, flags: WorkloadFlags, rest?: Partial<Workload>): Workload {
  return { name, input, flags, threads: [1], discardsOutput: true, ...rest };
}

async function headline(session: Session): Promise<Target[]> {
  const { count, datasets } = session;
  const targets: Target[] = [];
  for (const [{ name, boards, flags }, min, rivalsOn] of [
    [COVER, 10, (input: string): [Rival] => [baseline('chesscover', input)]],
    [UVA, 2, (input: string): [Rival] => [baseline('uva', input)]],
    [CHESS, 70, () => fenPeers('chess', count, session)],
    [XIANGQI, 75, () => fenPeers('xiangqi', count, session)],
  ] as const) {
    const input = await datasets.generated(boards, count);
    const rivals = await rivalsOn(input);
    const tenthInput = await datasets.generated(boards, count / 10);
    const [whole, tenth] = await session.measure([
      { name, input, flags, threads: [1, 2], rivals, discardsOutput: true },
      { name: `${name}, a tenth`, input: tenthInput, flags, threads: [2], onlyWholeRuns: true },
    ]);
    const rival = rivals[0].name;
    targets.push(
      ...againstRival(whole, rivalOf(whole, rival), min),
      ...(rival === BASELINE ? [] : [peerStartUp(whole, rival)]),
      target(`${name}: peak memory, two threads`, peakMegabytes(whole), ' MB', { max: 256 }),
      target(`${name}: its growth from a tenth`, peakMegabytes(whole) - peakMegabytes(tenth), ' MB'),
    );
  }
  return targets;
}

async function startup(session: Session): Promise<Target[]> {
  const node = { name: 'node -e 0', command: [process.execPath, '-e', '0'], isUnchecked: true };
  const input = await session.datasets.generated(CHESS.boards, 1);
  const workload = { name: 'One board', input, flags: {}, threads: [2], rivals: [node], onlyWholeRuns: true };
  const [result] = await session.measure([workload], Math.max(session.samples, START_UP_SAMPLES));
  const extra = difference(estimate(runOf(result, 2).seconds), estimate(rivalOf(result, node.name).seconds));
  return [target('One board, start to exit: more than node -e 0', scaled(extra, 1000), ' ms', { max: 150 })];
}

async function formats(session: Session): Promise<Target[]> {
  const { datasets } = session;
  const count = Math.ceil(session.count / 4);
  const fens = await datasets.generated(CHESS.boards, count);
  const csv = await datasets.puzzleCsv(count);
  const archives = [oneThread('Puzzle CSV from gzip', await datasets.gzipped(csv), {})];
  if (hasZstd()) archives.push(oneThread('Puzzle CSV from zstd', await datasets.zstdCompressed(csv), {}));
  else say('warning: zstd is not on the PATH, so the .zst input is left out');

  const rivals = await fenPeers('chess', count, session);
  const [bare, puzzles, planes, report, parquet, ...unpacked] = await session.measure([
    oneThread('Bare FENs, for the rate of chessops', fens, {}, { rivals, onlyWholeRuns: true }),
    oneThread('Puzzle CSV, ten fields passed through', csv, {}),
    oneThread('Chess FEN to npy counts', fens, { output: 'counts.npy' }),
    oneThread('Chess FEN to CSV with a report', fens, { report: 'report.html' }),
    oneThread('Puzzle Parquet to Parquet', await datasets.parquet(csv, 1), { to: 'parquet' }, { onlyWholeRuns: true }),
    ...archives,
  ]);
  requireSameResults(bare, report);
  for (const archive of unpacked) requireSameResults(puzzles, archive);
  const chessops = rivalOf(bare, PEERS.chess);
  return [
    ...[puzzles, planes, report].flatMap((workload) => againstRival(workload, chessops, 18)),
    ...againstRival(parquet, chessops, 5),
    ...unpacked.flatMap((workload) => againstRival(workload, chessops)),
    peerStartUp(bare, PEERS.chess),
  ];
}

/** Measuring memory needs no warm-up, and this input is slow, so it runs once. */
async function parquet(session: Session): Promise<Target[]> {
  const { count, datasets } = session;
  const input = await datasets.parquet(await datasets.puzzleCsv(count / PARQUET_COPIES), PARQUET_COPIES);
  const name = 'Large Parquet to Parquet';
  const workload: Workload = { name, input, flags: { to: 'parquet' }, threads: [2], onlyWholeRuns: true };
  const [result] = await session.measure([workload], 0);
  return [target(`${name}: peak memory, two threads`, peakMegabytes(result), ' MB', { max: 512 })];
}

/** The time that the second workload takes, as a multiple of the first's, for each thread count. */
function timeRatios(name: string, [first, second]: [WorkloadResult, WorkloadResult], max: number): Target[] {
  requireSameResults(first, second);
  return first.timings.map(({ threads = 1 }) =>
    target(`${name}, --threads ${threads}`, speedRatio(runOf(first, threads), runOf(second, threads)), '×', { max }),
  );
}

async function resume(session: Session): Promise<Target[]> {
  const input = await session.datasets.generated(XIANGQI.boards, session.count / 2);
  const flags = { output: 'out.csv' };
  const plain = { name: 'Xiangqi FEN to a synced file', input, flags, threads: [1], onlyWholeRuns: true };
  const resumable = { ...plain, name: 'Xiangqi FEN with --resume', flags: { ...flags, resume: true } };
  return timeRatios('Time with --resume against without', await session.measure([plain, resumable]), 1.1);
}

async function files(session: Session): Promise<Target[]> {
  const fileCount = Math.ceil(session.count / 20 / BOARDS_PER_FILE);
  const name = `${fileCount.toLocaleString('en-US')} files of ${BOARDS_PER_FILE} boards`;
  const input = await session.datasets.generated(CHESS.boards, fileCount * BOARDS_PER_FILE);
  const one = { name: 'One file', input, flags: {}, threads: [1, 2], onlyWholeRuns: true };
  const many = { ...one, name, input: await session.datasets.chessFolder(fileCount) };
  return timeRatios(`Time for ${name} against one file`, await session.measure([one, many]), 2);
}

async function largeBoards(session: Session): Promise<Target[]> {
  const workloads: Workload[] = [];
  for (const side of [17, 200, 1024]) {
    const input = await session.datasets.largeCover(side, session.count);
    const rivals = [baseline('chesscover', input)];
    workloads.push(oneThread(`ChessCover ${side}×${side} to judge`, input, COVER.flags, { rivals }));
  }
  return (await session.measure(workloads)).flatMap((workload) => againstRival(workload, rivalOf(workload, BASELINE)));
}

export const GROUPS = {
  startup,
  headline,
  ceilings,
  'two-threads': twoThreads,
  games,
  questions: expressions,
  search,
  training,
  library,
  formats,
  parquet,
  arrow,
  resume,
  files,
  'large-boards': largeBoards,
  jobs,
};
