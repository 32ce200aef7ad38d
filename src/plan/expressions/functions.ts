// The functions of expressions: what each takes, and the steps that it makes.

import { MAX_REACH, Op, Order } from '../../../assembly/abi.js';
import { GAME_RULES, isGame } from '../../rules/index.js';
import { columnNamed, resultsOf } from '../../schema/columns.js';
import { isIn, namesIn } from '../../schema/names.js';
import { quote } from '../../text.js';
import { ExpressionError, type Span, suggest } from './error.js';
import { readFen } from './fen.js';
import type { Syntax } from './parse.js';
import type { Scope } from './scope.js';
import type { StepBuilder, Value } from './step-builder.js';
import { integerLiteralOf, isText, type Term, TYPE_NAMES, wrongType } from './term.js';

/** What a function uses of the compiler. Each `…Of` throws unless the term has that type. */
export interface Context {
  values: StepBuilder;
  scope: Scope;
  warn(message: string): void;
  truthOf(term: Term): number;
  numberOf(term: Term): number;
  maskOf(term: Term): number;
}

type Call = Context & { name: string; span: Span };

/** How the arguments are described, the least and the most of them, and the compiler of a call. */
type Definition = [takes: string, min: number, max: number, compile: (call: Call, ...terms: Term[]) => Value];

const MAX_DISTANCE = 16;
const MAX_MATE_MOVES = 3;

function textOf(term: Term): number {
  if (!isText(term)) throw wrongType(term, 'text');
  return term.step;
}

function constantOf(term: Term, max: number, what: string): number {
  const value = Number(integerLiteralOf(term));
  if (value >= 1 && value <= max) return value;
  throw new ExpressionError(`write ${what} as a whole number from 1 to ${max}`, term);
}

function ofMask(op: Op, type: Value['type'] = 'mask'): Definition {
  return [
    'one mask',
    1,
    1,
    (call, mask) => ({ type, step: call.values.apply(op, call.maskOf(mask)), isWhole: type === 'number' }),
  ];
}

function count(call: Call, term: Term): Value {
  if (term.count === undefined && isText(term)) throw wrongType(term, 'a mask or a list of moves');
  return { type: 'number', step: term.count ?? call.values.apply(Op.Count, call.maskOf(term)), isWhole: true };
}

function search(op: Op, what: string): Definition {
  const compile = ({ name, values }: Call, text: Term, sought: Term): Value => {
    const step = textOf(text);
    if (!isText(sought) || sought.literal === '')
      throw new ExpressionError(`${name} takes ${what} here, in quotes or from a column`, sought);
    return { type: 'truth', step: values.apply(op, step, sought.step) };
  };
  return [`a text and ${what}`, 2, 2, compile];
}

function ofNumber(op: Op): Definition {
  const compile = (call: Call, term: Term): Value => ({
    type: 'number',
    step: call.values.apply(op, call.numberOf(term)),
    isWhole: op === Op.Floor || term.isWhole,
  });
  return ['one number', 1, 1, compile];
}

function extreme(op: Op): Definition {
  const compile = (call: Call, ...terms: Term[]): Value => {
    const step = terms.map(call.numberOf).reduce((left, right) => call.values.apply(op, left, right));
    return { type: 'number', step, isWhole: terms.every(({ isWhole }) => isWhole) };
  };
  return ['two or more numbers', 2, Number.POSITIVE_INFINITY, compile];
}

function choose(call: Call, test: Term, a: Term, b: Term): Value {
  const { values } = call;
  const truth = call.truthOf(test);
  const types = [a.type, b.type];
  const both = (type: Value['type'], stepOf: (term: Term) => number): Value =>
    values.choose(truth, { type, step: stepOf(a), isWhole: a.isWhole }, { type, step: stepOf(b), isWhole: b.isWhole });
  if (a.type === b.type || (isText(a) && isText(b))) return values.choose(truth, a, b);
  if (types.includes('number') && types.includes('field')) return both('number', call.numberOf);
  if (types.includes('number') && types.includes('mask')) return both('mask', call.maskOf);
  throw wrongType(b, TYPE_NAMES[a.type], 'both values of if are of one type');
}

function shift(direction: 1 | -1): Definition {
  const compile = ({ name, span, values, scope }: Call, term: Term, plies?: Term): Value => {
    scope.requireGames(name, span);
    const value = values.shift(term, direction * (plies ? constantOf(plies, MAX_DISTANCE, 'the distance') : 1));
    const { before, after } = values.at(value.step).reach;
    if (Math.max(before, after) <= MAX_REACH) return value;
    const cause = `the distances of ${name} within ${name} add up to ${Math.max(before, after)} plies`;
    throw new ExpressionError(`${cause}, over the limit of ${MAX_REACH}`, span);
  };
  return ['a value, and perhaps a number of plies', 1, 2, compile];
}

function ever({ name, span, values, scope, truthOf }: Call, test: Term): Value {
  scope.requireGames(name, span);
  return { type: 'truth', step: values.apply(Op.Ever, truthOf(test)) };
}

function requireGameRules({ name, span, values }: Call): void {
  if (!isGame(values.rules)) throw new ExpressionError(`${name} applies only to ${GAME_RULES.join(' and ')}`, span);
}

function mates(call: Call, moves: Term): Value {
  requireGameRules(call);
  const { values } = call;
  return values.list(values.apply(Op.Mates, values.number(constantOf(moves, MAX_MATE_MOVES, 'the number of moves'))));
}

function position(call: Call, fen: Term): Value {
  requireGameRules(call);
  const { values, scope, warn } = call;
  const { columns, hasSide } = readFen(values.rules, fen, ['key', 'side']);
  if (!hasSide)
    warn(`${quote(fen.literal ?? '')} names no side to move, so position takes it as w; includes takes either`);
  if (scope.turnsBoards && columns.get('side') === 'b')
    warn('under --pov mover no board has Black to move, so give position the turned FEN');
  return { type: 'truth', step: values.compareBits(values.column('key'), Order.Equal, columns.get('key') as bigint) };
}

function includes(call: Call, placement: Term): Value {
  requireGameRules(call);
  const { values } = call;
  const kinds = resultsOf(values.rules).filter((name) => columnNamed(name).piece);
  const { columns } = readFen(values.rules, placement, ['white_pieces', 'black_pieces', ...kinds]);
  const tests = [...columns].flatMap(([column, bits]) => {
    const mask = values.mask(bits as bigint);
    const found = values.apply(Op.BitAnd, values.column(column).step, mask);
    return bits || column === 'white_pieces' ? [values.compare(Op.CompareMasks, found, Order.Equal, mask)] : [];
  });
  return { type: 'truth', step: values.join(Op.And, tests) as number };
}

const FUNCTIONS = {
  count: ['one mask, or one list of moves', 1, 1, count],
  attacks: ofMask(Op.Attacks),
  attackers: ofMask(Op.Attackers),
  xrays: ofMask(Op.Xrays),
  around: ofMask(Op.Around),
  material: ofMask(Op.Material, 'number'),
  targets: ofMask(Op.Targets),
  squares: ofMask(Op.Squares, 'text'),
  mates: ['a number of moves', 1, 1, mates],
  position: ['one FEN', 1, 1, position],
  includes: ['one placement', 1, 1, includes],
  prev: shift(-1),
  next: shift(1),
  ever: ['one test', 1, 1, ever],
  has: search(Op.Has, 'a word'),
  contains: search(Op.Contains, 'some characters'),
  hash: [
    'one text',
    1,
    1,
    ({ values }, text) => ({ type: 'key', step: values.apply(Op.Hash, textOf(text)), mayBeEmpty: true }),
  ],
  if: ['a test and two values', 3, 3, choose],
  abs: ofNumber(Op.Abs),
  floor: ofNumber(Op.Floor),
  min: extreme(Op.Min),
  max: extreme(Op.Max),
} satisfies Record<string, Definition>;

export function compileCall(
  context: Context,
  node: Extract<Syntax, { type: 'CallExpression' }>,
  compileArgument: (node: Syntax) => Term,
): Value {
  const { name, start, end } = node;
  if (!isIn(FUNCTIONS, name)) {
    const names = namesIn(FUNCTIONS);
    const cause = `no function is named ${quote(name)}${suggest(name, names) || `; there are ${names.join(', ')}`}`;
    throw new ExpressionError(cause, { start, end: start + name.length });
  }
  const [takes, min, max, compile]: Definition = FUNCTIONS[name];
  const terms = node.arguments.map(compileArgument);
  if (terms.length < min || terms.length > max) throw new ExpressionError(`${name} takes ${takes}`, node);
  return compile({ ...context, name, span: { start, end } }, ...terms);
}
