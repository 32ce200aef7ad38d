// Finds a table's separator, header and board field.

import { Input } from '../../../assembly/abi.js';
import { plural, quote } from '../../faults.js';
import { type Field, fieldNamed, type Hints, type Layout, layoutOf } from '../layout.js';
import { describeBoardField, findBoardField, indexOfField, unknownField, unknownRules } from './board-field.js';
import { bytesOf, type Sample } from './sample.js';
import { boardShape, commonest, isCoverRow, likelyRules, trimBlanks } from './shapes.js';

export const DELIMITERS = [',', '\t', ';', '|'];
const FIRST_ROWS = 40;
const BOARD_NAME = /^(?:\w+[_ ])?(?:fen|epd|board|position|rows|grid)s?$/i;
const NUMBER = /^[-+]?\d+(?:\.\d+)?$/;

interface Row {
  /** Trimmed. */
  cells: string[];
  start: number;
  end: number;
}

interface Table {
  delimiter: string;
  rows: Row[];
}

/** Splits as the core does. A quote that is never closed takes the rest of the sample. */
function splitRows(sample: Sample, delimiter: string, most: number): Table {
  const { text } = sample;
  const separator = `\\x${delimiter.charCodeAt(0).toString(16).padStart(2, '0')}`;
  const cell = new RegExp(
    `(?: *"([^"]*(?:""[^"]*)*)(?:"|$))?([^${separator}\\r\\n]*)(${separator}|\\r{0,2}\\n|\\r|$)`,
    'y',
  );
  const rows: Row[] = [];
  cell.lastIndex = sample.start;
  while (rows.length < most && cell.lastIndex < text.length) {
    const start = cell.lastIndex;
    const cells: string[] = [];
    let ending: string | undefined;
    do {
      const match = cell.exec(text) as RegExpExecArray;
      cells.push(trimBlanks((match[1]?.replaceAll('""', '"') ?? '') + match[2]));
      ending = match[3];
    } while (ending === delimiter);
    if (cells.some(Boolean) && (ending || sample.isWhole)) rows.push({ cells, start, end: cell.lastIndex });
  }
  return { delimiter, rows };
}

const hasBoard = (row: Row): boolean => row.cells.some(boardShape);
const isDamagedBoard = (cell: string): boolean => /[/[{]/.test(cell) && likelyRules(cell) !== null;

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
    const tables = (given ? [given] : DELIMITERS).map((delimiter) => splitRows(sample, delimiter, rows));
    const scores = tables.map(score);
    return tables[scores.indexOf(Math.max(...scores))] as Table;
  };
  const table = best(FIRST_ROWS);
  return table.rows.length < FIRST_ROWS || table.rows.some(hasBoard) ? table : best(Number.POSITIVE_INFINITY);
}

/** The header's place among the rows, or -1. Rows above it are titles. */
function findHeader(rows: Row[], hints: Hints): number {
  if (hints.header === false) return -1;
  const isData = (row: Row): boolean =>
    hasBoard(row) ||
    row.cells.some(isDamagedBoard) ||
    (hints.field !== undefined && row.cells.some(isCoverRow) && !row.cells.includes(hints.field));
  const firstData = rows.findIndex(isData);
  const above = firstData < 0 ? rows.slice(0, 1) : rows.slice(0, firstData);
  const width = commonest(rows.slice(Math.max(firstData, 0)).map((row) => row.cells.length)) ?? 1;
  const boardColumn = rows[firstData]?.cells.findIndex((cell) => boardShape(cell) || isDamagedBoard(cell)) ?? -1;
  const filled = (row: Row): number => row.cells.filter(Boolean).length;

  const isNamed = (cell: string): boolean => BOARD_NAME.test(cell) || (cell === hints.field && !NUMBER.test(cell));
  const named = above.findLastIndex((row) => row.cells.some(isNamed) && Math.abs(row.cells.length - width) <= 1);
  if (named >= 0) return named;
  const couldBeHeader = ({ cells }: Row): boolean =>
    cells.length >= width - 1 && cells[boardColumn] !== '' && !cells.some((cell) => NUMBER.test(cell));
  const fullest = Math.max(...above.filter(couldBeHeader).map(filled));
  const index = above.findIndex((row) => couldBeHeader(row) && filled(row) === fullest);
  if (index >= 0) return index;
  return hints.header || above[0]?.cells.some(isNamed) ? 0 : -1;
}

function fieldsOf(header: Row | undefined, data: Row[]): Field[] {
  const width = commonest(data.map((row) => row.cells.length));
  if (!header) return Array.from({ length: width ?? 1 }, (_, index) => fieldNamed(`column${index + 1}`));
  const names = [...header.cells];
  while (names.length > (width ?? 1) && names.at(-1) === '') names.pop();
  return names.map((name) => ({ name: bytesOf(name).toString(), bytes: bytesOf(name) }));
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
  const titles = `${sample.name}:1: skipped ${plural(headerIndex, 'title line')} above the header`;
  const layout = layoutOf(delimiter === '\t' ? 'tsv' : 'csv', Input.Csv, {
    fields,
    delimiter: delimiter.charCodeAt(0),
    dataStart,
    linesBefore: sample.linesBefore(dataStart),
    warnings:
      headerIndex > 0
        ? [
            `${titles}, starting ${quote(
              bytesOf(rows[0]?.cells[0] ?? '')
                .toString()
                .slice(0, 40),
            )}`,
          ]
        : [],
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
