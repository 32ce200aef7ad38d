// The group of `npm run bench` for training sets: what --unique costs, and PGN to planes with labels.
import { closeSync, fdatasyncSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { BenchFailure } from '../dist/src/commands/bench/result.js';
import { ratio, scaled } from '../dist/src/commands/bench/statistics.js';
import { timeProcess } from '../dist/src/commands/solver/child.js';
import { withScratch } from '../dist/src/commands/solver/scratch.js';
import { PEER_SHARE, POSITIONS_PER_GAME, peer, pgnOf } from './games.mjs';
import { target } from './targets.mjs';
import { inTurn, timeRun } from './timing.mjs';

/** 50 million at the default count. */
const UNIQUE_SHARE = 2.5;
/** A position takes over a kilobyte of disk. */
const PLANES_SHARE = 1 / 10;
const PLANES = {
  planes: 'pieces,counts,side,castling',
  output: 'planes.npy',
  labels: 'labels.csv',
  columns: 'index,move_index,Result',
};

/** A function to sample, whose `summary` is that of its last run. */
function timed(input, flags, signal) {
  const take = async () => {
    const { seconds, side } = await timeRun({ input, flags: { ...flags, threads: 1, summary: '/dev/fd/3' } }, signal);
    take.summary = JSON.parse(side);
    return seconds;
  };
  return take;
}

async function unique(context) {
  const { count, datasets, signal } = context;
  const input = await datasets.generated({ rules: 'chess', to: 'fen' }, Math.ceil(count * UNIQUE_SHARE));
  const [all, distinct] = [timed(input, {}, signal), timed(input, { unique: true }, signal)];
  const [allSeconds, distinctSeconds] = await inTurn('--unique', [all, distinct], context);
  const { written, peak_rss_bytes } = distinct.summary;
  const bytes = (peak_rss_bytes - all.summary.peak_rss_bytes) / written;
  return [
    target('--unique: distinct positions', { value: written / 1e6 }, ' M'),
    target('--unique: time against the same run without it', ratio(distinctSeconds, allSeconds), '×', { most: 2 }),
    target('--unique: memory for a distinct position', { value: bytes }, ' B', { most: 24 }),
  ];
}

/** The seconds that it takes to write and sync that many bytes, with nothing to compute. */
function timeDisk(bytes) {
  return withScratch((folder) => {
    const block = Buffer.alloc(4 << 20, 1);
    const started = performance.now();
    const fd = openSync(join(folder, 'bytes'), 'w');
    for (let left = bytes; left > 0; ) left -= writeSync(fd, block, 0, Math.min(left, block.length));
    fdatasyncSync(fd);
    closeSync(fd);
    return (performance.now() - started) / 1000;
  });
}

async function planes(context) {
  const { count, datasets, signal } = context;
  const gamesFor = (share) => pgnOf(datasets, 'chess', (count * share) / POSITIONS_PER_GAME);
  const ours = timed(await gamesFor(PLANES_SHARE), PLANES, signal);
  const chessops = await peer('chess', await gamesFor(PEER_SHARE), {});
  const timePeer = async () => {
    const { seconds, failure, complaint } = await withScratch((folder) => timeProcess(chessops, folder, signal));
    if (failure) throw new BenchFailure(`${chessops.name} ${failure}: ${complaint}`);
    return seconds;
  };
  const name = 'Chess PGN to planes and labels';
  const [seconds, disk, theirs] = await inTurn(name, [ours, () => timeDisk(ours.summary.bytes_out), timePeer], context);
  const spent = ours.summary.seconds;
  const speedUp = scaled(ratio(theirs, seconds), ours.summary.boards / chessops.prefix.boards);
  return [
    target(`${name}: positions a second`, ratio({ value: ours.summary.boards / 1e6, spread: 0 }, seconds), ' M'),
    target(`${name}: against chessops to CSV`, speedUp, '×', { least: 20 }),
    target(`${name}: writing's share of the time`, { value: (100 * spent.write) / spent.wall }, '%'),
    target(`${name}: time against only writing as many bytes`, ratio(seconds, disk), '×'),
  ];
}

export async function training(context) {
  return [...(await unique(context)), ...(await planes(context))];
}
