import { Op, Order } from '../abi';
import { rowAt } from '../core/block';
import { bitsOf, byteAt, matches, sameBytes } from '../core/bytes';
import { lowestRow, Step } from '../core/step';
import { isNameByte } from '../input/pgn/tag-pairs';
import { areaOf, maskBits } from '../output/cells';

/** Returns an `Order`, or 0 for NaN. */
function orderOf<T>(left: T, right: T): u32 {
  return <u32>(left < right) * Order.Less + <u32>(left == right) * Order.Equal + <u32>(left > right) * Order.Greater;
}

/** The lowest of `rows` if the step accepts `order`, else no row. */
function rowIfAccepted(step: Step, order: u32, rows: u64): u64 {
  return select<u64>(rows & (0 - rows), 0, order & step.orders);
}

export function compareNumbers(step: Step, rows: u64): u64 {
  let trueRows: u64 = 0;
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    trueRows |= rowIfAccepted(step, orderOf<f64>(step.first.number(index), step.second.number(index)), rows);
  }
  return trueRows;
}

export function compareMasks(step: Step, rows: u64): u64 {
  let trueRows: u64 = 0;
  for (; rows; rows &= rows - 1) {
    const left = step.first.at(lowestRow(rows));
    const right = step.second.at(lowestRow(rows));
    const half = <usize>(load<u64>(left, 8) != load<u64>(right, 8)) * 8;
    trueRows |= rowIfAccepted(step, orderOf<u64>(load<u64>(left + half), load<u64>(right + half)), rows);
  }
  return trueRows;
}

export function findNonEmptyMasks(step: Step, rows: u64): u64 {
  const masks = step.first.values;
  const stride = step.first.stride;
  let trueRows: u64 = 0;
  for (; rows; rows &= rows - 1)
    trueRows |= (<u64>v128.any_true(v128.load(masks + lowestRow(rows) * stride))) << lowestRow(rows);
  return trueRows;
}

/** Compares two little-endian numbers of any length. */
function orderOfLong(left: usize, leftLength: usize, right: usize, rightLength: usize): u32 {
  let order: u32 = Order.Equal;
  for (let at = max(leftLength, rightLength); order == Order.Equal && at--;)
    order = orderOf<u32>(at < leftLength ? byteAt(left + at) : 0, at < rightLength ? byteAt(right + at) : 0);
  return order;
}

export function compareLongMasks(step: Step, rows: u64): u64 {
  const cell = step.cell;
  const constant = step.first.start(0);
  let trueRows: u64 = 0;
  for (; rows; rows &= rows - 1) {
    const row = rowAt(lowestRow(rows));
    const bits = maskBits(cell.address(row));
    const order = orderOfLong(bits, (areaOf(row) + 7) >> 3, constant, step.first.end(0) - constant);
    trueRows |= rowIfAccepted(step, order, rows);
  }
  return trueRows;
}

/** Compares bytewise. Returns 0 if either text is empty. */
@inline
function orderOfTexts(left: usize, leftLength: usize, right: usize, rightLength: usize): u32 {
  const shared = min(leftLength, rightLength);
  for (let offset: usize = 0; offset < shared; offset += 16) {
    const different = bitsOf(i8x16.ne(v128.load(left + offset), v128.load(right + offset)));
    const at = offset + ctz(different);
    if (different && at < shared) return orderOf<u32>(byteAt(left + at), byteAt(right + at));
  }
  return shared ? orderOf<usize>(leftLength, rightLength) : 0;
}

/** For `==`. Nothing branches on a text of up to sixteen bytes. */
function findEqualTexts(step: Step, rows: u64): u64 {
  const lefts = step.first.values;
  const leftStride = step.first.stride;
  const rights = step.second.values;
  const rightStride = step.second.stride;
  let trueRows: u64 = 0;
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const left = load<usize>(lefts + index * leftStride);
    const length = load<usize>(lefts + index * leftStride, 4) - left;
    const right = load<usize>(rights + index * rightStride);
    const isAsLong = load<usize>(rights + index * rightStride, 4) - right == length;
    let isSame = length - 1 < <usize>ctz(~bitsOf(i8x16.eq(v128.load(left), v128.load(right))));
    if (length > 16) isSame = isAsLong && sameBytes(left, right, length);
    trueRows |= (<u64>((<u32>isSame) & (<u32>isAsLong))) << index;
  }
  return trueRows;
}

export function compareTexts(step: Step, rows: u64): u64 {
  if (step.orders == Order.Equal) return findEqualTexts(step, rows);
  let trueRows: u64 = 0;
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const left = step.first.start(index);
    const right = step.second.start(index);
    const order = orderOfTexts(left, step.first.end(index) - left, right, step.second.end(index) - right);
    trueRows |= rowIfAccepted(step, order, rows);
  }
  return trueRows;
}

function isInWord(at: usize): bool {
  return isNameByte(byteAt(at)) || byteAt(at) >= 0x80;
}

function hasWord(start: usize, end: usize, word: usize, length: usize, mayBePart: bool): bool {
  for (let window = start; window + length <= end; window += 16) {
    const firsts = matches(v128.load(window), byteAt(word));
    const lasts = matches(v128.load(window + length - 1), byteAt(word + length - 1));
    for (let found = bitsOf(v128.and(firsts, lasts)); found; found &= found - 1) {
      const at = window + ctz(found);
      if (at + length > end) return false;
      const isWhole = (at == start || !isInWord(at - 1)) && (at + length == end || !isInWord(at + length));
      if ((isWhole || mayBePart) && orderOfTexts(at, length, word, length) == Order.Equal) return true;
    }
  }
  return false;
}

/** For `Op.Has` and `Op.Contains`. No text has the empty word. */
export function findWords(step: Step, rows: u64): u64 {
  const mayBePart = step.op == Op.Contains;
  let trueRows: u64 = 0;
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const word = step.second.start(index);
    const length = step.second.end(index) - word;
    if (length)
      trueRows |= (<u64>hasWord(step.first.start(index), step.first.end(index), word, length, mayBePart)) << index;
  }
  return trueRows;
}
