// The differential half: seeded positions go through `run` in bulk, and each row is held against an oracle's.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chess } from 'chessops/chess';
import { perft } from 'chessops/debug';
import { parseFen } from 'chessops/fen';
import { parseFen as parseXiangqiFen } from 'elephantops/fen';
import { Xiangqi } from 'elephantops/xiangqi';
import { cellsOf as chessopsCells } from '../../bench/peers/chessops-cells.mjs';
import { cellsOf as elephantopsCells } from '../../bench/peers/elephantops-cells.mjs';
import { statusOf } from '../../bench/peers/label-lines.mjs';
import { PROBLEMS } from '../../dist/src/commands/check/input-cases.js';
import { SeededRandom } from '../../dist/src/rules/random.js';
import {
  referenceChess,
  referenceChessCover,
  referenceJudgeUva,
  referenceXiangqi,
  uvaToFen,
} from '../reference/index.js';
import { anyPlacement, chessWithRights, crowdedXiangqi, randomCover, randomUvaCase } from '../support/boards.js';
import { generated, runToMemory } from '../support/product.js';
import { type Random, times } from '../support/random.js';
import { linesOf, maskText } from '../support/rows.js';

/** One run, and what its rows must be. */
interface Batch {
  boards: string[];
  text: string;
  options: { to: string; columns?: string };
  /** The values of a board's row, with commas between. */
  expected(board: string, index: number): string;
}

const DEFAULTS = 'safe,status,white_attacks,black_attacks';
const DETAILS = 'moves,flaw,safe_map,checkers,pinned,hanging';

const seedFrom = (random: Random) => random.between(0, 2 ** 32 - 1);
const played = (rules: string, count: number, random: Random) =>
  linesOf(generated({ rules, count, seed: seedFrom(random) }));

/** The readers and writers that a board on one line can go through: how to write the input, and how its row starts. */
const FORMS = {
  fen: { to: 'csv', fields: 'board', head: '', line: (board) => board, start: (board) => board },
  csv: { to: 'csv', fields: 'id,fen', head: 'id,fen\n', line: (board, id) => `${id},${board}` },
  json: { to: 'jsonl', fields: 'id,fen', head: '', line: (fen, id) => JSON.stringify({ id, fen }) },
};

/** The default columns are not named, since they have the writers' quickest ways. */
function fenBatch(
  rules: string,
  boards: string[],
  random: Random,
  columns: string,
  cells: (fen: string) => string,
): Batch {
  const from = random.pick(['fen', 'fen', 'csv', 'json']);
  const { to, fields, head, line, start = FORMS.csv.line } = FORMS[from];
  return {
    boards,
    text: `${head}${boards.map(line).join('\n')}\n`,
    options: { rules, from, to, columns: columns === DEFAULTS ? undefined : `${fields},${columns}` },
    expected: (fen, index) => `${start(fen, index)},${cells(fen)}`,
  };
}

/** Counting moves costs a library several times what the default columns do, so few batches have it. */
function againstLibrary(rules: string, parse, Game, cellsOf, countMoves) {
  return (count: number, random: Random): Batch => {
    const hasMoves = random.chance(0.1);
    return fenBatch(rules, played(rules, count, random), random, hasMoves ? `${DEFAULTS},moves` : DEFAULTS, (fen) => {
      const setup = parse(fen).unwrap();
      const position = Game.fromSetup(setup).unwrap();
      return cellsOf(setup, statusOf(position)) + (hasMoves ? `,${countMoves(position)}` : '');
    });
  };
}

function referenceCells(result, squares: number, columns: string): string {
  const values = columns.split(',').map((name) => result[name.replace(/_(.)/, (_, next) => next.toUpperCase())]);
  return values.map((value) => (typeof value === 'bigint' ? maskText(value, squares) : value)).join();
}

/** The reference also knows composed and impossible positions, which the libraries refuse. */
function againstReference(rules: 'chess' | 'xiangqi', squares: number, reference, compose) {
  return (count: number, random: Random): Batch => {
    const boards = played(rules, count, random).map((fen) =>
      random.pick([() => fen, compose, compose, () => anyPlacement(random, rules)])(random),
    );
    const columns = random.pick([DEFAULTS, DEFAULTS, `${DEFAULTS},${DETAILS}`]);
    return fenBatch(rules, boards, random, columns, (fen) => referenceCells(reference(fen), squares, columns));
  };
}

function uvaBatch(count: number, random: Random): Batch {
  const boards = random.chance(0.5)
    ? times(count, () => randomUvaCase(random).trimEnd())
    : [...PROBLEMS.uva1589.cases(count, new SeededRandom(seedFrom(random)))];
  const batch = { boards, text: `${boards.join('\n\n')}\n\n0 0 0\n` };
  if (random.chance(0.5)) return { ...batch, options: { to: 'judge' }, expected: referenceJudgeUva };
  const expected = (one: string) =>
    `${uvaToFen(one)} - - 0 1,${referenceCells(referenceXiangqi(uvaToFen(one)), 90, DEFAULTS)}`;
  return { ...batch, options: { to: 'csv' }, expected };
}

const MOST_SQUARES = 200_000;

/** Boards of one size come in runs, as the reader's template and the solver's lanes need. */
function coverBatch(count: number, random: Random): Batch {
  const longest = random.pick([10, 10, 16, 16, 34, 70, 270, 1024]);
  const side = () => random.between(1, random.pick([longest, longest, Math.min(longest, 8)]));
  const boards = [];
  for (let squares = 0, size: number[]; boards.length < count && squares < MOST_SQUARES; squares += size[0] * size[1]) {
    if (!boards.length || random.chance(0.05)) size = [side(), side()];
    boards.push(randomCover(random, ...size).join('\n'));
  }
  const columns = random.pick([undefined, 'safe,safe_map,attacks']);
  return {
    boards,
    text: `${boards.join('\n\n')}\n`,
    options: { from: 'grid', to: columns ? 'csv' : 'judge', columns },
    expected(board) {
      const rows = linesOf(board);
      return referenceCells(referenceChessCover(rows), rows.length * rows[0].length, columns ?? 'safe');
    },
  };
}

const countDests = (position) => [...position.allDests().values()].reduce((sum, set) => sum + set.size(), 0);

const comparing = (makeBatch) => async (size: number, random: Random, folder: string) => {
  const { boards, text, options, expected } = makeBatch(size, random);
  const input = join(folder, 'input');
  writeFileSync(input, text);
  const rows = linesOf((await runToMemory({ inputs: [input], ...options })).text).slice(Number(options.to === 'csv'));
  if (rows.length !== boards.length) throw new Error(`${boards.length} boards gave ${rows.length} rows`);
  for (let index = 0; index < boards.length; index++) {
    const ours = options.to === 'jsonl' ? Object.values(JSON.parse(rows[index])).join() : rows[index];
    const theirs = expected(boards[index], index);
    if (ours !== theirs)
      throw new Error(
        `record ${index + 1}, with ${JSON.stringify(options)}:\n${boards[index]}\nours:   ${ours}\ntheirs: ${theirs}`,
      );
  }
  return boards.length;
};

export const POSITION_ORACLES = {
  chessops: [
    8,
    30_000,
    comparing(againstLibrary('chess', parseFen, Chess, chessopsCells, (position) => perft(position, 1))),
  ],
  elephantops: [
    6,
    15_000,
    comparing(againstLibrary('xiangqi', parseXiangqiFen, Xiangqi, elephantopsCells, countDests)),
  ],
  'reference-chess': [1, 200, comparing(againstReference('chess', 64, referenceChess, chessWithRights))],
  'reference-xiangqi': [1, 200, comparing(againstReference('xiangqi', 90, referenceXiangqi, crowdedXiangqi))],
  'reference-uva': [1, 1000, comparing(uvaBatch)],
  'reference-chesscover': [1, 2000, comparing(coverBatch)],
};
