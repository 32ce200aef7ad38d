// Runs the plan's steps, each over many rows of the block at once, and each only on the rows that need it.

import { Needs, Op } from '../abi';
import { rowAt } from '../core/block';
import { needsMetBy } from '../core/cell';
import { plan } from '../core/plan';
import { lowestRow, Step, STEP_BYTES } from '../core/step';
import { RuleSet } from '../rules/rule-set';
import { compareLongMasks, compareMasks, compareNumbers, compareTexts, findWords } from './comparisons';
import { calculate, combineMasks, countSquares, queryBoards } from './operators';
import { readFieldNumbers, readFieldTexts, readMasks, readNumbers, readPieces, readTexts } from './reads';

/** The block's rows that have a board, and those whose board is legal. */
let withBoard: u64 = 0;
let withLegalBoard: u64 = 0;

/** Clears all steps' values. Call it when the block's first `count` rows are new, or one of them has gained a fault. */
export function resetSteps(count: u32): void {
  for (let at = plan.steps; at < plan.stepsEnd; at += STEP_BYTES) {
    const step = changetype<Step>(at);
    step.doneRows = step.op == Op.Constant || step.op == Op.TextConstant ? u64.MAX_VALUE : 0;
    step.trueRows = 0;
  }
  let boards: u64 = 0;
  let legalBoards: u64 = 0;
  while (count--) {
    const met = needsMetBy(rowAt(count));
    boards = boards * 2 + <u64>(met >= Needs.Board);
    legalBoards = legalBoards * 2 + <u64>(met == Needs.LegalBoard);
  }
  withBoard = boards;
  withLegalBoard = legalBoards;
}

export function rowsWith(needs: Needs): u64 {
  return needs == Needs.Nothing ? u64.MAX_VALUE : needs == Needs.Board ? withBoard : withLegalBoard;
}

function compute<R extends RuleSet>(rules: R, step: Step, rows: u64): void {
  switch (step.op) {
    case Op.Number:
      return readNumbers(step, rows);
    case Op.Mask:
      return readMasks(step, rows);
    case Op.Pieces:
      return readPieces(rules, step, rows);
    case Op.Text:
      return readTexts(step, rows);
    case Op.FieldNumber:
      return readFieldNumbers(step, rows);
    case Op.FieldText:
      return readFieldTexts(step, rows);
    case Op.Add:
    case Op.Subtract:
    case Op.Multiply:
    case Op.Divide:
    case Op.Remainder:
    case Op.KeyRemainder:
      return calculate(step, rows);
    case Op.BitAnd:
    case Op.BitOr:
    case Op.BitXor:
      return combineMasks(step, rows);
    case Op.Count:
      return countSquares(step, rows);
    case Op.Around:
    case Op.Attacks:
    case Op.Attackers:
    case Op.Xrays:
    case Op.Material:
      return queryBoards(rules, step, rows);
    case Op.And:
      return step.markTrue(rows & step.first.trueRows & step.second.trueRows);
    case Op.Or:
      return step.markTrue(rows & (step.first.trueRows | step.second.trueRows));
    case Op.Not:
      return step.markTrue(rows & ~step.first.trueRows);
    case Op.CompareNumbers:
      return step.markTrue(compareNumbers(step, rows));
    case Op.CompareTexts:
      return step.markTrue(compareTexts(step, rows));
    case Op.CompareMasks:
      return step.markTrue(compareMasks(step, rows));
    case Op.CompareLongMask:
      return step.markTrue(compareLongMasks(step, rows));
    case Op.Has:
      return step.markTrue(findWords(step, rows));
    default:
      unreachable();
  }
}

function run<R extends RuleSet>(rules: R, step: Step, rows: u64): void {
  const known = rows & rowsWith(step.needs);
  const empty: u64 = step.op == Op.Text ? 0 : reinterpret<u64>(<f64>NaN);
  for (let rest = step.stride ? rows ^ known : 0; rest; rest &= rest - 1) store<u64>(step.at(lowestRow(rest)), empty);
  step.doneRows |= rows;
  compute(rules, step, known);
}

/**
 * Computes a step for `rows`, and returns the rows where it is true. Steps wait for their operands in a linked list,
 * because a long sum could overflow the call stack.
 */
export function evaluate<R extends RuleSet>(rules: R, root: Step, rows: u64): u64 {
  root.caller = null;
  root.wantedRows = rows & ~root.doneRows;
  let step: Step | null = root.wantedRows ? root : null;
  while (step) {
    let operand = step.first;
    let wanted = step.wantedRows;
    if (!(wanted & ~operand.doneRows)) {
      if (step.op == Op.And) wanted &= operand.trueRows;
      if (step.op == Op.Or) wanted &= ~operand.trueRows;
      operand = step.second;
    }
    if (operand != step && wanted & ~operand.doneRows) {
      operand.wantedRows = wanted & ~operand.doneRows;
      operand.caller = step;
      step = operand;
    } else {
      run(rules, step, step.wantedRows);
      step = step.caller;
    }
  }
  return rows & root.trueRows;
}
