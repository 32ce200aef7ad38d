// Decides which rows of a block are written and where the run stops, and counts them in the tally.

import { Fault, isFatalFault, Option, Output, STATUS_COUNT, Want } from '../abi';
import { recordAt, rowAt, rowSets } from '../core/block';
import { plan } from '../core/plan';
import { DROPPED } from '../core/record';
import { firstRows, lowestRow } from '../core/step';
import { tally } from '../core/tally';
import { passingRows, refuseRows } from '../expressions/filters';
import { flattenBoardText } from '../input/read';
import { numbering } from '../output/cells';
import { resetPgn } from '../output/pgn/games';
import { addToSums } from '../output/sums';
import { RuleSet } from '../rules/rule-set';
import { expandRecords } from './expand';
import { noteRejects } from './rejects';
import { addResults } from './results';
import { sampleRows } from './sample';
import { resetSelection, selectRowsOnHost } from './select';

/** Set once a bad record or the host has ended the run, so that no more of the chunk is read. */
export let isStopped = false;
let hostSelects = false;
/** Whether any of the block of records is bad or dropped. */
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

/** Sets `rowSets.faulty` and `rowSets.withBoard` for a new block of `count` rows. */
export function findFaultyRows(count: u32): void {
  let faulty: u64 = 0;
  for (let index = hasFaults ? count : 0; index--;) faulty = faulty * 2 + <u64>(rowAt(index).fault != Fault.None);
  rowSets.faulty = faulty;
  rowSets.withBoard = firstRows(count) ^ faulty;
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
  for (let rest = rowSets.faulty; rest; rest &= rest - 1) {
    if (!stopsAt(rowAt(lowestRow(rest)).fault)) continue;
    endChunk();
    return lowestRow(rest) + 1;
  }
  return count;
}

/** Returns those of `rows` that no fault, test or sample leaves out. */
function filterRows<R extends RuleSet>(rules: R, rows: u64): u64 {
  for (let rest = rows & rowSets.faulty; rest; rest &= rest - 1) {
    const fault = rowAt(lowestRow(rest)).fault;
    if (fault == DROPPED || isFatalFault(fault) || !plan.has(Option.KeepFaults)) rows ^= rest & (0 - rest);
  }
  rows = passingRows(rules, rows);
  return plan.has(Option.Sample) ? sampleRows(rows) : rows;
}

/** Returns the number of rows up to the output's end. */
function selectRows<R extends RuleSet>(rules: R, count: u32): u32 {
  addResults(rules, rowSets.written, plan.wants & Want.Key);
  const untilLast = selectRowsOnHost(count);
  if (untilLast) stopAfter((count = untilLast) - 1);
  let written: u64 = 0;
  for (let index = count; index--;) written = written * 2 + <u64>rowAt(index).isWritten;
  rowSets.written = written;
  return count;
}

/** Decides which rows are written, and returns the number of rows up to the output's end. */
export function decideRows<R extends RuleSet>(rules: R, count: u32): u32 {
  if (plan.hasSteps && refuseRows(rules)) count = countUsableRows(count);
  rowSets.written = filterRows(rules, firstRows(count));
  // `isWritten` starts as true.
  for (let rest = firstRows(count) ^ rowSets.written; rest; rest &= rest - 1) rowAt(lowestRow(rest)).isWritten = false;
  return hostSelects ? selectRows(rules, count) : count;
}

export function tallyRows<R extends RuleSet>(rules: R, count: u32, areSolved: bool): void {
  const rows = firstRows(count);
  tally.boards += <u32>popcnt(rows & ~rowSets.faulty);
  // The writer of PGN counts games instead.
  if (plan.output != Output.Pgn) tally.written += <u32>popcnt(rowSets.written);
  noteRejects(rules, plan.has(Option.Report) ? rows : rows & rowSets.faulty);
  if (!areSolved) return;
  if (plan.has(Option.Report)) addToSums(count);
  if (plan.wants & Want.Status && plan.isGame) countStatuses(count);
}
