// What the oracles of games share.
import { runToMemory } from '../support/product.js';
import type { Random } from '../support/random.js';

/** A value for `--plies`, and whether it wants a ply of a game with that many moves. */
export function randomPlies(random: Random): [string, (ply: number, plies: number) => boolean] {
  const first = random.between(0, random.pick([5, 80]));
  const last = first + random.between(0, 80);
  if (random.chance(0.6)) return ['all', () => true];
  return random.pick([
    ['last', (ply, plies) => ply === plies],
    [`${first}`, (ply) => ply === first],
    [`${first}-`, (ply) => ply >= first],
    [`${first}-${last}`, (ply) => ply >= first && ply <= last],
  ]);
}

/** The output of a run. One that had only bad records fails, and counts as having written nothing. */
export async function outputOf(options: object, tuning?: object): Promise<string> {
  try {
    return (await runToMemory(options, tuning)).text;
  } catch (error) {
    if (error.code === 'no-good-records') return '';
    throw new Error(`${error.message}\nwith ${JSON.stringify({ ...options, data: undefined, tuning })}`, {
      cause: error,
    });
  }
}

/** Throws at the first line that differs. */
export function requireSameLines(ours: string[], theirs: string[], options: object): void {
  for (let index = 0; index < Math.max(ours.length, theirs.length); index++) {
    if (ours[index] !== theirs[index])
      throw new Error(
        `row ${index + 1}, with ${JSON.stringify(options)}:\nours:   ${ours[index]}\ntheirs: ${theirs[index]}`,
      );
  }
}
