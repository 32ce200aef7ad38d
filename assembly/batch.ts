// The one loop: read and parse a block of records, expand them into rows, and solve, filter and format those.

import { Fault, NEAR_BYTES, Option, Reject, Rules, Stage, STATUS_COUNT, Tally, Want } from './abi';
import { BLOCK, recordAt, rowAt } from './core/block';
import { addToTally, fieldStore, input, output, planeOutput, scratch, TALLY } from './core/buffers';
import { byteAt, CR, LF, PADDING } from './core/bytes';
import { FEN_BYTES } from './core/fen-text';
import { countLines } from './core/lines';
import { MOVE_LIST_BYTES } from './core/moves';
import { plan } from './core/plan';
import { FIELD_BYTES, Record } from './core/record';
import { addDetails } from './details/details';
import { checkRecords, expandRecords, hasRowsLeft, nextRows, textBehindRows } from './expand';
import { BLOCK_FIELD_BYTES, cursor } from './input/cursor';
import { findCut, findRareCut, flattenBoardText, parseRecords, readRecords } from './input/read';
import { numbering } from './output/cells';
import { passesAllTests } from './output/filter';
import { addToSums } from './output/sums';
import { writeRows } from './output/write';
import { solveBoards } from './rules/rules';
import { orientRows } from './training/pov';
import { hashRecords, sampleRows } from './training/sample';
import { siftRows } from './training/sift';

const MAX_REJECTS: u32 = 4096;
export const REJECTS = memory.data(<i32>(MAX_REJECTS * Reject.Slots * 4), 4);

/** Line breaks are counted up to here. */
let linesCountedTo: usize = 0;
let lastStage = Stage.Format;
let chunkIndex: u64 = 0;
/** Set once the chunk has no more records, or a bad one has ended the run. */
let isRead = false;
let isSifted = false;
/** The block's bad records are among this many. They are noted after its rows, since the output may end before them. */
let recordsToReport: u32 = 0;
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

/** How many of the block's records come before one that ends the run. */
function countUsable(count: u32): u32 {
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    if (!record.fault) continue;
    recordsToReport = index + 1;
    if (record.fault >= Fault.UnclosedQuote || plan.has(Option.StopAtFault)) return index;
    if (plan.wantsBoardText) flattenBoardText(record);
  }
  return count;
}

function rejectFaults(): void {
  for (let index: u32 = 0; index < recordsToReport; index++)
    if (recordAt(index).fault) addReject(recordAt(index), index);
  recordsToReport = 0;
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

/** Ends the chunk with the row at `index`, as if nothing came after it. */
function stopAfter(index: u32): void {
  const records = rowAt(index).recordIndex + 1;
  store<u32>(TALLY + Tally.Records * 4, numbering.firstInChunk + records);
  addToTally(Tally.IsStopped, 1);
  recordsToReport = min(recordsToReport, records);
  isRead = true;
  expandRecords(0);
}

/** Settles which rows are written, and returns how many rows there are up to the output's end. */
function chooseRows(count: u32): u32 {
  // A row starts out as one to write.
  for (let index: u32 = 0; index < count && (recordsToReport || plan.tests != null); index++) {
    const row = rowAt(index);
    row.isWritten = (!row.fault || plan.has(Option.KeepFaults)) && passesAllTests(row);
  }
  if (plan.has(Option.Sample)) sampleRows(count);
  const untilLast = isSifted ? siftRows(count) : 0;
  if (untilLast) stopAfter(untilLast - 1);
  return untilLast ? untilLast : count;
}

function tallyRows(count: u32): void {
  const keepsAll = !recordsToReport && plan.tests == null && !isSifted && !plan.has(Option.Sample);
  let boards = count;
  let written = count;
  for (let index: u32 = 0; index < count && !keepsAll; index++) {
    boards -= <u32>(rowAt(index).fault != Fault.None);
    written -= <u32>!rowAt(index).isWritten;
  }
  addToTally(Tally.Boards, boards);
  addToTally(Tally.Written, written);
  if (lastStage < Stage.Solve) return;
  if (plan.has(Option.Report)) addToSums(count);
  if (plan.wants & Want.Status && plan.rules != Rules.ChessCover) countStatuses(count);
}

function processRows(): void {
  scratch.next = recordScratchEnd;
  let count = nextRows();
  if (!count) return;
  if (lastStage >= Stage.Solve) {
    if (plan.isOriented) orientRows(count);
    if (plan.wants) solveBoards(count);
    if (plan.detailWants) addDetails(count);
  }
  count = chooseRows(count);
  tallyRows(count);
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
  if (plan.has(Option.Sample)) hashRecords(count);
  const usable = countUsable(count);
  isRead = usable < count;
  recordScratchEnd = scratch.next;
  expandRecords(usable);
}

/** Gets ready to take the `length` bytes of input as far as `stage`. If it `sifts`, the host has a say in each row. */
export function begin(length: usize, isLast: bool, firstIndex: f64, stage: Stage, sifts: bool): void {
  sealInput(length);
  scratch.clear();
  // A record's text can be unescaped, tidied, joined and counted, and a small board needs more than its text.
  scratch.reserve(8 * length + BLOCK * (512 + FEN_BYTES + (plan.detailWants & Want.LegalMoves ? MOVE_LIST_BYTES : 0)));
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
  isSifted = sifts;
  isRead = false;
  recordsToReport = 0;
  expandRecords(0);
}

/**
 * Carries on with the chunk, into an empty output, and fills in the tally. It stops between two blocks once the output
 * passes `outputLimit` or the table of rejects is full. Returns whether the chunk is done.
 */
export function advance(outputLimit: usize): bool {
  output.clear();
  planeOutput.clear();
  // Growing step by step would leave each outgrown copy in memory.
  output.reserve(outputLimit + (outputLimit >> 2));
  if (plan.planeCount) planeOutput.reserve(outputLimit + (outputLimit >> 2));
  memory.fill(TALLY + Tally.Boards * 4, 0, (Tally.End - Tally.Boards) * 4);
  while (hasRowsLeft() || !isRead) {
    const isFull = output.used + planeOutput.used >= outputLimit;
    if (hasRowsLeft()) {
      if (isFull) break;
      processRows();
    } else {
      if ((isFull || tally(Tally.Rejects) + BLOCK > MAX_REJECTS) && cursor.at < cursor.end) break;
      processRecords();
    }
    if (!hasRowsLeft()) rejectFaults();
  }
  addToTally(Tally.OutputLength, <u32>output.used);
  addToTally(Tally.PlanesLength, <u32>planeOutput.used);
  if (hasRowsLeft() || !isRead) return false;
  countLinesTo(min(cursor.at, cursor.end));
  return true;
}
