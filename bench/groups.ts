// What `npm run bench` measures. A group's workloads are sampled in turn, and its ratios use only those samples.
// Each group takes `{ count, samples, datasets, measure, signal, say, onStatus }` and resolves to its targets.
import { STANDARD_WORKLOADS } from '../dist/src/commands/bench/inputs.js';
import { speedRatio } from '../dist/src/commands/bench/result.js';
import { difference, estimate, scaled } from '../dist/src/commands/bench/statistics.js';
import { hasZstd } from './datasets.mjs';
import { games } from './games.mjs';
import { BOARDS_PER_FILE, jobs } from './jobs.mjs';
import { library } from './library.mjs';
import { questions } from './questions.mjs';
import { BASELINE, baseline, PEERS, peerRivals } from './rivals.mjs';
import { ceilings, twoThreads } from './scaling.mjs';
import { againstRival, peakMegabytes, peerStartUp, requireSameResults, rivalOf, runOf, target } from './targets.mjs';
import { training } from './training.mjs';

const [COVER, UVA, CHESS, XIANGQI] = STANDARD_WORKLOADS;
const PARQUET_COPIES = 4;

const part = (count, divisor) => Math.ceil(count / divisor);
const oneThread = (name, input, flags, rest) => ({ name, input, flags, threads: [1], discardsOutput: true, ...rest });

async function headline(context) {
  const { count, datasets, measure } = context;
  const targets = [];
  for (const [{ name, boards, flags }, least, problem] of [
    [COVER, 10, 'chesscover'],
    [UVA, 2, 'uva'],
    [CHESS, 70],
    [XIANGQI, 75],
  ]) {
    const input = await datasets.generated(boards, count);
    const rivals = problem ? [baseline(problem, input)] : await peerRivals(boards.rules, count, context);
    const tenthInput = await datasets.generated(boards, part(count, 10));
    const [whole, tenth] = await measure([
      { name, input, flags, threads: [1, 2], rivals, discardsOutput: true },
      { name: `${name}, a tenth`, input: tenthInput, flags, threads: [2], onlyWholeRuns: true },
    ]);
    const peak = peakMegabytes(runOf(whole, 2));
    targets.push(
      ...againstRival(whole, rivalOf(whole, rivals[0].name), least),
      ...(problem ? [] : [peerStartUp(whole, rivals[0].name)]),
      target(`${name}: peak memory, two threads`, { value: peak }, ' MB', { most: 256 }),
      target(`${name}: its growth from a tenth`, { value: peak - peakMegabytes(runOf(tenth, 2)) }, ' MB'),
    );
  }
  return targets;
}

async function startup({ datasets, measure }) {
  const node = { name: 'node -e 0', command: [process.execPath, '-e', '0'], isUnchecked: true };
  const input = await datasets.generated(CHESS.boards, 1);
  const workload = { name: 'One board', input, flags: {}, threads: [2], rivals: [node], onlyWholeRuns: true };
  const [result] = await measure([workload], { leastSamples: 15 });
  const extra = difference(estimate(runOf(result, 2).seconds), estimate(rivalOf(result, node.name).seconds));
  return [target('One board, start to exit: more than node -e 0', scaled(extra, 1000), ' ms', { most: 150 })];
}

async function formats(context) {
  const { datasets, measure, say } = context;
  const count = part(context.count, 4);
  const fens = await datasets.generated(CHESS.boards, count);
  const csv = await datasets.puzzleCsv(count);
  const archives = [oneThread('Puzzle CSV from gzip', await datasets.gzipped(csv), {})];
  if (hasZstd()) archives.push(oneThread('Puzzle CSV from zstd', await datasets.zstdCompressed(csv), {}));
  else say('warning: zstd is not on the PATH, so the .zst input is left out');

  const rivals = await peerRivals('chess', count, context);
  const [bare, puzzles, planes, report, parquet, ...unpacked] = await measure([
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

/** Memory needs no warm-up, and this input is slow, so it runs once. */
async function parquet({ count, datasets, measure }) {
  const input = await datasets.parquet(await datasets.puzzleCsv(part(count, PARQUET_COPIES)), PARQUET_COPIES);
  const name = 'Large Parquet to Parquet';
  const workload = { name, input, flags: { to: 'parquet' }, threads: [2], onlyWholeRuns: true };
  const [result] = await measure([workload], { samples: 0 });
  return [
    target(`${name}: peak memory, two threads`, { value: peakMegabytes(runOf(result, 2)) }, ' MB', { most: 512 }),
  ];
}

/** The time that the second workload takes, as a multiple of the first's. */
async function timeRatios(name, workloads, threads, most, measure) {
  const [first, second] = await measure(workloads.map((workload) => ({ ...workload, threads, onlyWholeRuns: true })));
  requireSameResults(first, second);
  return threads.map((count) =>
    target(`${name}, --threads ${count}`, speedRatio(runOf(first, count), runOf(second, count)), '×', { most }),
  );
}

async function resume({ count, datasets, measure }) {
  const input = await datasets.generated(XIANGQI.boards, part(count, 2));
  const workloads = [
    { name: 'Xiangqi FEN to a synced file', input, flags: { output: 'out.csv' } },
    { name: 'Xiangqi FEN with --resume', input, flags: { output: 'out.csv', resume: true } },
  ];
  return timeRatios('Time with --resume against without', workloads, [1], 1.1, measure);
}

async function files({ count, datasets, measure }) {
  const fileCount = part(count, 20 * BOARDS_PER_FILE);
  const many = `${fileCount.toLocaleString('en-US')} files of ${BOARDS_PER_FILE} boards`;
  const workloads = [
    { name: 'One file', input: await datasets.generated(CHESS.boards, fileCount * BOARDS_PER_FILE), flags: {} },
    { name: many, input: await datasets.chessFolder(fileCount, BOARDS_PER_FILE), flags: {} },
  ];
  return timeRatios(`Time for ${many} against one file`, workloads, [1, 2], 2, measure);
}

async function largeBoards({ count, datasets, measure }) {
  const workloads = [];
  for (const side of [17, 200, 1024]) {
    // Half as many squares as the headline's 10×10 boards have.
    const input = await datasets.generated({ ...COVER.boards, size: `${side}x${side}` }, part(count, side ** 2 / 50));
    const rivals = [baseline('chesscover', input)];
    workloads.push(oneThread(`ChessCover ${side}×${side} to judge`, input, COVER.flags, { rivals }));
  }
  return (await measure(workloads)).flatMap((workload) => againstRival(workload, rivalOf(workload, BASELINE)));
}

export const GROUPS = {
  startup,
  headline,
  ceilings,
  'two-threads': twoThreads,
  games,
  questions,
  training,
  library,
  formats,
  parquet,
  resume,
  files,
  'large-boards': largeBoards,
  jobs,
};
