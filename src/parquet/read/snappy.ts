// Snappy's raw format. It moves words, not bytes, for speed, and checks every length.

import { readVarInt } from 'hyparquet/src/thrift.js';
import { viewOf } from '../bytes.js';
import { check } from './failure.js';
import { BLOCK_BYTES, SMALL_PAGE_BYTES, type StoredBytes } from './page-bytes.js';

/** Copies move at least this much, and may run over by less. */
const STRIDE = 8;
const LONG_LITERAL = 60;
const SHORT_LITERAL = 256;
/** Three bytes can stand for 64. */
const MOST_EXPANSION = 22;
/** The format allows more, but compressors keep their literals and the reach of their copies within this. */
const WINDOW = 1 << 16;
const MARGIN = WINDOW + 2 * STRIDE;
const DAMAGED = 'a snappy page is damaged';

function move(source: DataView, from: number, target: DataView, to: number, size: number): void {
  target.setInt32(to, source.getInt32(from, true), true);
  target.setInt32((to + 4) | 0, source.getInt32((from + 4) | 0, true), true);
  for (let done = STRIDE; done < size; done += 4) target.setInt32(to + done, source.getInt32(from + done, true), true);
}

/** A place in the input and one in the output. */
interface Places {
  at: number;
  out: number;
}

/** Decodes elements from `start` until either place reaches `stop`. Null if one of them does not fit. */
function expand(input: Buffer, output: Buffer, start: Places, stop: Places): Places | null {
  const source = viewOf(input);
  const target = viewOf(output);
  // With `| 0` the compiler keeps these as integers.
  const end = input.length | 0;
  const room = (output.length - STRIDE) | 0;
  const stopAt = stop.at | 0;
  const stopOut = stop.out | 0;
  let at = start.at | 0;
  let out = start.out | 0;
  while (at < stopAt && out < stopOut) {
    const tag = source.getUint8(at++);
    const kind = tag & 3;
    let size = (tag >> 2) + 1;
    if (kind === 0) {
      if (size > LONG_LITERAL) {
        const sizeBytes = size - LONG_LITERAL;
        size = (input.readUIntLE(at, sizeBytes) + 1) | 0;
        at += sizeBytes;
      }
      if (size <= 0 || size > end - at || size > room - out) return null;
      if (size > SHORT_LITERAL || at + size + STRIDE > end) output.set(input.subarray(at, at + size), out);
      else move(source, at, target, out, size);
      at += size;
    } else {
      let back = source.getUint8(at++);
      if (kind === 1) {
        size = ((tag >> 2) & 7) + 4;
        back |= (tag >> 5) << 8;
      } else if (kind === 2) {
        back |= source.getUint8(at++) << 8;
      } else {
        back = source.getInt32(at - 1, true);
        at += 3;
      }
      if (back <= 0 || back > out) return null;
      const from = out - back;
      if (back < 4) for (let done = 0; done < size; done++) target.setUint8(out + done, target.getUint8(from + done));
      else move(target, from, target, out, size);
    }
    out += size;
  }
  return { at, out };
}

/** Where the first element is. */
function readHeader(head: Buffer, storedLength: number, length: number): number {
  const header = { view: viewOf(head), offset: 0 };
  check(length <= storedLength * MOST_EXPANSION && readVarInt(header) === length, DAMAGED);
  return header.offset;
}

export function unsnappy(input: Buffer, length: number): Buffer {
  const at = readHeader(input, input.length, length);
  const output = Buffer.allocUnsafeSlow(length + STRIDE);
  const end = expand(input, output, { at, out: 0 }, { at: input.length, out: length });
  check(end?.at === input.length && end.out === length, DAMAGED);
  return output.subarray(0, length);
}

/** A large page comes in blocks, for as long as its elements keep within `WINDOW`. */
export function* unsnappyBlocks(stored: StoredBytes, length: number): Generator<Buffer, undefined> {
  let made = 0;
  if (length > SMALL_PAGE_BYTES) {
    let history: Buffer = Buffer.alloc(0);
    for (let at = readHeader(stored.read(0, STRIDE), stored.length, length); ; ) {
      const input = stored.read(at, BLOCK_BYTES);
      const output = Buffer.allocUnsafeSlow(BLOCK_BYTES + MARGIN);
      output.set(history);
      const stop = { at: input.length - (at + input.length < stored.length ? MARGIN : 0), out: BLOCK_BYTES };
      const end = expand(input, output, { at: 0, out: history.length }, stop);
      if (!end) break;
      yield output.subarray(history.length, end.out);
      made += end.out - history.length;
      at += end.at;
      if (at === stored.length) return;
      history = output.subarray(Math.max(end.out - WINDOW, 0), end.out);
    }
  }
  yield unsnappy(stored.read(0, stored.length), length).subarray(made);
}
