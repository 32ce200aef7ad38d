// Expands a block of records into blocks of rows. It keeps its position between calls, so the core can stop in mid-record.

import { GAME_WANTS, LAST_PLY, Want } from '../abi';
import { BLOCK_SIZE, detailedRowAt, recordAt, rowSets, SLOT_BYTES, useRows } from '../core/block';
import { BOARD_BYTES } from '../core/board';
import { margins } from '../core/margins';
import { plan } from '../core/plan';
import { DROPPED, Record } from '../core/record';
import { DetailedRow, Row } from '../core/row';
import { checkGames } from '../games/check';
import { moveListOf } from '../games/move-list';
import { countRowsLeft, firstWantedPly, replay } from '../games/replay';
import { GameRules, RuleSet } from '../rules/rule-set';
import { abandonWindow, addToWindow, beginWindow, replayWindow } from './window';

const ROWS = memory.data(<i32>(BLOCK_SIZE * SLOT_BYTES), 64);
/** A block of rows ends early once their records' texts, counted for each row, are this long together. */
const BLOCK_TEXT_BYTES: usize = 1 << 20;

/** False when each record is its own row: the block has no games, and the plan does not ask about plies. */
let hasOwnRows = false;
let nextRecord: u32 = 0;
let recordCount: u32 = 0;
/** The most text of the input that the block of rows can repeat. */
export let rowTextBytes: usize = 0;

/** Finds the bad games of a parsed block. `games` has a bit for each record that has moves to play. */
export function checkRecords<R extends RuleSet>(rules: R, count: u32, games: u64): void {
  hasOwnRows = games != 0 || (plan.wants & GAME_WANTS) != 0 || plan.firstPly != LAST_PLY;
  if (hasOwnRows) checkGames(rules, count, games);
}

/** Starts on the first `count` records of the block, which have been checked. */
export function expandRecords(count: u32): void {
  nextRecord = 0;
  recordCount = count;
  abandonWindow();
}

export function hasRowsLeft(): bool {
  return nextRecord < recordCount;
}

/** A bad record has one row, and so has a board without moves if its ply 0 is wanted. */
function copyToRow(record: Record, row: DetailedRow): void {
  memory.copy(changetype<usize>(row.board), changetype<usize>(record.board), BOARD_BYTES + offsetof<Row>());
  row.ply = row.plies = 0;
  row.moveStart = row.moveEnd = row.lastMoveStart = row.lastMoveEnd = row.sanStart = row.sanEnd = 0;
  row.evaluation = row.mate = row.clock = NaN;
  if (!(plan.wants & (Want.MoveSquares | Want.MovePieces | Want.Captured | Want.Repetitions))) return;
  row.moveFrom = row.moveTo = i64x2.splat(0);
  row.piece = row.captured = row.promotion = row.repetitions = 0;
}

function countRowsOf(record: Record): u32 {
  if (moveListOf(record).plies) return countRowsLeft(moveListOf(record));
  return <u32>(record.fault ? record.fault != DROPPED : !firstWantedPly(0));
}

function fillOwnRows<R extends RuleSet>(rules: R): u32 {
  let count: u32 = 0;
  while (hasRowsLeft() && count < plan.blockSize && rowTextBytes < BLOCK_TEXT_BYTES) {
    const record = recordAt(nextRecord);
    const moveList = moveListOf(record);
    const length = record.end - record.start + 1;
    const left = countRowsOf(record);
    const taken = min(min(left, plan.blockSize - count), <u32>(BLOCK_TEXT_BYTES / length + 1));
    if (taken && !moveList.plies) copyToRow(record, detailedRowAt(count));
    else if (rules instanceof GameRules)
      if (taken) replay(rules, record, moveList, firstWantedPly(moveList.moveCount), count, count + taken);
    count += taken;
    rowTextBytes += taken * length;
    nextRecord += <u32>(taken == left);
  }
  return count;
}

/** `fillOwnRows` for a plan whose steps read other plies. */
function fillWindow<R extends GameRules>(rules: R): u32 {
  beginWindow();
  for (; hasRowsLeft() && margins.rowCount < plan.blockSize && rowTextBytes < BLOCK_TEXT_BYTES; nextRecord++) {
    const record = recordAt(nextRecord);
    const moveList = moveListOf(record);
    const length = record.end - record.start + 1;
    if (!countRowsOf(record)) continue;
    let taken: u32 = 1;
    if (moveList.plies) {
      taken = replayWindow(rules, record, moveList, min(plan.blockSize, <u32>(BLOCK_TEXT_BYTES / length + 1)));
    } else {
      copyToRow(record, detailedRowAt(margins.rowCount));
      addToWindow(1);
    }
    rowTextBytes += taken * length;
    if (!taken || margins.isCut) break;
  }
  return margins.rowCount;
}

/** Fills the block of rows, and returns how many it holds. */
export function nextRows<R extends RuleSet>(rules: R): u32 {
  rowSets.replayed = 0;
  if (hasOwnRows) {
    useRows(changetype<Row>(ROWS + BOARD_BYTES));
    rowTextBytes = 0;
    if (rules instanceof GameRules) if (plan.readsOtherPlies) return fillWindow(rules);
    return fillOwnRows(rules);
  }
  useRows(recordAt(0));
  rowTextBytes = recordAt(recordCount - 1).end - recordAt(0).start;
  return (nextRecord = recordCount);
}
