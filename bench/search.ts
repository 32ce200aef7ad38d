// The group `search`: the questions of docs/guides/searching.md that look at other plies or for mates, and a native rival.

import { ratio } from '../dist/src/commands/bench/statistics.js';
import { POSITIONS_PER_GAME } from './datasets.js';
import { againstPgnExtract } from './pgn-extract.js';
import type { Session } from './session.js';
import { type Target, target } from './targets.js';

const ROYAL_FORK =
  'prev(piece) == "knight" and checkers & prev(move_to) and attacks(prev(move_to)) & queens & own_pieces';

const gamesOf = ({ count, datasets }: Session): Promise<string> => datasets.pgn('chess', count / POSITIONS_PER_GAME);

/** Compares with the default CSV of `program`, which is another build's command, or else with this build's. */
export async function matesInOne(session: Session, program?: string): Promise<Target[]> {
  const input = await gamesOf(session);
  const [plain, tested, added] = await session.estimate('mates in one', [
    session.runTimer({ input, ...(program && { nodeArgs: [program] }) }),
    session.runTimer({ input, flags: { where: 'count(mates(1)) > 0' } }),
    session.runTimer({ input, flags: { add: 'wins=mates(1)' } }),
  ]);
  const against = `time against ${program ? "the other build's" : 'the'} default CSV`;
  return [
    target(`mates(1) as a test: ${against}`, ratio(tested, plain), '×', { max: 1.5 }),
    target(`mates(1) as a column: ${against}`, ratio(added, plain), '×', { max: 1.5 }),
  ];
}

export async function search(session: Session): Promise<Target[]> {
  const input = await gamesOf(session);
  const [mates, forks] = await session.estimate('the royal fork', [
    session.runTimer({ input, flags: { where: 'status=checkmate' } }),
    session.runTimer({ input, flags: { where: ROYAL_FORK } }),
  ]);
  return [
    target('The royal fork: time against status=checkmate', ratio(forks, mates), '×', { max: 1.25 }),
    ...(await matesInOne(session)),
    ...(await againstPgnExtract(session)),
  ];
}
