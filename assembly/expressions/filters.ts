import { CellType, Fault, Needs, Op, Option } from '../abi';
import { detailedRowAt, recordAt, rowAt, rowSets, useRows } from '../core/block';
import { Cell, CELL_BYTES } from '../core/cell';
import { margins } from '../core/margins';
import { plan } from '../core/plan';
import { DROPPED } from '../core/record';
import { firstRows, lowestRow, Step, STEP_BYTES } from '../core/step';
import { search } from '../games/mates';
import { RuleSet } from '../rules/rule-set';
import { clearSteps, evaluate, resetSteps, rowsWith } from './evaluate';
import { findFieldTexts } from './reads';

/** Whether a record with this fault, or none, has all its fields in their places. */
function hasIntactFields(fault: Fault): bool {
  return !fault || fault == Fault.MissingField || fault == Fault.NotABoard || fault == Fault.UnsupportedVariant;
}

/** Drops the records that fail the tests that read only fields. The block's fields must have been read. */
export function filterRecords<R extends RuleSet>(rules: R, count: u32): void {
  for (let at = plan.steps; at < plan.stepsEnd; at += STEP_BYTES)
    if (changetype<Step>(at).op == Op.FieldText) findFieldTexts(changetype<Step>(at), count);
  const test = plan.recordTest;
  if (!test) return;
  useRows(recordAt(0));
  clearSteps(0, 0);
  const failing = firstRows(count) ^ evaluate(rules, test, firstRows(count));
  for (let rest = failing; rest; rest &= rest - 1) {
    const record = recordAt(lowestRow(rest));
    if (hasIntactFields(record.fault)) record.fault = DROPPED;
  }
}

/** The rows that `--reject-if` matches, and those that pass `--where`, as `runTests` found them. */
let refusedRows: u64 = 0;
let passedRows: u64 = 0;

/** Readies the steps for a new block, and then hides the rows that are there only for `prev`, `next` and `ever`. */
export function beginTests(): void {
  resetSteps();
  if (!plan.readsOtherPlies) return;
  rowSets.faulty |= margins.hiddenRows;
  for (let rest = margins.hiddenRows; rest; rest &= rest - 1) rowAt(lowestRow(rest)).fault = DROPPED;
  for (let at = plan.steps; at < plan.stepsEnd; at += STEP_BYTES)
    changetype<Step>(at).carriedRows = changetype<Step>(at).rowsToCarry;
}

/** Tests the rows that have a board. If a search pauses, a second call carries on. */
export function runTests<R extends RuleSet>(rules: R): void {
  const rows = rowsWith(Needs.Board) & ~(plan.readsOtherPlies ? margins.hiddenRows : 0);
  const refusal = plan.refusal;
  const test = plan.rowTest;
  refusedRows = refusal ? evaluate(rules, refusal, rows) : 0;
  passedRows = test ? evaluate(rules, test, rows & ~refusedRows) : 0;
  if (!plan.readsWholeGames || !margins.isCut) return;
  for (let at = plan.steps; at < plan.stepsEnd; at += STEP_BYTES) {
    const step = changetype<Step>(at);
    if (step.op == Op.Ever) step.rowsToCarry = evaluate(rules, step, rowsWith(Needs.Board)) >> margins.nextFirstRow;
  }
}

/** Gives a fault to the rows that `--reject-if` matched. Returns whether there are any. */
export function refuseRows<R extends RuleSet>(rules: R): bool {
  if (!refusedRows) return false;
  rowSets.faulty |= refusedRows;
  for (let rest = refusedRows; rest; rest &= rest - 1) {
    const row = detailedRowAt(lowestRow(rest));
    // The tests are joined as `a or (b or (c or false))`.
    row.refusedBy = 0;
    for (let step = plan.refusal!; !((step.first.trueRows >> lowestRow(rest)) & 1); step = step.second) row.refusedBy++;
    row.fault = Fault.Refused;
  }
  const test = plan.rowTest;
  if (!test || !plan.has(Option.KeepFaults)) return true;
  // A refused row that is kept is tested without its board, which other plies' added columns may still read.
  const withBoard = rowsWith(Needs.Board);
  const withLegalBoard = rowsWith(Needs.LegalBoard);
  clearSteps(0, 0);
  passedRows |= evaluate(rules, test, refusedRows);
  clearSteps(withBoard, withLegalBoard);
  return true;
}

export function passingRows<R extends RuleSet>(rules: R, rows: u64): u64 {
  const test = plan.rowTest;
  return test ? (rows & passedRows) | evaluate(rules, test, rows & ~rowsWith(Needs.Board)) : rows;
}

/**
 * Computes the added columns for the rows that will be written, and stores them where their cells point. If a
 * search pauses, a second call carries on.
 */
export function fillAdditions<R extends RuleSet>(rules: R): void {
  const rows = rowSets.written & rowsWith(Needs.Board) & ~refusedRows;
  for (let at = plan.planeCells; at < plan.cellsEnd; at += CELL_BYTES) {
    const cell = changetype<Cell>(at);
    if (!cell.step) continue;
    const step = changetype<Step>(cell.step);
    const trueRows = evaluate(rules, step, rows);
    if (search.isPaused) return;
    cell.location = cell.values - changetype<usize>(rowAt(0));
    for (let rest = rows; rest; rest &= rest - 1) {
      const index = lowestRow(rest);
      v128.store(
        cell.address(rowAt(index)),
        cell.type == CellType.Boolean ? i64x2.splat((trueRows >> index) & 1) : step.mask(index),
      );
      // Parquet cannot hold such a number, and every format must have the same value.
      if (cell.type == CellType.Int64 && abs(step.number(index)) >= <f64>i64.MAX_VALUE)
        store<f64>(cell.address(rowAt(index)), NaN);
    }
  }
}
