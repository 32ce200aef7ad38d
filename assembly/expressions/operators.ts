// The steps that make numbers and masks of others.

import { Op, Rules } from '../abi';
import { rowAt } from '../core/block';
import { plan } from '../core/plan';
import { lowestRow, Step } from '../core/step';
import { askOfChess } from '../rules/chess/questions';
import { askOfXiangqi } from '../rules/xiangqi/questions';
import { finiteOrEmpty } from './reads';

/** It has the sign of the dividend. Whole numbers take the processor's own division. */
function remainderOf(dividend: f64, divisor: f64): f64 {
  const top = <u32>dividend;
  const bottom = <u32>divisor;
  return <f64>top == dividend && <f64>bottom == divisor && bottom ? <f64>(top % bottom) : dividend % divisor;
}

export function calculate(step: Step, rows: u64): void {
  const op = step.op;
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const left = step.first.number(index);
    const right = step.second.number(index);
    let value: f64;
    if (op == Op.Add) value = left + right;
    else if (op == Op.Subtract) value = left - right;
    else if (op == Op.Multiply) value = left * right;
    else if (op == Op.Divide) value = left / right;
    else if (op == Op.Remainder) value = remainderOf(left, right);
    else value = <f64>(load<u64>(step.first.at(index)) % <u64>right);
    store<f64>(step.at(index), finiteOrEmpty(value));
  }
}

export function combineMasks(step: Step, rows: u64): void {
  const op = step.op;
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const left = step.first.mask(index);
    const right = step.second.mask(index);
    v128.store(
      step.at(index),
      op == Op.Both ? v128.and(left, right) : op == Op.Either ? v128.or(left, right) : v128.xor(left, right),
    );
  }
}

export function countSquares(step: Step, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const mask = step.first.at(lowestRow(rows));
    store<f64>(step.at(lowestRow(rows)), <i32>(popcnt(load<u64>(mask)) + popcnt(load<u64>(mask, 8))));
  }
}

/** For the steps from `Op.Around` to `Op.Material`. */
export function askBoards(step: Step, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const board = rowAt(index).board;
    if (plan.rules == Rules.Chess) askOfChess(step.op, board, load<u64>(step.first.at(index)), step.at(index));
    else askOfXiangqi(step.op, board, step.first.mask(index), step.at(index));
  }
}
