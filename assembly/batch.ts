// The one loop: read, parse, solve, filter and format a chunk, a block of records at a time.

import { Fault, Option, Reject, Rules, Stage, STATUS_COUNT, Tally } from './abi';
import { Want } from './core/analysis';
import { addToTally, fieldStore, input, output, scratch, TALLY } from './core/buffers';
import { byteAt, CR, LF, PADDING } from './core/bytes';
import { countLines } from './core/lines';
import { plan } from './core/plan';
import { BLOCK, FIELD_BYTES, Record, recordAt } from './core/record';
import { BLOCK_FIELD_BYTES, cursor } from './input/cursor';
import { findCut, flattenBoardText, parseBoards, readRecords } from './input/read';
import { numbering } from './output/cells';
import { passesAllTests } from './output/filter';
import { addToSums } from './output/sums';
import { writeRows } from './output/write';
import { solveBoards } from './rules/rules';

const MAX_REJECTS: u32 = 4096;
export const REJECTS = memory.data(<i32>(MAX_REJECTS * Reject.Slots * 4), 4);

/** Line breaks are counted up to here. */
let linesCountedTo: usize = 0;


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
export function cut(length: usize, startsAtRecord: bool): usize {
  sealInput(length);
  const at = findCut(input.start, input.start + length, startsAtRecord);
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
  const at = record.faultAt - record.start <= record.end - record.start ? record.faultAt : record.start;
  store<u32>(reject + Reject.Record * 4, numbering.firstInCall + index);
  store<u32>(reject + Reject.Line * 4, countLinesTo(at));
  store<u32>(reject + Reject.Fault * 4, record.fault);
  store<i32>(reject + Reject.Found * 4, record.found);
  store<i32>(reject + Reject.Expected * 4, record.expected);
  store<u32>(reject + Reject.At * 4, at - input.start);
  store<u32>(reject + Reject.Start * 4, record.start - input.start);
  store<u32>(reject + Reject.End * 4, record.end - input.start);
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
    const record = recordAt(index);
    counts += (<u64>!record.fault) << (record.analysis.status * 8);
  }
  for (let status = 0; status < STATUS_COUNT; status++)
    addToTally(Tally.Statuses + status, <u8>(counts >> (status * 8)));
}

/** A record starts out as one to write, so a block without faults or tests needs no look. */
function chooseRows(count: u32, hasFaults: bool): void {
  let written = count;
  for (let index: u32 = 0; index < count && (hasFaults || plan.tests != null); index++) {
    const record = recordAt(index);
    record.isWritten = (!record.fault || plan.has(Option.KeepFaults)) && passesAllTests(record, index);
    written -= <u32>!record.isWritten;
  }
  addToTally(Tally.Written, written);
}

/** Returns false when a bad record ends the run. */
function processBlock(count: u32, stage: Stage): bool {
  parseBoards(count);
  if (plan.has(Option.FixedSize)) checkSizes(count);
  const rejectsBefore = tally(Tally.Rejects);
  const usable = rejectFaults(count);
  if (usable && stage >= Stage.Solve) {
    if (plan.wants) solveBoards(usable);
    if (plan.has(Option.Report)) addToSums(usable);
    if (plan.wants & Want.Status && plan.rules != Rules.ChessCover) countStatuses(usable);
    chooseRows(usable, tally(Tally.Rejects) != rejectsBefore);
    if (stage == Stage.Format) writeRows(usable);
  }
  return usable == count;
}

function prepareBuffers(length: usize, outputLimit: usize): void {
  sealInput(length);
  output.clear();
  // Growing step by step would leave each outgrown copy in memory.
  output.reserve(outputLimit + (outputLimit >> 2));
  scratch.clear();
  // A record's text can be unescaped, tidied, joined and counted, and a small board needs more than its text.
  scratch.reserve(8 * length + BLOCK * 512);
  fieldStore.clear();
  // The shortest JSON member is four bytes and a comma.
  fieldStore.reserve(BLOCK_FIELD_BYTES + (plan.fieldCount + length / 4) * FIELD_BYTES);
  memory.fill(TALLY, 0, Tally.End * 4);
}

/**
 * Takes the `length` bytes of input as far as `stage`, and fills in the tally. It stops early, between records,
 * once the output passes `outputLimit` or the table of rejects is full.
 */
export function process(length: usize, isLast: bool, firstIndex: f64, stage: Stage, outputLimit: usize): void {
  prepareBuffers(length, outputLimit);
  cursor.at = linesCountedTo = input.start;
  cursor.end = input.start + length;
  cursor.isLast = isLast;
  cursor.isClosed = false;
  let isGoing = true;
  while (isGoing) {
    scratch.clear();
    fieldStore.clear();
    numbering.firstInCall = tally(Tally.Records);
    numbering.firstIndex = <u64>firstIndex + numbering.firstInCall;
    const count = readRecords();
    if (!count) break;
    addToTally(Tally.Records, count);
    if (stage != Stage.Count) isGoing = processBlock(count, stage);
    const isFull = output.used >= outputLimit || tally(Tally.Rejects) + BLOCK > MAX_REJECTS;
    if (isFull && cursor.at < cursor.end) break;
  }
  const end = min(cursor.at, cursor.end);
  countLinesTo(end);
  addToTally(Tally.Consumed, <u32>(end - input.start));
  addToTally(Tally.OutputLength, <u32>output.used);
}
