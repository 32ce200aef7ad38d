// Expressions as the core runs them: a list of steps, each of which takes the values of up to two earlier ones.

import { Needs, Op, Want } from '../../assembly/abi.js';
import type { RuleSet } from '../rules/index.js';
import { COLUMNS, type ResultColumn, type ValueCell } from '../schema/columns.js';

export interface Step {
  op: Op;
  /** Their places in the list. */
  operands?: number[];
  /** What a row must have for the step to have a value. */
  needs: Needs;
  /** For a comparison: bits of `Order`. */
  orders?: number;
  column?: ResultColumn;
  /** A place in the program's own list of fields. */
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
  /** True for the records to go on with. It reads only fields. */
  recordTest?: number;
  /** True for the rows to refuse: `a or (b or false)`, so that the core can tell which test did. */
  refusal?: number;
  /** True for the rows to keep. */
  rowTest?: number;
}

export const looksAtBoard = (op: Op): boolean => op >= Op.Attacks && op <= Op.Material;

/** Makes a list in which no step stands twice. */
export class StepList {
  readonly steps: Step[] = [];
  readonly #places = new Map<string, number>();

  /** Returns the step's place. */
  add(given: Omit<Step, 'needs'>): number {
    const { op, operands = [], orders, column, field, constant } = given;
    const description = [op, operands, orders, column, field, constant?.join()].join(' ');
    if (!this.#places.has(description)) {
      // An empty operand makes a step empty, but truth is never empty.
      const inherited = op >= Op.And && op <= Op.Not ? [] : operands.map((operand) => this.at(operand).needs);
      const own = column ? COLUMNS[column].needs : looksAtBoard(op) ? Needs.Board : Needs.Nothing;
      this.#places.set(description, this.steps.push({ ...given, needs: Math.max(own, ...inherited) }) - 1);
    }
    return this.#places.get(description) as number;
  }

  at(place: number): Step {
    return this.steps[place] as Step;
  }

  number(value: number): number {
    return this.add({ op: Op.Constant, constant: new Uint8Array(Float64Array.of(value).buffer) });
  }
}

/** The steps that the roots depend on, themselves included, by their places and in their order. */
export function stepsBehind(steps: readonly Step[], roots: readonly (number | undefined)[]): Map<number, Step> {
  const places = new Set(roots.filter((root) => root !== undefined));
  for (const place of places) for (const operand of steps[place]?.operands ?? []) places.add(operand);
  return new Map([...places].sort((a, b) => a - b).map((place) => [place, steps[place] as Step]));
}

/** What the core must compute before it can run a step, as bits of `Want`. Any solving leaves a chess board's bitboards. */
export function wantsOfStep({ op, column }: Step, rules: RuleSet): number {
  if (op === Op.ChessPieces || (rules === 'chess' && looksAtBoard(op))) return Want.Safe;
  return column ? COLUMNS[column].wants : 0;
}

/** The bytes that the core keeps for each row of a step. */
export function strideOf(op: Op): number {
  if (op <= Op.TextConstant || op >= Op.And) return 0;
  const isMask = op === Op.Mask || op === Op.ChessPieces || (op >= Op.Both && op <= Op.Xrays && op !== Op.Count);
  return isMask || op === Op.FieldText ? 16 : 8;
}
