// Whole games that chessops and elephantops have played go through `run`, and come out as rows, planes or PGN.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { makeFen } from 'chessops/fen';
import { parsePgn, startingPosition } from 'chessops/pgn';
import { parseSan } from 'chessops/san';
import { chessGame, type SeededGame, xiangqiGame } from '../support/games.js';
import { after } from '../support/library-moves.js';
import { piecePlanes } from '../support/planes.js';
import type { Random } from '../support/random.js';
import { linesOf, parseJsonLines } from '../support/rows.js';
import { outputOf, randomPlies, requireSameLines } from './compare.js';
import { clockAt, type GameText, writeGames } from './game-texts.js';
import { ADDED, COSTLY_ADDED, type Row, type Rules, randomQuestion, rowsOfGame } from './questions.js';

/** Playing the games takes longer than running on them, so each batch is asked several questions. */
const RUNS_IN_ROUND = 12;
const FEW_ROWS = 300;
const MARK = 'here';
const DEFAULT_COLUMNS = 'index,ply,board,move,Result,safe,status,white_attacks,black_attacks'.split(',');
const COLUMNS = `board plies move last_move safe status white_attacks black_attacks piece captured promotion repetitions
  halfmove signature clock`.split(/\s+/);

/** One run, and the rows that it must keep. */
interface Trial extends GameText {
  rules: Rules;
  kept: Row[];
  random: Random;
  folder: string;
  /** Runs on the text with these options too. Returns them all, and the output. */
  run(options: object): Promise<[object, string]>;
}

/** Random play seldom mates or repeats a position, so some games seek checks, and others keep to few moves. */
function seededGames(rules: Rules, positions: number, random: Random): SeededGame[] {
  const checking = (position, moves) => {
    const checks = moves.filter((move) => after(position, move).isCheck());
    const mates = checks.filter((move) => !after(position, move).hasDests());
    return [mates, checks].find((some) => some.length && random.chance(0.6)) ?? moves;
  };
  const styles = [undefined, checking, checking, (_, moves) => moves.slice(0, 3)];
  const games = [];
  for (let left = positions; left > 0; left -= games.at(-1).rows.length)
    games.push((rules === 'chess' ? chessGame : xiangqiGame)(random, random.chance(0.25), random.pick(styles)));
  return games;
}

/** Leaves out the rows of the games that were cut off, whose `Round` is no number. */
const ofWholeGames = (lines: string[]): string[] => lines.filter((line) => /^\d/.test(line));

async function compareRows({ rules, kept, random, run, isPgn, indexes, hasClocks }: Trial): Promise<void> {
  const added = { ...ADDED, ...(kept.length < FEW_ROWS && COSTLY_ADDED) };
  const share = random.pick([0.1, 0.3, 1]);
  const all = [...COLUMNS, ...(rules === 'chess' ? ['move_san'] : []), ...Object.keys(added)];
  const isDefault = isPgn && indexes && random.chance(0.3);
  const columns = isDefault ? DEFAULT_COLUMNS : ['Round', 'ply', ...all.filter(() => random.chance(share))];
  const add = columns.flatMap((name) => (name in added ? [`${name}=${added[name][0]}`] : []));
  const to = random.pick(['csv', 'jsonl']);
  const [options, text] = await run({ to, ...(!isDefault && { columns, add }) });
  const ours = to === 'csv' ? linesOf(text).slice(1) : parseJsonLines(text).map((row) => Object.values(row).join());
  const ofText = { index: ({ Round }) => indexes[Round], clock: ({ ply }) => (hasClocks && ply ? clockAt(ply) : null) };
  const cellOf = (row: Row, name: string) => (added[name]?.[1] ?? ofText[name] ?? (() => row[name]))(row, rules);
  requireSameLines(
    ofWholeGames(ours),
    kept.map((row) => columns.map((name) => cellOf(row, name)).join()),
    options,
  );
}

async function comparePlanes({ rules, kept, random, run, folder }: Trial): Promise<void> {
  const [output, labels] = [join(folder, 'planes.npy'), join(folder, 'labels.csv')];
  const history = random.between(1, kept.length < FEW_ROWS ? 16 : 2);
  // A run that fails writes neither file.
  for (const path of [output, labels]) writeFileSync(path, '');
  const [options] = await run({ output, labels, columns: 'Round,ply', planes: 'repetitions,pieces', history });
  const data = readFileSync(output).subarray(128);
  const names = linesOf(readFileSync(labels, 'utf8')).slice(1);
  const rowBytes = data.length / names.length;
  const ours = names.map((name, at) => `${name},${crc32(data.subarray(at * rowBytes, (at + 1) * rowBytes))}`);
  const theirs = kept.map(({ Round, ply, game, squares, repetitions }) => {
    const planes = [Buffer.alloc(squares.length, repetitions)];
    for (let distance = 0; distance <= history; distance++)
      planes.push(piecePlanes(rules, game[ply - distance]?.board));
    return `${Round},${ply},${crc32(Buffer.concat(planes))}`;
  });
  requireSameLines(ofWholeGames(ours), theirs, options);
}

function readWithChessops(text: string): string[] {
  return parsePgn(text).flatMap(({ headers, comments, moves }) => {
    const position = startingPosition(headers).unwrap();
    return [{ comments }, ...moves.mainline()].map(({ san, comments = [] }, ply) => {
      if (san) position.play(parseSan(position, san));
      return [headers.get('Round'), ply, makeFen(position.toSetup()), comments.includes(MARK)].join();
    });
  });
}

/** A game from PGN keeps its notation, which only we can read. One from a table is in the standard's export format. */
async function comparePgn({ rules, kept, random, run, isPgn, notation }: Trial): Promise<void> {
  const mark = random.pick([MARK, undefined]);
  const [options, data] = await run({ to: 'pgn', mark });
  const marked = new Set(mark && kept);
  const theirs = [...new Set(kept.map(({ game }) => game))]
    .flat()
    .map((row) => [row.Round, row.ply, row.board, marked.has(row)].join());
  const reading = { data, rules, from: 'pgn', ...(isPgn && notation), onError: 'skip' };
  const asked = { add: `marked=contains(comment, "${MARK}")`, columns: 'Round,ply,board,marked' };
  requireSameLines(ofWholeGames(linesOf(await outputOf({ ...reading, ...asked }))), theirs, options);
  if (rules === 'chess' && !isPgn) requireSameLines(readWithChessops(data), theirs, options);
}

const comparing = (rules: Rules) => async (size: number, random: Random, folder: string) => {
  const games = seededGames(rules, size, random);
  const rows = games.flatMap((game, round) => rowsOfGame(rules, game, round));
  const inputs = join(folder, 'input');
  for (let left = RUNS_IN_ROUND; left; left--) {
    const written = writeGames(rules, games, random);
    writeFileSync(inputs, written.text);
    const [plies, isWanted] = randomPlies(random);
    const question = random.chance(0.8) ? randomQuestion(rules, rows, random, random.pick([0, 2])) : undefined;
    const where = question?.text.replace(/^status == "(\w+)"$/, 'status=$1');
    const kept = rows.filter((row) => isWanted(row.ply, row.plies) && (question?.holds(row) ?? true));
    const tuning = random.pick([{}, { chunkBytes: random.between(500, 20_000) }]);
    const run = async (more: object) => {
      const options = { ...written.options, plies, where, ...more };
      return [{ ...options, tuning }, await outputOf({ inputs, ...options }, tuning)];
    };
    const compare = random.pick([
      compareRows,
      compareRows,
      compareRows,
      compareRows,
      comparePgn,
      comparePgn,
      comparePlanes,
    ]);
    await compare({ ...written, rules, kept, random, folder, run });
  }
  return rows.length;
};

/** A round has more games than a block of the core holds. */
export const GAME_ORACLES = {
  'games-chess': [8, 7000, comparing('chess')],
  'games-xiangqi': [8, 5000, comparing('xiangqi')],
};
