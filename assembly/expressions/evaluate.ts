// Runs the plan's steps, each over many rows of the block at once, and each only on the rows that need it.

import { Needs, Op, Status } from '../abi';
import { rowAt, rowSets } from '../core/block';
import { plan } from '../core/plan';
import { lowestRow, Step, STEP_BYTES } from '../core/step';
import { search } from '../games/mates';
import { addResults } from '../pipeline/results';
import { RuleSet } from '../rules/rule-set';
import {
  compareLongMasks,
  compareMasks,
  compareNumbers,
  compareTexts,
  findNonEmptyMasks,
  findWords,
} from './comparisons';
import { findTargets, searchMates } from './moves';
import { calculate, choose, combineMasks, countSquares, queryBoards } from './operators';
import { accumulateTruths, shiftTruths, shiftValues, sourcesOfEver, sourcesOfShift } from './plies';
import { readFieldNumbers, readFieldTexts, readMasks, readNumbers, readPieces, readTexts } from './reads';
import { countWords, hashTexts, nameSquares } from './texts';

/** The block's rows that have a board, and those whose board is legal. */
let withBoard: u64 = 0;
let withLegalBoard: u64 = 0;

/** Clears all steps' values, and sets which rows have a board and which a legal one. */
export function clearSteps(boards: u64, legalBoards: u64): void {
  withBoard = boards;
  withLegalBoard = legalBoards;
  for (let at = plan.steps; at < plan.stepsEnd; at += STEP_BYTES) {
    const step = changetype<Step>(at);
    step.doneRows = step.op == Op.Constant || step.op == Op.TextConstant ? u64.MAX_VALUE : 0;
    step.trueRows = 0;
  }
}

/** Clears the steps for a new block, whose rows must have their `status` if the plan wants it. */
export function resetSteps(): void {
  let illegal: u64 = 0;
  for (let rest = rowSets.withBoard & ~rowSets.replayed; rest; rest &= rest - 1)
    illegal |= (<u64>(rowAt(lowestRow(rest)).status == Status.Illegal)) << lowestRow(rest);
  clearSteps(rowSets.withBoard, rowSets.withBoard ^ illegal);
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
      return readTexts(step, rows, withBoard);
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
    case Op.Min:
    case Op.Max:
    case Op.Abs:
    case Op.Floor:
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
    case Op.Targets:
      return findTargets(rules, step, rows);
    case Op.Squares:
      return nameSquares(step, rows);
    case Op.Mates:
      return searchMates(rules, step, rows);
    case Op.CountWords:
      return countWords(step, rows);
    case Op.Hash:
      return hashTexts(step, rows);
    case Op.IfNumber:
    case Op.IfText:
    case Op.IfBits:
      return choose(step, rows);
    case Op.ShiftNumber:
    case Op.ShiftText:
    case Op.ShiftMask:
    case Op.ShiftKey:
      return shiftValues(rules, step, rows);
    case Op.ShiftTruth:
      return step.markTrue(shiftTruths(step, rows));
    case Op.Ever:
      return step.markTrue(rows & accumulateTruths(step));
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
    case Op.HasSquares:
      return step.markTrue(findNonEmptyMasks(step, rows));
    case Op.CompareLongMask:
      return step.markTrue(compareLongMasks(step, rows));
    case Op.Has:
    case Op.Contains:
      return step.markTrue(findWords(step, rows));
    default:
      unreachable();
  }
}

function run<R extends RuleSet>(rules: R, step: Step, rows: u64): void {
  const known = rows & rowsWith(step.needs);
  for (let rest = step.stride ? rows ^ known : 0; rest; rest &= rest - 1) step.setEmpty(lowestRow(rest));
  step.doneRows |= rows;
  if (step.wants) addResults(rules, known, step.wants);
  compute(rules, step, known);
}

/** Makes `step` wait for an operand's values on some rows, unless it has them all. */
function request(step: Step, operand: Step, rows: u64): bool {
  if (operand == step || !(rows & ~operand.doneRows)) return false;
  operand.wantedRows = rows & ~operand.doneRows;
  operand.caller = step;
  return true;
}

/** The first operand that lacks a value that the step needs, or null. */
function nextOperand(step: Step): Step | null {
  const op = step.op;
  let rows = step.wantedRows & rowsWith(step.needs);
  if (step.distance) rows = sourcesOfShift(step, rows);
  if (op == Op.Ever && rows) rows = sourcesOfEver() & withBoard;
  if (request(step, step.first, rows)) return step.first;
  const whereTrue = rows & step.first.trueRows;
  const isChoice = step.third != step;
  if (request(step, step.second, op == Op.And || isChoice ? whereTrue : op == Op.Or ? rows ^ whereTrue : rows))
    return step.second;
  return request(step, step.third, rows ^ whereTrue) ? step.third : null;
}

/**
 * Computes a step for `rows`, and returns the rows where it is true. Steps wait for their operands in a linked list,
 * because a long sum could overflow the call stack. If a search pauses, the result is undefined, and a second call
 * carries on from there.
 */
export function evaluate<R extends RuleSet>(rules: R, root: Step, rows: u64): u64 {
  root.caller = null;
  root.wantedRows = rows & ~root.doneRows;
  let step: Step | null = root.wantedRows ? root : null;
  while (step && !search.isPaused) {
    const operand = nextOperand(step);
    if (!operand) run(rules, step, step.wantedRows);
    step = operand ? operand : step.caller;
  }
  return rows & root.trueRows;
}
