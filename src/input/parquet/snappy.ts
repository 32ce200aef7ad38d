// Snappy's raw format. The Parquet module decodes its elements.

import { readVarInt } from 'hyparquet/src/thrift.js';
import { viewOf } from '../../parquet/bytes.js';
import { ParquetInstance } from '../../parquet/instance.js';
import type { BufferPool } from './buffer-pool.js';
import { check } from './errors.js';
import { BLOCK_BYTES, type CompressedBytes, SMALL_PAGE_BYTES } from './page-bytes.js';

const MAX_HEADER_BYTES = 5;
/** Three bytes can stand for 64. */
const MAX_RATIO = 22;
/** The format allows more, but compressors keep their literals and the reach of their copies within this. */
const WINDOW_BYTES = 1 << 16;
const MARGIN_BYTES = WINDOW_BYTES + 2 * MAX_HEADER_BYTES;
const DAMAGED = 'a snappy page is damaged';

let decoder: ParquetInstance | undefined;

interface Step {
  /** What was unpacked just before, for copies to reach into. */
  history?: Buffer;
  /** The most bytes that may be made. */
  capacity: number;
  /** No element is started from here on, in the input and in the bytes made. */
  stopAt: number;
  stopOut: number;
  pool?: BufferPool;
}

/** Gives the bytes made, after their history, and how much of the input that took. Null if an element does not fit. */
function decodeElements(
  input: Buffer,
  { history, capacity, stopAt, stopOut, pool }: Step,
): { output: Buffer; consumed: number } | null {
  if (!decoder || decoder.isOversized) decoder = new ParquetInstance();
  const historyLength = history?.length ?? 0;
  const at = decoder.copyIn(0, input);
  const first = decoder.exports.reserve(1, historyLength + capacity);
  const out = first + historyLength;
  if (history) decoder.view(first, historyLength).set(history);
  const { snappyUncompress: decode } = decoder.exports;
  const positions = decode(at, at + stopAt, at + input.length, first, out, out + stopOut, out + capacity);
  if (positions === -1n) return null;
  const produced = decoder.view(first, (Number(positions >> 32n) - first) >>> 0);
  const output = pool?.acquire(produced.length) ?? Buffer.allocUnsafeSlow(produced.length);
  output.set(produced);
  return { output, consumed: (Number(positions & 0xffff_ffffn) - at) >>> 0 };
}

/** Where the first element is. */
function readPreamble(head: Buffer, storedLength: number, length: number): number {
  const header = { view: viewOf(head), offset: 0 };
  check(length <= storedLength * MAX_RATIO && readVarInt(header) === length, DAMAGED);
  return header.offset;
}

export function snappyUncompress(input: Buffer, length: number, pool?: BufferPool): Buffer {
  const elements = input.subarray(readPreamble(input, input.length, length));
  const step = decodeElements(elements, { capacity: length, stopAt: elements.length, stopOut: length, pool });
  check(step?.consumed === elements.length && step.output.length === length, DAMAGED);
  return step.output;
}

/** A large page comes in blocks, for as long as its elements keep within `WINDOW`. */
export function* snappyBlocks(stored: CompressedBytes, length: number): Generator<Buffer, undefined> {
  let produced = 0;
  if (length > SMALL_PAGE_BYTES) {
    let history: Buffer = Buffer.alloc(0);
    for (let at = readPreamble(stored.read(0, MAX_HEADER_BYTES), stored.length, length); ; ) {
      const input = stored.read(at, BLOCK_BYTES);
      const stopAt = input.length - (at + input.length < stored.length ? MARGIN_BYTES : 0);
      const stopOut = BLOCK_BYTES - MARGIN_BYTES;
      const step = decodeElements(input, { history, capacity: BLOCK_BYTES, stopAt, stopOut });
      if (!step) break;
      yield step.output.subarray(history.length);
      produced += step.output.length - history.length;
      at += step.consumed;
      if (at === stored.length) return;
      history = step.output.subarray(-WINDOW_BYTES);
    }
  }
  yield snappyUncompress(stored.read(0, stored.length), length, stored.pool).subarray(produced);
}
