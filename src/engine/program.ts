// Expressions as the core runs them: a list of steps, each of which takes the values of up to two earlier ones.

import { Needs, Op, Want } from '../../assembly/abi.js';
import { COLUMNS, type ResultColumn, type ValueCell } from '../schema/columns.js';

export interface Step {
  op: Op;
  /** Indices into the list of steps. */
  operands?: number[];
  /** What a row must have for the step to have a value. */
  needs: Needs;
  /** For a comparison: bits of `Order`. */
  orders?: number;
  column?: ResultColumn;
  /** An index into `Program.fields`. */
  field?: number;
  constant?: Uint8Array;
}

/** A step whose values are written as a column. */
export interface AddedSource {
  step: number;
  type: ValueCell;
  needs: Needs;
  /** Whether it can be empty in a row that has what it `needs`. */
  isOptional: boolean;
}

export interface Program {
  steps: readonly Step[];
  /** The plan's number for each field that the steps read. */
  fields?: number[];
  /** True for the records to keep. It reads only fields. */
  recordTest?: number;
  /** True for the rows to refuse: `a or (b or false)`, so that the core can tell which test did. */
  refusal?: number;
  /** True for the rows to keep. */
  rowTest?: number;
}

export const MASK_BYTES = 16;
/** For each type of result, the bytes that the core keeps for each row. A field's text is kept for each record too. */
const STRIDES = { constant: 0, truth: 0, number: 8, text: 8, field: 16, mask: MASK_BYTES };

interface OpTraits {
  result: keyof typeof STRIDES;
  /** Bits of `Want`. They replace those of the column that the step reads. */
  wants?: number;
  /** Whether it has a value even where an operand has none. */
  isTotal?: true;
}

export const OPS: Record<Op, OpTraits> = {
  [Op.Constant]: { result: 'constant' },
  [Op.TextConstant]: { result: 'constant' },
  [Op.Number]: { result: 'number' },
  [Op.Mask]: { result: 'mask' },
  [Op.Pieces]: { result: 'mask', wants: Want.PieceQueries },
  [Op.Text]: { result: 'text' },
  [Op.FieldNumber]: { result: 'number' },
  [Op.FieldText]: { result: 'field' },
  [Op.Add]: { result: 'number' },
  [Op.Subtract]: { result: 'number' },
  [Op.Multiply]: { result: 'number' },
  [Op.Divide]: { result: 'number' },
  [Op.Remainder]: { result: 'number' },
  [Op.KeyRemainder]: { result: 'number' },
  [Op.BitAnd]: { result: 'mask' },
  [Op.BitOr]: { result: 'mask' },
  [Op.BitXor]: { result: 'mask' },
  [Op.Count]: { result: 'number' },
  [Op.Around]: { result: 'mask' },
  [Op.Attacks]: { result: 'mask', wants: Want.BoardQueries },
  [Op.Attackers]: { result: 'mask', wants: Want.BoardQueries },
  [Op.Xrays]: { result: 'mask', wants: Want.BoardQueries },
  [Op.Material]: { result: 'number', wants: Want.BoardQueries },
  [Op.And]: { result: 'truth', isTotal: true },
  [Op.Or]: { result: 'truth', isTotal: true },
  [Op.Not]: { result: 'truth', isTotal: true },
  [Op.CompareNumbers]: { result: 'truth' },
  [Op.CompareTexts]: { result: 'truth' },
  [Op.CompareMasks]: { result: 'truth' },
  [Op.CompareLongMask]: { result: 'truth' },
  [Op.Has]: { result: 'truth' },
};

export const looksAtBoard = (op: Op): boolean => OPS[op].wants === Want.BoardQueries;
export const strideOf = (op: Op): number => STRIDES[OPS[op].result];

/** A list of steps with common subexpressions merged. */
export class StepList {
  readonly steps: Step[] = [];
  readonly #indices = new Map<string, number>();

  /** Returns the step's index. */
  add(given: Omit<Step, 'needs'>): number {
    const { op, operands = [], orders, column, field, constant } = given;
    const description = [op, operands, orders, column, field, constant?.join()].join(' ');
    if (!this.#indices.has(description)) {
      const inherited = OPS[op].isTotal ? [] : operands.map((operand) => this.at(operand).needs);
      const own = column ? COLUMNS[column].needs : looksAtBoard(op) ? Needs.Board : Needs.Nothing;
      this.#indices.set(description, this.steps.push({ ...given, needs: Math.max(own, ...inherited) }) - 1);
    }
    return this.#indices.get(description) as number;
  }

  at(index: number): Step {
    return this.steps[index] as Step;
  }

  number(value: number): number {
    return this.add({ op: Op.Constant, constant: new Uint8Array(Float64Array.of(value).buffer) });
  }
}

/** The roots and all steps that they depend on, by index and in order. */
export function dependenciesOf(steps: readonly Step[], roots: readonly (number | undefined)[]): Map<number, Step> {
  const indices = new Set(roots.filter((root) => root !== undefined));
  for (const index of indices) for (const operand of steps[index]?.operands ?? []) indices.add(operand);
  return new Map([...indices].sort((a, b) => a - b).map((index) => [index, steps[index] as Step]));
}

/** What the core must compute before it can run a step, as bits of `Want`. */
export function wantsOfStep({ op, column }: Step): number {
  return OPS[op].wants ?? (column ? COLUMNS[column].wants : 0);
}
