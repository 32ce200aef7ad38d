// CSV and TSV.

import { CellType, isField, Option, Warning, Words } from '../abi';
import { BLOCK_SIZE, recordOf, rowAt, rowSets } from '../core/block';
import { ascii, bitsOf, byteAt, copyBytes, CR, LF, loadSplat, matches, PLUS, QUOTE, writeByte } from '../core/bytes';
import { Cell, CELL_BYTES, needsMetBy, wordAt } from '../core/cell';
import { writeNumber } from '../core/numbers';
import { plan } from '../core/plan';
import { Row } from '../core/row';
import { isDigit, isLetter, isLineBreak } from '../core/scan';
import { lowestRow } from '../core/step';
import { warn } from '../core/tally';
import {
  hasKey,
  indexOf,
  writeAttacks,
  writeBoolean,
  writeKey,
  writeMask,
  writeReal,
  writeThousandths,
  writeWord,
} from './cells';

/** A bit for each of `+`, `-`, `=` and `@`, counted from `+`. */
const FORMULA_OPENERS: u32 = 0x24_0005;

function opensFormula(byte: u32): bool {
  const offset = byte - PLUS;
  return <bool>((<u32>(offset < 32)) & (FORMULA_OPENERS >> offset));
}

function isFormula(start: usize, end: usize): bool {
  const isEquation = byteAt(start) == ascii('=');
  for (let at = start + 1; at < end; at++) {
    const byte = byteAt(at);
    const isActive = isEquation
      ? isLetter(byte) || isDigit(byte) || byte >= 0x80
      : byte == ascii('(') || byte == ascii('|') || byte == ascii('!');
    if (isActive) return true;
  }
  return false;
}

function writeQuotedText(out: usize, start: usize, end: usize): usize {
  let needsQuotes = false;
  for (let at = start; at < end && !needsQuotes; at++) {
    const byte = byteAt(at);
    needsQuotes = byte == QUOTE || byte == plan.outputDelimiter || isLineBreak(byte);
  }
  if (needsQuotes) out = writeByte(out, QUOTE);
  if (plan.has(Option.GuardFormulas) && opensFormula(byteAt(start)) && isFormula(start, end)) {
    warn(Warning.Formula);
    out = writeByte(out, ascii("'"));
  }
  while (start < end) {
    const bytes = v128.load(start);
    const plain = min<usize>(ctz(bitsOf(matches(bytes, QUOTE)) | 0x10000), end - start);
    v128.store(out, bytes);
    out += plain;
    start += plain;
    if (plain < 16 && start < end) out = writeByte(writeByte(out, byteAt(start++)), QUOTE);
  }
  return needsQuotes ? writeByte(out, QUOTE) : out;
}


@inline
function copyAndCheck(out: usize, at: usize): u32 {
  const bytes = v128.load(at);
  v128.store(out, bytes);
  const marks = v128.or(i8x16.eq(bytes, loadSplat(plan.outputDelimiter)), i8x16.eq(bytes, loadSplat(QUOTE)));
  return bitsOf(v128.or(marks, v128.or(i8x16.eq(bytes, loadSplat(LF)), i8x16.eq(bytes, loadSplat(CR)))));
}


@inline
function writeText(out: usize, start: usize, end: usize): usize {
  const length = end - start;
  let special: u32;
  let done: usize = 0;
  do {
    special = copyAndCheck(out + done, start + done) | (copyAndCheck(out + done + 16, start + done + 16) << 16);
    done += 32;
  } while (!special && done < length);
  const isPlain = done - 32 + ctz(special) >= length && !opensFormula(byteAt(start));
  return isPlain ? out + length : writeQuotedText(out, start, end);
}

/** Replaces the last delimiter. A row of one empty cell is quoted, since readers pass over an empty line. */
function endRow(line: usize, out: usize): usize {
  return writeByte(out - 1 == line ? writeByte(writeByte(line, QUOTE), QUOTE) : out - 1, LF);
}

export function writeDelimitedHeader(line: usize): usize {
  let out = line;
  for (let at = plan.cells; at < plan.cellsEnd; at += CELL_BYTES) {
    const cell = changetype<Cell>(at);
    out = writeByte(writeQuotedText(out, cell.nameStart, cell.nameEnd), plan.outputDelimiter);
  }
  return endRow(line, out);
}


@inline
function copyEighty(out: usize, start: usize): void {
  v128.store(out, v128.load(start));
  v128.store(out, v128.load(start, 16), 16);
  v128.store(out, v128.load(start, 32), 32);
  v128.store(out, v128.load(start, 48), 48);
  v128.store(out, v128.load(start, 64), 64);
}

/** Most FENs fit the first copy, which avoids an unpredictable branch. */
@inline
function writePlainText(out: usize, start: usize, end: usize): usize {
  copyEighty(out, start);
  for (let done: usize = 80; start + done < end; done += 80) copyEighty(out + done, start + done);
  return out + end - start;
}

function writeOtherCell(out: usize, cell: Cell, row: Row): usize {
  switch (cell.type) {
    case CellType.Key:
      return hasKey(cell.address(row)) ? writeKey(out, cell.address(row)) : out;
    case CellType.Int32:
    case CellType.Decimal:
      return writeThousandths(out, load<f64>(cell.address(row)));
    case CellType.File:
      return writeText(out, plan.file.start, plan.file.end);
    case CellType.Int64:
    case CellType.Real:
      return writeReal(out, load<f64>(cell.address(row)));
    case CellType.Boolean:
      return writeBoolean(out, cell.address(row));
    case CellType.Span:
    case CellType.Text:
      return writeText(out, load<usize>(cell.address(row)), load<usize>(cell.address(row), 4));
    default:
      return unreachable();
  }
}


@inline
function writeCell(out: usize, cell: Cell, row: Row): usize {
  const type = cell.type;
  const address = cell.address(row);
  if (type == CellType.Span || type == CellType.Text) {
    const start = load<usize>(address);
    const end = load<usize>(address, 4);
    if (start == end) return out;
    if (row.isPlain && type == CellType.Span) return writePlainText(out, start, end);
  }
  if (type == CellType.Mask) return writeMask(out, cell, row);
  if (type == CellType.Count) return writeNumber(out, load<u32>(address));
  if (type == CellType.Word) return writeWord(out, cell.word(row));
  if (type != CellType.Index && !isField(type)) return writeOtherCell(out, cell, row);
  if (cell.lastRecord == row.recordIndex) return copyBytes(out, cell.lastStart, cell.lastEnd);
  cell.lastRecord = row.recordIndex;
  cell.lastStart = out;
  if (type == CellType.Index) return (cell.lastEnd = writeNumber(out, indexOf(row)));
  const field = recordOf(row).field(cell.location);
  return (cell.lastEnd = writeText(out, field.start, field.end));
}

/** Writes a delimiter after each cell. */
@inline
function writeCells(out: usize, row: Row, at: usize, end: usize): usize {
  const met = needsMetBy(row);
  do {
    const cell = changetype<Cell>(at);
    if (cell.isAvailable(met)) out = writeCell(out, cell, row);
    out = writeByte(out, plan.outputDelimiter);
  } while ((at += CELL_BYTES) < end);
  return out;
}

function holds(at: usize, type: CellType, location: usize): bool {
  return changetype<Cell>(at).type == type && changetype<Cell>(at).location == location;
}

/** The start of the last four cells if they are the default results of a game's rules; else 0. */
function findDefaultResults(): usize {
  const first = plan.cellsEnd - 4 * CELL_BYTES;
  const areDefault =
    plan.cellsEnd - plan.cells >= 4 * CELL_BYTES &&
    holds(first, CellType.Count, offsetof<Row>('safe')) &&
    holds(first + CELL_BYTES, CellType.Word, offsetof<Row>('status')) &&
    holds(first + 2 * CELL_BYTES, CellType.Mask, offsetof<Row>('whiteAttacks')) &&
    holds(first + 3 * CELL_BYTES, CellType.Mask, offsetof<Row>('blackAttacks'));
  return areDefault ? first : 0;
}


@inline
function writeDefaultResults(out: usize, row: Row): usize {
  const delimiter = plan.outputDelimiter;
  out = writeByte(
    writeWord(writeByte(writeNumber(out, row.safe), delimiter), wordAt(Words.Status + row.status)),
    delimiter,
  );
  return writeByte(writeAttacks(out, row, delimiter), LF);
}

/** A row's default first and last columns are written without reading their cells. */
export function writeDelimited(out: usize): usize {
  const defaultResults = findDefaultResults();
  for (let at = plan.cells; at < plan.cellsEnd; at += CELL_BYTES) changetype<Cell>(at).lastRecord = BLOCK_SIZE;
  const startsWithBoard = holds(plan.cells, CellType.Span, offsetof<Row>('boardStart'));
  for (let rest = rowSets.written; rest; rest &= rest - 1) {
    const row = rowAt(lowestRow(rest));
    const line = out;
    let at = plan.cells;
    if (startsWithBoard) {
      if (row.isPlain) {
        out = writeByte(writePlainText(out, row.boardStart, row.boardEnd), plan.outputDelimiter);
        at += CELL_BYTES;
      }
    } else if (recordOf(row).isVerbatim) {
      out = writeByte(writePlainText(out, recordOf(row).start, recordOf(row).end), plan.outputDelimiter);
      at += plan.copiedBytes;
    }
    const end = row.fault || !defaultResults ? plan.cellsEnd : defaultResults;
    if (at < end) out = writeCells(out, row, at, end);
    out = end == defaultResults ? writeDefaultResults(out, row) : endRow(line, out);
  }
  return out;
}
