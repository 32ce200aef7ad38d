import { Fault, MAX_SIDE, Want } from '../../abi';
import { Board } from '../../core/board';
import { scratch } from '../../core/buffers';
import {
  ascii,
  bitsOf,
  byteAt,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COMMA,
  OPEN_BRACE,
  OPEN_BRACKET,
  writeByte,
  QUOTE,
  SLASH,
} from '../../core/bytes';
import { plan } from '../../core/plan';
import { Record } from '../../core/record';
import { findByte, isLineBreak, skipBlanks, skipLineBreak, trimEnd } from '../../core/scan';
import { checkForWrongRules } from '../guess';
import { areCoverLetters, upperCase } from './letters';


@inline
export function countLetters(start: usize): usize {
  let at = start;
  let others: u32;
  while (!(others = bitsOf(areCoverLetters(v128.load(at))) ^ 0xffff)) at += 16;
  return at + ctz(others) - start;
}

export function joinRows(record: Record): void {
  const board = record.board;
  let out = scratch.next;
  for (let row: u32 = 0; row < board.height; row++) {
    const letters = board.rows + row * board.stride;
    for (let file: u32 = 0; file < board.width; file += 16)
      v128.store(out + file, upperCase(v128.load(letters + file)));
    out = writeByte(out + board.width, SLASH);
  }
  record.setBoardText(scratch.next, out - 1);
  scratch.next = out;
}


@inline
export function placeRows(board: Board, rows: usize, stride: usize, width: usize, height: u32): void {
  board.rows = rows;
  board.stride = stride;
  board.width = <u32>width;
  board.height = height;
}

/** Uses checked, evenly spaced rows in place, without a copy. */
@inline
export function acceptRows(record: Record, rows: usize, stride: usize, width: usize, height: u32): void {
  placeRows(record.board, rows, stride, width, height);
  if (plan.wants & Want.BoardText) joinRows(record);
}

/** Checks a row and copies it to `scratch`, after the rows before it. */
function addRow(record: Record, start: usize, end: usize): void {
  const board = record.board;
  const width = <u32>(end - start);
  const letters = countLetters(start);
  if (letters < width) return record.fail(Fault.UnknownLetter, start + letters, byteAt(start + letters));
  if (width > <u32>MAX_SIDE || board.height == MAX_SIDE) return record.fail(Fault.BoardTooLarge, start);
  if (board.height && width != board.width) return record.fail(Fault.RowLength, start, width, board.width);
  board.width = width;
  board.height++;
  memory.copy(scratch.take(width), start, width);
}

/** Rows end at a line break or a slash. */
function addSeparatedRows(record: Record, at: usize, end: usize): void {
  while (!record.fault) {
    let rowEnd = at;
    while (rowEnd < end && byteAt(rowEnd) != SLASH && !isLineBreak(byteAt(rowEnd))) rowEnd++;
    const rowStart = skipBlanks(at, rowEnd);
    addRow(record, rowStart, trimEnd(rowStart, rowEnd));
    if (rowEnd == end) return;
    at = min(skipLineBreak(rowEnd), end);
  }
}

/** `{"UU","UQ"}` or `["UU","UQ"]`, with Python's single quotes too. */
function addListedRows(record: Record, start: usize, end: usize): void {
  const closer = byteAt(start) == OPEN_BRACE ? CLOSE_BRACE : CLOSE_BRACKET;
  const last = end - 1;
  if (last == start || byteAt(last) != closer) return record.fail(Fault.BadRowList, start);
  let at = skipBlanks(start + 1, last);
  while (at < last && !record.fault) {
    const quote = byteAt(at);
    if (quote != QUOTE && quote != ascii("'")) return record.fail(Fault.BadRowList, at);
    const rowEnd = findByte(at + 1, last, quote);
    if (rowEnd == last) return record.fail(Fault.BadRowList, at);
    addRow(record, at + 1, rowEnd);
    at = skipBlanks(rowEnd + 1, last);
    if (at == last) return;
    if (byteAt(at) != COMMA) return record.fail(Fault.BadRowList, at);
    at = skipBlanks(at + 1, last);
  }
}

export function opensRowList(byte: u32): bool {
  return byte == OPEN_BRACE || byte == OPEN_BRACKET;
}

function parseAnyRows(record: Record, start: usize, end: usize): void {
  const board = record.board;
  const rows = scratch.next;
  board.width = 0;
  board.height = 0;
  if (start < end && opensRowList(byteAt(start))) addListedRows(record, start, end);
  else addSeparatedRows(record, start, end);
  if (!board.width) record.fail(Fault.EmptyBoard, start);
  if (!record.fault) return acceptRows(record, rows, board.width, board.width, board.height);
  checkForWrongRules(record, start, end);
}

export function parseCoverBoard(record: Record): void {
  const start = skipBlanks(record.boardStart, record.boardEnd);
  const end = trimEnd(start, record.boardEnd);
  const width = countLetters(start);
  let height: u32 = 1;
  let rowEnd = start + width;
  while (rowEnd < end && byteAt(rowEnd) == SLASH && countLetters(rowEnd + 1) == width) {
    rowEnd += width + 1;
    height++;
  }
  const isRegular = rowEnd == end && width - 1 < <usize>MAX_SIDE && height <= <u32>MAX_SIDE;
  if (isRegular) acceptRows(record, start, width + 1, width, height);
  else parseAnyRows(record, start, end);
}
