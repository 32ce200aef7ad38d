import { bitsOf, byteAt, CR, LF } from '../core/bytes';
import { isBlank, lineBreaks } from '../core/scan';

/** The address after the last line break before `at`, or `floor` if there is none from there on. */
export function findLineStart(floor: usize, at: usize): usize {
  for (; at > floor; at -= 16) {
    const found = bitsOf(lineBreaks(v128.load(at - 16)));
    if (found) return max(floor, at + 16 - clz(found));
  }
  return floor;
}

/** Whether a line is known to start at `at`. A CR near the window's end may await its LF. */
function startsLine(at: usize, end: usize): bool {
  const byte = byteAt(at - 1);
  if (byte != CR) return byte == LF;
  return at + 2 <= end && byteAt(at) != LF && !(byteAt(at) == CR && byteAt(at + 1) == LF);
}

/** The start of the last line that is known to start in the window, or 0. */
export function findLineCut(start: usize, end: usize): usize {
  for (let at = end; at > start; at--) if (startsLine(at, end)) return at;
  return 0;
}

/** A gap is a run of blank lines too long for any chunk. A cut in it has this many blanks on each side. */
export const GAP_BYTES: usize = 4096;

/** The last start of a line that is deep in a run of blanks, or 0. */
export function findGapCut(start: usize, end: usize): usize {
  let cut: usize = 0;
  let blanksEnd = end;
  for (let at = end; at > start; at--) {
    if (!isBlank(byteAt(at - 1))) {
      blanksEnd = at - 1;
      cut = 0;
    } else if (!cut && blanksEnd - at >= GAP_BYTES) {
      if (startsLine(at, end)) cut = at;
    } else if (cut && cut - at >= GAP_BYTES) {
      return cut;
    }
  }
  return 0;
}
