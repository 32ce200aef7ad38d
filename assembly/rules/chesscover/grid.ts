// The `grid` format: a board is a run of rows, or one line that holds all of its rows.

import { MAX_SIDE, Want } from '../../abi';
import { recordAt } from '../../core/block';
import { bitsOf, byteAt, CR, LF, SLASH } from '../../core/bytes';
import { plan } from '../../core/plan';
import { Record } from '../../core/record';
import { contains, findLineEnd, isLineBreak, skipBlanks, skipLineBreak, trimEnd } from '../../core/scan';
import { cursor } from '../../input/cursor';
import { findLineCut, findLineStart } from '../../input/lines';
import { readRepeatedRecords, updateTemplate } from './grid-template';
import { areCoverLetters } from './letters';
import { acceptRows, countLetters, joinRows, opensRowList, parseCoverBoard } from './parse';

const CRLF: u32 = CR | (LF << 8);

/** Whether a line is a row, as opposed to a blank line or a whole board. */
function isRow(start: usize, end: usize): bool {
  start = skipBlanks(start, end);
  return start < end && !opensRowList(byteAt(start)) && !contains(start, end, SLASH);
}

/** The slow path: reads any record at `start`, even a bad one, and returns its end. */
function readRecordSlow(record: Record, start: usize): usize {
  let end = findLineEnd(start);
  if (isRow(start, end)) {
    for (let line = skipLineBreak(end); line < cursor.end; line = skipLineBreak(end)) {
      const lineEnd = findLineEnd(line);
      if (!isRow(line, lineEnd)) break;
      end = lineEnd;
    }
  }
  record.begin(start, trimEnd(start, end));
  parseCoverBoard(record);
  return end;
}

/** The fast path: reads bare rows that an empty line follows, and returns their end; or 0 for anything else. */
function readRecordFast(record: Record, start: usize): usize {
  const width = countLetters(start);
  const isCrlf = load<u16>(start + width) == CRLF;
  const breakMask: u32 = isCrlf ? 0xffff : 0xff;
  const lineBreak = isCrlf ? CRLF : LF;
  const stride = width + 1 + <usize>isCrlf;
  let height: u32 = 0;
  let row = start;
  if (width - 1 < 16) {
    const others = (<u32>-1) << (<u32>width);
    while (
      (bitsOf(areCoverLetters(v128.load(row))) | others) == <u32>-1 &&
      (load<u16>(row + width) & breakMask) == lineBreak
    ) {
      row += stride;
      height++;
    }
  } else if (width - 1 < <usize>MAX_SIDE) {
    while (countLetters(row) == width && (load<u16>(row + width) & breakMask) == lineBreak) {
      row += stride;
      height++;
    }
  }
  if (height - 1 >= <u32>MAX_SIDE || !isLineBreak(byteAt(row))) return 0;
  record.begin(start, row - stride + width);
  acceptRows(record, start, stride, width, height);
  updateTemplate(record.board);
  return row + 1;
}

export function readGrid(): u32 {
  const end = cursor.end;
  let count: u32 = 0;
  while ((cursor.at = skipBlanks(cursor.at, end)) < end && count < plan.blockSize) {
    const first = count;
    count = readRepeatedRecords(first);
    for (let index = first; index < count && plan.wants & Want.BoardText; index++) joinRows(recordAt(index));
    if (count > first) continue;
    const record = recordAt(count++);
    const next = readRecordFast(record, cursor.at);
    cursor.at = next ? next : readRecordSlow(record, cursor.at);
  }
  return count;
}

/** The end of the last whole line in the window that is not a row, or 0. */
export function findGridCut(start: usize, end: usize, startsAtRecord: bool): usize {
  let cut = findLineCut(start, end);
  while (cut) {
    let lineEnd = cut - 1;
    if (byteAt(lineEnd) == LF) {
      while (lineEnd > start && lineEnd + 3 > cut && byteAt(lineEnd - 1) == CR) lineEnd--;
    }
    const line = findLineStart(start, lineEnd);
    if (line == start && !startsAtRecord) return 0;
    if (!isRow(line, lineEnd)) return cut;
    cut = line > start ? line : 0;
  }
  return 0;
}
