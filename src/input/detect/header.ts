// Tells a table's header from its titles and its records. A record taken for a header would be lost in silence.

import { isCoverRow } from '../../rules/chesscover/index.js';
import type { Hints } from '../layout.js';
import { DIRECTIONS } from './encoding.js';
import { type Row, usualWidth } from './rows.js';
import { textOf, toSampleText } from './sample.js';
import { boardShape, isFenFragment, looksLikeBoard } from './shapes.js';
import { looksLikeMoves } from './trial.js';

export const BOARD_NAME = /^(?:\w+[_ ])?(?:fen|epd|board|position|rows|grid)s?$/i;
const NUMBER = /^[-+]?\d+(?:\.\d+)?$/;
const MISSING_VALUE = /^(?:|[-?]|#?n\/?a|nan|null|none|undefined)$/i;
/** Every move has a digit or a direction, which tells it from a name in Chinese or Cyrillic. */
const PART_OF_MOVE = new RegExp(`[-+=.\\d${DIRECTIONS}]`);

export const hasBoard = (row: Row): boolean => row.cells.some(boardShape);
const countFilled = (row: Row): number => row.cells.filter(Boolean).length;

function isLostBoard(cell: string | undefined): boolean {
  return cell !== undefined && (MISSING_VALUE.test(cell) || isFenFragment(cell));
}

/** Whether a row is the numbers that pandas writes above columns without names. */
function isNumbering({ cells }: Row): boolean {
  const names = cells[0] === '' ? cells.slice(1) : cells;
  return names.every((name, index) => name === String(index));
}

/** The test for a cell that holds a board, whole or damaged. One-row boards count only when `--field` needs them to. */
function boardTest(rows: Row[], { field, play, seeksMoves, hasNoBoard }: Hints): (cell: string) => boolean {
  const mayHoldMoves = play !== undefined || seeksMoves || hasNoBoard;
  if ((field === undefined && !mayHoldMoves) || rows.some((row) => row.cells.some(looksLikeBoard)))
    return looksLikeBoard;
  if (field === undefined) return (cell) => cell !== play && looksLikeMoves(cell) && PART_OF_MOVE.test(textOf(cell));
  const isUpperCaseRow = (cell: string): boolean => isCoverRow(cell) && cell === cell.toUpperCase();
  const isRow = rows.some((row) => row.cells.some(isUpperCaseRow)) ? isUpperCaseRow : isCoverRow;
  return (cell) => cell !== field && isRow(cell);
}

/** The header's place among the rows, or -1. Rows above it are titles. */
export function findHeader(rows: Row[], hints: Hints): number {
  if (hints.header === false) return -1;
  const [field, play] = [hints.field, hints.play].map((name) => name && toSampleText(name));
  const isNamed = (cell = ''): boolean => BOARD_NAME.test(cell) || (cell === field && !NUMBER.test(cell));
  const isBoard = boardTest(rows, { ...hints, field, play });
  const isHeading = (cell: string): boolean => (cell === field || cell === play) && !NUMBER.test(cell);
  const firstData = rows.findIndex(
    ({ cells }) => cells.some(isBoard) && (cells.some(boardShape) || !cells.some(isHeading)),
  );
  const above = firstData < 0 ? rows.slice(0, 1) : rows.slice(0, firstData);
  const below = rows.slice(Math.max(firstData, 0));
  const width = usualWidth(below);
  const boardColumn = rows[firstData]?.cells.findIndex(isBoard) ?? -1;
  const fits = (row: Row): boolean => Math.abs(row.cells.length - width) <= 1;

  const named = above.findLastIndex((row) => fits(row) && isNamed(row.cells[boardColumn]));
  if (named >= 0) return named;

  const records = below.filter(({ cells }) => cells.some(isBoard)).slice(0, 40);
  const isValue = (cell: string, column: number): boolean =>
    cell !== '' && !NUMBER.test(cell) && records.some(({ cells }) => cells[column] === cell);
  const couldBeHeader = (row: Row): boolean => {
    const { cells } = row;
    if (cells.length < width - 1 || isLostBoard(cells[boardColumn]) || cells.some(isValue)) return false;
    return !cells.some((cell) => NUMBER.test(cell)) || isNumbering(row);
  };
  const candidates = above.filter(couldBeHeader);
  const fullest = candidates.reduce((max, row) => Math.max(max, countFilled(row)), 0);
  const header =
    candidates.findLast((row) => fits(row) && row.cells.some(isNamed)) ??
    candidates.find((row) => countFilled(row) === fullest);
  if (header) return above.indexOf(header);
  const first = above[0];
  return hints.header || (first?.cells.some(isNamed) && !first.cells.some(isValue)) ? 0 : -1;
}
