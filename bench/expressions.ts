// The group `questions`: what each example in docs/reference/expressions.md adds to the same run without it.
import { ratio, scaled } from '../dist/src/commands/bench/statistics.js';
import type { WorkloadFlags } from '../dist/src/commands/bench/workload.js';
import { rows } from '../dist/src/index.js';
import { CHESS, POSITIONS_PER_GAME } from './datasets.js';
import type { Session } from './session.js';
import { type Target, target } from './targets.js';

type Example = [name: string, flags: WorkloadFlags];

const FIELD_EXAMPLE: Example = ['A rating and a theme', { where: 'Rating > 1800 and has(Themes, "fork")' }];
const BOARD_EXAMPLES: Example[] = [
  ['Attackers of f7', { where: 'count(attackers(f7) & white_pieces) > count(attackers(f7) & black_pieces)' }],
  [
    'Smothered mates',
    { where: 'status == "checkmate" and checkers & knights and not around(kings & own_pieces) & ~own_pieces' },
  ],
  [
    'Material, for nine rows in ten',
    { add: 'balance=material(white_pieces) - material(black_pieces)', where: 'index % 10 != 0' },
  ],
];

/** The rating that a tenth of the games exceed. */
async function topDecileRating(input: string): Promise<number | undefined> {
  const ratings: number[] = [];
  for await (const row of rows({ inputs: input, columns: 'WhiteElo', plies: 0 })) ratings.push(Number(row.WhiteElo));
  return ratings.sort((a, b) => a - b)[Math.floor(ratings.length * 0.9)];
}

async function costsOn(name: string, input: string, examples: Example[], session: Session): Promise<Target[]> {
  const timers = examples.map(([, flags]) => session.runTimer({ input, flags }));
  const [plain, ...times] = await session.estimate(name, [session.runTimer({ input }), ...timers]);
  const names = examples.map(([example]) => `${example}, on ${name}: time against none`);
  return times.map((time, index) => target(names[index] as string, scaled(ratio(time, plain), 100), '%', { max: 125 }));
}

export async function expressions(session: Session): Promise<Target[]> {
  const { count, datasets } = session;
  const input = await datasets.pgn('chess', count / POSITIONS_PER_GAME);
  const filtered = session.runTimer({ input, flags: { where: `WhiteElo > ${await topDecileRating(input)}` } });
  const [all, tenth] = await session.estimate('a tag test', [session.runTimer({ input }), filtered]);
  return [
    ...(await costsOn('puzzle CSV', await datasets.puzzleCsv(count / 4), [FIELD_EXAMPLE, ...BOARD_EXAMPLES], session)),
    ...(await costsOn('chess FEN', await datasets.generated(CHESS.boards, count), BOARD_EXAMPLES, session)),
    target('A tag test that keeps a tenth of the games: against keeping all', ratio(all, tenth), '×', { min: 4 }),
  ];
}
