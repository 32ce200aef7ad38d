// Splits a sample into a table's rows, as the core does.

import { InputError } from '../../errors.js';
import { formatCount } from '../../text.js';
import type { Sample } from './sample.js';
import { mostCommon, trimBlanks } from './shapes.js';

export interface Row {
  /** The cells are trimmed. */
  cells: string[];
  /** Where the next row starts. */
  end: number;
  /** Set when a quoted cell holds a line break: whether it is closed as a cell should be, or never. */
  longCell?: 'closed' | 'open';
  /** Whether the sample ends inside the row, while the input goes on. */
  isPartial: boolean;
}

const MAX_FIELDS = 1 << 20;
/** The shortest sample holds no more rows than this, and a longer one is taken only for the sake of long records. */
export const ALL_ROWS = 1 << 17;

export function checkWidth(sample: Sample, width: number): void {
  if (width <= MAX_FIELDS) return;
  const cause = `the records are over the limit of ${formatCount(MAX_FIELDS)} fields`;
  throw new InputError('record-too-large', cause, { file: sample.name, line: 1 });
}

/** The quote that closes the cell whose text starts at `start`, or the text's length. */
function findClosingQuote(text: string, start: number): number {
  let at = text.indexOf('"', start);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at < 0 ? text.length : at;
}

/** This much of a quoted cell is enough to tell what it holds. */
const MAX_CELL_BYTES = 2 << 20;

/**
 * Splits off the first rows that hold anything. A quote that is never closed takes the rest of the sample. A row with
 * too many cells is cut short, and is the last.
 */
export function splitRows(sample: Sample, delimiter: string, max: number): Row[] {
  const { text } = sample;
  const separator = `\\x${delimiter.charCodeAt(0).toString(16).padStart(2, '0')}`;
  const unquoted = new RegExp(`([^${separator}\\r\\n]*)(${separator}|\\r{0,2}\\n|\\r|$)`, 'y');
  const rows: Row[] = [];
  let at = sample.skipBlankLines(sample.start);
  while (rows.length < max && at < text.length) {
    const cells: string[] = [];
    let ending: string | undefined;
    let longCell: Row['longCell'];
    do {
      while (text[at] === ' ') at++;
      const closing = text[at] === '"' ? findClosingQuote(text, at + 1) : -1;
      const quoted =
        closing < 0 ? '' : text.slice(at + 1, Math.min(closing, at + MAX_CELL_BYTES)).replaceAll('""', '"');
      unquoted.lastIndex = closing < 0 ? at : Math.min(closing + 1, text.length);
      const [, rest = '', stop] = unquoted.exec(text) as RegExpExecArray;
      if (quoted && !trimBlanks(rest) && /[\r\n]./.test(quoted)) longCell = closing < text.length ? 'closed' : 'open';
      cells.push(trimBlanks(quoted + rest));
      ending = stop;
      at = unquoted.lastIndex;
    } while (ending === delimiter && cells.length <= MAX_FIELDS);
    if (cells.some(Boolean)) rows.push({ cells, end: at, longCell, isPartial: !ending && !sample.isWhole });
    if (ending === delimiter) break;
    at = sample.skipBlankLines(at);
  }
  return rows;
}

/** The most common number of cells, or 1 if there are no rows. */
export function usualWidth(rows: Row[]): number {
  return mostCommon(rows.map((row) => row.cells.length)) ?? 1;
}

export function wholeRows(rows: Row[]): Row[] {
  return rows.filter(({ isPartial }) => !isPartial);
}
