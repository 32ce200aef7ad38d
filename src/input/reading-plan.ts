import { Side } from '../../assembly/abi.js';
import type { CorePlan } from '../engine/plan.js';
import { GRID_RULES } from '../rules/index.js';
import type { Layout } from './layout.js';

const GIVEN_SIDES = { w: Side.White, b: Side.Black };

/** The part of a plan that says how to read an input. */
export function readingPlan(layout: Layout): Omit<CorePlan, 'output'> {
  const { side } = layout;
  return {
    rules: layout.rules ?? GRID_RULES,
    input: layout.reader,
    options: layout.options,
    inputDelimiter: layout.delimiter,
    keys: layout.fields.map(({ bytes }) => bytes),
    columnCount: layout.fields.filter(({ isOnRequest }) => !isOnRequest).length,
    boardField: layout.boardField,
    boardPath: layout.boardPath,
    moves: layout.moves,
    movesField: layout.movesField,
    variantFields: layout.variantFields,
    startFields: layout.startFields,
    letters: layout.letters,
    firstRank: layout.firstRank,
    plies: layout.plies,
    wrapperDepth: layout.wrapperDepth,
    side: typeof side === 'number' ? Side.InField : side && GIVEN_SIDES[side],
    sideField: typeof side === 'number' ? side : undefined,
  };
}
