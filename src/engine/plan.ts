// What the core is to do with a chunk, and the encoding of that which assembly/core/plan.ts reads.

import type { Column, Comparison, Input, Output, Plane, Rules } from '../../assembly/abi.js';
import type { BoardSize } from '../names.js';

export interface PlanCell {
  column: Column;
  /** For `Column.Field`. */
  field?: number;
  name?: Uint8Array;
}

export interface PlanTest {
  column: Column;
  comparison: Comparison;
  values: Uint8Array[];
}

export interface CorePlan {
  rules: Rules;
  input: Input;
  output: Output;
  /** Bits of `Option`. */
  options?: number;
  inputDelimiter?: number;
  outputDelimiter?: number;
  /** The input's fields: a table's names, or a JSON record's keys. */
  keys?: Uint8Array[];
  boardField?: number;
  boardPath?: string[];
  size?: BoardSize;
  heatSize?: BoardSize;
  /** `safe` is shifted down by this much to choose its bin in the report. */
  safeShift?: number;
  file?: string;
  planes?: Plane[];
  cells?: PlanCell[];
  tests?: PlanTest[];
}

const NO_BYTES = new Uint8Array();

const padded = (length: number): number => (length + 3) & ~3;

export function encodePlan(plan: CorePlan): Uint8Array {
  const { keys = [], boardPath = [], planes = [], cells = [], tests = [], size, heatSize } = plan;
  const items: (number | Uint8Array)[] = [plan.rules, plan.input, plan.output, plan.options ?? 0];
  const addList = (list: readonly (number | Uint8Array)[]): void => {
    items.push(list.length);
    for (const item of list) items.push(item);
  };
  const addCell = (cell: PlanCell): void => void items.push(cell.column, cell.field ?? 0, cell.name ?? NO_BYTES);

  items.push(plan.inputDelimiter ?? 0, plan.outputDelimiter ?? 0, keys.length, plan.boardField ?? 0);
  items.push(size?.width ?? 0, size?.height ?? 0, heatSize?.width ?? 0, heatSize?.height ?? 0, plan.safeShift ?? 0);
  items.push(Buffer.from(plan.file ?? ''));
  addList(keys);
  addList(boardPath.map((key) => Buffer.from(key)));
  addList(planes);
  items.push(cells.length);
  cells.forEach(addCell);
  items.push(tests.length);
  for (const test of tests) {
    addCell(test);
    items.push(test.comparison);
    addList(test.values);
  }

  let length = 0;
  for (const item of items) length += typeof item === 'number' ? 4 : 4 + padded(item.length);
  const bytes = Buffer.alloc(length);
  let at = 0;
  for (const item of items) {
    at = bytes.writeUInt32LE(typeof item === 'number' ? item : item.length, at);
    if (typeof item === 'number') continue;
    bytes.set(item, at);
    at += padded(item.length);
  }
  return bytes;
}
