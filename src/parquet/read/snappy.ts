// Snappy's raw format. It moves words, not bytes, which makes it about twice as fast as hyparquet's decoder.

import { viewOf } from '../bytes.js';
import { check } from './failure.js';

/** Short copies move this much whatever their length. */
const STRIDE = 16;
const LONG_LITERAL = 60;
/** Three bytes can stand for 64. */
const MOST_EXPANSION = 22;
const DAMAGED = 'a snappy page is damaged';

function moveStride(source: DataView, from: number, target: DataView, to: number): void {
  target.setInt32(to, source.getInt32(from, true), true);
  target.setInt32(to + 4, source.getInt32(from + 4, true), true);
  target.setInt32(to + 8, source.getInt32(from + 8, true), true);
  target.setInt32(to + 12, source.getInt32(from + 12, true), true);
}

export function unsnappy(input: Buffer, length: number): Buffer {
  const end = input.length;
  check(length <= end * MOST_EXPANSION, DAMAGED);
  const output = Buffer.allocUnsafeSlow(length + STRIDE);
  const source = viewOf(input);
  const target = viewOf(output);
  let at = 0;
  let out = 0;
  let stated = 0;
  do stated += (source.getUint8(at) & 0x7f) * 2 ** (7 * at);
  while (source.getUint8(at++) > 0x7f);

  while (at < end) {
    const tag = source.getUint8(at++);
    const kind = tag & 3;
    let size = (tag >> 2) + 1;
    if (kind === 0) {
      if (size <= STRIDE && at + STRIDE <= end) {
        moveStride(source, at, target, out);
      } else {
        if (size > LONG_LITERAL) {
          const sizeBytes = size - LONG_LITERAL;
          size = (input.readUIntLE(at, sizeBytes) + 1) | 0;
          at += sizeBytes;
        }
        check(size > 0 && at + size <= end, DAMAGED);
        if (size > LONG_LITERAL || at + size + STRIDE > end) output.set(input.subarray(at, at + size), out);
        else for (let done = 0; done < size; done += STRIDE) moveStride(source, at + done, target, out + done);
      }
      at += size;
    } else {
      let back: number;
      if (kind === 1) {
        size = ((tag >> 2) & 7) + 4;
        back = ((tag >> 5) << 8) | source.getUint8(at++);
      } else {
        back = kind === 2 ? source.getUint16(at, true) : source.getInt32(at, true);
        at += kind === 2 ? 2 : 4;
      }
      check(back > 0 && back <= out, DAMAGED);
      const from = out - back;
      if (back < 4) for (let done = 0; done < size; done++) target.setUint8(out + done, target.getUint8(from + done));
      else for (let done = 0; done < size; done += STRIDE) moveStride(target, from + done, target, out + done);
    }
    out += size;
  }
  check(out === length && stated === length, DAMAGED);
  return output.subarray(0, length);
}
