// Finding games and writing them as PGN, against pgn-extract.
import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { say } from '../dist/src/cli/terminal.js';
import { timeRival } from '../dist/src/commands/bench/benchmarks.js';
import { ratio, scaled } from '../dist/src/commands/bench/statistics.js';
import type { Rival, WorkloadFlags } from '../dist/src/commands/bench/workload.js';
import { STDOUT_FILE } from '../dist/src/commands/solver/child.js';
import { withTempFolder } from '../dist/src/commands/solver/temp-files.js';
import { rows, run } from '../dist/src/index.js';
import { chessSources } from './games.js';
import { rivalVersions } from './rivals.js';
import type { Session } from './session.js';
import { type Target, target } from './targets.js';

const NAME = 'pgn-extract';
/** Debian's folder of games is often not on the PATH. */
const PROGRAM = [`/usr/games/${NAME}`].find(existsSync) ?? NAME;
const RIVAL_SHARE = 1 / 20;
/** pgn-extract compares only where the pieces stand, as `includes` does when it is given all 32. */
const SICILIAN = 'rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR';

/** Tells the games of a folder's standard output apart, however they are laid out. */
async function gamesWrittenIn(folder: string): Promise<string> {
  const options = {
    inputs: join(folder, STDOUT_FILE),
    plies: 'last',
    columns: 'White,Black,Site,ply,board',
    quiet: true,
  };
  let games = '';
  for await (const row of rows(options)) games += `${JSON.stringify(row)}\n`;
  return games;
}

/** Whether the two programs pick the same games, and any at all. */
async function picksAlike(input: string, flags: WorkloadFlags, rival: Rival, session: Session): Promise<boolean> {
  const gamesOf = (write: (folder: string) => Promise<unknown>): Promise<string> =>
    withTempFolder((folder) => write(folder).then(() => gamesWrittenIn(folder)));
  const ours = await gamesOf((folder) => session.timeRunIn(folder, { input, flags, discardsOutput: false }));
  const theirs = await gamesOf((folder) => timeRival(rival, folder, session.signal));
  if (ours !== theirs) process.exitCode = 1;
  if (ours !== theirs || !ours)
    say(
      `${NAME} ${ours === theirs ? 'finds no game' : 'picks other games'} for ${flags.where} in ${input}, so there is no ratio`,
    );
  return ours === theirs && ours !== '';
}

const countPositions = async (inputs: string): Promise<number> =>
  (await run({ inputs, output: devNull, columns: 'ply' })).boards;

export async function againstPgnExtract(session: Session): Promise<Target[]> {
  const { error, stdout, stderr } = spawnSync(PROGRAM, ['--version'], { encoding: 'utf8' });
  if (error) {
    say(`warning: ${NAME} is not installed, so it is left out`);
    return [];
  }
  rivalVersions[NAME] = (stdout + stderr).replace(NAME, '').trim();
  const criteria = await session.datasets.cached('sicilian.txt', (path) =>
    writeFileSync(path, `FEN "${SICILIAN} w KQkq - 0 2"\n`),
  );
  const questions = [
    ['the games that end in mate', 'status=checkmate', '--checkmate'],
    ['the games with a position', `includes("${SICILIAN}")`, `-t${criteria}`],
  ] as const;
  const targets: Target[] = [];
  for (const [source, fileOf] of chessSources(session)) {
    const [input, prefix] = [await fileOf(session.count), await fileOf(session.count * RIVAL_SHARE)];
    const timesLarger = (await countPositions(input)) / (await countPositions(prefix));
    for (const [question, where, flag] of questions) {
      const name = `${source}, ${question}`;
      const flags = { where, to: 'pgn' } as const;
      const rival = { name: NAME, command: [PROGRAM, '--quiet', '-s', flag, prefix] };
      if (!(await picksAlike(prefix, flags, rival, session))) continue;
      const [ours, theirs] = await session.estimate(name, [
        session.runTimer({ input, flags }),
        session.rivalTimer({ ...rival, discardsOutput: true }),
      ]);
      targets.push(target(`${name}: against ${NAME}`, scaled(ratio(theirs, ours), timesLarger), '×'));
    }
  }
  return targets;
}
