// Finds a table's header and board field.

import { Input, Moves, Option } from '../../../assembly/abi.js';
import { plural, quote } from '../../text.js';
import { type Field, fieldNamed, type Hints, type Layout, layoutOf, numberedNames } from '../layout.js';
import { checkNames, findBoardField, unknownRules, useNamedField } from './board-field.js';
import { indexOfField, unknownField } from './candidate.js';
import { BOARD_NAME, findHeader } from './header.js';
import { ALL_ROWS, checkWidth, type Row, splitRows, usualWidth, wholeRows } from './rows.js';
import { fieldFromLatin1, type Sample, textOf } from './sample.js';
import { chooseSplit } from './separator.js';
import { suggestSide } from './side.js';
import { numberTypeOf } from './types.js';

const MOVES_NAME = /^(?:moves|movetext|pgn)$/i;

/** Each column's cells. A short row adds nothing to the columns that it lacks. */
function columnsOf(rows: Row[], width: number): string[][] {
  const columns = Array.from({ length: width }, (): string[] => []);
  for (const { cells } of rows) for (const [index, cell] of cells.entries()) columns[index]?.push(cell);
  return columns;
}

function fieldsOf(header: Row | undefined, data: Row[], hints: Hints): Field[] {
  if (hints.names) return hints.names.map(fieldNamed);
  const width = usualWidth(data);
  if (!header) return numberedNames(width).map(fieldNamed);
  const names = [...header.cells];
  while (names.length > width && names.at(-1) === '') names.pop();
  return names.map(fieldFromLatin1);
}

function titleWarning(sample: Sample, titles: Row[]): string {
  const start = textOf(titles[0]?.cells[0] ?? '');
  const count = plural(titles.length, 'title line');
  return `${sample.name}:1: skipped ${count} above the header, starting ${quote(start.slice(0, 40))}`;
}

/** Returns null when no field holds boards. */
export function detectTable(sample: Sample, hints: Hints): Layout | null {
  const { delimiter, rows } = chooseSplit(sample, hints);
  checkWidth(sample, rows[0]?.cells.length ?? 0);
  const headerIndex = hints.names && !hints.header ? -1 : findHeader(rows, hints);
  const header = rows[headerIndex];
  const data = rows.slice(headerIndex + 1);
  if (!data.length && !sample.isWhole) return null;
  const fields = fieldsOf(header, data, hints);
  checkWidth(sample, fields.length);
  const names = fields.map(({ name }) => name);
  const dataStart = header?.end ?? sample.start;
  const layout = layoutOf(delimiter === '\t' ? 'tsv' : 'csv', Input.Csv, {
    fields,
    delimiter: delimiter.charCodeAt(0),
    options: hints.names ? Option.PadRows : 0,
    dataStart,
    linesBefore: sample.linesBefore(dataStart),
    warnings: headerIndex > 0 ? [titleWarning(sample, rows.slice(0, headerIndex))] : [],
  });

  const candidates = columnsOf(data, names.length).map((values, index) => ({
    name: names[index] as string,
    index,
    values,
  }));
  const named = hints.field === undefined ? undefined : candidates[indexOfField(names, hints.field)];
  if (hints.field !== undefined && !named) throw unknownField(sample.name, hints.field, names);
  if (!data.length) {
    const hasBoards = named || (!hints.hasNoBoard && names.some((name) => BOARD_NAME.test(name)));
    const movesField = hasBoards
      ? -1
      : names.indexOf(hints.play ?? names.find((name) => MOVES_NAME.test(name)) ?? 'moves');
    const isHeaderAlone = header && (hasBoards || hints.from || hints.header || movesField >= 0);
    const games = movesField >= 0 && { moves: Moves.InPlaceOfBoard, boardField: movesField };
    return isHeaderAlone && (sample.text.split('"').length & 1) === 1
      ? { ...layout, ...games, rules: hints.rules ?? null, hasRecords: false }
      : null;
  }
  const found = named
    ? useNamedField(sample.name, named, candidates, hints)
    : findBoardField(sample.name, candidates, hints);
  if (!found) return checkNames(sample.name, hints, usualWidth(data));
  if (!found.rules) throw unknownRules(sample.name, found.chosen.name);
  if (hints.wantsTypes) {
    const allData = wholeRows(splitRows(sample, delimiter, ALL_ROWS)).slice(headerIndex + 1);
    for (const [index, values] of columnsOf(allData, names.length).entries())
      (fields[index] as Field).numberType = numberTypeOf(values);
  }
  const { side, warnings = [] } = suggestSide(sample.name, found.chosen, candidates, hints);
  return {
    ...layout,
    rules: found.rules,
    hasBoard: found.hasBoard,
    boardField: found.chosen.index,
    moves: found.moves,
    firstRank: found.firstRank,
    side,
    warnings: [...layout.warnings, ...(found.warnings ?? []), ...warnings],
  };
}
