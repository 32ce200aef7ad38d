// Reads Parquet's RLE/bit-packing hybrid, the encoding of levels, booleans and dictionary indices.

import { readVarInt } from 'hyparquet/src/thrift.js';
import type { BufferPool } from './buffer-pool.js';
import { check } from './errors.js';
import { type PageBytes, TOO_FEW_VALUES } from './page-bytes.js';

/** A run's varint header and, for an RLE run, its value. */
const MAX_HEADER_BYTES = 5 + 4;

/** Fills `target` from `from` to `to` with bit-packed values, the first of which starts `bit` bits past the offset. */
function unpackBits(
  { bytes, view, offset: at }: PageBytes,
  bit: number,
  bitWidth: number,
  target: Int32Array,
  from: number,
  to: number,
): void {
  const mask = bitWidth === 32 ? -1 : (1 << bitWidth) - 1;
  // The fast loop needs four readable bytes, and a value that fits in them at any bit offset.
  for (const lastWord = bitWidth > 25 ? -1 : bytes.length - 4; from < to && at <= lastWord; from++) {
    target[from] = (view.getInt32(at, true) >>> bit) & mask;
    at += (bit + bitWidth) >> 3;
    bit = (bit + bitWidth) & 7;
  }
  for (; from < to; from++) {
    target[from] = (bytes.readUIntLE(at, (bit + bitWidth + 7) >> 3) / (1 << bit)) & mask;
    at += (bit + bitWidth) >> 3;
    bit = (bit + bitWidth) & 7;
  }
}

export class HybridReader {
  readonly #source: PageBytes;
  readonly #bitWidth: number;
  #runLeft: number;
  #isBitPacked = true;
  #value = 0;
  /** How many bits of the source's next byte have been consumed. */
  #bit = 0;

  /** The first `packed` values are bit-packed with no run header, as PLAIN booleans are. */
  constructor(source: PageBytes, bitWidth: number, packed = 0) {
    check(bitWidth <= 32, 'a page has an impossible bit width');
    this.#source = source;
    this.#bitWidth = bitWidth;
    this.#runLeft = packed;
  }

  read(count: number, pool: BufferPool): Int32Array {
    const values = pool.acquireInt32(count);
    if (!this.#bitWidth) return values.fill(0);
    for (let done = 0; done < count; ) {
      if (!this.#runLeft) this.#startRun();
      const end = Math.min(done + this.#runLeft, count);
      if (this.#isBitPacked) this.#unpack(values, done, end);
      else values.fill(this.#value, done, end);
      this.#runLeft -= end - done;
      done = end;
    }
    return values;
  }

  /** Skips the next `count` values if they lie in one RLE run of `value`, and returns whether it did. */
  skipRun(value: number, count: number): boolean {
    if (!this.#runLeft) this.#startRun();
    const isRun = !this.#isBitPacked && this.#value === value && this.#runLeft >= count;
    if (isRun) this.#runLeft -= count;
    return isRun;
  }

  #startRun(): void {
    const source = this.#source;
    source.ensure(MAX_HEADER_BYTES);
    const header = readVarInt(source);
    this.#isBitPacked = (header & 1) === 1;
    this.#runLeft = (header >>> 1) * (this.#isBitPacked ? 8 : 1);
    if (this.#isBitPacked) return;
    const valueBytes = (this.#bitWidth + 7) >> 3;
    this.#value = source.bytes.readUIntLE(source.offset, valueBytes);
    source.offset += valueBytes;
  }

  #unpack(values: Int32Array, from: number, to: number): void {
    const source = this.#source;
    const bits = this.#bit + (to - from) * this.#bitWidth;
    const length = Math.ceil(bits / 8);
    source.ensure(length);
    check(source.offset + length <= source.bytes.length, TOO_FEW_VALUES);
    unpackBits(source, this.#bit, this.#bitWidth, values, from, to);
    source.offset += Math.floor(bits / 8);
    this.#bit = bits % 8;
  }
}
