// Decompresses snappy pages, whole or in blocks. The Parquet module decodes the elements.

import { readVarInt } from 'hyparquet/src/thrift.js';
import { viewOf } from '../../io/byte-builder.js';
import { ParquetInstance } from '../../parquet/instance.js';
import type { BufferPool } from './buffer-pool.js';
import { check } from './errors.js';
import { BLOCK_BYTES, type CompressedBytes, SMALL_PAGE_BYTES } from './page-bytes.js';

const MAX_HEADER_BYTES = 5;
/** A three-byte copy element yields at most 64 bytes. */
const MAX_RATIO = 22;
/** Compressors keep literal lengths and copy offsets within this, though the format allows more. */
const WINDOW_BYTES = 1 << 16;
const MARGIN_BYTES = WINDOW_BYTES + 2 * MAX_HEADER_BYTES;
const DAMAGED = 'a snappy page is damaged';

let decoder: ParquetInstance | undefined;

interface Step {
  /** The output just before this step's, which copies may refer to. */
  history?: Buffer;
  /** The most bytes that the step may produce. */
  capacity: number;
  /** No element is started at or after these offsets in the input and in the output. */
  stopAt: number;
  stopOut: number;
  pool?: BufferPool;
}

/** The output starts with the history. Returns null if an element is out of bounds. */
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

/** Checks the uncompressed length that starts the stream, and returns the offset of the first element. */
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

/** Yields a large page in blocks. If an element exceeds `WINDOW_BYTES`, the page is decompressed whole after all. */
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
