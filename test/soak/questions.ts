// Columns and random tests for the rows of seeded games, each with its answer from chessops or elephantops.
import { makeUci } from 'chessops/util';
import { cellsOf as chessopsCells } from '../../bench/peers/chessops-cells.mjs';
import { cellsOf as elephantopsCells } from '../../bench/peers/elephantops-cells.mjs';
import { statusOf } from '../../bench/peers/label-lines.mjs';
import { hashOf } from '../reference/hash.js';
import type { SeededGame } from '../support/games.js';
import { forcesMate, kingsMove, LIBRARIES, movesOf } from '../support/library-moves.js';
import { moveColumnsOf, PIECE_NAMES } from '../support/move-columns.js';
import { type Random, times } from '../support/random.js';

export type Rules = keyof typeof LIBRARIES;

const BOARDS = {
  chess: { files: 8, firstRank: 1, cellsOf: chessopsCells },
  xiangqi: { files: 9, firstRank: 0, cellsOf: elephantopsCells },
};

/** A row for each ply. Its members are columns, but for `game`, `position`, `squares` and `spell`. */
export function rowsOfGame(rules: Rules, seeded: SeededGame, Round: number) {
  const { parse, spell } = LIBRARIES[rules];
  const spellMove = seeded.tags.Variant ? (_, move) => makeUci(move) : spell;
  const game = [];
  for (const [ply, columns] of moveColumnsOf(rules, seeded).entries()) {
    const row = seeded.rows[ply];
    const position = parse(row.board);
    const [safe, status, white_attacks, black_attacks] = BOARDS[rules].cellsOf(position, statusOf(position)).split(',');
    const ranks = row.board.split(' ')[0].split('/').reverse();
    game.push({
      ...{ ...row, ...columns, Round, plies: seeded.rows.length - 1, safe, status, white_attacks, black_attacks },
      ...{ game, position, squares: ranks.join('').replace(/\d/g, (gap) => '.'.repeat(gap)) },
      spell: (moves) => moves.map((move) => spellMove(position, move)).sort(),
    });
  }
  return game;
}

export type Row = ReturnType<typeof rowsOfGame>[number];

function squareName(rules: Rules, square: number): string {
  const { files, firstRank } = BOARDS[rules];
  return `${'abcdefghi'[square % files]}${Math.floor(square / files) + firstRank}`;
}

const matesOf = ({ position, spell }: Row, depth: number): string[] =>
  spell(movesOf(position).filter((move) => forcesMate(position, move, depth)));

function targetsOf(rules: Rules, { position, squares }: Row, letters: RegExp): number[] {
  const moves = movesOf(position).filter(({ from }) => letters.test(squares[from]));
  return [...new Set(moves.map((move) => (rules === 'chess' ? kingsMove(position, move) : move).to))].sort(
    (a, b) => a - b,
  );
}

/** The columns that `--add` makes: the expression, and the value if the row does not hold it. */
export const ADDED = {
  from: ['squares(move_from)'],
  to: ['squares(move_to)'],
  before: ['prev(signature, 2)', (row: Row) => row.game[row.ply - 2]?.signature],
  coming: ['next(captured)', (row: Row) => row.game[row.ply + 1]?.captured],
};

/** These take the libraries long, so they are asked only of few rows. */
export const COSTLY_ADDED = {
  wins: ['mates(1)', (row: Row) => matesOf(row, 1).join(' ')],
  legal: ['legal_moves', (row: Row) => row.spell(movesOf(row.position)).join(' ')],
  reach: [
    'squares(targets(own_pieces))',
    (row: Row, rules: Rules) =>
      targetsOf(rules, row, /./)
        .map((square) => squareName(rules, square))
        .join(' '),
  ],
};

export interface Question {
  text: string;
  holds(row: Row): boolean;
}

function remembered(text: string, holds: Question['holds']): Question {
  const answers = new Map<Row, boolean>();
  return { text, holds: (row) => answers.get(row) ?? answers.set(row, holds(row)).get(row) };
}

/** Most constants come from one of `rows`, so that most tests match something. */
export function randomQuestion(rules: Rules, rows: Row[], random: Random, depth: number): Question {
  const model = random.pick(rows);
  const occupied = [...model.squares].flatMap((letter, square) => (letter === '.' ? [] : [square]));
  const chosen = times(random.between(1, 3), () => random.pick(occupied));
  const hasPieces = ({ squares }: Row) => chosen.every((square) => squares[square] === model.squares[square]);
  const standsOn = (square: number): string => {
    const letter = model.squares[square];
    return `${letter < 'a' ? 'white' : 'black'}_pieces & ${PIECE_NAMES[rules][letter.toUpperCase()]}s & ${squareName(rules, square)}`;
  };
  const placement = [...model.squares]
    .map((letter, square) => (chosen.includes(square) ? letter : '.'))
    .join('')
    .match(new RegExp(`.{${BOARDS[rules].files}}`, 'g'))
    .reverse()
    .join('/')
    .replace(/\.+/g, (gap) => gap.length);
  const positionOf = ({ board }: Row): string => board.split(' ', 4).join();
  const equals = (name: string, value = model[name]) => [
    `${name} == ${JSON.stringify(value ?? '')}`,
    (row) => row[name] === value,
  ];
  const inner = () => randomQuestion(rules, rows, random, depth - 1);
  const [plies, target] = [random.pick([1, 1, 2, 5, 8]), random.between(0, model.squares.length - 1)];

  const leaves = [
    () => equals('status', 'checkmate'),
    () => equals('status', random.pick(['checkmate', 'stalemate', 'check', 'none'])),
    () => equals(random.pick(['piece', 'captured', 'promotion', 'signature', 'halfmove', 'move', 'last_move', 'ply'])),
    () => ['repetitions > 0', (row) => row.repetitions > 0],
    () => [chosen.map(standsOn).join(' and '), hasPieces],
    () => [`includes("${placement}")`, hasPieces],
    () => [`position("${model.board}")`, (row) => positionOf(row) === positionOf(model)],
    () => ['count(checkers) == 2', ({ position }) => position.ctx().checkers.size() === 2],
    () => ['hash(Round) % 3 == 0', ({ Round }) => hashOf(`${Round}`) % 3n === 0n],
    () => [
      `ply % 8 == 1 and targets(${rules === 'chess' ? 'kings | pawns' : 'kings | soldiers'}) & ${squareName(rules, target)}`,
      (row) => row.ply % 8 === 1 && targetsOf(rules, row, /[kp]/i).includes(target),
    ],
    () => [
      'plies - ply < 5 and count(mates(1)) > 0 and not has(mates(1), move)',
      (row) => row.plies - row.ply < 5 && matesOf(row, 1).length > 0 && !matesOf(row, 1).includes(row.move),
    ],
    () => [
      'Round % 4 == 0 and plies - ply == 3 and count(mates(2)) > 0',
      (row) => row.Round % 4 === 0 && row.plies - row.ply === 3 && matesOf(row, 2).length > 0,
    ],
  ];
  const branches = [
    (a: Question, b: Question) => [`(${a.text}) and (${b.text})`, (row) => a.holds(row) && b.holds(row)],
    (a: Question, b: Question) => [`(${a.text}) or (${b.text})`, (row) => a.holds(row) || b.holds(row)],
    (a: Question, b: Question) => [`(${a.text}) and not (${b.text})`, (row) => a.holds(row) && !b.holds(row)],
    ({ text, holds }: Question) => [
      `prev(${text}, ${plies})`,
      ({ game, ply }) => ply >= plies && holds(game[ply - plies]),
    ],
    ({ text, holds }: Question) => [
      `next(${text}, ${plies})`,
      (row) => row.ply + plies <= row.plies && holds(row.game[row.ply + plies]),
    ],
    ({ text, holds }: Question) => [`ever(${text})`, ({ game, ply }) => game.slice(0, ply + 1).some(holds)],
  ];
  return remembered(...(depth && random.chance(0.6) ? random.pick(branches)(inner(), inner()) : random.pick(leaves)()));
}
