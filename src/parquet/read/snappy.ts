// Snappy's raw format. It moves words, not bytes, for speed, and checks every length.

import { readVarInt } from 'hyparquet/src/thrift.js';
import { viewOf } from '../bytes.js';
import { check } from './failure.js';

/** Copies move a multiple of this, whatever their length. */
const STRIDE = 8;
const LONG_LITERAL = 60;
const SHORT_LITERAL = 256;
/** Three bytes can stand for 64. */
const MOST_EXPANSION = 22;
const DAMAGED = 'a snappy page is damaged';

function moveStride(source: DataView, from: number, target: DataView, to: number): void {
  target.setInt32(to, source.getInt32(from, true), true);
  target.setInt32(to + 4, source.getInt32(from + 4, true), true);
}

/** Decodes the elements from `at` to the end of the input, and returns how many bytes they make, or -1. */
function expand(input: Buffer, source: DataView, at: number, output: Buffer, target: DataView): number {
  const end = input.length;
  let out = 0;
  while (at < end) {
    const tag = source.getUint8(at++);
    const kind = tag & 3;
    let size = (tag >> 2) + 1;
    if (kind === 0) {
      if (size > LONG_LITERAL) {
        const sizeBytes = size - LONG_LITERAL;
        size = (input.readUIntLE(at, sizeBytes) + 1) | 0;
        at += sizeBytes;
      }
      if (size <= 0 || size > end - at) return -1;
      if (size > SHORT_LITERAL || at + size + STRIDE > end) output.set(input.subarray(at, at + size), out);
      else for (let done = 0; done < size; done += STRIDE) moveStride(source, at + done, target, out + done);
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
      if (back <= 0 || back > out) return -1;
      const from = out - back;
      if (back < 4) for (let done = 0; done < size; done++) target.setUint8(out + done, target.getUint8(from + done));
      else for (let done = 0; done < size; done += STRIDE) moveStride(target, from + done, target, out + done);
    }
    out += size;
  }
  return out;
}

export function unsnappy(input: Buffer, length: number): Buffer {
  const header = { view: viewOf(input), offset: 0 };
  check(length <= input.length * MOST_EXPANSION && readVarInt(header) === length, DAMAGED);
  const output = Buffer.allocUnsafeSlow(length + STRIDE);
  check(expand(input, header.view, header.offset, output, viewOf(output)) === length, DAMAGED);
  return output.subarray(0, length);
}
