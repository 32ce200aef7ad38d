// Splits a sample into a table's rows, as the core does.

import { trimBlanks } from '../../engine/shapes.js';
import type { Sample } from './sample.js';

export interface Row {
  /** Trimmed. */
  cells: string[];
  /** Where the next row starts. */
  end: number;
}

/** The quote that closes the cell whose text starts at `start`, or the text's length. */
function findClosingQuote(text: string, start: number): number {
  let at = text.indexOf('"', start);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at < 0 ? text.length : at;
}

/** The first rows that hold anything. A quote that is never closed takes the rest of the sample. */
export function splitRows(sample: Sample, delimiter: string, most: number): Row[] {
  const { text } = sample;
  const separator = `\\x${delimiter.charCodeAt(0).toString(16).padStart(2, '0')}`;
  const unquoted = new RegExp(`([^${separator}\\r\\n]*)(${separator}|\\r{0,2}\\n|\\r|$)`, 'y');
  const rows: Row[] = [];
  let at = sample.start;
  while (rows.length < most && at < text.length) {
    const cells: string[] = [];
    let ending: string | undefined;
    do {
      let quoted = '';
      while (text[at] === ' ') at++;
      if (text[at] === '"') {
        const closing = findClosingQuote(text, at + 1);
        quoted = text.slice(at + 1, closing).replaceAll('""', '"');
        at = Math.min(closing + 1, text.length);
      }
      unquoted.lastIndex = at;
      const match = unquoted.exec(text) as RegExpExecArray;
      cells.push(trimBlanks(quoted + match[1]));
      ending = match[2];
      at = unquoted.lastIndex;
    } while (ending === delimiter);
    if (cells.some(Boolean) && (ending || sample.isWhole)) rows.push({ cells, end: at });
  }
  return rows;
}
