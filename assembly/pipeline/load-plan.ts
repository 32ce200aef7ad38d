// Loads the memory image that src/engine/plan.ts writes: a `Plan`, and then all that it points to.

import { CellType, Input, isField, isNumberField, LEGAL_MOVES_BYTES, Op, Output, Want } from '../abi';
import { BLOCK_SIZE, SLOT_BYTES } from '../core/block';
import { Buffer } from '../core/buffers';
import { Cell, CELL_BYTES } from '../core/cell';
import { plan, Plan, Text } from '../core/plan';
import { Step, STEP_BYTES } from '../core/step';
import { ESCAPED_BYTES } from '../output/utf8';

const image = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
/** The values of the steps and of the added columns. */
const valueStore = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));

const BLOCK_OUTPUT_BYTES: usize = 8 << 20;

/** Returns where the host is to put the image, before it calls `loadPlan`. */
export function reservePlan(length: usize): usize {
  image.clear();
  image.reserve(length);
  return image.start;
}

/** Turns each pointer of the image from an offset into an address. */
function relocate(base: usize): void {
  const header = changetype<Plan>(base);
  for (let index: u32 = 0; index < header.relocationCount; index++) {
    const pointer = base + load<usize>(base + header.relocations + index * 4);
    store<usize>(pointer, load<usize>(pointer) + base);
  }
}

function allocateValues(): void {
  let bytesPerRow: u64 = 0;
  for (let at = plan.steps; at < plan.stepsEnd; at += STEP_BYTES) bytesPerRow += changetype<Step>(at).stride;
  for (let at = plan.planeCells; at < plan.cellsEnd; at += CELL_BYTES)
    if (changetype<Cell>(at).step) bytesPerRow += SLOT_BYTES;
  valueStore.clear();
  valueStore.reserve(bytesPerRow * BLOCK_SIZE);
  for (let at = plan.steps; at < plan.stepsEnd; at += STEP_BYTES) {
    const step = changetype<Step>(at);
    if (!step.values) step.values = valueStore.take(step.stride * BLOCK_SIZE);
  }
}

function findLongestConstant(): usize {
  let longest: usize = 0;
  for (let at = plan.steps; at < plan.stepsEnd; at += STEP_BYTES) {
    const step = changetype<Step>(at);
    if (step.op == Op.TextConstant) longest = max(longest, step.end(0) - step.start(0));
  }
  return longest;
}

/** `ever` carries its value from block to block in the margin, so it needs one. */
function planMargins(): void {
  for (let at = plan.steps; at < plan.stepsEnd; at += STEP_BYTES)
    if (changetype<Step>(at).op == Op.Ever) plan.readsWholeGames = true;
  plan.pliesBefore = max(plan.pliesBefore, <u32>plan.readsWholeGames);
}

/** An added text may be any of the constants, the longest of which has `constantBytes`. */
function prepareCell(cell: Cell, constantBytes: usize): void {
  cell.hasPlainName = changetype<Text>(cell.nameStart - offsetof<Text>()).isPlain(0x7f);
  if (isNumberField(cell.type)) plan.hasNumberCells = true;
  plan.rowBytes += 64 + (cell.nameEnd - cell.nameStart) * ESCAPED_BYTES;
  if (!cell.step) return;
  plan.hasAdditions = true;
  cell.values = valueStore.take(BLOCK_SIZE * SLOT_BYTES);
  if (cell.type != CellType.Text) return;
  plan.addedTexts++;
  plan.rowBytes += LEGAL_MOVES_BYTES + (plan.file.length + constantBytes) * ESCAPED_BYTES;
}

function writesColumnsBack(): bool {
  const isJson = plan.output == Output.JsonLines && (plan.input == Input.JsonLines || plan.input == Input.JsonArray);
  const isCsv = plan.output == Output.Delimited && plan.input == Input.Csv;
  if (!isJson && !(isCsv && plan.inputDelimiter == plan.outputDelimiter)) return false;
  for (let field: u32 = 0, key = plan.keys; field < plan.columnCount; field++, key = key.next) {
    const at = plan.cells + field * CELL_BYTES;
    const cell = changetype<Cell>(at);
    if (at == plan.cellsEnd || cell.type != CellType.Field || cell.location != field) return false;
    if (isJson && !key.equals(cell.nameStart, cell.nameEnd)) return false;
  }
  return true;
}

function noteReadField(cell: Cell): void {
  if (isField(cell.type)) plan.readFieldCount = max(plan.readFieldCount, cell.location + 1);
}

function planCopies(): void {
  plan.copiedBytes = writesColumnsBack() ? plan.columnCount * CELL_BYTES : 0;
  const named = max(plan.boardField, max(plan.sideField, plan.movesField));
  plan.readFieldCount = plan.shadowedCount ? plan.fieldCount : named + 1;
  for (let at = plan.variantFields.start; at < plan.variantFields.end; at += 4)
    plan.readFieldCount = max(plan.readFieldCount, load<u32>(at) + 1);
  for (let at = plan.steps; at < plan.stepsEnd; at += STEP_BYTES) noteReadField(changetype<Step>(at).cell);
  for (let at = plan.cells + plan.copiedBytes; at < plan.cellsEnd; at += CELL_BYTES)
    noteReadField(changetype<Cell>(at));
}

export function loadPlan(): void {
  relocate(image.start);
  memory.copy(changetype<usize>(plan), image.start, offsetof<Plan>());
  allocateValues();
  plan.planeBytes = plan.layerCount * plan.width * plan.height;
  plan.rowBytes = 2048 + plan.file.length * ESCAPED_BYTES + plan.planeBytes;
  if (plan.wants & Want.LegalMoves) plan.rowBytes += LEGAL_MOVES_BYTES;
  const constantBytes = findLongestConstant();
  for (let at = plan.planeCells; at < plan.cellsEnd; at += CELL_BYTES) prepareCell(changetype<Cell>(at), constantBytes);
  plan.blockSize = max<u32>(1, min<u32>(BLOCK_SIZE, <u32>(BLOCK_OUTPUT_BYTES / plan.rowBytes)));
  planCopies();
  planMargins();
}
