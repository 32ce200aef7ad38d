// `prev`, `next` and `ever`. A game's rows follow one another in the block, and pipeline/window.ts adds those around
// them that these steps read.

import { Op, Option } from '../abi';
import { margins } from '../core/margins';
import { plan } from '../core/plan';
import { lowestRow, Step } from '../core/step';
import { GameRules, RuleSet } from '../rules/rule-set';

/** Moves each row of a set `distance` rows on. */
function moveRows(rows: u64, distance: i32): u64 {
  return distance > 0 ? rows << distance : rows >> -distance;
}

/** Those of `rows` whose game has the ply that the step reads, and has it in this block. */
function rowsWithSource(step: Step, rows: u64): u64 {
  const distance = step.distance;
  let firsts = margins.gameStarts | (margins.rowCount < 64 ? (<u64>1) << margins.rowCount : 0);
  // A row is out of reach of its source if a game starts between the two.
  if (distance > 0) firsts = (firsts >> 1) | ((<u64>1) << 63);
  for (let left = abs(distance); left; left--, firsts = moveRows(firsts, distance > 0 ? -1 : 1)) rows &= ~firsts;
  return rows;
}

export function sourcesOfShift(step: Step, rows: u64): u64 {
  return moveRows(rowsWithSource(step, rows), step.distance);
}

export function shiftTruths(step: Step, rows: u64): u64 {
  return rowsWithSource(step, rows) & moveRows(step.first.trueRows, -step.distance);
}

export function shiftValues<R extends RuleSet>(rules: R, step: Step, rows: u64): void {
  const withSource = rowsWithSource(step, rows);
  const mirrors = step.op == Op.ShiftMask && step.distance & 1 && plan.has(Option.PovMover);
  for (let rest = rows ^ withSource; rest; rest &= rest - 1) step.setEmpty(lowestRow(rest));
  for (let rest = withSource; rest; rest &= rest - 1) {
    const index = lowestRow(rest);
    step.copyValue(index, step.first.at(index + step.distance));
    if (rules instanceof GameRules) if (mirrors) v128.store(step.at(index), rules.mirrorMask(step.mask(index)));
  }
}

/** `ever` has its values for the other rows from the block before. */
export function sourcesOfEver(): u64 {
  return u64.MAX_VALUE << margins.repeatedCount;
}

export function accumulateTruths(step: Step): u64 {
  const sources = sourcesOfEver();
  let trueRows = (step.first.trueRows & sources) | (step.carriedRows & ~sources);
  // Each round doubles how far a truth spreads along its game.
  let open = ~margins.gameStarts;
  for (let distance = 1; distance < 64; open &= open << distance, distance *= 2)
    trueRows |= (trueRows << distance) & open;
  return trueRows;
}
