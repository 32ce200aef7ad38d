// What the host asked for. `loadPlan` reads the encoding that src/engine/plan.ts writes.

import { Column, Comparison, Input, Option, Output, Plane, Rules } from '../abi';
import { Want } from './analysis';
import { Buffer } from './buffers';
import { Cell, CELL_BYTES, describeCell, wantsOf } from './cell';
import { BLOCK } from './record';

/** A length and its bytes, padded to four. Texts in a list follow one another. */
@unmanaged
@final
export class Text {
  length: u32;


  @inline get start(): usize {
    return changetype<usize>(this) + 4;
  }


  @inline get end(): usize {
    return this.start + this.length;
  }


  @inline get next(): Text {
    return changetype<Text>((this.end + 3) & ~3);
  }
}


@unmanaged
@final
export class Test {
  cell: Cell;
  comparison: Comparison;
  valueCount: u32;
  values: Text;
  next: Test | null;
}


@unmanaged
@final
class Plan {
  rules: Rules;
  input: Input;
  output: Output;
  options: u32;
  inputDelimiter: u32;
  outputDelimiter: u32;
  fieldCount: u32;
  boardField: u32;
  /** The size of the planes, and of the heat map. */
  width: u32;
  height: u32;
  heatWidth: u32;
  heatHeight: u32;
  safeShift: u32;
  file: Text;
  /** JSON: a key for each field, and the keys that lead to the board. */
  keys: Text;
  pathLength: u32;
  path: Text;
  planeCount: u32;
  planes: usize;
  cells: usize;
  cellsEnd: usize;
  tests: Test | null;

  wants: u32;
  wantsBoardText: bool;
  isSliced: bool;
  /** The most that a row can take, apart from what grows with its record's text. */
  rowBytes: usize;
  blockSize: u32;


  @inline has(option: Option): bool {
    return (this.options & option) != 0;
  }
}

export const plan = changetype<Plan>(memory.data(offsetof<Plan>(), 4));
export const encodedPlan = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
const parts = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));

const BLOCK_OUTPUT_BYTES: usize = 8 << 20;
/** Escaping a byte for JSON makes at most this many. */
export const ESCAPED_BYTES: usize = 6;

let cursor: usize = 0;

function readNumber(): u32 {
  cursor += 4;
  return load<u32>(cursor - 4);
}

function readTexts(count: u32): Text {
  const first = changetype<Text>(cursor);
  for (; count; count--) cursor = changetype<usize>(changetype<Text>(cursor).next);
  return first;
}

function readCell(): Cell {
  const cell = changetype<Cell>(parts.take(CELL_BYTES));
  const column = <Column>readNumber();
  describeCell(cell, column, readNumber());
  const name = readTexts(1);
  cell.nameStart = name.start;
  cell.nameEnd = name.end;
  plan.wants |= wantsOf(column);
  if (column == Column.Board) plan.wantsBoardText = true;
  plan.rowBytes += 64 + name.length * ESCAPED_BYTES;
  return cell;
}

function readTests(): void {
  plan.tests = null;
  for (let count = readNumber(); count; count--) {
    const test = changetype<Test>(parts.take(offsetof<Test>()));
    test.cell = readCell();
    test.comparison = <Comparison>readNumber();
    test.valueCount = readNumber();
    test.values = readTexts(test.valueCount);
    test.next = plan.tests;
    plan.tests = test;
  }
}

function readPlanes(): void {
  plan.planeCount = readNumber();
  plan.planes = cursor;
  for (let index: u32 = 0; index < plan.planeCount; index++) {
    if (readNumber() != Plane.Pieces) plan.wants |= Want.Counts;
    plan.rowBytes += (plan.rules == Rules.ChessCover ? 5 : 14) * plan.width * plan.height;
  }
}

export function loadPlan(): void {
  cursor = encodedPlan.start;
  parts.clear();
  // Each cell or test takes at least twelve bytes of the encoding.
  parts.reserve((encodedPlan.used / 12) * (CELL_BYTES + offsetof<Test>()));
  const settingBytes = offsetof<Plan>('file');
  memory.copy(changetype<usize>(plan), cursor, settingBytes);
  cursor += settingBytes;

  plan.file = readTexts(1);
  plan.keys = readTexts(readNumber());
  plan.pathLength = readNumber();
  plan.path = readTexts(plan.pathLength);

  plan.wants = plan.has(Option.Report) ? Want.Safe | Want.Maps | Want.Status : 0;
  if (plan.output == Output.Judge) plan.wants |= plan.rules == Rules.ChessCover ? Want.Safe : Want.Status;
  plan.wantsBoardText = false;
  plan.rowBytes = 2048 + plan.file.length * ESCAPED_BYTES;
  readPlanes();
  plan.cells = parts.next;
  for (let count = readNumber(); count; count--) readCell();
  plan.cellsEnd = parts.next;
  readTests();

  const needsSquares = plan.wantsBoardText || plan.planeCount != 0;
  plan.isSliced = plan.input == Input.Uva && plan.wants == Want.Status && !needsSquares;
  plan.blockSize = max<u32>(1, min<u32>(BLOCK, <u32>(BLOCK_OUTPUT_BYTES / plan.rowBytes)));
}
