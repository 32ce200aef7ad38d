// The group `speed-ups`: the jobs that must be faster than in version 1.1, and those that must be no slower.
import { say } from '../dist/src/cli/terminal.js';
import { CHESS, COVER, hasZstd, POSITIONS_PER_GAME, UVA, XIANGQI } from './datasets.js';
import { chessSources } from './games.js';
import type { Job } from './jobs.js';
import type { Session } from './session.js';

const MATES = { where: 'status=checkmate' };
/** Spelled without `includes`, which 1.1 lacks. */
const PIECES = { where: 'white_pieces & bishops & b3 and white_pieces & knights & f3 and black_pieces & pawns & a6' };
const NO_GAME = { where: 'Event == "No such event"' };
/** A share of the count, which gives 10,000 files by default. */
const FILES_SHARE = 1 / 2000;

async function listChessJobs(session: Session): Promise<Job[]> {
  const { count, datasets } = session;
  const jobs: Job[] = [];
  for (const [name, fileOf] of chessSources(session)) {
    // The quick jobs get more, so that start-up stays a small part of their time.
    const [many, fewer] = [await fileOf(count / 2), await fileOf(count / 4)];
    jobs.push(
      [`${name}, status=checkmate`, many, MATES, { min: 2.2 }],
      [`${name}, pieces on squares`, many, PIECES, { min: 2.2 }],
      [`${name}, --plies last`, many, { plies: 'last' }, { min: 1.5 }],
      [`${name} to CSV`, fewer, {}, { min: 1.3 }],
      [`${name} to Arrow`, fewer, { to: 'arrow' }, { min: 1.3, flags: { to: 'csv' } }],
      [`${name} to Parquet`, fewer, { to: 'parquet' }, { min: 1.8 }],
      [`${name}, --unique`, fewer, { unique: true }, { min: 1.5 }],
    );
    if (hasZstd())
      jobs.push([`${name} from pzstd, a tag test`, await datasets.pzstdCompressed(many), NO_GAME, { min: 1.7 }]);
    else say('warning: zstd is not on the PATH, so the packed dump is left out');
  }
  return jobs;
}

export async function listSpeedUps(session: Session): Promise<Job[]> {
  const { count, datasets } = session;
  const files = Math.ceil(count * FILES_SHARE);
  const xiangqiGames = await datasets.pgn('xiangqi', count / 4 / POSITIONS_PER_GAME);
  return [
    ...(await listChessJobs(session)),
    ['Xiangqi PGN, status=checkmate', xiangqiGames, MATES, { min: 1.8 }],
    [`${files.toLocaleString('en-US')} files of one game`, await datasets.gameFolder('xiangqi', files), {}, { min: 2 }],
    ['Puzzle CSV to Parquet', await datasets.puzzleCsv(count / 10), { to: 'parquet' }, { min: 1.4 }],
    [UVA.name, await datasets.generated(UVA.boards, count), UVA.flags, { min: 1.3 }],
    [COVER.name, await datasets.generated(COVER.boards, count / 2), COVER.flags],
    [CHESS.name, await datasets.generated(CHESS.boards, count / 4), {}],
    [XIANGQI.name, await datasets.generated(XIANGQI.boards, count / 4), {}],
  ];
}
