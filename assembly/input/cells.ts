// `Input.Cells`: records whose fields the host has split already, as it does for Parquet.

import { recordAt } from '../core/block';
import { fieldStore } from '../core/buffers';
import { plan } from '../core/plan';
import { FIELD_BYTES, FieldKind, Record } from '../core/record';
import { BLOCK_FIELD_BYTES, cursor } from './cursor';
import { failWithoutBoard, setField, setJsonBoard } from './json/fields';

/** The length of the cell whose bytes are at `start`. A record starts with the bytes of its board's cell. */
@inline
export function cellLengthAt(start: usize): usize {
  return load<u32>(start - 4) >> 1;
}

function readRecord(record: Record): void {
  record.begin(cursor.at + 4, 0);
  // A board that lies inside a nested field has the number after the last field's.
  record.fieldCount = plan.fieldCount;
  record.fields = fieldStore.take((plan.fieldCount + 1) * FIELD_BYTES);
  let hasBoard = true;
  for (let index: u32 = 0; index < plan.cellFieldCount; index++) {
    const field = record.field(load<u32>(plan.cellFields + index * 4));
    const isJson = load<u32>(cursor.at) & 1;
    const start = cursor.at + 4;
    const end = (record.end = start + cellLengthAt(start));
    cursor.at = end + 1;
    if (isJson) setField(field, start, end, false);
    else field.set(FieldKind.Text, start, end);
    if (index) continue;
    if (!isJson) record.setBoardText(start, end);
    else hasBoard = setJsonBoard(record, start, end, false);
  }
  if (!hasBoard) failWithoutBoard(record);
}

export function readCells(): u32 {
  let count: u32 = 0;
  while (cursor.at < cursor.end && count < plan.blockSize && fieldStore.used < BLOCK_FIELD_BYTES)
    readRecord(recordAt(count++));
  return count;
}
