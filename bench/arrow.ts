// The group `arrow`: PGN to Arrow against CSV, and its memory at ten times the input.

import { difference, ratio } from '../dist/src/commands/bench/statistics.js';
import { POSITIONS_PER_GAME } from './datasets.js';
import type { Session, Task } from './session.js';
import { type Target, target } from './targets.js';

const NAME = 'Chess PGN to Arrow';
const flags = { to: 'arrow' } as const;
/** The share of the count at which memory is measured first. It must be enough to start and fill every thread. */
const SMALL_SHARE = 1 / 5;
const MAX_GROWTH_MEGABYTES = 32;

export async function arrow(session: Session): Promise<Target[]> {
  const gamesOf = (share: number): Promise<string> =>
    session.datasets.pgn('chess', (share * session.count) / POSITIONS_PER_GAME);
  const input = await gamesOf(1);
  const [csv, stream] = await session.estimate(NAME, [session.runTimer({ input }), session.runTimer({ input, flags })]);
  const megabytes =
    (games: string): Task =>
    async () =>
      (await session.timeRun({ input: games, flags, threads: 2 })).summary.peak_rss_bytes / 1e6;
  const [small, large] = await session.estimate(`${NAME}: memory`, [
    megabytes(await gamesOf(SMALL_SHARE)),
    megabytes(await gamesOf(10 * SMALL_SHARE)),
  ]);
  return [
    target(`${NAME}: time against CSV`, ratio(stream, csv), '×', { max: 1 }),
    target(`${NAME}: peak memory, two threads`, large, ' MB'),
    target(`${NAME}: its growth from a tenth`, difference(large, small), ' MB', { max: MAX_GROWTH_MEGABYTES }),
  ];
}
