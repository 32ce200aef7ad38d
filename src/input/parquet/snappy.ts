// Snappy's raw format. The Parquet module decodes its elements.

import { readVarInt } from 'hyparquet/src/thrift.js';
import { viewOf } from '../../parquet/bytes.js';
import { ParquetInstance } from '../../parquet/instance.js';
import type { Loans } from './buffer-pool.js';
import { check } from './failure.js';
import { BLOCK_BYTES, SMALL_PAGE_BYTES, type StoredBytes } from './page-bytes.js';

const MOST_HEADER_BYTES = 5;
/** Three bytes can stand for 64. */
const MOST_EXPANSION = 22;
/** The format allows more, but compressors keep their literals and the reach of their copies within this. */
const WINDOW = 1 << 16;
const MARGIN = WINDOW + 2 * MOST_HEADER_BYTES;
const DAMAGED = 'a snappy page is damaged';

let decoder: ParquetInstance | undefined;

interface Step {
  /** What was unpacked just before, for copies to reach into. */
  history?: Buffer;
  /** The most bytes that may be made. */
  room: number;
  /** No element is started from here on, in the input and in the bytes made. */
  stopAt: number;
  stopOut: number;
  loans?: Loans;
}

/** Gives the bytes made, after their history, and how much of the input that took. Null if an element does not fit. */
function expand(
  input: Buffer,
  { history, room, stopAt, stopOut, loans }: Step,
): { output: Buffer; consumed: number } | null {
  if (!decoder || decoder.isBloated) decoder = new ParquetInstance();
  const kept = history?.length ?? 0;
  const at = decoder.load(0, input);
  const first = decoder.exports.reserve(1, kept + room);
  const out = first + kept;
  if (history) decoder.view(first, kept).set(history);
  const places = decoder.exports.unsnappy(at, at + stopAt, at + input.length, first, out, out + stopOut, out + room);
  if (places === -1n) return null;
  const made = decoder.view(first, (Number(places >> 32n) - first) >>> 0);
  const output = loans?.borrow(made.length) ?? Buffer.allocUnsafeSlow(made.length);
  output.set(made);
  return { output, consumed: (Number(places & 0xffff_ffffn) - at) >>> 0 };
}

/** Where the first element is. */
function readHeader(head: Buffer, storedLength: number, length: number): number {
  const header = { view: viewOf(head), offset: 0 };
  check(length <= storedLength * MOST_EXPANSION && readVarInt(header) === length, DAMAGED);
  return header.offset;
}

export function unsnappy(input: Buffer, length: number, loans?: Loans): Buffer {
  const elements = input.subarray(readHeader(input, input.length, length));
  const step = expand(elements, { room: length, stopAt: elements.length, stopOut: length, loans });
  check(step?.consumed === elements.length && step.output.length === length, DAMAGED);
  return step.output;
}

/** A large page comes in blocks, for as long as its elements keep within `WINDOW`. */
export function* unsnappyBlocks(stored: StoredBytes, length: number): Generator<Buffer, undefined> {
  let made = 0;
  if (length > SMALL_PAGE_BYTES) {
    let history: Buffer = Buffer.alloc(0);
    for (let at = readHeader(stored.read(0, MOST_HEADER_BYTES), stored.length, length); ; ) {
      const input = stored.read(at, BLOCK_BYTES);
      const stopAt = input.length - (at + input.length < stored.length ? MARGIN : 0);
      const step = expand(input, { history, room: BLOCK_BYTES, stopAt, stopOut: BLOCK_BYTES - MARGIN });
      if (!step) break;
      yield step.output.subarray(history.length);
      made += step.output.length - history.length;
      at += step.consumed;
      if (at === stored.length) return;
      history = step.output.subarray(-WINDOW);
    }
  }
  yield unsnappy(stored.read(0, stored.length), length, stored.loans).subarray(made);
}
