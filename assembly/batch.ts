// The one loop: read and parse a block of records, expand them into rows, and solve, filter and format those.

import { Fault, NEAR_BYTES, Option, Reject, Rules, Stage, STATUS_COUNT, Tally, Want } from './abi';
import { BLOCK, recordAt, rowAt } from './core/block';
import { addToTally, fieldStore, input, output, scratch, TALLY } from './core/buffers';
import { byteAt, CR, LF, PADDING } from './core/bytes';
import { countLines } from './core/lines';
import { plan } from './core/plan';
import { FIELD_BYTES, Record } from './core/record';
import { checkRecords, expandRecords, hasRowsLeft, nextRows, textBehindRows } from './expand';
import { BLOCK_FIELD_BYTES, cursor } from './input/cursor';
import { findCut, findRareCut, flattenBoardText, parseRecords, readRecords } from './input/read';
import { numbering } from './output/cells';
import { passesAllTests } from './output/filter';
import { addToSums } from './output/sums';
import { writeRows } from './output/write';
import { solveBoards } from './rules/rules';

const MAX_REJECTS: u32 = 4096;
export const REJECTS = memory.data(<i32>(MAX_REJECTS * Reject.Slots * 4), 4);

/** Line breaks are counted up to here. */
let linesCountedTo: usize = 0;
let lastStage = Stage.Format;
let chunkIndex: u64 = 0;
/** Set once the chunk has no more records, or a bad one has ended the run. */
let isRead = false;
let blockHasFaults = false;
/** The scratch memory up to here belongs to the block of records, and the rest to each block of rows in turn. */
let recordScratchEnd: usize = 0;


@inline
function tally(slot: Tally): u32 {
  return load<u32>(TALLY + slot * 4);
}

/** Returns where the host is to put a chunk of `length` bytes. */
export function reserveInput(length: usize): usize {
  input.clear();
  input.reserve(length);
  return input.start;
}

/** Scans stop at a line break, so the padding is made of them. */
function sealInput(length: usize): void {
  memory.fill(input.start + length, <u8>LF, PADDING);
}

/** The offset of the last place in the input where it can be cut, or 0. */
export function cut(length: usize, startsAtRecord: bool, isLastResort: bool): usize {
  sealInput(length);
  const end = input.start + length;
  const at = isLastResort ? findRareCut(input.start, end) : findCut(input.start, end, startsAtRecord);
  return at ? at - input.start : 0;
}

function countLinesTo(at: usize): u32 {
  if (at > linesCountedTo) {
    // The padding would make a last CR look like half of a CRLF.
    addToTally(Tally.Lines, countLines(linesCountedTo, at) + <u32>(at == cursor.end && byteAt(at - 1) == CR));
    linesCountedTo = at;
  }
  return tally(Tally.Lines);
}

function addReject(record: Record, index: u32): void {
  const reject = REJECTS + tally(Tally.Rejects) * Reject.Slots * 4;
  // A fault in unescaped or rearranged text has no place in the input but its record's.
  const isInInput = record.faultAt - record.start <= record.end - record.start;
  const at = isInInput ? record.faultAt : record.start;
  const isInMoves = record.fault >= Fault.BadMove && record.fault <= Fault.VariationTooDeep;
  const near = isInMoves ? record.faultAt : at;
  const nearLength = min<usize>((isInMoves ? record.movesEnd : record.end) - near, NEAR_BYTES);
  store<u32>(reject + Reject.Record * 4, numbering.firstInChunk + index);
  store<u32>(reject + Reject.Line * 4, countLinesTo(at));
  store<u32>(reject + Reject.Fault * 4, record.fault);
  store<i32>(reject + Reject.Found * 4, record.found);
  store<i32>(reject + Reject.Expected * 4, record.expected);
  store<u32>(reject + Reject.Start * 4, record.start - input.start);
  store<u32>(reject + Reject.End * 4, record.end - input.start);
  store<u32>(reject + Reject.NearLength * 4, nearLength);
  memory.copy(reject + Reject.Near * 4, near, nearLength);
  addToTally(Tally.Rejects, 1);
}

function checkSizes(count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    const board = record.board;
    if (board.width != plan.width || board.height != plan.height) {
      record.fail(Fault.MixedSizes, record.start, board.width, board.height);
    }
  }
}

/** Notes the block's bad records, and returns how many records come before one that ends the run. */
function rejectFaults(count: u32): u32 {
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    if (!record.fault) continue;
    addReject(record, index);
    if (record.fault >= Fault.UnclosedQuote || plan.has(Option.StopAtFault)) return index;
    if (plan.wantsBoardText) flattenBoardText(record);
  }
  return count;
}

function countStatuses(count: u32): void {
  // A byte for each status, which is room enough for a block.
  let counts: u64 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    counts += (<u64>!row.fault) << (row.status * 8);
  }
  for (let status = 0; status < STATUS_COUNT; status++)
    addToTally(Tally.Statuses + status, <u8>(counts >> (status * 8)));
}

/** A row starts out as one to write, so a block without faults or tests needs no look. */
function chooseRows(count: u32): void {
  let boards = count;
  let written = count;
  for (let index: u32 = 0; index < count && (blockHasFaults || plan.tests != null); index++) {
    const row = rowAt(index);
    row.isWritten = (!row.fault || plan.has(Option.KeepFaults)) && passesAllTests(row);
    boards -= <u32>(row.fault != Fault.None);
    written -= <u32>!row.isWritten;
  }
  addToTally(Tally.Boards, boards);
  addToTally(Tally.Written, written);
}

function processRows(): void {
  scratch.next = recordScratchEnd;
  const count = nextRows();
  if (!count) return;
  if (lastStage >= Stage.Solve) {
    if (plan.wants) solveBoards(count);
    if (plan.has(Option.Report)) addToSums(count);
    if (plan.wants & Want.Status && plan.rules != Rules.ChessCover) countStatuses(count);
  }
  chooseRows(count);
  if (lastStage == Stage.Format) writeRows(count, textBehindRows());
}

function processRecords(): void {
  scratch.clear();
  fieldStore.clear();
  numbering.firstInChunk = tally(Tally.Records);
  numbering.firstIndex = chunkIndex + numbering.firstInChunk;
  const count = readRecords();
  addToTally(Tally.Records, count);
  isRead = !count;
  if (isRead || lastStage == Stage.Count) return;
  checkRecords(count, parseRecords(count));
  if (plan.has(Option.FixedSize)) checkSizes(count);
  const rejectsBefore = tally(Tally.Rejects);
  const usable = rejectFaults(count);
  isRead = usable < count;
  blockHasFaults = tally(Tally.Rejects) != rejectsBefore;
  recordScratchEnd = scratch.next;
  expandRecords(usable);
}

/** Gets ready to take the `length` bytes of input as far as `stage`. */
export function begin(length: usize, isLast: bool, firstIndex: f64, stage: Stage): void {
  sealInput(length);
  scratch.clear();
  // A record's text can be unescaped, tidied, joined and counted, and a small board needs more than its text.
  scratch.reserve(8 * length + BLOCK * 512);
  fieldStore.clear();
  // The shortest JSON member is four bytes and a comma.
  fieldStore.reserve(BLOCK_FIELD_BYTES + (plan.fieldCount + length / 4) * FIELD_BYTES);
  memory.fill(TALLY, 0, Tally.Boards * 4);
  cursor.at = linesCountedTo = input.start;
  cursor.end = input.start + length;
  cursor.isLast = isLast;
  cursor.isClosed = false;
  chunkIndex = <u64>firstIndex;
  lastStage = stage;
  isRead = false;
  expandRecords(0);
}

/**
 * Carries on with the chunk, into an empty output, and fills in the tally. It stops between two blocks once the output
 * passes `outputLimit` or the table of rejects is full. Returns whether the chunk is done.
 */
export function advance(outputLimit: usize): bool {
  output.clear();
  // Growing step by step would leave each outgrown copy in memory.
  output.reserve(outputLimit + (outputLimit >> 2));
  memory.fill(TALLY + Tally.Boards * 4, 0, (Tally.End - Tally.Boards) * 4);
  while (hasRowsLeft() || !isRead) {
    const isFull = output.used >= outputLimit;
    if (hasRowsLeft()) {
      if (isFull) break;
      processRows();
    } else {
      if ((isFull || tally(Tally.Rejects) + BLOCK > MAX_REJECTS) && cursor.at < cursor.end) break;
      processRecords();
    }
  }
  addToTally(Tally.OutputLength, <u32>output.used);
  if (hasRowsLeft() || !isRead) return false;
  countLinesTo(min(cursor.at, cursor.end));
  return true;
}
