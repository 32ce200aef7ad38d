// CSV and TSV.

import { CellType, Option, Warning } from '../abi';
import { recordOf, rowAt } from '../core/block';
import { warn } from '../core/buffers';
import {
  ascii,
  bitsOf,
  byteAt,
  copyBytes,
  isDigit,
  isLetter,
  isLineBreak,
  LF,
  lineBreaks,
  matches,
  PLUS,
  put,
  putNumber,
  QUOTE,
} from '../core/bytes';
import { Cell, CELL_BYTES, reachOf } from '../core/cell';
import { plan } from '../core/plan';
import { Row } from '../core/row';
import { indexOf, putKey, putMask, putReal, putThousandths, putTruth, putWord } from './cells';

/** A bit for each of `+`, `-`, `=` and `@`, counted from `+`. */
const FORMULA_OPENERS: u32 = 0x24_0005;


@inline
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

function putAwkwardText(out: usize, start: usize, end: usize): usize {
  let needsQuotes = false;
  for (let at = start; at < end && !needsQuotes; at++) {
    const byte = byteAt(at);
    needsQuotes = byte == QUOTE || byte == plan.outputDelimiter || isLineBreak(byte);
  }
  if (needsQuotes) out = put(out, QUOTE);
  if (plan.has(Option.GuardFormulas) && opensFormula(byteAt(start)) && isFormula(start, end)) {
    warn(Warning.Formula);
    out = put(out, ascii("'"));
  }
  while (start < end) {
    const bytes = v128.load(start);
    const plain = min<usize>(ctz(bitsOf(matches(bytes, QUOTE)) | 0x10000), end - start);
    v128.store(out, bytes);
    out += plain;
    start += plain;
    if (plain < 16 && start < end) out = put(put(out, byteAt(start++)), QUOTE);
  }
  return needsQuotes ? put(out, QUOTE) : out;
}


@inline
function copyAndCheck(out: usize, at: usize, delimiter: v128): u32 {
  const bytes = v128.load(at);
  v128.store(out, bytes);
  return bitsOf(v128.or(v128.or(i8x16.eq(bytes, delimiter), matches(bytes, QUOTE)), lineBreaks(bytes)));
}


@inline
function putText(out: usize, start: usize, end: usize, delimiter: v128): usize {
  const length = end - start;
  let awkward: u32;
  let done: usize = 0;
  do {
    awkward = copyAndCheck(out + done, start + done, delimiter);
    awkward |= copyAndCheck(out + done + 16, start + done + 16, delimiter) << 16;
    done += 32;
  } while (!awkward && done < length);
  const isPlain = done - 32 + ctz(awkward) >= length && !opensFormula(byteAt(start));
  return isPlain ? out + length : putAwkwardText(out, start, end);
}

/** Replaces the last delimiter. A row of one empty cell is quoted, since readers pass over an empty line. */
@inline
function endRow(line: usize, out: usize): usize {
  return put(out - 1 == line ? put(put(line, QUOTE), QUOTE) : out - 1, LF);
}

export function writeDelimitedHeader(line: usize): usize {
  let out = line;
  for (let at = plan.cells; at < plan.cellsEnd; at += CELL_BYTES) {
    const cell = changetype<Cell>(at);
    out = put(putAwkwardText(out, cell.nameStart, cell.nameEnd), plan.outputDelimiter);
  }
  return endRow(line, out);
}

/** Most FENs take just the first step, which spares a branch that could not be predicted. */
@inline
function putPlainText(out: usize, start: usize, end: usize): usize {
  v128.store(out, v128.load(start));
  v128.store(out, v128.load(start, 16), 16);
  v128.store(out, v128.load(start, 32), 32);
  v128.store(out, v128.load(start, 48), 48);
  v128.store(out, v128.load(start, 64), 64);
  if (end - start > 80) copyBytes(out + 80, start + 80, end);
  return out + end - start;
}

function putOtherCell(out: usize, cell: Cell, row: Row): usize {
  const delimiter = i8x16.splat(<i8>plan.outputDelimiter);
  switch (cell.type) {
    case CellType.Index:
      return putNumber(out, indexOf(row));
    case CellType.Key:
      return putKey(out, cell.address(row));
    case CellType.Whole:
    case CellType.Decimal:
      return putThousandths(out, load<f64>(cell.address(row)));
    case CellType.File:
      return putText(out, plan.file.start, plan.file.end, delimiter);
    case CellType.Long:
    case CellType.Real:
      return putReal(out, load<f64>(cell.address(row)));
    case CellType.Truth:
      return putTruth(out, cell.address(row));
    case CellType.Span:
    case CellType.Text:
      return putText(out, load<usize>(cell.address(row)), load<usize>(cell.address(row), 4), delimiter);
    default:
      return unreachable();
  }
}

export function writeDelimited(out: usize, count: u32): usize {
  const delimiter = plan.outputDelimiter;
  const delimiters = i8x16.splat(<i8>delimiter);
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    if (!row.isWritten) continue;
    const reach = reachOf(row);
    const line = out;
    let at = plan.cells;
    do {
      const cell = changetype<Cell>(at);
      const type = cell.type;
      if (cell.isWithin(reach)) {
        const address = cell.address(row);
        if (type == CellType.Mask) out = putMask(out, cell, row);
        else if (type >= CellType.Field)
          out = putText(out, recordOf(row).field(cell.place).start, recordOf(row).field(cell.place).end, delimiters);
        else if (type == CellType.Count) out = putNumber(out, load<u32>(address));
        else if (type == CellType.Word) out = putWord(out, cell.word(row));
        else if (type == CellType.Span && row.isPlain)
          out = putPlainText(out, load<usize>(address), load<usize>(address, 4));
        else out = putOtherCell(out, cell, row);
      }
      out = put(out, delimiter);
    } while ((at += CELL_BYTES) < plan.cellsEnd);
    out = endRow(line, out);
  }
  return out;
}
