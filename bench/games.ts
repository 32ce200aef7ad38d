// The group `games`: generated PGN, laid out as a Lichess dump, against chessops and elephantops.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Xiangqi } from 'elephantops/xiangqi';
import { speedRatio } from '../dist/src/commands/bench/result.js';
import type { Rival, Workload } from '../dist/src/commands/bench/workload.js';
import { relativeNotations } from '../test/reference/xiangqi-notation.mjs';
import { type Datasets, hasZstd, POSITIONS_PER_GAME } from './datasets.js';
import type { Job } from './jobs.js';
import { parseIccs } from './peers/elephantops-cells.mjs';
import { gamePeer, PEER_SHARE, PEERS } from './rivals.js';
import { ceiling } from './scaling.js';
import type { Session } from './session.js';
import { againstRival, peakMegabytes, requireSameResults, rivalOf, runOf, type Target, target } from './targets.js';

/** The share of the games that a peer takes when it only plays their moves. */
const PLAYING_PEER_SHARE = 1 / 12;
/** The notations are compared on this many games, repeated. */
const TRANSLATED_GAMES = 2000;

const gameCountOf = ({ count }: Session): number => Math.ceil(count / POSITIONS_PER_GAME);

const pzstdDump = async ({ datasets }: Session, games: number): Promise<string> =>
  datasets.pzstdCompressed(await datasets.pgn('chess', games));

/** The sources of chess games, each with a function that makes a file of that many positions. */
export function chessSources({ datasets, pgn }: Session): [name: string, (positions: number) => Promise<string>][] {
  const sources: ReturnType<typeof chessSources> = [
    ['Generated PGN', (positions) => datasets.pgn('chess', positions / POSITIONS_PER_GAME)],
  ];
  if (pgn) sources.push([basename(pgn), (positions) => datasets.repeatedPgn(pgn, positions)]);
  return sources;
}

function inChinese(game: string): string {
  const position = Xiangqi.default();
  return game.replace(/(?<=\. )[a-i]\d[a-i]\d/g, (text) => {
    const move = parseIccs(text);
    const pieces = Array.from({ length: 90 }, (_, point) => position.board.get(point));
    position.play(move);
    return relativeNotations(pieces, move).Chinese;
  });
}

/** The same Xiangqi games, in either notation. */
async function xiangqiPgn(datasets: Datasets, games: number, notation: 'iccs' | 'chinese'): Promise<string> {
  const source = await datasets.pgn('xiangqi', Math.min(games, TRANSLATED_GAMES));
  const copies = Math.ceil(games / TRANSLATED_GAMES);
  return datasets.cached(`${basename(source, '.pgn')}-${notation}-x${copies}.pgn`, (path) => {
    const iccs = readFileSync(source, 'utf8');
    const text = notation === 'iccs' ? iccs : iccs.replace(/\[Event .*?(?=\[Event |$)/gs, inChinese);
    for (let copy = 0; copy < copies; copy++) writeFileSync(path, text, { flag: 'a', flush: copy === copies - 1 });
  });
}

/** The last job is there only if zstd is installed. */
export async function listGameJobs(session: Session): Promise<[Job, Job, Job, Job, ...Job[]]> {
  const { datasets } = session;
  const gameCount = gameCountOf(session);
  const chess = await datasets.pgn('chess', gameCount);
  const dump = hasZstd() && (await pzstdDump(session, 2 * gameCount));
  return [
    ['Chess PGN, every position', chess, {}],
    ['Chess PGN, --plies last', chess, { plies: 'last' }],
    ['Xiangqi PGN in ICCS', await xiangqiPgn(datasets, gameCount / 2, 'iccs'), {}],
    ['Xiangqi PGN in Chinese', await xiangqiPgn(datasets, gameCount / 2, 'chinese'), {}],
    ...(dump ? [['Chess PGN from pzstd', dump, {}] satisfies Job] : []),
  ];
}

/** A dump as Lichess packs it: how far it spreads over cores, and what two threads hold in memory. */
async function fromPzstd(job: Job, session: Session): Promise<Target[]> {
  const [name, input] = job;
  const workload = { name, input, flags: {}, threads: [2], onlyWholeRuns: true };
  const smaller = { ...workload, name: `${name}, a tenth`, input: await pzstdDump(session, gameCountOf(session) / 5) };
  const [whole, tenth] = await session.measure([workload, smaller], 0);
  return [
    ...(await ceiling(job, session)),
    target(`${name}: peak memory with its frames, two threads`, peakMegabytes(whole), ' MB'),
    target(`${name}: its growth from a tenth`, peakMegabytes(whole) - peakMegabytes(tenth), ' MB'),
  ];
}

function workloadOf([name, input, flags]: Job, ...rivals: Rival[]): Workload {
  return { name, input, flags, rivals, threads: [1], onlyWholeRuns: true, discardsOutput: true };
}

export async function games(session: Session): Promise<Target[]> {
  const { datasets } = session;
  const gameCount = gameCountOf(session);
  const [allJob, lastJob, iccsJob, chineseJob, dumpJob] = await listGameJobs(session);
  const chessPrefix = await datasets.pgn('chess', gameCount * PEER_SHARE);
  const playedPrefix = await datasets.pgn('chess', gameCount * PLAYING_PEER_SHARE);
  const xiangqiPrefix = await datasets.pgn('xiangqi', Math.min(gameCount * PEER_SHARE, TRANSLATED_GAMES));
  const playing = await gamePeer('chess', playedPrefix, { plies: 'last' });
  playing.command.push('--only-play');

  const [all, last, iccs, chinese] = await session.measure([
    workloadOf(allJob, await gamePeer('chess', chessPrefix)),
    workloadOf(lastJob, { ...playing, name: 'chessops only playing', isUnchecked: true }),
    workloadOf(iccsJob, await gamePeer('xiangqi', xiangqiPrefix)),
    workloadOf(chineseJob),
  ]);
  requireSameResults(iccs, chinese);
  return [
    ...againstRival(all, rivalOf(all, PEERS.chess), 50),
    ...againstRival(last, rivalOf(last, 'chessops only playing'), 23),
    ...againstRival(iccs, rivalOf(iccs, PEERS.xiangqi), 50),
    target('Xiangqi PGN: Chinese against ICCS', speedRatio(runOf(chinese, 1), runOf(iccs, 1)), '×', { min: 0.5 }),
    ...(dumpJob ? await fromPzstd(dumpJob, session) : []),
  ];
}
