// Writes `Output.Values`. Rows are gathered in columns that stay in the cache, and then packed into a batch.

import { Input, Needs, Output } from '../abi';
import { rowAt } from '../core/block';
import { allocateZeroed, Buffer, output } from '../core/buffers';
import { Cell, CELL_BYTES, needsMetBy } from '../core/cell';
import { plan } from '../core/plan';
import { Row } from '../core/row';
import { firstRows } from '../core/step';
import { ALIGNMENT, BatchWord, ColumnWord, HEAD_BYTES, HEAD_BYTES_PER_COLUMN, TAIL_BYTES } from './batch-layout';
import { Column, WRITTEN_ROWS } from './column';

/**
 * A batch ends once its values pass a size, and a little more for each column. Parquet's encoder copies a batch twice
 * more, which must fit in the cache too, while Arrow's readers pay for each batch.
 */
const BATCH_BYTES: usize = 192 << 10;
const ARROW_BATCH_BYTES: usize = 512 << 10;
const BATCH_BYTES_PER_COLUMN: usize = 2 << 10;

/** The address of each `Column`. A column keeps its buffers for later batches and plans. */
const columns = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
let columnCount: u32 = 0;
/** The rows of the open batch, or 0 if none is open, and its offset in the output. */
let rows: u32 = 0;
let batchOffset: usize = 0;


@inline
function columnAt(index: u32): Column {
  return load<Column>(columns.start + 4 * index);
}

function addColumn(): void {
  const column = allocateZeroed<Column>();
  column.validity = allocateZeroed<Buffer>();
  column.offsets = allocateZeroed<Buffer>();
  column.values = allocateZeroed<Buffer>();
  columns.reserve(4);
  store<Column>(columns.take(4), column);
}

function headBytes(): usize {
  return HEAD_BYTES + HEAD_BYTES_PER_COLUMN * columnCount;
}

function openBatch(): void {
  columnCount = <u32>((plan.cellsEnd - plan.cells) / CELL_BYTES) + <u32>(plan.input == Input.Cells);
  while (columns.used < 4 * columnCount) addColumn();
  for (let index: u32 = 0; index < columnCount; index++) columnAt(index).clear();
  rows = 0;
  batchOffset = output.used;
  output.reserve(headBytes());
  memory.fill(output.take(headBytes()), 0, headBytes());
}

function bodyLength(): usize {
  return output.used - batchOffset - headBytes();
}

function setWord(word: u32, value: usize): void {
  store<usize>(output.start + batchOffset + 4 * word, value);
}

function padBody(): void {
  store<u64>(output.next, 0);
  output.take((0 - bodyLength()) & (ALIGNMENT - 1));
}

function packBuffer(word: u32, buffer: Buffer): void {
  setWord(word, bodyLength());
  setWord(word + 1, buffer.used);
  output.reserve(buffer.used);
  memory.copy(output.take(buffer.used), buffer.start, buffer.used);
  padBody();
}

/** Ends the open batch, if there is one. */
export function closeBatch(): void {
  if (!rows || !output.used || (plan.output != Output.Values && plan.output != Output.ValuesAndPlanes)) return;
  setWord(BatchWord.Rows, rows);
  setWord(BatchWord.Columns, columnCount);
  setWord(BatchWord.PlanesLength, bodyLength());
  padBody();
  for (let index: u32 = 0; index < columnCount; index++) {
    const column = columnAt(index);
    const first = BatchWord.End + index * ColumnWord.End;
    setWord(first + ColumnWord.BitWidth, column.bitWidth);
    setWord(first + ColumnWord.Nulls, column.nulls);
    if (!column.nulls) column.validity.clear();
    packBuffer(first + ColumnWord.Validity, column.validity);
    packBuffer(first + ColumnWord.Offsets, column.offsets);
    packBuffer(first + ColumnWord.Values, column.values);
  }
  setWord(BatchWord.BodyLength, bodyLength());
  store<u32>(output.take(TAIL_BYTES), 0);
  rows = 0;
}

function isBatchFull(): bool {
  let bytes: usize = 0;
  for (let index: u32 = 0; index < columnCount; index++)
    bytes += columnAt(index).values.used + columnAt(index).offsets.used;
  const limit = plan.output == Output.Values ? BATCH_BYTES : ARROW_BATCH_BYTES;
  return bytes >= limit + BATCH_BYTES_PER_COLUMN * columnCount;
}

/** Adds the block's written rows to a batch, and leaves it open: what is next put in the output is their planes. */
export function addToBatch(blockRows: u32): void {
  let count: u32 = 0;
  let withoutBoard: u64 = 0;
  let withoutLegalBoard: u64 = 0;
  for (let index: u32 = 0; index < blockRows; index++) {
    const row = rowAt(index);
    if (!row.isWritten) continue;
    const met = needsMetBy(row);
    if (met != Needs.LegalBoard) {
      withoutLegalBoard |= (<u64>1) << count;
      withoutBoard |= (<u64>(met == Needs.Nothing)) << count;
    }
    store<Row>(WRITTEN_ROWS + 4 * count++, row);
  }
  if (!count) return;
  if (isBatchFull()) closeBatch();
  // An empty output is that of a new part, whatever a chunk that was given up has left open.
  if (!rows || !output.used) openBatch();
  rows += count;
  let index: u32 = 0;
  for (let at = plan.cells; at < plan.cellsEnd; at += CELL_BYTES) {
    const cell = changetype<Cell>(at);
    const lacking = cell.needs == Needs.LegalBoard ? withoutLegalBoard : cell.needs == Needs.Board ? withoutBoard : 0;
    columnAt(index++).add(cell, count, firstRows(count) ^ lacking);
  }
  if (index < columnCount) columnAt(index).addRecordNumbers(count);
}
