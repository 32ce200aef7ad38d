// Where quoted cells begin and end. A quote opens a cell only when nothing but spaces comes before it in that cell.

import { byteAt, QUOTE, SPACE } from '../../core/bytes';
import { findByte, isLineBreak } from '../../core/scan';
import { findLineCut } from '../lines';

/** The quote that closes the cell opened at `opening`, or `end`. */
export function findClosingQuote(opening: usize, end: usize): usize {
  let at = findByte(opening + 1, end, QUOTE);
  while (at + 1 < end && byteAt(at + 1) == QUOTE) at = findByte(at + 2, end, QUOTE);
  return at;
}

/** The last start of a row in a window that begins at one, or 0. */
export function findCsvCut(start: usize, end: usize, delimiter: u32): usize {
  let cut: usize = 0;
  let unquoted = start;
  let quote = findByte(start, end, QUOTE);
  while (quote < end) {
    let before = quote;
    while (before > start && byteAt(before - 1) == SPACE) before--;
    if (before > start && byteAt(before - 1) != delimiter && !isLineBreak(byteAt(before - 1))) {
      quote = findByte(quote + 1, end, QUOTE);
      continue;
    }
    for (let at = before; at > unquoted; at--) {
      if (!isLineBreak(byteAt(at - 1))) continue;
      cut = at;
      break;
    }
    unquoted = findClosingQuote(quote, end) + 1;
    if (unquoted >= end) return cut;
    quote = findByte(unquoted, end, QUOTE);
  }
  return max(cut, findLineCut(unquoted, end));
}
