// `--where`. A value of no bytes is the empty value; counts and masks are little-endian numbers of any length, and
// other numbers are f64s.

import { CellType, Comparison } from '../abi';
import { byteAt, sameBytes } from '../core/bytes';
import { reachOf, wordLength } from '../core/cell';
import { plan, Test, Text } from '../core/plan';
import { Row } from '../core/row';
import { areaOf, indexOf, maskBits } from './cells';

enum Kind {
  Text,
  Unsigned,
  Float,
}

const INDEX = memory.data(8, 8);

function compareNumbers(bytes: usize, length: u32, value: Text, kind: Kind): i32 {
  if (kind == Kind.Float)
    return <i32>(load<f64>(bytes) > load<f64>(value.start)) - <i32>(load<f64>(bytes) < load<f64>(value.start));
  for (let at = max(length, value.length); at--;) {
    const difference =
      <i32>(at < length ? byteAt(bytes + at) : 0) - <i32>(at < value.length ? byteAt(value.start + at) : 0);
    if (difference) return difference;
  }
  return 0;
}

function compare(test: Test, bytes: usize, length: u32, kind: Kind): bool {
  const comparison = test.comparison;
  if (comparison == Comparison.Equal || comparison == Comparison.NotEqual) {
    let isListed = false;
    for (let left = test.valueCount, value = test.values; left && !isListed; left--, value = value.next) {
      if (kind != Kind.Text && length && value.length) isListed = compareNumbers(bytes, length, value, kind) == 0;
      else isListed = length == value.length && sameBytes(bytes, value.start, length);
    }
    return isListed == (comparison == Comparison.Equal);
  }
  if (!length) return false;
  const order = compareNumbers(bytes, length, test.values, kind);
  if (comparison == Comparison.Less) return order < 0;
  if (comparison == Comparison.LessOrEqual) return order <= 0;
  return comparison == Comparison.Greater ? order > 0 : order >= 0;
}

function passes(test: Test, row: Row): bool {
  const cell = test.cell;
  const address = cell.address(row);
  if (!cell.isWithin(reachOf(row))) return compare(test, 0, 0, Kind.Text);
  switch (cell.type) {
    case CellType.Count:
      return compare(test, address, 4, Kind.Unsigned);
    case CellType.Whole:
    case CellType.Decimal:
      return compare(test, address, isNaN(load<f64>(address)) ? 0 : 8, Kind.Float);
    case CellType.Mask:
      return compare(test, maskBits(address), (areaOf(row) + 7) >> 3, Kind.Unsigned);
    case CellType.Key:
      return compare(test, address, 8, Kind.Unsigned);
    case CellType.Word:
      return compare(test, cell.word(row), <u32>wordLength(cell.word(row)), Kind.Text);
    case CellType.Span:
      return compare(test, load<usize>(address), load<u32>(address, 4) - load<u32>(address), Kind.Text);
    case CellType.Index:
      store<u64>(INDEX, indexOf(row));
      return compare(test, INDEX, 8, Kind.Unsigned);
    case CellType.File:
      return compare(test, plan.file.start, plan.file.length, Kind.Text);
    default:
      return unreachable();
  }
}

export function passesAllTests(row: Row): bool {
  let test = plan.tests;
  while (test && passes(test, row)) test = test.next;
  return test == null;
}
