// Finds a table's separator.

import type { Hints } from '../layout.js';
import { hasBoard } from './header.js';
import { ALL_ROWS, type Row, splitRows, usualWidth, wholeRows } from './rows.js';
import type { Sample } from './sample.js';
import { boardShape } from './shapes.js';

export const DELIMITERS = [',', '\t', ';', '|'];
const FIRST_ROWS = 40;

export interface Split {
  delimiter: string;
  rows: Row[];
}

/** The right separator leaves boards alone in their cells, and rows of one length. */
function score(rows: Row[]): number {
  const width = usualWidth(rows);
  let points = 0;
  for (const { cells } of rows) {
    const shape = cells.map(boardShape).find(Boolean);
    if (shape) points += shape.rest ? 4 : 6;
    if (width > 1 && cells.length === width) points += rows[0]?.cells.length === width ? 2 : 1;
  }
  return points;
}

function splitsOf(sample: Sample, hints: Hints, max: number): Split[] {
  const given = hints.delimiter ?? (hints.from === 'tsv' ? '\t' : undefined);
  return (given ? [given] : DELIMITERS).map((delimiter) => ({ delimiter, rows: splitRows(sample, delimiter, max) }));
}

/** Whether a row that fits the table has a quoted cell of several lines, each a row to any other separator. */
function keepsLinesInCells({ rows }: Split, sample: Sample, hints: Hints): boolean {
  const width = usualWidth(rows);
  // In the comment of an EPD line, a stray quote after a semicolon opens nothing.
  const mayBeOpen = hints.from !== undefined || !boardShape(sample.lines(1)[0] ?? '');
  return (
    rows.some(({ cells, longCell }) =>
      longCell === 'open' ? mayBeOpen && cells.length <= width : longCell && cells.length === width,
    ) && width > 1
  );
}

export function hasLinesInCells(sample: Sample, hints: Hints): boolean {
  if (!sample.text.includes('"')) return false;
  return splitsOf(sample, hints, FIRST_ROWS).some((split) => keepsLinesInCells(split, sample, hints));
}

function bestOf(splits: Split[]): Split {
  const wholes = splits.map(({ delimiter, rows }) => ({ delimiter, rows: wholeRows(rows) }));
  const scores = wholes.map(({ rows }) => score(rows));
  return wholes[scores.indexOf(Math.max(...scores))] as Split;
}

/** Chooses the separator, and returns it with at least the first rows. */
export function chooseSplit(sample: Sample, hints: Hints): Split {
  const splits = splitsOf(sample, hints, FIRST_ROWS);
  const quoting = splits.filter((split) => keepsLinesInCells(split, sample, hints));
  const best = bestOf(quoting.length ? quoting : splits);
  if (best.rows.length < FIRST_ROWS || best.rows.some(hasBoard)) return best;
  return bestOf(splitsOf(sample, quoting.length ? { ...hints, delimiter: best.delimiter } : hints, ALL_ROWS));
}
