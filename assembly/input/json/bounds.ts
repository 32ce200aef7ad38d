// Where JSON values end, going by brackets and strings alone.

import { BACKSLASH, bitsOf, byteAt, CLOSE_BRACE, COMMA, LOWER, matches, OPEN_BRACE, QUOTE } from '../../core/bytes';
import { isLineBreak, skipBlanks } from '../../core/scan';
import { findGapCut, GAP_BYTES } from '../lines';
import { findStringStop } from './strings';

/** The closing quote of a string, well-formed or not; or the line break or end that cuts it short. */
export function findStringEnd(opening: usize): usize {
  let at = findStringStop(opening + 1);
  while (byteAt(at) != QUOTE && !isLineBreak(byteAt(at))) {
    at = findStringStop(at + 1 + <usize>(byteAt(at) == BACKSLASH && !isLineBreak(byteAt(at + 1))));
  }
  return at;
}

/** The comma or closer that ends the element at `at`. If none does: `end`, and one more if a part of it is left open. */
export function findElementEnd(at: usize, end: usize): usize {
  let depth: u32 = 0;
  while (at < end) {
    const bytes = v128.load(at);
    // Setting the case bit turns brackets into braces.
    const folded = v128.or(bytes, i8x16.splat(<i8>LOWER));
    const marks = v128.or(matches(bytes, QUOTE), matches(bytes, COMMA));
    const found = bitsOf(v128.or(marks, v128.or(matches(folded, OPEN_BRACE), matches(folded, CLOSE_BRACE))));
    at += found ? ctz(found) : 16;
    if (!found) continue;
    const byte = byteAt(at);
    if (byte == QUOTE) {
      at = findStringEnd(at);
      if (byteAt(at) != QUOTE) return end + 1;
    } else if ((byte | LOWER) == OPEN_BRACE) depth++;
    else if (!depth) return at;
    else if (byte != COMMA) depth--;
    at++;
  }
  return end + <usize>(depth != 0);
}

/** The last start of an element in a window that begins at one, or 0. */
export function findJsonArrayCut(start: usize, end: usize): usize {
  let cut: usize = 0;
  for (let at = findElementEnd(start, end); at < end && byteAt(at) == COMMA; at = findElementEnd(cut, end))
    cut = at + 1;
  // A chunk that starts on its first element's line has the right line to report if that element never ends.
  return cut && skipBlanks(cut, end) < end ? skipBlanks(cut, end) : cut;
}

/** A cut in a long gap before or after the window's one element, or 0. */
export function findJsonGapCut(start: usize, end: usize): usize {
  const cut = findGapCut(start, end);
  return cut && findElementEnd(start, cut) == cut ? cut : 0;
}

/** Whether a chunk may have been cut between `start` and `end`, which have only blanks between them. */
export function isGap(start: usize, end: usize): bool {
  return end - start >= GAP_BYTES;
}
