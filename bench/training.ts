// The group `training`: what --unique costs, and PGN to planes in a file and through a pipe.
import { closeSync, fdatasyncSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { ratio, scaled } from '../dist/src/commands/bench/statistics.js';
import { withTempFolder } from '../dist/src/commands/solver/temp-files.js';
import { CHESS, POSITIONS_PER_GAME } from './datasets.js';
import { planesThroughPipe } from './pipe.js';
import { gamePeer, PEER_SHARE } from './rivals.js';
import type { Session } from './session.js';
import { type Target, target } from './targets.js';

/** A multiple of the count, which gives 50 million positions by default. */
const UNIQUE_SHARE = 2.5;
/** A small share of the count, since a position takes over a kilobyte of disk. */
const PLANES_SHARE = 1 / 10;
const PLANES_FLAGS = {
  planes: 'pieces,counts,side,castling',
  output: 'planes.npy',
  labels: 'labels.csv',
  columns: 'index,move_index,Result',
};

async function unique(session: Session): Promise<Target[]> {
  const all = { input: await session.datasets.generated(CHESS.boards, session.count * UNIQUE_SHARE) };
  const distinct = { ...all, flags: { unique: true } };
  const [allTime, distinctTime] = await session.estimate('--unique', [
    session.runTimer(all),
    session.runTimer(distinct),
  ]);
  const { written, peak_rss_bytes } = (await session.timeRun(distinct)).summary;
  const extraBytes = peak_rss_bytes - (await session.timeRun(all)).summary.peak_rss_bytes;
  return [
    target('--unique: distinct positions', written / 1e6, ' M'),
    target('--unique: time against the same run without it', ratio(distinctTime, allTime), '×', { max: 2 }),
    target('--unique: memory for a distinct position', extraBytes / written, ' B', { max: 24 }),
  ];
}

/** The seconds that it takes to write and sync that many bytes, with nothing to compute. */
function timeDisk(bytes: number): Promise<number> {
  return withTempFolder(async (folder) => {
    const block = Buffer.alloc(4 << 20, 1);
    const started = performance.now();
    const fd = openSync(join(folder, 'bytes'), 'w');
    for (let left = bytes; left > 0; ) left -= writeSync(fd, block, 0, Math.min(left, block.length));
    fdatasyncSync(fd);
    closeSync(fd);
    return (performance.now() - started) / 1000;
  });
}

async function planes(session: Session): Promise<Target[]> {
  const name = 'Chess PGN to planes and labels';
  const gameCount = session.count / POSITIONS_PER_GAME;
  const run = { input: await session.datasets.pgn('chess', gameCount * PLANES_SHARE), flags: PLANES_FLAGS };
  const chessops = await gamePeer('chess', await session.datasets.pgn('chess', gameCount * PEER_SHARE));
  const { boards, bytes_out, seconds } = (await session.timeRun(run)).summary;
  const [ours, disk, theirs] = await session.estimate(name, [
    session.runTimer(run),
    () => timeDisk(bytes_out),
    session.rivalTimer(chessops),
  ]);
  const speedUp = scaled(ratio(theirs, ours), boards / chessops.prefix.boards);
  return [
    target(`${name}: positions a second`, ratio({ value: boards / 1e6, spread: 0 }, ours), ' M'),
    target(`${name}: against chessops to CSV`, speedUp, '×', { min: 20 }),
    target(`${name}: writing's share of the time`, (100 * seconds.write) / seconds.wall, '%'),
    target(`${name}: time against only writing as many bytes`, ratio(ours, disk), '×'),
  ];
}

export async function training(session: Session): Promise<Target[]> {
  return [...(await unique(session)), ...(await planes(session)), ...(await planesThroughPipe(session))];
}
