// Decides which rows of a block are written and where the run stops, and counts them in the tally.

import { Fault, isFatalFault, Option, Output, STATUS_COUNT, Want } from '../abi';
import { recordAt, rowAt } from '../core/block';
import { plan } from '../core/plan';
import { DROPPED } from '../core/record';
import { firstRows } from '../core/step';
import { tally } from '../core/tally';
import { passingRows, refuseRows } from '../expressions/filters';
import { flattenBoardText } from '../input/read';
import { numbering } from '../output/cells';
import { resetPgn } from '../output/pgn/games';
import { addToSums } from '../output/sums';
import { RuleSet } from '../rules/rule-set';
import { expandRecords } from './expand';
import { noteRejects } from './rejects';
import { sampleRows } from './sample';
import { resetSelection, selectRowsOnHost } from './select';

/** Set once a bad record or the host has ended the run, so that no more of the chunk is read. */
export let isStopped = false;
let hostSelects = false;
/** Whether any of the block of records, or of its rows so far, is bad or dropped. */
let hasFaults = false;

/** Starts a chunk. With `selects`, the host decides on each row. */
export function beginDecisions(selects: bool): void {
  hostSelects = selects;
  isStopped = false;
  resetSelection();
  resetPgn();
}

function stopsAt(fault: Fault): bool {
  return fault != Fault.None && fault != DROPPED && (isFatalFault(fault) || plan.has(Option.StopAtFault));
}

/** The number of records up to and including the first that ends the run. */
export function countUsable(count: u32): u32 {
  hasFaults = false;
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    if (!record.fault) continue;
    hasFaults = true;
    if ((isStopped = stopsAt(record.fault))) return index + 1;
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
  isStopped = true;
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
export function decideRows<R extends RuleSet>(rules: R, count: u32): u32 {
  if (plan.hasSteps && refuseRows(rules, count)) count = countUsableRows(count);
  // `isWritten` starts as true, so without faults or a test there is nothing to do.
  if (hasFaults || plan.rowTest) filterRows(rules, count);
  if (plan.has(Option.Sample)) sampleRows(count);
  const untilLast = hostSelects ? selectRowsOnHost(count) : 0;
  if (untilLast) stopAfter(untilLast - 1);
  return untilLast ? untilLast : count;
}

export function tallyRows<R extends RuleSet>(rules: R, count: u32, areSolved: bool): void {
  const keepsAll = !hasFaults && !plan.rowTest && !hostSelects && !plan.has(Option.Sample);
  let boards = count;
  let written = count;
  for (let index: u32 = 0; index < count && !keepsAll; index++) {
    boards -= <u32>(rowAt(index).fault != Fault.None);
    written -= <u32>!rowAt(index).isWritten;
  }
  tally.boards += boards;
  // The writer of PGN counts games instead.
  if (plan.output != Output.Pgn) tally.written += written;
  if (hasFaults || plan.has(Option.Report)) noteRejects(rules, count);
  if (!areSolved) return;
  if (plan.has(Option.Report)) addToSums(count);
  if (plan.wants & Want.Status && plan.isGame) countStatuses(count);
}
