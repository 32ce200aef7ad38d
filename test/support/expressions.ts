// Random well-typed expressions, each with a slow way to its value that uses only the reference solvers.
import { type Board, DIAGONAL, ORTHOGONAL, toMask } from '../reference/board.js';
import { chess } from '../reference/chess.js';
import { analyse, kindOf, sideOf } from '../reference/position.js';
import { xiangqi } from '../reference/xiangqi.js';
import { type Random, times } from './random.js';

const GAMES = {
  chess: {
    rules: chess,
    kinds: { pawns: 'P', knights: 'N', bishops: 'B', rooks: 'R', queens: 'Q', kings: 'K' },
    worth: { P: 1, N: 3, B: 3, R: 5, Q: 9, K: 0 },
    rays: { B: DIAGONAL, R: ORTHOGONAL, Q: [...DIAGONAL, ...ORTHOGONAL] },
    files: 'abcdefgh',
    ranks: '12345678',
  },
  xiangqi: {
    rules: xiangqi,
    kinds: { soldiers: 'P', horses: 'N', elephants: 'B', chariots: 'R', cannons: 'C', advisors: 'A', generals: 'K' },
    worth: { P: 1, A: 2, B: 2, N: 4, C: 4, R: 9, K: 0 },
    rays: { R: ORTHOGONAL },
    files: 'abcdefghi',
    ranks: '0123456789',
  },
};

/** What an expression is asked about. The fields are `n`, which mostly holds a number, and `t`. */
export function subjectOf(game: keyof typeof GAMES, fen: string, index: number, fields: { n: string; t: string }) {
  const { rules } = GAMES[game];
  const position = rules.parse(fen);
  const { board, turn } = position;
  const attacks = board.cells.map((piece, square) => toMask(board, piece ? rules.attacks(board, square) : []));
  return { ...analyse(rules, position), board, turn, attacks, index, ...fields };
}

/** A position of a game also has its `ply`, and the subjects of all its `game`'s plies. */
type Subject = ReturnType<typeof subjectOf> & { ply?: number; game?: Subject[] };

const swapCase = (text: string) => text.replace(/[a-z]/gi, (c) => (c < 'a' ? c.toLowerCase() : c.toUpperCase()));

function turned(fen: string): string {
  const [placement, side, rights, passed] = fen.split(' ');
  if (side === 'w') return fen;
  return `${swapCase(placement).split('/').reverse().join('/')} w ${swapCase(rights)} ${passed.replace('3', '6')}`;
}

export function subjectsOfGame(
  rules: keyof typeof GAMES,
  rows,
  index: number,
  fields,
  pov: 'white' | 'mover',
): Subject[] {
  const game = [];
  for (const { board, ply } of rows) {
    const subject = subjectOf(rules, pov === 'mover' ? turned(board) : board, index, fields);
    game.push({ ...subject, side: board.split(' ')[1], ply, game });
  }
  return game;
}

/** Null is the empty value. `level` is that of the loosest operator outside brackets. */
export interface Expression {
  text: string;
  level: number;
  of(subject: Subject): unknown;
}

const LEVELS = ['or', 'and', 'not', '== != < <= > >=', '|', '^', '&', '+ -', '* / %', 'prefix', 'atom'];
const levelOf = (operator: string) => LEVELS.findIndex((operators) => operators.split(' ').includes(operator));
const atom = (text: string, of): Expression => ({ text, level: levelOf('atom'), of });
const within = ({ text, level }: Expression, least: number) => (level < least ? `(${text})` : text);
const squaresIn = (board: Board, mask: bigint) => board.where((_, square) => Boolean((mask >> BigInt(square)) & 1n));
const maskWhere = (board: Board, test) => toMask(board, board.where(test));

const finite = (value: number) => (Number.isFinite(value) ? value + 0 : null);
const OPERATORS = {
  '+': (a, b) => finite(a + b),
  '-': (a, b) => finite(a - b),
  '*': (a, b) => finite(a * b),
  '/': (a, b) => finite(a / b),
  '%': (a, b) => finite(a % b),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

function binary(left: Expression, operator: string, right: Expression): Expression {
  const level = levelOf(operator);
  const of = (subject: Subject) => {
    const [a, b] = [left.of(subject), right.of(subject)];
    if (operator === 'and' || operator === 'or') return Boolean(operator === 'and' ? a && b : a || b);
    if (a === null || b === null) return level === levelOf('==') ? false : null;
    return OPERATORS[operator](a, b);
  };
  return { text: `${within(left, level)} ${operator} ${within(right, level + 1)}`, level, of };
}

function unary(text: string, level: string, operand: Expression, apply): Expression {
  const of = (subject: Subject) => {
    const value = operand.of(subject);
    return value === null ? null : apply(value, subject);
  };
  return { text, level: levelOf(level), of };
}

const call = (name: string, mask: Expression, apply) =>
  unary(`${name}(${mask.text})`, 'atom', mask, (bits, subject) => apply(squaresIn(subject.board, bits), subject, bits));

const ofAll = (name: string, operands: Expression[], apply) =>
  atom(`${name}(${operands.map(({ text }) => text).join(', ')})`, (subject) =>
    apply(...operands.map(({ of }) => of(subject))),
  );

const ofNumbers = (name: 'abs' | 'floor' | 'min' | 'max', ...operands: Expression[]) =>
  ofAll(name, operands, (...values) => (values.includes(null) ? null : Math[name](...values) + 0));

const choice = (test: Expression, a: Expression, b: Expression) =>
  ofAll('if', [test, a, b], (holds, first, second) => (holds ? first : second));

function ever(test: Expression): Expression {
  const firstPlies = new Map();
  return atom(`ever(${test.text})`, ({ game, ply }) => {
    if (!firstPlies.has(game)) firstPlies.set(game, game.findIndex(test.of));
    return firstPlies.get(game) >= 0 && firstPlies.get(game) <= ply;
  });
}

export const WORDS = ['fork', 'mate', 'mateIn2', 'pin', '将', 'a,"b"'];

/** With `pov`, the subjects are positions of games, and the expressions read other plies. */
export function expressionsOf(game: keyof typeof GAMES, random: Random, pov?: 'white' | 'mover') {
  const { kinds, worth, rays, files, ranks } = GAMES[game];
  const pieces = (name: string, test) =>
    atom(name, (subject) => maskWhere(subject.board, (piece) => piece && test(piece, subject.turn)));
  const place = (name: string, file: string, rank: string) =>
    atom(name, ({ board }) =>
      maskWhere(board, (_, at) => file.includes(files[board.file(at)]) && rank.includes(ranks[board.rank(at)])),
    );
  const result = (name: string) => atom(name, (subject) => subject[name.replace(/_(.)/, (_, c) => c.toUpperCase())]);
  const choose = (depth: number, leaves, branches) => random.pick(depth && random.chance(0.8) ? branches : leaves)();
  const xraysFrom = (board: Board, from: number) =>
    (rays[kindOf(board.at(from))] ?? []).flatMap((step) => {
      const first = board.firstPiece(from, step);
      return first === undefined ? [] : board.ray(first, step);
    });

  /** Three of these distances add up to the limit at most. */
  function shifted(operand: Expression, empty: unknown): Expression {
    const [name, plies] = [random.pick(['prev', 'next']), random.pick([1, 1, 2, 3, 7, 8])];
    return atom(`${name}(${operand.text}${plies > 1 ? `, ${plies}` : ''})`, ({ game, ply, board }) => {
      const other = game[name === 'prev' ? ply - plies : ply + plies];
      const value = other ? operand.of(other) : empty;
      if (empty !== 0n || pov !== 'mover' || plies % 2 === 0) return value;
      const mirrored = (at: number) => (board.height - 1 - board.rank(at)) * board.width + board.file(at);
      return toMask(board, squaresIn(board, value as bigint).map(mirrored));
    });
  }
  const inGames = (...branches) => (pov ? [...branches, ...branches, ...branches] : []);

  function mask(depth: number): Expression {
    const [file, rank, inner] = [random.pick(files), random.pick(ranks), () => mask(depth - 1)];
    const [kind, letter] = random.pick(Object.entries(kinds));
    const complement = (operand: Expression) =>
      unary(`~${within(operand, levelOf('prefix'))}`, 'prefix', operand, (bits, { board }) =>
        BigInt.asUintN(board.cells.length, ~bits),
      );
    // `if` has no mask in an illegal position if either of its masks has none.
    const total = (operand: Expression) => (/checkers|pinned/.test(operand.text) ? result('hanging') : operand);
    const leaves = [
      () => place(file + rank, file, rank),
      () => (random.chance(0.5) ? place(`file_${file}`, file, ranks) : place(`rank_${rank}`, files, rank)),
      () => result(random.pick(['white_attacks', 'black_attacks', 'safe_map', 'hanging', 'checkers', 'pinned'])),
      () => pieces(kind, (piece) => kindOf(piece) === letter),
      () =>
        random.pick([
          pieces('occupied', () => true),
          pieces('white_pieces', (piece) => sideOf(piece) === 'w'),
          pieces('black_pieces', (piece) => sideOf(piece) === 'b'),
          pieces('own_pieces', (piece, turn) => sideOf(piece) === turn),
          pieces('enemy_pieces', (piece, turn) => sideOf(piece) !== turn),
        ]),
    ];
    return choose(depth, leaves, [
      () => binary(inner(), random.pick('&|^'), inner()),
      () => binary(inner(), random.pick('&|^'), inner()),
      () => complement(inner()),
      () => choice(truth(depth - 1), total(inner()), total(inner())),
      ...inGames(() => shifted(inner(), 0n)),
      () => call('attacks', inner(), (squares, { attacks }) => squares.reduce((all, at) => all | attacks[at], 0n)),
      () =>
        call('attackers', inner(), (_, { board, attacks }, bits) => maskWhere(board, (_, at) => attacks[at] & bits)),
      () =>
        call('xrays', inner(), (squares, { board }) =>
          toMask(
            board,
            squares.flatMap((at) => xraysFrom(board, at)),
          ),
        ),
      () =>
        call('around', inner(), (squares, { board }) =>
          toMask(
            board,
            squares.flatMap((at) => board.steps(at, [...DIAGONAL, ...ORTHOGONAL])),
          ),
        ),
    ]);
  }

  const field = atom('n', ({ n }) => (/^ *[-+]?[\d.]+(e\d+)? *$/.test(n) ? Number(n) : null));
  const constant = (text: string) => atom(text, () => Number(text));

  function number(depth: number): Expression {
    const inner = () => (random.chance(0.2) ? field : number(depth - 1));
    const negated = (operand: Expression) =>
      unary(`-${within(operand, levelOf('prefix'))}`, 'prefix', operand, (value) => 0 - value);
    const leaves = [
      () => constant(random.pick([`${random.between(0, 40)}`, '0', '2.5', '0.1', '1e3', '0x10', '5000000000'])),
      () => result(random.pick(['safe', 'moves', 'index'])),
    ];
    return choose(depth, leaves, [
      () => binary(inner(), random.pick('+-*/%'), inner()),
      () => binary(inner(), random.pick('+-*/%'), inner()),
      () => negated(inner()),
      () => ofNumbers(random.pick(['abs', 'floor'] as const), inner()),
      () => ofNumbers(random.pick(['min', 'max'] as const), ...times(random.between(2, 3), inner)),
      () => choice(truth(depth - 1), inner(), number(depth - 1)),
      ...inGames(() => shifted(number(depth - 1), null)),
      () => call('count', mask(depth - 1), (squares) => squares.length),
      () =>
        call('material', mask(depth - 1), (squares, { board }) =>
          squares.reduce((sum, at) => sum + (worth[kindOf(board.at(at))] ?? 0), 0),
        ),
    ]);
  }

  function truth(depth: number): Expression {
    const inner = () => (random.chance(0.25) ? mask(depth - 1) : truth(depth - 1));
    const [equality, word] = [random.pick(['==', '!=']), random.pick(WORDS)];
    const text = (value: string) => atom(JSON.stringify(value), () => value);
    const t = atom('`t`', ({ t }) => t || null);
    const not = (operand: Expression) => ({
      text: `not ${within(operand, levelOf('not'))}`,
      level: levelOf('not'),
      of: (subject: Subject) => !operand.of(subject),
    });
    const leaves = [
      () => binary(result('status'), equality, text(random.pick(['none', 'check', 'illegal']))),
      () => binary(text(random.pick(['kings', 'placement'])), equality, result('flaw')),
      () =>
        binary(
          atom('side', ({ turn, side = turn }) => side),
          equality,
          text('w'),
        ),
      () => binary(t, equality, text(word)),
      () => atom(`contains(t, ${JSON.stringify(word)})`, ({ t }) => t.includes(word)),
      ...inGames(() => binary(result('ply'), '==', constant(`${random.between(0, 150)}`))),
      () => atom(`has(t, ${JSON.stringify(word)})`, ({ t }) => t.split(' ').includes(word)),
    ];
    const comparison = () => random.pick(['==', '!=', '<', '<=', '>', '>=']);
    return choose(depth, leaves, [
      () => binary(inner(), random.pick(['and', 'or']), inner()),
      () => binary(inner(), random.pick(['and', 'or']), inner()),
      () => not(inner()),
      () => choice(inner(), truth(depth - 1), truth(depth - 1)),
      () => binary(choice(inner(), t, result('status')), equality, text(random.pick([word, 'none']))),
      ...inGames(
        () => shifted(truth(depth - 1), false),
        () => ever(inner()),
        () => binary(shifted(random.pick([t, result('status')]), null), equality, result('status')),
        () => binary(shifted(field, null), comparison(), number(depth - 1)),
      ),
      () => binary(number(depth - 1), comparison(), number(depth - 1)),
      () => binary(field, comparison(), number(depth - 1)),
      () => binary(mask(depth - 1), equality, mask(depth - 1)),
      () => binary(truth(depth - 1), equality, truth(depth - 1)),
    ]);
  }

  return { mask, number, truth };
}
