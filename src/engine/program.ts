// Expressions as the core runs them: a list of steps, each of which takes the values of up to three earlier ones.

import { LEGAL_MOVES_BYTES, Needs, Op, SQUARE_NAMES_BYTES, Want } from '../../assembly/abi.js';
import { COLUMNS, type ResultColumn, type ValueCell } from '../schema/columns.js';

export interface Reach {
  before: number;
  after: number;
}

export interface Step {
  op: Op;
  /** Indices into the list of steps. */
  operands?: number[];
  /** What a row must have for the step to have a value. */
  needs: Needs;
  /** For a comparison: bits of `Order`. */
  orders?: number;
  /** For a shift: how many plies later its operand is read. It is negative for `prev`. */
  distance?: number;
  /** How many plies before and after its row the step reads, with those that its operands read. */
  reach: Reach;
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
/**
 * For each type of result, the bytes that the core keeps for each row. A field's text is kept for each record too, and
 * a list has its text after its start and end.
 */
const STRIDES = {
  constant: 0,
  truth: 0,
  number: 8,
  text: 8,
  field: 16,
  mask: MASK_BYTES,
  squares: 16 + SQUARE_NAMES_BYTES,
  moves: 16 + LEGAL_MOVES_BYTES,
};

interface OpTraits {
  result: keyof typeof STRIDES;
  /** Bits of `Want`. */
  wants?: number;
  /** What a row must have, besides what the operands need. */
  needs?: Needs;
  /** Whether it has a value even where an operand has none. */
  isTotal?: true;
}

const OF_BOARD = { wants: Want.BoardQueries, needs: Needs.Board };
const OF_MOVES = { wants: Want.Status | Want.Squares, needs: Needs.LegalBoard };
const OF_GAME = { wants: Want.Ply, needs: Needs.Board, isTotal: true } as const;

export const OPS: Record<Op, OpTraits> = {
  [Op.Constant]: { result: 'constant' },
  [Op.TextConstant]: { result: 'constant' },
  [Op.Number]: { result: 'number' },
  [Op.Mask]: { result: 'mask' },
  [Op.Pieces]: { result: 'mask', wants: Want.Squares, needs: Needs.Board },
  [Op.Text]: { result: 'text' },
  [Op.FieldNumber]: { result: 'number' },
  [Op.FieldText]: { result: 'field' },
  [Op.Add]: { result: 'number' },
  [Op.Subtract]: { result: 'number' },
  [Op.Multiply]: { result: 'number' },
  [Op.Divide]: { result: 'number' },
  [Op.Remainder]: { result: 'number' },
  [Op.KeyRemainder]: { result: 'number' },
  [Op.Min]: { result: 'number' },
  [Op.Max]: { result: 'number' },
  [Op.Abs]: { result: 'number' },
  [Op.Floor]: { result: 'number' },
  [Op.BitAnd]: { result: 'mask' },
  [Op.BitOr]: { result: 'mask' },
  [Op.BitXor]: { result: 'mask' },
  [Op.Count]: { result: 'number' },
  [Op.Around]: { result: 'mask' },
  [Op.Attacks]: { result: 'mask', ...OF_BOARD },
  [Op.Attackers]: { result: 'mask', ...OF_BOARD },
  [Op.Xrays]: { result: 'mask', ...OF_BOARD },
  [Op.Material]: { result: 'number', ...OF_BOARD },
  [Op.Targets]: { result: 'mask', ...OF_MOVES },
  [Op.Squares]: { result: 'squares' },
  [Op.Mates]: { result: 'moves', ...OF_MOVES },
  [Op.CountWords]: { result: 'number' },
  [Op.Hash]: { result: 'mask' },
  [Op.IfNumber]: { result: 'number', isTotal: true },
  [Op.IfText]: { result: 'text', isTotal: true },
  [Op.IfBits]: { result: 'mask' },
  [Op.ShiftNumber]: { result: 'number', ...OF_GAME },
  [Op.ShiftText]: { result: 'text', ...OF_GAME },
  [Op.ShiftMask]: { result: 'mask', ...OF_GAME },
  [Op.ShiftKey]: { result: 'mask', ...OF_GAME },
  [Op.ShiftTruth]: { result: 'truth', ...OF_GAME },
  [Op.Ever]: { result: 'truth', ...OF_GAME },
  [Op.And]: { result: 'truth', isTotal: true },
  [Op.Or]: { result: 'truth', isTotal: true },
  [Op.Not]: { result: 'truth', isTotal: true },
  [Op.CompareNumbers]: { result: 'truth' },
  [Op.CompareTexts]: { result: 'truth' },
  [Op.CompareMasks]: { result: 'truth' },
  [Op.HasSquares]: { result: 'truth' },
  [Op.CompareLongMask]: { result: 'truth' },
  [Op.Has]: { result: 'truth' },
  [Op.Contains]: { result: 'truth' },
};

export const dependsOnRow = ({ op, column }: Step): boolean => Boolean(column ?? OPS[op].needs);

/** The reach that covers all of these. */
export function widestReach(steps: Iterable<Step>): Reach {
  const widest = { before: 0, after: 0 };
  for (const { reach } of steps) {
    widest.before = Math.max(widest.before, reach.before);
    widest.after = Math.max(widest.after, reach.after);
  }
  return widest;
}

export const strideOf = (op: Op): number => STRIDES[OPS[op].result];

/** A list of steps with common subexpressions merged. */
export class StepList {
  readonly steps: Step[] = [];
  readonly #indices = new Map<string, number>();

  /** Returns the step's index. */
  add(given: Omit<Step, 'needs' | 'reach'>): number {
    const { op, operands = [], orders, distance = 0, column, field, constant } = given;
    const description = [op, operands, orders, distance, column, field, constant?.join()].join(' ');
    if (!this.#indices.has(description)) {
      const steps = operands.map((operand) => this.at(operand));
      // A truth is false, and not empty, in a row that lacks what it needs.
      const inherited = steps.filter((step) => !OPS[op].isTotal && OPS[step.op].result !== 'truth');
      const own = column ? COLUMNS[column].needs : (OPS[op].needs ?? Needs.Nothing);
      const needs = Math.max(own, ...inherited.map((step) => step.needs));
      const { before, after } = widestReach(steps);
      const reach = { before: before + Math.max(-distance, 0), after: after + Math.max(distance, 0) };
      this.#indices.set(description, this.steps.push({ ...given, needs, reach }) - 1);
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
