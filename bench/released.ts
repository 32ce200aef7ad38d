// `--released`: this build's speed against another build's, job by job, on one thread.
import { execFileSync } from 'node:child_process';
import { ratio } from '../dist/src/commands/bench/statistics.js';
import { listGameJobs } from './games.js';
import { listJobs, START_UP_JOB } from './jobs.js';
import { matesInOne } from './search.js';
import type { Session } from './session.js';
import { type Target, target } from './targets.js';

/** No slower, within the noise. */
const MIN_SPEED = 0.95;
const START_UP_SAMPLES = 21;

/** Only the groups `jobs`, `games` and `search` have anything to compare. `program` is the other build's command. */
export async function compareWithReleased(group: string, program: string, session: Session): Promise<Target[]> {
  if (group !== 'jobs' && group !== 'games' && group !== 'search') return [];
  const isVersion1_0 = execFileSync(process.execPath, [program, '--version'], { encoding: 'utf8' }).startsWith('1.0.');
  // Version 1.0 cannot read games.
  if (group !== 'jobs' && isVersion1_0) return [];
  if (group === 'search') return matesInOne(session, program);
  const jobs = await (group === 'jobs' ? listJobs : listGameJobs)(session);
  const targets: Target[] = [];
  for (const [name, input, flags, minSpeedAgainst1_0 = MIN_SPEED] of jobs) {
    const [ours, theirs] = await session.estimate(
      name,
      [session.runTimer({ input, flags }), session.runTimer({ input, flags, nodeArgs: [program] })],
      Math.max(session.samples, name === START_UP_JOB ? START_UP_SAMPLES : 0),
    );
    const min = isVersion1_0 ? minSpeedAgainst1_0 : MIN_SPEED;
    targets.push(target(`${name}: speed against the other build`, ratio(theirs, ours), '×', { min }));
  }
  return targets;
}
