import { CellType, Fault, Needs, Op } from '../abi';
import { detailedRowAt, recordAt, rowAt, useRows } from '../core/block';
import { Cell, CELL_BYTES } from '../core/cell';
import { plan } from '../core/plan';
import { DROPPED } from '../core/record';
import { firstRows, lowestRow, Step, STEP_BYTES } from '../core/step';
import { RuleSet } from '../rules/rule-set';
import { evaluate, resetSteps, rowsWith } from './evaluate';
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
  resetSteps(0);
  const failing = firstRows(count) ^ evaluate(rules, test, firstRows(count));
  for (let rest = failing; rest; rest &= rest - 1) {
    const record = recordAt(lowestRow(rest));
    if (hasIntactFields(record.fault)) record.fault = DROPPED;
  }
}

/** Resets the steps for a solved block, and gives a fault to the rows that `--reject-if` matches. Returns whether any did. */
export function refuseRows<R extends RuleSet>(rules: R, count: u32): bool {
  resetSteps(count);
  const test = plan.refusal;
  const refused = test ? evaluate(rules, test, rowsWith(Needs.Board)) : 0;
  if (!refused) return false;
  for (let rest = refused; rest; rest &= rest - 1) {
    const row = detailedRowAt(lowestRow(rest));
    // The tests are joined as `a or (b or (c or false))`.
    row.refusedBy = 0;
    for (let step = test!; !((step.first.trueRows >> lowestRow(rest)) & 1); step = step.second) row.refusedBy++;
    row.fault = Fault.Refused;
  }
  resetSteps(count);
  return true;
}

export function passingRows<R extends RuleSet>(rules: R, rows: u64): u64 {
  const test = plan.rowTest;
  return test ? evaluate(rules, test, rows) : rows;
}

/** Computes the added columns for the rows that will be written, and stores them where their cells point. */
export function fillAdditions<R extends RuleSet>(rules: R, count: u32): void {
  let rows: u64 = 0;
  while (count--) rows = rows * 2 + <u64>rowAt(count).isWritten;
  rows &= rowsWith(Needs.Board);
  for (let at = plan.planeCells; at < plan.cellsEnd; at += CELL_BYTES) {
    const cell = changetype<Cell>(at);
    if (!cell.step) continue;
    const step = changetype<Step>(cell.step);
    const trueRows = evaluate(rules, step, rows);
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
