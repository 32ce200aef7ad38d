// Checks the types in an expression's tree, and turns it into steps.

import { Op, Order } from '../../../assembly/abi.js';
import { RULE_SETS } from '../../rules/index.js';
import { isIn, namesIn } from '../../schema/names.js';
import { quote } from '../../text.js';
import { WHOLE_NUMBER } from '../where.js';
import { ExpressionError, type Span, suggest } from './error.js';
import { type Context, compileCall } from './functions.js';
import type { Syntax } from './parse.js';
import type { Scope } from './scope.js';
import { COMPARISONS, type StepBuilder, type Value } from './step-builder.js';
import { integerLiteralOf, isText, type Term, TYPE_NAMES, wrongType } from './term.js';

const ARITHMETIC = { '+': Op.Add, '-': Op.Subtract, '*': Op.Multiply, '/': Op.Divide, '%': Op.Remainder };
const BITWISE = { '&': Op.BitAnd, '|': Op.BitOr, '^': Op.BitXor } as const;
const ESCAPES = ['"', "'", '\\', 'n', 'r', 't'].map((character) => `\\${character}`);
/** Text that parses as arithmetic, such as a time control or a date. */
const UNSPACED_SUM = /^\d+(?:[-+/]\d+)+$/;
const GAME_RESULT = /^(?:1-0|0-1|1\/2-1\/2)$/;

const isBits = ({ type }: Value): boolean => type === 'mask' || type === 'key';
const isEquality = (orders: number): boolean => orders === COMPARISONS['=='] || orders === COMPARISONS['!='];
const mirrored = (orders: number): number => (isEquality(orders) ? orders : orders ^ COMPARISONS['!=']);

export class Compiler implements Context {
  readonly values: StepBuilder;
  readonly scope: Scope;
  readonly #text: string;
  readonly warn: (message: string) => void;
  readonly #area: number;

  constructor(values: StepBuilder, scope: Scope, text: string, warn: (message: string) => void) {
    const { width = 0, height = 0 } = RULE_SETS[values.rules].size ?? {};
    this.values = values;
    this.scope = scope;
    this.#text = text;
    this.warn = warn;
    this.#area = width * height;
  }

  compile(node: Syntax): Term {
    const term = { ...this.#valueOf(node), start: node.start, end: node.end };
    if (term.type === 'mask') this.#requireMasks(term);
    return term;
  }

  #valueOf(node: Syntax): Value {
    switch (node.type) {
      case 'Identifier':
        return this.scope.resolve(node.name, node);
      case 'Literal': {
        const { value, raw } = node;
        if (typeof value === 'string') {
          this.#warnOfEscapes(raw);
          return this.values.text(value);
        }
        if (!Number.isFinite(value)) throw new ExpressionError('the number is too large', node);
        return { type: 'number', step: this.values.number(value), isWhole: WHOLE_NUMBER.test(raw), literal: raw };
      }
      case 'UnaryExpression':
        return this.#unary(node.operator, this.compile(node.argument));
      case 'CallExpression':
        return compileCall(this, node, (argument) => this.compile(argument));
      case 'Chain':
        return node.links.reduce((left, [operator, operand]): Term => {
          const right = this.compile(operand);
          return { ...this.#binary(left, operator, right), start: left.start, end: right.end };
        }, this.compile(node.first));
    }
  }

  #warnOfEscapes(raw: string): void {
    const unknown = raw.match(/\\./gsu)?.find((pair) => !ESCAPES.includes(pair));
    if (!unknown) return;
    const cause = `${unknown} in ${raw} is not one of the escapes ${ESCAPES.join(' ')}`;
    this.warn(`${cause}, so the text has no backslash there; for one, write \\\\`);
  }

  #written({ start, end }: Span): string {
    return this.#text.slice(start, end);
  }

  #requireMasks(span: Span): void {
    if (!this.#area) throw new ExpressionError(`${this.values.rules} has expressions of numbers and text only`, span);
  }

  readonly truthOf = (term: Term): number => {
    if (term.type === 'truth') return term.step;
    if (term.type === 'mask') return this.values.compareBits(term, Order.Greater, 0n);
    throw wrongType(term, 'truth', `compare it with one of ${namesIn(COMPARISONS).join(' ')}`);
  };

  readonly numberOf = (term: Term): number => {
    if (term.type === 'number' || term.type === 'field') return this.values.asNumber(term);
    const advice = { mask: 'count(…) gives its squares', key: 'key % 10 gives one', truth: '', text: '' };
    throw wrongType(term, 'a number', advice[term.type]);
  };

  readonly maskOf = (term: Term): number => {
    this.#requireMasks(term);
    if (term.type === 'mask') return term.step;
    const bits = integerLiteralOf(term);
    if (bits === undefined || !/^0(?:x|$)/i.test(term.literal as string))
      throw wrongType(term, 'a mask', term.type === 'truth' ? 'truths are joined with and, or and not' : '');
    if (bits >> BigInt(this.#area))
      throw new ExpressionError(`this mask has more bits than the board's ${this.#area}`, term);
    return this.values.mask(bits);
  };

  #unary(operator: string, term: Term): Value {
    const values = this.values;
    if (operator === 'not') return { type: 'truth', step: values.apply(Op.Not, this.truthOf(term)) };
    if (operator === '-') {
      const step = values.apply(Op.Subtract, values.number(0), this.numberOf(term));
      return { type: 'number', step, isWhole: term.isWhole };
    }
    const board = values.mask((1n << BigInt(this.#area)) - 1n);
    return { type: 'mask', step: values.apply(Op.BitXor, this.maskOf(term), board) };
  }

  #binary(left: Term, operator: string, right: Term): Value {
    const values = this.values;
    if (isIn(COMPARISONS, operator)) return { type: 'truth', step: this.#compare(left, COMPARISONS[operator], right) };
    if (isIn(BITWISE, operator))
      return { type: 'mask', step: values.combine(BITWISE[operator], this.maskOf(left), this.maskOf(right)) };
    if (!isIn(ARITHMETIC, operator)) {
      const op = operator === 'and' ? Op.And : Op.Or;
      return { type: 'truth', step: values.apply(op, this.truthOf(left), this.truthOf(right)) };
    }
    if (left.type === 'key' && operator === '%') {
      if (!integerLiteralOf(right) || !Number.isSafeInteger(Number(right.literal)))
        throw new ExpressionError('a key is divided by a whole number, such as 10', right);
      return { type: 'number', step: values.apply(Op.KeyRemainder, left.step, right.step), isWhole: true };
    }
    const step = values.apply(ARITHMETIC[operator], this.numberOf(left), this.numberOf(right));
    return { type: 'number', step, isWhole: left.isWhole && right.isWhole && operator !== '/' };
  }

  #compare(left: Term, orders: number, right: Term): number {
    const values = this.values;
    if (left.literal !== undefined && right.literal === undefined) return this.#compare(right, mirrored(orders), left);
    if (right.type === 'text' && right.literal === '' && isEquality(orders))
      return orders === Order.Equal ? values.apply(Op.Not, values.isPresent(left)) : values.isPresent(left);
    if (isBits(left)) return this.#compareBits(left, orders, right);
    if (left.type === 'truth') return this.#compareTruths(left, orders, right);
    if (left.type === 'field' && right.type === 'truth') throw wrongType(right, 'text', 'write "true" or "false"');
    const areFieldsOrdered = left.type === 'field' && right.type === 'field' && !isEquality(orders);
    if (left.type === 'text' || (left.type === 'field' && isText(right) && !areFieldsOrdered))
      return this.#compareTexts(left, orders, right);
    const written = this.#written(right);
    if (left.type === 'field' && UNSPACED_SUM.test(written)) {
      const cause = `${written} is a sum; the text is "${written}"`;
      if (GAME_RESULT.test(written)) throw new ExpressionError(cause, right);
      if (isEquality(orders)) this.warn(cause);
    }
    return values.compare(Op.CompareNumbers, this.numberOf(left), orders, this.numberOf(right));
  }

  #compareBits(left: Term, orders: number, right: Term): number {
    const bits = integerLiteralOf(right);
    if (bits !== undefined) return this.compareWithBits(left, orders, bits);
    if (right.type !== left.type)
      throw right.type === 'number'
        ? wrongType(left, 'a number', 'count(…) gives its squares')
        : wrongType(right, TYPE_NAMES[left.type]);
    if (!isEquality(orders)) throw new ExpressionError('masks take only == and !=; count(…) gives their squares', left);
    return this.values.compareMasks(left, orders, right);
  }

  /** Compares a mask or a key with a number. */
  compareWithBits(term: Term, orders: number, bits: bigint): number {
    if (term.type === 'mask' && !isEquality(orders) && bits <= (this.#area || 64)) {
      const advice = this.#area
        ? `write count(${this.#written(term)})`
        : `a ${this.values.rules} mask has no count but safe`;
      this.warn(`${quote(this.#text)} compares the bits of a mask with a number; to count its squares, ${advice}`);
    }
    return this.values.compareBits(term, orders, bits);
  }

  #compareTruths(left: Term, orders: number, right: Term): number {
    const values = this.values;
    if (!isEquality(orders) || right.type !== 'truth')
      throw wrongType(left, TYPE_NAMES[right.type === 'truth' ? 'number' : right.type], 'join comparisons with and');
    const both = values.apply(Op.And, left.step, right.step);
    const differ = values.apply(Op.And, values.apply(Op.Or, left.step, right.step), values.apply(Op.Not, both));
    return orders === Order.Equal ? values.apply(Op.Not, differ) : differ;
  }

  #compareTexts(left: Term, orders: number, right: Term): number {
    const { literal } = right;
    if (!isText(right)) throw wrongType(right, 'text');
    if (!isEquality(orders) && left.type !== 'field') throw new ExpressionError('text takes only == and !=', left);
    if (!isEquality(orders) && /^-?\d*$/.test(literal ?? ''))
      throw wrongType(right, 'a number', literal ? 'drop its quotes, or to order dates write such as "2024.01"' : '');
    if (left.words && literal !== undefined && !left.words.includes(literal)) {
      const cause = `${this.#written(left)} is one of ${left.words.join(', ')}, or empty`;
      throw new ExpressionError(cause + suggest(literal, left.words, quote), right);
    }
    return this.values.compare(Op.CompareTexts, left.step, orders, right.step);
  }
}
