// Writes seeded games in a random notation and layout, among bad games and games that were cut off.
import type { SeededGame } from '../support/games.js';
import type { Random } from '../support/random.js';

export interface GameText {
  text: string;
  /** The options that it must be read with, and those of them that tell its notation. */
  options: object;
  notation: object;
  isPgn: boolean;
  hasClocks: boolean;
  /** The `index` of each game, unless some records were cut off. Its `Round` is its place in the list. */
  indexes?: number[];
}

/** The `Round` of the records that are there only to be in the way. */
export const OTHER_ROUND = 'other';

const LETTERS = ['K,D,T,L,S', 'R,D,T,F,C', 'Кр,Ф,Л,С,К'];
/** No piece can move to where it stands. */
const ILLEGAL_MOVE = 'a1a1';

export const clockAt = (ply: number): number => ply % 60;

const numberOf = (ply: number): number => (ply >> 1) + 1;
const clockComment = (ply: number): string => `{ [%clk 0:00:${String(clockAt(ply)).padStart(2, '0')}] }`;

const LAYOUTS = {
  plain: (move, ply) => (ply % 2 ? move : `${numberOf(ply)}. ${move}`),
  tight: (move, ply) => (ply % 2 ? `${move}\n` : `${numberOf(ply)}.${move}`),
  bare: (move) => move,
  clocks: (move, ply) => `${numberOf(ply)}${ply % 2 ? '...' : '.'} ${move} ${clockComment(ply + 1)}`,
  annotated: (move, ply) => `${numberOf(ply)}. ${move}${ply % 5 ? '' : ` $2 (${move} {a ) b} (${move})) ; c\n`}`,
  sides: (move, ply) => `${'WB'[ply % 2]}${numberOf(ply)}.${move}`,
};

/** The options that tell a notation, and a game's moves in it. */
function chooseNotation(rules: string, names: string[], random: Random): [object, (game: SeededGame) => string[]] {
  const name = random.chance(0.3) ? names[0] : random.pick(names);
  const spelled = (change) => (game: SeededGame) => (game.spellings[name] ?? []).map(change);
  if (/SAN|ICCS|algebraic/.test(name) && random.chance(0.25)) {
    if (rules === 'xiangqi') return [{ firstRank: 1 }, spelled((move) => move.replace(/\d/g, (rank) => +rank + 1))];
    const letters = random.pick(LETTERS).split(',');
    return [{ letters }, spelled((move) => move.replace(/[KQRBN]/g, (letter) => letters['KQRBN'.indexOf(letter)]))];
  }
  return [{}, spelled((move) => move)];
}

const asPgn = ({ tags }: SeededGame, round: unknown, line: string): string =>
  Object.entries({ Event: 'Seeded', Round: round, ...tags })
    .map(([name, value]) => `[${name} "${value}"]\n`)
    .join('')
    .concat(`\n${line} *\n\n`);

const FORMS = {
  pgn: { head: '', write: asPgn },
  csv: {
    head: 'Round,fen,variant,line\n',
    write: ({ tags, rows }, round, line) => `${round},${rows[0].board},${tags.Variant ?? ''},"${line}"\n`,
  },
  json: {
    head: '',
    write: ({ tags, rows }, Round, line) =>
      `${JSON.stringify({ Round: `${Round}`, fen: rows[0].board, variant: tags.Variant, line })}\n`,
  },
};

export function writeGames(rules: string, games: SeededGame[], random: Random): GameText {
  const [notation, movesOf] = chooseNotation(rules, Object.keys(games[0].spellings), random);
  const layout = random.pick(Object.keys(LAYOUTS).filter((name) => name !== 'sides' || rules === 'chess'));
  const from = random.pick(['pgn', 'pgn', 'pgn', 'csv', 'json']);
  const isPgn = from === 'pgn';
  const [badShare, cutShare] = [random.pick([0, 0.1, 0.6]), isPgn ? random.pick([0, 0, 0.3]) : 0];
  const write = (game: SeededGame, round: unknown, moves = movesOf(game)): string =>
    FORMS[from].write(game, round, moves.map(LAYOUTS[layout]).join(' '));

  const records: string[] = [];
  const indexes = games.map((game, round) => {
    const other = random.pick(games);
    const before = movesOf(other).slice(0, random.between(0, other.rows.length));
    if (random.chance(badShare)) records.push(write(other, OTHER_ROUND, [...before, ILLEGAL_MOVE]));
    const whole = random.chance(cutShare) && write(other, OTHER_ROUND);
    if (whole) records.push(whole.slice(0, random.between(0, random.pick([80, whole.length]))));
    return records.push(write(game, round));
  });
  return {
    text: FORMS[from].head + records.join(''),
    options: { rules, from, ...notation, ...(!isPgn && { field: 'fen', play: 'line' }), onError: 'skip' },
    notation,
    isPgn,
    hasClocks: layout === 'clocks',
    indexes: cutShare ? undefined : indexes,
  };
}
