// Where quoted cells begin and end. A quote opens a cell only when nothing but spaces comes before it in that cell.

import { bitsOf, byteAt, isLineBreak, matches, QUOTE, SPACE } from '../../core/bytes';
import { findLineCut } from '../lines';


@inline
function findQuote(at: usize, end: usize): usize {
  for (; at < end; at += 16) {
    const found = bitsOf(matches(v128.load(at), QUOTE));
    if (found) return min(at + ctz(found), end);
  }
  return end;
}

/** The quote that closes the cell opened at `opening`, or `end`. */
export function findClosingQuote(opening: usize, end: usize): usize {
  let at = findQuote(opening + 1, end);
  while (at + 1 < end && byteAt(at + 1) == QUOTE) at = findQuote(at + 2, end);
  return at;
}

/** The last start of a row in a window that begins at one, or 0. */
export function findCsvCut(start: usize, end: usize, delimiter: u32): usize {
  let cut: usize = 0;
  let unquoted = start;
  let quote = findQuote(start, end);
  while (quote < end) {
    let before = quote;
    while (before > start && byteAt(before - 1) == SPACE) before--;
    if (before > start && byteAt(before - 1) != delimiter && !isLineBreak(byteAt(before - 1))) {
      quote = findQuote(quote + 1, end);
      continue;
    }
    for (let at = before; at > unquoted; at--) {
      if (!isLineBreak(byteAt(at - 1))) continue;
      cut = at;
      break;
    }
    unquoted = findClosingQuote(quote, end) + 1;
    if (unquoted >= end) return cut;
    quote = findQuote(unquoted, end);
  }
  return max(cut, findLineCut(unquoted, end));
}
