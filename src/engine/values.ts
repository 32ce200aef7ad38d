import { NULL_LENGTH } from '../../assembly/abi.js';
import type { Storage } from '../schema/columns.js';
import { fromUtf8 } from './utf8.js';

/** Walks the rows of `Output.Values`. Call `nextRow`, then `nextCell` once for each cell of the plan. */
export class ValuesReader {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  /** Where the current cell's bytes start and end. */
  start = 0;
  end = 0;

  constructor(output: Uint8Array) {
    this.bytes = output;
    this.view = new DataView(output.buffer, output.byteOffset, output.length);
  }

  get hasRow(): boolean {
    return this.end < this.bytes.length;
  }

  /** Returns the number of the row's record, from 0 at the start of the chunk. */
  nextRow(): number {
    this.end += 4;
    return this.view.getUint32(this.end - 4, true);
  }

  /** Returns whether the cell has a value. */
  nextCell(): boolean {
    const length = this.view.getInt32(this.end, true);
    this.start = this.end + 4;
    this.end = this.start + Math.max(length, 0);
    return length !== NULL_LENGTH;
  }

  text(): string {
    return fromUtf8(this.bytes.subarray(this.start, this.end));
  }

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
        return this.bytes[this.start] === 1;
      case 'hex':
        return BigInt(this.text());
      case 'text':
        return this.text();
    }
  }
}
