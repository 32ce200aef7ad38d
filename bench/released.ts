// `--released`: this build's speed against another build's, job by job, on one thread.
import { execFileSync } from 'node:child_process';
import { say } from '../dist/src/cli/terminal.js';
import { digestFiles } from '../dist/src/commands/bench/digest.js';
import { ratio } from '../dist/src/commands/bench/statistics.js';
import { withTempFolder } from '../dist/src/commands/solver/temp-files.js';
import { listGameJobs } from './games.js';
import { type Job, listJobs, START_UP_JOB } from './jobs.js';
import { matesInOne } from './search.js';
import type { RunOptions, Session, Task } from './session.js';
import { listSpeedUps } from './speed-ups.js';
import { type Target, target } from './targets.js';

/** No slower, within the noise. */
const MIN_SPEED = 0.95;
/** One build against itself varies by a tenth. */
const MIN_SAMPLES = 5;
const START_UP_SAMPLES = 21;

/** `program` is the other build's command. */
type Comparison = (session: Session, program: string) => Promise<Target[]>;

/** A timer whose first run, the warm-up, keeps its output for long enough to note what it is. */
function checkedTimer(session: Session, run: RunOptions): { time: Task; output: { digest: string; bytes: number } } {
  const output = { digest: '', bytes: 0 };
  const warmUp = async (folder: string): Promise<number> => {
    const { seconds, summary, outputs } = await session.timeRunIn(folder, { ...run, discardsOutput: false });
    Object.assign(output, { digest: await digestFiles(outputs, session.signal), bytes: summary.bytes_out });
    return seconds;
  };
  return { output, time: () => (output.digest ? session.runTimer(run)() : withTempFolder(warmUp)) };
}

async function compareJob([name, input, flags, speedUp]: Job, session: Session, program: string): Promise<Target[]> {
  const ours = checkedTimer(session, { input, flags });
  const theirs = checkedTimer(session, { input, flags: speedUp?.flags ?? flags, nodeArgs: [program] });
  const samples = Math.max(session.samples, name === START_UP_JOB ? START_UP_SAMPLES : MIN_SAMPLES);
  const [ourTime, theirTime] = await session.estimate(name, [ours.time, theirs.time], samples);
  const min = speedUp?.min ?? MIN_SPEED;
  const speed = target(`${name}: speed against the other build`, ratio(theirTime, ourTime), '×', { min });
  if (flags.to === 'parquet')
    return [
      speed,
      target(`${name}: its size against that build's`, ours.output.bytes / theirs.output.bytes, '×', { max: 1 }),
    ];
  if (speedUp?.flags || ours.output.digest === theirs.output.digest) return [speed];
  say(`${name}: the two builds wrote different bytes, so there is no ratio`);
  process.exitCode = 1;
  return [];
}

function comparing(list: (session: Session) => Promise<Job[]>): Comparison {
  return async (session, program) => {
    const isVersion1_1 = execFileSync(process.execPath, [program, '--version'], { encoding: 'utf8' }).startsWith(
      '1.1.',
    );
    const targets: Target[] = [];
    for (const [name, input, flags, speedUp] of await list(session))
      targets.push(...(await compareJob([name, input, flags, isVersion1_1 ? speedUp : undefined], session, program)));
    return targets;
  };
}

/** The groups that have something to compare. */
export const COMPARISONS = {
  games: comparing(listGameJobs),
  search: matesInOne,
  jobs: comparing(listJobs),
  'speed-ups': comparing(listSpeedUps),
} satisfies Record<string, Comparison>;
