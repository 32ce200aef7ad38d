// The host's side of the WebAssembly module in assembly/parquet/.

import type { PageKind, SortOrder } from '../../assembly/parquet/abi.js';
import { BINARY } from './binary.js';

interface ParquetExports {
  memory: WebAssembly.Memory;
  reserve(slot: number, length: number): number;
  selectCells(cells: number, count: number, indices: number, starts: number, ends: number): number;
  snappyCompress(out: number, start: number, end: number, hasWords: boolean): number;
  snappyUncompress(
    at: number,
    stopAt: number,
    end: number,
    first: number,
    out: number,
    stopOut: number,
    outEnd: number,
  ): bigint;
  beginColumn(column: number, columnCount: number, width: number, order: SortOrder, flags: number): void;
  addColumn(column: number, rows: number, validity: number, offsets: number, values: number): void;
  addCells(column: number, cells: number, count: number, base: number, areCategories: boolean): void;
  finishColumn(column: number): void;
}

/** The module's imports, which assembly/parquet/host.ts documents. */
export interface PageListener {
  onPage(column: number, kind: PageKind, count: number, size: number, start: number, length: number): void;
  onStatistics(column: number, nulls: number, min: number, minLength: number, max: number, maxLength: number): void;
}

const NO_LISTENER: PageListener = { onPage() {}, onStatistics() {} };
const MAX_RETAINED_BYTES = 96 << 20;

let compiled: WebAssembly.Module | undefined;

export class ParquetInstance {
  readonly exports: ParquetExports;

  constructor(listener = NO_LISTENER) {
    const failForMemory = (): never => {
      throw new RangeError('the Parquet module is out of memory');
    };
    compiled ??= new WebAssembly.Module(Buffer.from(BINARY, 'base64'));
    const instance = new WebAssembly.Instance(compiled, { host: { ...listener, failForMemory } });
    this.exports = instance.exports as unknown as ParquetExports;
  }

  /** WebAssembly memory never shrinks, so callers replace an instance that unusually large values have grown. */
  get isOversized(): boolean {
    return this.exports.memory.buffer.byteLength > MAX_RETAINED_BYTES;
  }

  /** The view is valid until the next call into the module. */
  view(address: number, length: number): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, length);
  }

  /** Returns the address of the copy. */
  copyIn(slot: number, bytes: Uint8Array): number {
    const address = this.exports.reserve(slot, bytes.length);
    this.view(address, bytes.length).set(bytes);
    return address;
  }

  int32View(address: number, count: number): Int32Array {
    return new Int32Array(this.exports.memory.buffer, address >>> 0, count);
  }
}
