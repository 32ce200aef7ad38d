// What the host asked for. `loadPlan` reads the encoding that src/engine/plan.ts writes.

import { CellType, Comparison, Input, Moves, Needs, Option, Output, Rules, Side, Want } from '../abi';
import { BLOCK } from './block';
import { Buffer } from './buffers';
import { Cell, CELL_BYTES } from './cell';
import { MOVE_LIST_BYTES } from './moves';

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
  /** The first fields are a table's columns or a record's keys. The rest may be paths into those, or EPD opcodes. */
  columnCount: u32;
  boardField: u32;
  side: Side;
  sideField: u32;
  /** How many JSON objects are open around the array of records. */
  wrapperDepth: u32;
  /** How many of the fields that are paths can lie one inside another. */
  pathOverlap: u32;
  moves: Moves;
  movesField: u32;
  firstPly: u32;
  lastPly: u32;
  /** The size of the planes, and of the heat map. */
  width: u32;
  height: u32;
  heatWidth: u32;
  heatHeight: u32;
  safeShift: u32;
  sampleSeed: u32;
  /** The highest 32-bit hash that the sample keeps. */
  sampleBound: u32;
  /** Bits of `Want`. */
  wants: u32;
  /** How many layers the planes make together. */
  layerCount: u32;
  file: Text;
  /** A key for each field, and the keys that lead to the board. */
  keys: Text;
  pathLength: u32;
  path: Text;
  planeCount: u32;
  /** A `Plane` for each, and a cell that says what it needs and where its mask is. */
  planes: usize;
  planeCells: usize;
  cells: usize;
  cellsEnd: usize;
  tests: Test | null;

  areKeysIndexed: bool;
  wantsBoardText: bool;
  wantsComment: bool;
  /** The bits of `Want` from `Ply` on. */
  gameWants: u32;
  /** Those that `addDetails` sees to. */
  detailWants: u32;
  isOriented: bool;
  hasNumberCells: bool;
  isSliced: bool;
  /** The most that a row can take, apart from what grows with its record's text. */
  rowBytes: usize;
  /** How much of that is planes. */
  planeBytes: usize;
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
  cell.type = <CellType>readNumber();
  cell.place = readNumber();
  cell.needs = <Needs>readNumber();
  cell.firstWord = readNumber();
  const name = readTexts(1);
  cell.nameStart = name.start;
  cell.nameEnd = name.end;
  if (cell.type > CellType.Field) plan.hasNumberCells = true;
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
  cursor += plan.planeCount * 4;
  plan.planeCells = parts.next;
  for (let count = plan.planeCount; count; count--) readCell();
  plan.planeBytes = plan.layerCount * plan.width * plan.height;
  plan.rowBytes += plan.planeBytes;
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
  plan.areKeysIndexed = false;
  plan.pathLength = readNumber();
  plan.path = readTexts(plan.pathLength);

  // The readers and the replay of games make the texts, and the solvers all the rest.
  plan.wantsBoardText = (plan.wants & Want.BoardText) != 0;
  plan.wantsComment = (plan.wants & Want.Comment) != 0;
  plan.gameWants = plan.wants & -Want.Ply;
  plan.detailWants = plan.wants & ((Want.Ply - Want.Key) | Want.MoveIndex);
  plan.isOriented = (plan.wants & Want.Side) != 0 || plan.has(Option.MoverView);
  plan.wants &= Want.BoardText - 1;
  plan.rowBytes = 2048 + plan.file.length * ESCAPED_BYTES;
  if (plan.detailWants & Want.LegalMoves) plan.rowBytes += MOVE_LIST_BYTES;
  plan.hasNumberCells = false;
  readPlanes();
  plan.cells = parts.next;
  for (let count = readNumber(); count; count--) readCell();
  plan.cellsEnd = parts.next;
  readTests();

  const needsSquares = plan.wantsBoardText || plan.planeCount != 0 || plan.detailWants != 0 || plan.isOriented;
  plan.isSliced = plan.input == Input.Uva && plan.wants == Want.Status && !needsSquares;
  plan.blockSize = max<u32>(1, min<u32>(BLOCK, <u32>(BLOCK_OUTPUT_BYTES / plan.rowBytes)));
}
