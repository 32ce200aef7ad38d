// The main loop: read and parse a block of records, expand them into rows, and solve, filter and write those.

import { DETAIL_WANTS, Fault, Input, isFatalFault, Option, SOLVER_WANTS, Stage, STATUS_COUNT, Want } from '../abi';
import { BLOCK_SIZE, recordAt, rowAt } from '../core/block';
import { fieldStore, input, output, planeOutput, scratch } from '../core/buffers';
import { LF, PADDING } from '../core/bytes';
import { LEGAL_MOVES_BYTES } from '../core/moves';
import { plan } from '../core/plan';
import { DROPPED, FIELD_BYTES } from '../core/record';
import { firstRows } from '../core/step';
import { tally } from '../core/tally';
import { fillAdditions, filterRecords, passingRows, refuseRows } from '../expressions/filters';
import { BLOCK_FIELD_BYTES, cursor } from '../input/cursor';
import { findCut, findFallbackCut, flattenBoardText, parseRecords, readRecords } from '../input/read';
import { FEN_BYTES } from '../notation/fen';
import { numbering } from '../output/cells';
import { addToSums } from '../output/sums';
import { writeRows } from '../output/write';
import { GameRules, RuleSet } from '../rules/rule-set';
import { addDetails } from './details';
import { checkRecords, expandRecords, hasRowsLeft, nextRows, rowTextBytes } from './expand';
import { applyPov } from './pov';
import { beginRejects, countLinesTo, hasRoomForRejects, noteRejects } from './rejects';
import { hashRecords, sampleRows } from './sample';
import { selectRowsOnHost } from './select';

const SMALL_CHUNK_BYTES: usize = 64 << 10;

let lastStage = Stage.Format;
let chunkIndex: u64 = 0;
/** Set once the chunk has no more records, or a bad one has ended the run. */
let isRead = false;
let hostSelects = false;
/** Whether any of the block of records, or of its rows so far, is bad or dropped. */
let hasFaults = false;
/** The scratch memory up to here belongs to the block of records, and the rest to each block of rows in turn. */
let recordScratchEnd: usize = 0;

/** Returns where the host is to put a chunk of `length` bytes. */
export function reserveInput(length: usize): usize {
  input.clear();
  input.reserve(length);
  return input.start;
}

/** Scans stop at a line break, so the padding is filled with line feeds. */
function sealInput(length: usize): void {
  memory.fill(input.start + length, <u8>LF, PADDING);
}

/** The offset of the last place in the input where it can be cut, or 0. */
export function cut(length: usize, startsAtRecord: bool, isLastResort: bool): usize {
  sealInput(length);
  const end = input.start + length;
  const at = isLastResort ? findFallbackCut(input.start, end) : findCut(input.start, end, startsAtRecord);
  return at ? at - input.start : 0;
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

function stopsAt(fault: Fault): bool {
  return fault != Fault.None && fault != DROPPED && (isFatalFault(fault) || plan.has(Option.StopAtFault));
}

/** The number of records up to and including the first that ends the run. */
function countUsable(count: u32): u32 {
  hasFaults = false;
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    if (!record.fault) continue;
    hasFaults = true;
    if ((isRead = stopsAt(record.fault))) return index + 1;
    if (plan.wants & Want.BoardText && record.fault != DROPPED) flattenBoardText(record);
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
  for (let status = 0; status < STATUS_COUNT; status++) tally.addStatus(status, <u8>(counts >> (status * 8)));
}

function endChunk(): void {
  isRead = true;
  expandRecords(0);
}

/** Ends the chunk with the row at `index`, as if nothing came after it. */
function stopAfter(index: u32): void {
  tally.records = numbering.firstInChunk + rowAt(index).recordIndex + 1;
  tally.isStopped = 1;
  endChunk();
}

/** The number of rows up to and including the first that ends the run, after `--reject-if` has matched some. */
function countUsableRows(count: u32): u32 {
  hasFaults = true;
  for (let index: u32 = 0; index < count; index++) {
    if (!stopsAt(rowAt(index).fault)) continue;
    endChunk();
    return index + 1;
  }
  return count;
}

function filterRows<R extends RuleSet>(rules: R, count: u32): void {
  let rows = firstRows(count);
  for (let index: u32 = 0; index < count && hasFaults; index++) {
    const fault = rowAt(index).fault;
    if (fault && (fault == DROPPED || isFatalFault(fault) || !plan.has(Option.KeepFaults))) rows ^= (<u64>1) << index;
  }
  rows = passingRows(rules, rows);
  for (let index: u32 = 0; index < count; index++) rowAt(index).isWritten = <bool>((rows >> index) & 1);
}

/** Decides which rows are written, and returns the number of rows up to the output's end. */
function decideRows<R extends RuleSet>(rules: R, count: u32): u32 {
  if (plan.hasSteps && refuseRows(rules, count)) count = countUsableRows(count);
  // `isWritten` starts as true, so without faults or a test there is nothing to do.
  if (hasFaults || plan.rowTest) filterRows(rules, count);
  if (plan.has(Option.Sample)) sampleRows(count);
  const untilLast = hostSelects ? selectRowsOnHost(count) : 0;
  if (untilLast) stopAfter(untilLast - 1);
  return untilLast ? untilLast : count;
}

function tallyRows<R extends RuleSet>(rules: R, count: u32): void {
  const keepsAll = !hasFaults && !plan.rowTest && !hostSelects && !plan.has(Option.Sample);
  let boards = count;
  let written = count;
  for (let index: u32 = 0; index < count && !keepsAll; index++) {
    boards -= <u32>(rowAt(index).fault != Fault.None);
    written -= <u32>!rowAt(index).isWritten;
  }
  tally.boards += boards;
  tally.written += written;
  if (hasFaults || plan.has(Option.Report)) noteRejects(rules, count);
  if (lastStage < Stage.Solve) return;
  if (plan.has(Option.Report)) addToSums(count);
  if (plan.wants & Want.Status && plan.isGame) countStatuses(count);
}

function solveRows<R extends RuleSet>(rules: R, count: u32): void {
  if (rules instanceof GameRules) if (plan.wants & Want.Side || plan.has(Option.PovMover)) applyPov(rules, count);
  if (plan.wants & SOLVER_WANTS) rules.solve(count);
  if (rules instanceof GameRules) {
    if (plan.wants & DETAIL_WANTS) addDetails(rules, count);
    if (plan.wants & (Want.PieceQueries | Want.BoardQueries)) rules.prepareQueries(count);
  }
}

function processRows<R extends RuleSet>(rules: R): void {
  scratch.next = recordScratchEnd;
  let count = nextRows(rules);
  if (!count) return;
  if (lastStage >= Stage.Solve) solveRows(rules, count);
  count = decideRows(rules, count);
  tallyRows(rules, count);
  if (lastStage != Stage.Format) return;
  if (plan.hasAdditions) fillAdditions(rules, count);
  writeRows(rules, count, rowTextBytes);
}

function processRecords<R extends RuleSet>(rules: R): void {
  scratch.clear();
  fieldStore.clear();
  numbering.firstInChunk = tally.records;
  numbering.firstIndex = chunkIndex + numbering.firstInChunk;
  const count = readRecords();
  tally.records += count;
  isRead = !count;
  if (isRead || lastStage == Stage.Count) return;
  // The fields of a `fen` line are found with its board.
  if (plan.hasSteps && plan.input != Input.Fen) filterRecords(rules, count);
  const games = parseRecords(rules, count);
  if (plan.hasSteps && plan.input == Input.Fen) filterRecords(rules, count);
  checkRecords(rules, count, games);
  if (plan.has(Option.FixedSize)) checkSizes(count);
  if (plan.has(Option.Sample)) hashRecords(count);
  const usable = countUsable(count);
  recordScratchEnd = scratch.next;
  expandRecords(usable);
}

/** Starts a chunk of `length` bytes, to be taken as far as `stage`. With `selects`, the host decides on each row. */
export function begin(length: usize, isLast: bool, firstIndex: f64, stage: Stage, selects: bool): void {
  sealInput(length);
  scratch.clear();
  // A record's text can be unescaped, normalised, joined and counted, and a small board needs more than its text.
  scratch.reserve(8 * length + BLOCK_SIZE * (512 + FEN_BYTES + (plan.wants & Want.LegalMoves ? LEGAL_MOVES_BYTES : 0)));
  fieldStore.clear();
  // The shortest JSON member is four bytes and a comma.
  fieldStore.reserve(BLOCK_FIELD_BYTES + (plan.fieldCount + 1 + length / 4) * FIELD_BYTES);
  tally.lines = tally.records = 0;
  beginRejects();
  cursor.at = input.start;
  cursor.end = input.start + length;
  cursor.isLast = isLast;
  cursor.isClosed = false;
  chunkIndex = <u64>firstIndex;
  lastStage = stage;
  hostSelects = selects;
  isRead = false;
  expandRecords(0);
}

/**
 * Continues the chunk into an empty output, and fills in the tally. It stops between blocks once the output passes
 * `outputLimit` or the table of rejects is full. Returns whether the chunk is done.
 */
export function processChunk<R extends RuleSet>(rules: R, outputLimit: usize): bool {
  output.clear();
  planeOutput.clear();
  // Growing step by step would leave each outgrown copy in memory. But V8 collects garbage for every few large
  // memories, however little of them is used, so a small chunk does grow that way.
  const room: usize = cursor.end - input.start < SMALL_CHUNK_BYTES ? 0 : outputLimit + (outputLimit >> 2);
  output.reserve(room);
  if (plan.planeCount) planeOutput.reserve(room);
  tally.clearLastCall();
  if (rules instanceof GameRules) rules.useDialect();
  while (hasRowsLeft() || !isRead) {
    const isFull = output.used + planeOutput.used >= outputLimit || !hasRoomForRejects();
    if (hasRowsLeft()) {
      if (isFull) break;
      processRows(rules);
    } else {
      if (isFull && cursor.at < cursor.end) break;
      processRecords(rules);
    }
  }
  tally.outputLength += <u32>output.used;
  tally.planesLength += <u32>planeOutput.used;
  if (hasRowsLeft() || !isRead) return false;
  countLinesTo(min(cursor.at, cursor.end));
  return true;
}
