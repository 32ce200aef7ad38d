import type { CorePlan } from '../engine/plan.js';
import type { Layout } from './layout.js';

/** The part of a plan that says how to read an input. */
export function readingPlan(layout: Layout): Omit<CorePlan, 'output'> {
  return {
    rules: layout.rules ?? 'chesscover',
    input: layout.reader,
    inputDelimiter: layout.delimiter,
    keys: layout.fields.map(({ bytes }) => bytes),
    boardField: layout.boardField,
    boardPath: layout.boardPath,
  };
}
