import { NULL_LENGTH } from '../../assembly/abi.js';

/** Walks the rows of `Output.Values`. Call `nextRow`, then `nextCell` once for each cell of the plan. */
export class ValuesReader {
  readonly bytes: Buffer;
  readonly view: DataView;
  /** Where the current cell's bytes start and end. */
  start = 0;
  end = 0;

  constructor(output: Uint8Array) {
    this.bytes = Buffer.from(output.buffer, output.byteOffset, output.length);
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
    return this.bytes.toString('utf8', this.start, this.end);
  }

  count(): number {
    return this.bytes.readUInt32LE(this.start);
  }

  u64(): bigint {
    return this.bytes.readBigUInt64LE(this.start);
  }
}
