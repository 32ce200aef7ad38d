// Finds a table's separator, header and board field.

import { Input } from '../../../assembly/abi.js';
import { boardShape, commonest } from '../../engine/shapes.js';
import { plural, quote } from '../../text.js';
import { type Field, fieldNamed, type Hints, type Layout, layoutOf } from '../layout.js';
import { describeBoardField, findBoardField, indexOfField, unknownField, unknownRules } from './board-field.js';
import { BOARD_NAME, findHeader, hasBoard } from './header.js';
import { type Row, splitRows } from './rows.js';
import { bytesOf, type Sample } from './sample.js';

export const DELIMITERS = [',', '\t', ';', '|'];
const FIRST_ROWS = 40;

interface Table {
  delimiter: string;
  rows: Row[];
}

/** The right separator leaves boards alone in their cells, and rows of one length. */
function score({ rows }: Table): number {
  const width = commonest(rows.map((row) => row.cells.length)) ?? 1;
  let points = 0;
  for (const { cells } of rows) {
    const shape = cells.map(boardShape).find(Boolean);
    if (shape) points += shape.hasComment ? 4 : 6;
    if (width > 1 && cells.length === width) points += rows[0]?.cells.length === width ? 2 : 1;
  }
  return points;
}

function chooseTable(sample: Sample, hints: Hints): Table {
  const given = hints.delimiter ?? (hints.from === 'tsv' ? '\t' : undefined);
  const best = (rows: number): Table => {
    const tables = (given ? [given] : DELIMITERS).map((delimiter) => ({
      delimiter,
      rows: splitRows(sample, delimiter, rows),
    }));
    const scores = tables.map(score);
    return tables[scores.indexOf(Math.max(...scores))] as Table;
  };
  const table = best(FIRST_ROWS);
  return table.rows.length < FIRST_ROWS || table.rows.some(hasBoard) ? table : best(Number.POSITIVE_INFINITY);
}

function fieldsOf(header: Row | undefined, data: Row[]): Field[] {
  const width = commonest(data.map((row) => row.cells.length));
  if (!header) return Array.from({ length: width ?? 1 }, (_, index) => fieldNamed(`column${index + 1}`));
  const names = [...header.cells];
  while (names.length > (width ?? 1) && names.at(-1) === '') names.pop();
  return names.map((name) => ({ name: bytesOf(name).toString(), bytes: bytesOf(name) }));
}

function titleWarning(sample: Sample, titles: Row[]): string {
  const start = bytesOf(titles[0]?.cells[0] ?? '').toString();
  const count = plural(titles.length, 'title line');
  return `${sample.name}:1: skipped ${count} above the header, starting ${quote(start.slice(0, 40))}`;
}

/** Returns null when no field holds boards. */
export function detectTable(sample: Sample, hints: Hints): Layout | null {
  const { delimiter, rows } = chooseTable(sample, hints);
  const headerIndex = findHeader(rows, hints);
  const header = rows[headerIndex];
  const data = rows.slice(headerIndex + 1);
  const fields = fieldsOf(header, data);
  const names = fields.map(({ name }) => name);
  const dataStart = header?.end ?? sample.start;
  const layout = layoutOf(delimiter === '\t' ? 'tsv' : 'csv', Input.Csv, {
    fields,
    delimiter: delimiter.charCodeAt(0),
    dataStart,
    linesBefore: sample.linesBefore(dataStart),
    warnings: headerIndex > 0 ? [titleWarning(sample, rows.slice(0, headerIndex))] : [],
  });

  const candidates = names.map((name, index) => ({ name, index, values: data.map((row) => row.cells[index] ?? '') }));
  const named = hints.field === undefined ? undefined : candidates[indexOfField(names, hints.field)];
  if (hints.field !== undefined && !named) throw unknownField(sample.name, hints.field, names);
  if (!data.length) {
    const isHeaderAlone =
      header && sample.isWhole && (named || hints.from || hints.header || names.some((name) => BOARD_NAME.test(name)));
    const isClosed = (sample.text.split('"').length & 1) === 1;
    return isHeaderAlone && isClosed ? { ...layout, rules: hints.rules ?? null, hasRecords: false } : null;
  }
  const found = named ? describeBoardField(named, hints) : findBoardField(sample.name, candidates, hints);
  if (!found) return null;
  if (!found.rules) throw unknownRules(sample.name, found.chosen.name);
  return { ...layout, rules: found.rules, hasBoard: found.hasBoard, boardField: found.chosen.index };
}
