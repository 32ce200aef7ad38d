// Runs the plan's steps, each over many rows of the block at once, and each only on the rows that need it.

import { Needs, Op } from '../abi';
import { rowAt } from '../core/block';
import { reachOf } from '../core/cell';
import { plan } from '../core/plan';
import { lowestRow, Step, STEP_BYTES } from '../core/step';
import { compareLongMasks, compareMasks, compareNumbers, compareTexts, findWords } from './comparisons';
import { askBoards, calculate, combineMasks, countSquares } from './operators';
import { readChessPieces, readFieldNumbers, readFieldTexts, readMasks, readNumbers, readTexts } from './reads';

/** The block's rows that have a board, and those whose board is legal. */
let withBoard: u64 = 0;
let withLegalBoard: u64 = 0;

/** Forgets all values. Call it when the block's first `count` rows are new, or one of them has gone bad. */
export function resetSteps(count: u32): void {
  for (let at = plan.steps; at < plan.stepsEnd; at += STEP_BYTES) {
    const step = changetype<Step>(at);
    step.done = step.op <= Op.TextConstant ? u64.MAX_VALUE : 0;
    step.truth = 0;
  }
  let boards: u64 = 0;
  let legalBoards: u64 = 0;
  while (count--) {
    const reach = reachOf(rowAt(count));
    boards = boards * 2 + <u64>(reach >= Needs.Board);
    legalBoards = legalBoards * 2 + <u64>(reach == Needs.LegalBoard);
  }
  withBoard = boards;
  withLegalBoard = legalBoards;
}


@inline
export function rowsWith(needs: Needs): u64 {
  return needs == Needs.Nothing ? u64.MAX_VALUE : needs == Needs.Board ? withBoard : withLegalBoard;
}

function findTruth(step: Step, rows: u64): u64 {
  switch (step.op) {
    case Op.And:
      return rows & step.first.truth & step.second.truth;
    case Op.Or:
      return rows & (step.first.truth | step.second.truth);
    case Op.Not:
      return rows & ~step.first.truth;
    case Op.CompareNumbers:
      return compareNumbers(step, rows);
    case Op.CompareTexts:
      return compareTexts(step, rows);
    case Op.CompareMasks:
      return compareMasks(step, rows);
    case Op.CompareLongMask:
      return compareLongMasks(step, rows);
    case Op.Has:
      return findWords(step, rows);
    default:
      return unreachable();
  }
}

function findValues(step: Step, rows: u64): void {
  const op = step.op;
  if (op == Op.Number) readNumbers(step, rows);
  else if (op == Op.Mask) readMasks(step, rows);
  else if (op == Op.ChessPieces) readChessPieces(step, rows);
  else if (op == Op.Text) readTexts(step, rows);
  else if (op == Op.FieldNumber) readFieldNumbers(step, rows);
  else if (op == Op.FieldText) readFieldTexts(step, rows);
  else if (op <= Op.KeyRemainder) calculate(step, rows);
  else if (op <= Op.OneOrOther) combineMasks(step, rows);
  else if (op == Op.Count) countSquares(step, rows);
  else if (op <= Op.Material) askBoards(step, rows);
  else unreachable();
}

function run(step: Step, rows: u64): void {
  const known = rows & rowsWith(step.needs);
  step.done |= rows;
  if (step.op >= Op.And) {
    step.truth |= findTruth(step, known);
    return;
  }
  const empty: u64 = step.op == Op.Text ? 0 : reinterpret<u64>(<f64>NaN);
  for (let rest = rows ^ known; rest; rest &= rest - 1) store<u64>(step.at(lowestRow(rest)), empty);
  findValues(step, known);
}

/**
 * Gives a step its values for `rows`, and returns those for which it is true. A step that lacks an operand's values
 * waits for that operand; they link up in place of a call stack, which a long sum could overflow.
 */
export function evaluate(root: Step, rows: u64): u64 {
  root.caller = null;
  root.wanted = rows & ~root.done;
  let step: Step | null = root.wanted ? root : null;
  while (step) {
    let operand = step.first;
    let wanted = step.wanted;
    if (!(wanted & ~operand.done)) {
      if (step.op == Op.And) wanted &= operand.truth;
      if (step.op == Op.Or) wanted &= ~operand.truth;
      operand = step.second;
    }
    if (operand != step && wanted & ~operand.done) {
      operand.wanted = wanted & ~operand.done;
      operand.caller = step;
      step = operand;
    } else {
      run(step, step.wanted);
      step = step.caller;
    }
  }
  return rows & root.truth;
}
