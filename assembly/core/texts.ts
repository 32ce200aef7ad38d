// Copies the texts of a column. Most fit a first copy of fixed size, which avoids an unpredictable branch.

import { copyBytes } from './bytes';

/** Whether `count` texts that have `bytes` together should get the larger first copy. */
export function areLong(bytes: u64, count: u32): bool {
  return bytes > 10 * <u64>count;
}

/** Reads and writes up to 80 bytes too many. */
@inline
export function copyText(out: usize, start: usize, length: usize, isLong: bool): void {
  v128.store(out, v128.load(start));
  if (isLong) {
    v128.store(out, v128.load(start, 16), 16);
    v128.store(out, v128.load(start, 32), 32);
    v128.store(out, v128.load(start, 48), 48);
    v128.store(out, v128.load(start, 64), 64);
    if (length <= 80) return;
  } else if (length <= 16) return;
  copyBytes(out, start, start + length);
}
