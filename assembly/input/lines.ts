import { byteAt, CR, LF } from '../core/bytes';

/** The start of the last line that is known to start in the window, or 0. A CR near the end may await its LF. */
export function findLineCut(start: usize, end: usize): usize {
  for (let at = end; at > start; at--) {
    const byte = byteAt(at - 1);
    if (byte == LF) return at;
    if (byte == CR && at + 2 <= end && byteAt(at) != LF && !(byteAt(at) == CR && byteAt(at + 1) == LF)) return at;
  }
  return 0;
}
