import { Op } from '../abi';
import { EMPTY_KEY } from '../core/hash';
import { lowestRow, Step } from '../core/step';
import { GameRules, RuleSet } from '../rules/rule-set';
import { finiteOrEmpty } from './reads';

/** The result has the dividend's sign. `%` on f64 is a loop, which exact integers can avoid. */
function remainderOf(dividend: f64, divisor: f64): f64 {
  const isExact = dividend == trunc(dividend) && divisor == trunc(divisor) && abs(dividend) < f64.MAX_SAFE_INTEGER / 2;
  return isExact ? dividend - trunc(dividend / divisor) * divisor : dividend % divisor;
}

function remainderOfKey(key: u64, divisor: f64): f64 {
  return key == EMPTY_KEY ? NaN : <f64>(key % <u64>divisor);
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
    else if (op == Op.Min) value = min(left, right);
    else if (op == Op.Max) value = max(left, right);
    else if (op == Op.Abs) value = abs(left);
    else if (op == Op.Floor) value = floor(left);
    else value = remainderOfKey(load<u64>(step.first.at(index)), right);
    store<f64>(step.at(index), finiteOrEmpty(value));
  }
}

export function combineMasks(step: Step, rows: u64): void {
  const op = step.op;
  const lefts = step.first.values;
  const leftStride = step.first.stride;
  const rights = step.second.values;
  const rightStride = step.second.stride;
  const out = step.values;
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const left = v128.load(lefts + index * leftStride);
    const right = v128.load(rights + index * rightStride);
    v128.store(
      out + index * 16,
      op == Op.BitAnd ? v128.and(left, right) : op == Op.BitOr ? v128.or(left, right) : v128.xor(left, right),
    );
  }
}

export function countSquares(step: Step, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const mask = step.first.at(lowestRow(rows));
    store<f64>(step.at(lowestRow(rows)), <i32>(popcnt(load<u64>(mask)) + popcnt(load<u64>(mask, 8))));
  }
}

/** The first operand is the test. */
export function choose(step: Step, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    step.copyValue(index, ((step.first.trueRows >> index) & 1 ? step.second : step.third).at(index));
  }
}

export function queryBoards<R extends RuleSet>(rules: R, step: Step, rows: u64): void {
  const op = step.op;
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    if (rules instanceof GameRules) rules.query(op, index, step.first.mask(index), step.at(index));
  }
}
