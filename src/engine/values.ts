import type { Storage } from '../schema/columns.js';
import { type BatchColumn, batchesIn, type ColumnBatch } from './batches.js';
import { fromUtf8 } from './utf8.js';

/** Reads the core's typed cells, one after another. */
export abstract class CellReader {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  /** Where the current cell's bytes start and end. */
  start = 0;
  end = 0;

  constructor(output: Uint8Array) {
    this.bytes = output;
    this.view = new DataView(output.buffer, output.byteOffset, output.length);
  }

  /** Returns whether the cell has a value. */
  abstract nextCell(): boolean;

  text(): string {
    return fromUtf8(this.bytes.subarray(this.start, this.end));
  }

  protected abstract truth(): boolean;

  /** Moves to the next cell, and returns its value. Masks are `bigint`. */
  nextValue(storage: Storage): string | number | bigint | boolean | null {
    return this.nextCell() ? this.value(storage) : null;
  }

  /** The value of the current cell, which must have one. */
  value(storage: Storage): string | number | bigint | boolean {
    switch (storage) {
      case 'u32':
        return this.view.getUint32(this.start, true);
      case 'i32':
        return this.view.getInt32(this.start, true);
      case 'f64':
        return this.view.getFloat64(this.start, true);
      case 'i64':
        return Number(this.view.getBigInt64(this.start, true));
      case 'u64':
        return this.view.getBigUint64(this.start, true);
      case 'bool':
        return this.truth();
      case 'hex':
        return BigInt(this.text());
      case 'text':
        return this.text();
    }
  }
}

/** Walks the rows of `Output.Values`. Call `nextRow`, then `nextCell` once for each cell of the plan. */
export class ValuesReader extends CellReader {
  /** The batch of the current row, and those after it. */
  readonly #batches = [...batchesIn(this.bytes)];
  #row = -1;
  #nextColumn = 0;

  get hasRow(): boolean {
    return this.#batches.length > 1 || this.#row + 1 < (this.#batches[0]?.rows ?? 0);
  }

  nextRow(): void {
    this.#nextColumn = 0;
    if (++this.#row !== this.#batches[0]?.rows) return;
    this.#batches.shift();
    this.#row = 0;
  }

  #bit(byte: number): boolean {
    return Boolean(((this.bytes[byte] as number) >> (this.#row & 7)) & 1);
  }

  nextCell(): boolean {
    const { columns, body } = this.#batches[0] as ColumnBatch;
    const { bitWidth, nulls, validity, offsets, values } = columns[this.#nextColumn++] as BatchColumn;
    const base = body.byteOffset - this.bytes.byteOffset;
    const startOf = (row: number): number =>
      bitWidth ? (row * bitWidth) >> 3 : this.view.getInt32(base + offsets.offset + 4 * row, true);
    this.start = base + values.offset + startOf(this.#row);
    this.end = base + values.offset + startOf(this.#row + 1);
    return !nulls || this.#bit(base + validity.offset + (this.#row >> 3));
  }

  protected truth(): boolean {
    return this.#bit(this.start);
  }
}
