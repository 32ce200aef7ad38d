// The main loop: read and parse a block of records, expand them into rows, and solve, filter and write those.

import { Fault, Input, LEGAL_MOVES_BYTES, Option, SOLVER_WANTS, Stage, Want } from '../abi';
import { BLOCK_SIZE, recordAt, rowSets } from '../core/block';
import { fieldStore, input, output, planeOutput, scratch } from '../core/buffers';
import { LF, PADDING } from '../core/bytes';
import { plan } from '../core/plan';
import { FIELD_BYTES } from '../core/record';
import { tally } from '../core/tally';
import { beginTests, fillAdditions, filterRecords, runTests } from '../expressions/filters';
import { search } from '../games/mates';
import { BLOCK_FIELD_BYTES, cursor } from '../input/cursor';
import { findCut, findFallbackCut, parseRecords, readRecords } from '../input/read';
import { FEN_BYTES } from '../notation/fen';
import { closeBatch } from '../output/batches';
import { numbering } from '../output/cells';
import { writeRows } from '../output/write';
import { GameRules, RuleSet } from '../rules/rule-set';
import { beginDecisions, countUsable, decideRows, findFaultyRows, isStopped, tallyRows } from './decide';
import { checkRecords, expandRecords, hasRowsLeft, nextRows, rowTextBytes } from './expand';
import { applyPov } from './pov';
import { beginRejects, countLinesTo, hasRoomForRejects } from './rejects';
import { addResults, beginResults } from './results';
import { hashRecords } from './sample';

const SMALL_CHUNK_BYTES: usize = 64 << 10;

let lastStage = Stage.Format;
let chunkIndex: u64 = 0;
/** Set once the chunk has no more records. */
let isRead = false;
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

/** Computes what is counted of every row. The rest waits until a step reads it, or the row is written. */
function addCountedResults<R extends RuleSet>(rules: R, count: u32): void {
  if (rules instanceof GameRules) if (plan.wants & Want.Side || plan.has(Option.PovMover)) applyPov(rules, count);
  addResults(rules, rowSets.withBoard, plan.wants & (plan.has(Option.Report) ? SOLVER_WANTS : Want.Status));
}

/** The block of rows on which a search has paused: their number, or 0, and whether they have been decided. */
let rowCount: u32 = 0;
let areRowsDecided = false;

function beginRows<R extends RuleSet>(rules: R): void {
  scratch.next = recordScratchEnd;
  areRowsDecided = false;
  if (!(rowCount = nextRows(rules))) return;
  findFaultyRows(rowCount);
  beginResults();
  if (lastStage >= Stage.Solve) addCountedResults(rules, rowCount);
  if (plan.hasSteps) beginTests();
}

/** Takes the next block of rows to the output, or as far as a search that pauses. */
function processRows<R extends RuleSet>(rules: R): void {
  if (!rowCount) beginRows(rules);
  if (!rowCount) return;
  if (!areRowsDecided) {
    if (plan.hasSteps) runTests(rules);
    if (search.isPaused) return;
    rowCount = decideRows(rules, rowCount);
    tallyRows(rules, rowCount, lastStage >= Stage.Solve);
    if (lastStage >= Stage.Solve) addResults(rules, rowSets.written, plan.writtenWants);
    areRowsDecided = true;
  }
  if (lastStage == Stage.Format) {
    if (plan.hasAdditions) fillAdditions(rules);
    if (search.isPaused) return;
    writeRows(rules, rowCount, rowTextBytes);
  }
  rowCount = 0;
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

function hasWorkLeft(): bool {
  return hasRowsLeft() || !(isRead || isStopped);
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
  beginDecisions(selects);
  isRead = false;
  rowCount = 0;
  search.abandon();
  expandRecords(0);
}

function beginPart(outputLimit: usize): void {
  output.clear();
  planeOutput.clear();
  // Growing step by step would leave each outgrown copy in memory. But V8 collects garbage for every few large
  // memories, however little of them is used, so a small chunk does grow that way.
  const room: usize = cursor.end - input.start < SMALL_CHUNK_BYTES ? 0 : outputLimit + (outputLimit >> 2);
  output.reserve(room);
  if (plan.planeCount) planeOutput.reserve(room);
  tally.clearLastCall();
}

/**
 * Continues the chunk into an empty output, and fills in the tally. It stops between blocks once the output passes
 * `outputLimit` or the table of rejects is full. Returns whether the chunk is done. It also returns when a search
 * pauses, and the next call then goes on with the same output and tally.
 */
export function processChunk<R extends RuleSet>(rules: R, outputLimit: usize): bool {
  const wasPaused = search.isPaused;
  search.resume();
  if (rules instanceof GameRules) rules.useDialect();
  if (wasPaused) processRows(rules);
  else beginPart(outputLimit);
  while (hasWorkLeft() && !search.isPaused) {
    const isFull = output.used + planeOutput.used >= outputLimit || !hasRoomForRejects();
    if (hasRowsLeft()) {
      if (isFull) break;
      processRows(rules);
    } else {
      if (isFull && cursor.at < cursor.end) break;
      processRecords(rules);
    }
  }
  if (search.isPaused) return false;
  closeBatch();
  tally.outputLength = <u32>output.used;
  tally.planesLength = <u32>planeOutput.used;
  if (hasWorkLeft()) return false;
  countLinesTo(min(cursor.at, cursor.end));
  return true;
}
