// The values of expressions, and the steps that make them, once their types are known to fit.

import { Op, Order, Want } from '../../../assembly/abi.js';
import { MASK_BYTES, StepList } from '../../engine/program.js';
import { toUtf8 } from '../../engine/utf8.js';
import { type GameRules, RULE_SETS, type RuleSet } from '../../rules/index.js';
import { COLUMNS, columnNamed, type ResultColumn } from '../../schema/columns.js';
import { PIECES, WORD_LISTS } from '../../schema/words.js';
import { type Kind, kindOf } from '../where.js';

export interface Value extends Kind {
  step: number;
  /** For a number or text that is written out: the digits, or the text without its quotes. */
  literal?: string;
  /** For a field: the step that reads it as a number. */
  asNumber?: number;
  /** For a list of moves: the step that counts them. */
  count?: number;
  /** For a key: whether a row that has all it needs may still have none. The empty key is 0. */
  mayBeEmpty?: boolean;
}

const { Less, Equal, Greater } = Order;
export const COMPARISONS = {
  '==': Equal,
  '!=': Less | Greater,
  '<': Less,
  '<=': Less | Equal,
  '>': Greater,
  '>=': Greater | Equal,
};

const READS = { number: Op.Number, mask: Op.Mask, key: Op.Mask, text: Op.Text };

const CHOICES = { number: Op.IfNumber, text: Op.IfText, field: Op.IfText, mask: Op.IfBits, key: Op.IfBits };

const SHIFTS = {
  number: Op.ShiftNumber,
  text: Op.ShiftText,
  field: Op.ShiftText,
  truth: Op.ShiftTruth,
  mask: Op.ShiftMask,
  key: Op.ShiftKey,
};

const BITWISE = {
  [Op.BitAnd]: (left: bigint, right: bigint) => left & right,
  [Op.BitOr]: (left: bigint, right: bigint) => left | right,
  [Op.BitXor]: (left: bigint, right: bigint) => left ^ right,
};

/** The operands of `Op.Pieces` for a column. The core numbers White's pieces from 1, and Black's from 9. */
function piecesIn(column: ResultColumn, rules: RuleSet): bigint[] {
  const { piece } = columnNamed(column);
  const kinds = piece ? 0xffn << BigInt(8 * RULE_SETS[rules].pieceKinds.indexOf(piece)) : (1n << 56n) - 1n;
  const [white, black] = [kinds << 8n, kinds << 72n];
  const sides: Partial<Record<ResultColumn, bigint[]>> = {
    white_pieces: [white, white],
    black_pieces: [black, black],
    own_pieces: [white, black],
    enemy_pieces: [black, white],
  };
  return sides[column] ?? [white | black, white | black];
}

function littleEndian(number: bigint, minBytes: number): Uint8Array {
  const digits = number.toString(16);
  const pairs = digits.padStart(Math.max(digits.length + (digits.length % 2), 2 * minBytes), '0').match(/../g) ?? [];
  return Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16)).reverse();
}

export class StepBuilder extends StepList {
  readonly rules: RuleSet;
  readonly fieldKeys: string[] = [];
  /** The operands of each `Op.Pieces`. */
  readonly #pieceLists = new Map<number, bigint[]>();

  constructor(rules: RuleSet) {
    super();
    this.rules = rules;
  }

  column(column: ResultColumn): Value {
    const kind = kindOf(column);
    if (COLUMNS[column].wants === Want.Pieces) return { ...kind, step: this.#pieces(piecesIn(column, this.rules)) };
    const step = this.add({ op: READS[kind.type as keyof typeof READS], column });
    const { isList, list } = columnNamed(column);
    if (isList) return this.list(step);
    return { ...kind, step, words: list === WORD_LISTS.piece ? PIECES[this.rules as GameRules] : kind.words };
  }

  #pieces(lists: bigint[]): number {
    const step = this.apply(Op.Pieces, ...lists.map((list) => this.mask(list)));
    this.#pieceLists.set(step, lists);
    return step;
  }

  /** Joins two masks. Two masks of pieces, such as `white_pieces & knights`, become one that is read in one go. */
  combine(op: keyof typeof BITWISE, left: number, right: number): number {
    const [lefts, rights] = [left, right].map((step) => this.#pieceLists.get(step));
    if (!lefts || !rights) return this.apply(op, left, right);
    return this.#pieces(lefts.map((list, side) => BITWISE[op](list, rights[side] as bigint)));
  }

  list(step: number): Value {
    return { type: 'text', step, count: this.apply(Op.CountWords, step) };
  }

  field(key: string): Value {
    if (!this.fieldKeys.includes(key)) this.fieldKeys.push(key);
    const field = this.fieldKeys.indexOf(key);
    return {
      type: 'field',
      step: this.add({ op: Op.FieldText, field }),
      asNumber: this.add({ op: Op.FieldNumber, field }),
    };
  }

  /** The step that reads a number, or a field as a number. */
  asNumber({ step, asNumber = step }: Value): number {
    return asNumber;
  }

  text(literal: string): Value {
    return { type: 'text', step: this.add({ op: Op.TextConstant, constant: toUtf8(literal) }), literal };
  }

  mask(bits: bigint): number {
    return this.add({ op: Op.Constant, constant: littleEndian(bits, MASK_BYTES) });
  }

  truth(isTrue: boolean): number {
    return this.compare(Op.CompareNumbers, this.number(0), isTrue ? Equal : Less, this.number(0));
  }

  apply(op: Op, ...operands: number[]): number {
    return this.add({ op, operands });
  }

  compare(op: Op, left: number, orders: number, right: number): number {
    const { op: leftOp, operands = [], distance } = this.at(left);
    // Shifting a truth moves a whole block's at once, and a value must be copied row by row.
    if ((leftOp === Op.ShiftText || leftOp === Op.ShiftNumber) && this.at(right).constant) {
      const truth = this.compare(op, operands[0] as number, orders, right);
      return this.add({ op: Op.ShiftTruth, operands: [truth], distance });
    }
    return this.add({ op, operands: [left, right], orders });
  }

  /** Compares a mask or a key with a number of any length. */
  compareBits(value: Value, orders: number, bits: bigint): number {
    const { type, step } = value;
    if (type === 'mask' && !RULE_SETS[this.rules].size) {
      const operands = [this.add({ op: Op.TextConstant, constant: littleEndian(bits, 0) })];
      return this.add({ op: Op.CompareLongMask, column: this.at(step).column, operands, orders });
    }
    if (orders === Greater && !bits) return this.apply(Op.HasSquares, step);
    const largest = (1n << BigInt(8 * MASK_BYTES)) - 1n;
    return this.compareMasks(value, orders, { type, step: this.mask(bits < largest ? bits : largest) });
  }

  /** Compares two masks or two keys. */
  compareMasks(left: Value, orders: number, right: Value): number {
    const optional = [left, right].filter(({ mayBeEmpty }) => mayBeEmpty);
    const tests = optional.map(({ step }) => this.apply(Op.HasSquares, step));
    return this.join(Op.And, [this.compare(Op.CompareMasks, left.step, orders, right.step), ...tests]) as number;
  }

  /** The value that `value` has `distance` plies later. */
  shift(value: Value, distance: number): Value {
    const { type, step, asNumber, count, isWhole, words } = value;
    const shifted = (op: Op, operand: number): number => this.add({ op, operands: [operand], distance });
    const [shiftedNumber, shiftedCount] = [asNumber, count].map((number) =>
      number === undefined ? undefined : shifted(Op.ShiftNumber, number),
    );
    const kind = { type, isWhole, words, mayBeEmpty: type === 'key' };
    return { ...kind, step: shifted(SHIFTS[type], step), asNumber: shiftedNumber, count: shiftedCount };
  }

  /** `a` where the test holds, and `b` elsewhere. Both are of one type, or a field and a text. */
  choose(test: number, a: Value, b: Value): Value {
    const type = a.type === b.type ? a.type : 'text';
    if (type === 'truth') {
      const otherwise = this.apply(Op.And, this.apply(Op.Not, test), b.step);
      return { type, step: this.apply(Op.Or, this.apply(Op.And, test, a.step), otherwise) };
    }
    const [asNumber, count] = (['asNumber', 'count'] as const).map((view) =>
      a[view] === undefined || b[view] === undefined ? undefined : this.apply(Op.IfNumber, test, a[view], b[view]),
    );
    const kind = { type, isWhole: a.isWhole && b.isWhole, mayBeEmpty: a.mayBeEmpty || b.mayBeEmpty };
    return { ...kind, step: this.apply(CHOICES[type], test, a.step, b.step), asNumber, count };
  }

  /** Only the empty value fails every comparison. */
  isPresent(value: Value): number {
    const { type, step } = value;
    if (type === 'truth') return this.truth(true);
    if (type === 'mask' || type === 'key') return this.compareBits(value, COMPARISONS['>='], 0n);
    return this.compare(type === 'number' ? Op.CompareNumbers : Op.CompareTexts, step, Equal, step);
  }

  /** Joins tests with `Op.And` or `Op.Or`. Each runs only on the rows that those before it leave undecided. */
  join(op: Op, truths: number[]): number | undefined {
    return truths.length ? truths.reduceRight((rest, truth) => this.apply(op, truth, rest)) : undefined;
  }
}
