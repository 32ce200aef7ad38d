// The values that a column writer is given.

import { writeByte } from '../core/bytes';
import { areLong, copyText } from '../core/texts';

/**
 * Values without nulls. Those of a fixed width lie end to end from `base`. For BYTE_ARRAY, whose width is 0, `starts`
 * and `ends` are arrays of u32 offsets from `base`.
 */
@unmanaged
@final
export class Values {
  count: u32;
  base: usize;
  starts: usize;
  ends: usize;


  @inline start(index: u32, width: usize): usize {
    return this.base + (width ? index * width : load<usize>(this.starts + 4 * index));
  }


  @inline end(index: u32, width: usize): usize {
    return this.base + (width ? (index + 1) * width : load<usize>(this.ends + 4 * index));
  }

  /** Their size when PLAIN-encoded, where a BYTE_ARRAY has its length before it. */
  plainBytes(width: usize): u64 {
    if (width) return <u64>this.count * width;
    const starts = this.starts;
    const ends = this.ends;
    let bytes: u64 = 4 * this.count;
    // As Arrow's offsets, each end is the next start.
    if (ends == starts + 4) return bytes + (load<u32>(starts + 4 * this.count) - load<u32>(starts));
    for (let at: usize = 0, end: usize = 4 * this.count; at < end; at += 4)
      bytes += load<u32>(ends + at) - load<u32>(starts + at);
    return bytes;
  }

  /** `bytes` is what `plainBytes` gave. */
  writePlain(out: usize, bytes: u64, width: usize): void {
    const base = this.base;
    if (width) return memory.copy(out, base, <usize>bytes);
    const isLong = areLong(bytes - 4 * this.count, this.count);
    const ends = this.ends - this.starts;
    for (let at = this.starts, end = at + 4 * this.count; at < end; at += 4)
      out = writeByteArray(out, base + load<usize>(at), base + load<usize>(at + ends), isLong);
  }
}


@inline
export function writeByteArray(out: usize, start: usize, end: usize, isLong: bool = false): usize {
  store<usize>(out, end - start);
  copyText(out + 4, start, end - start, isLong);
  return out + 4 + (end - start);
}

export function writeVarint(out: usize, value: u32): usize {
  for (; value > 0x7f; value >>= 7) out = writeByte(out, value | 0x80);
  return writeByte(out, value);
}
