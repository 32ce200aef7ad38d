// The values of expressions, and the steps that make them, once their types are known to fit.

import { Op, Order, Want } from '../../../assembly/abi.js';
import { MASK_BYTES, StepList } from '../../engine/program.js';
import { toUtf8 } from '../../engine/utf8.js';
import { RULE_SETS, type RuleSet } from '../../rules/index.js';
import { COLUMNS, type ResultColumn } from '../../schema/columns.js';
import { type Kind, kindOf } from '../where.js';

export interface Value extends Kind {
  step: number;
  /** For a number or text that is written out: the digits, or the text without its quotes. */
  literal?: string;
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

function littleEndian(number: bigint, minBytes: number): Uint8Array {
  const digits = number.toString(16);
  const pairs = digits.padStart(Math.max(digits.length + (digits.length % 2), 2 * minBytes), '0').match(/../g) ?? [];
  return Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16)).reverse();
}

export class StepBuilder extends StepList {
  readonly rules: RuleSet;
  readonly fieldKeys: string[] = [];

  constructor(rules: RuleSet) {
    super();
    this.rules = rules;
  }

  column(column: ResultColumn): Value {
    const kind = kindOf(column);
    const op = COLUMNS[column].wants === Want.Pieces ? Op.Pieces : READS[kind.type as keyof typeof READS];
    return { ...kind, step: this.add({ op, column }) };
  }

  field(key: string): Value {
    if (!this.fieldKeys.includes(key)) this.fieldKeys.push(key);
    return { type: 'field', step: this.add({ op: Op.FieldText, field: this.fieldKeys.indexOf(key) }) };
  }

  /** The step that reads a number, or a field as a number. */
  asNumber(value: Value): number {
    return value.type === 'field' ? this.add({ op: Op.FieldNumber, field: this.at(value.step).field }) : value.step;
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
    return this.add({ op, operands: [left, right], orders });
  }

  /** Compares a mask or a key with a number of any length. */
  compareBits({ step }: Value, orders: number, bits: bigint): number {
    if (!RULE_SETS[this.rules].size) {
      const operands = [this.add({ op: Op.TextConstant, constant: littleEndian(bits, 0) })];
      return this.add({ op: Op.CompareLongMask, column: this.at(step).column, operands, orders });
    }
    const largest = (1n << BigInt(8 * MASK_BYTES)) - 1n;
    return this.compare(Op.CompareMasks, step, orders, this.mask(bits < largest ? bits : largest));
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
