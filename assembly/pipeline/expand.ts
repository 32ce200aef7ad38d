// Expands a block of records into blocks of rows. It keeps its position between calls, so the core can stop in mid-record.

import { GAME_WANTS, LAST_PLY } from '../abi';
import { BLOCK_SIZE, recordAt, rowAt, SLOT_BYTES, useRows } from '../core/block';
import { BOARD_BYTES } from '../core/board';
import { plan } from '../core/plan';
import { DROPPED, Record } from '../core/record';
import { GameRow, Row } from '../core/row';
import { checkGames } from '../games/check';
import { moveListOf } from '../games/move-list';
import { countRowsLeft, firstWantedPly, replay } from '../games/replay';
import { GameRules, RuleSet } from '../rules/rule-set';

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
}

export function hasRowsLeft(): bool {
  return nextRecord < recordCount;
}

/** A bad record has one row, and so has a board without moves if its ply 0 is wanted. */
function copyToRow(record: Record, row: GameRow): void {
  memory.copy(changetype<usize>(row.board), changetype<usize>(record.board), BOARD_BYTES + offsetof<Row>());
  row.ply = row.plies = 0;
  row.moveStart = row.moveEnd = row.lastMoveStart = row.lastMoveEnd = row.sanStart = row.sanEnd = 0;
  row.evaluation = row.mate = row.clock = NaN;
}

function fillOwnRows<R extends RuleSet>(rules: R): u32 {
  let count: u32 = 0;
  while (hasRowsLeft() && count < plan.blockSize && rowTextBytes < BLOCK_TEXT_BYTES) {
    const record = recordAt(nextRecord);
    const moveList = moveListOf(record);
    const length = record.end - record.start + 1;
    const left = moveList.plies
      ? countRowsLeft(moveList)
      : <u32>(record.fault ? record.fault != DROPPED : !firstWantedPly(0));
    const taken = min(min(left, plan.blockSize - count), <u32>(BLOCK_TEXT_BYTES / length + 1));
    if (taken && !moveList.plies) copyToRow(record, changetype<GameRow>(rowAt(count)));
    else if (rules instanceof GameRules) if (taken) replay(rules, record, moveList, count, count + taken);
    count += taken;
    rowTextBytes += taken * length;
    nextRecord += <u32>(taken == left);
  }
  return count;
}

/** Fills the block of rows, and returns how many it holds. */
export function nextRows<R extends RuleSet>(rules: R): u32 {
  if (hasOwnRows) {
    useRows(changetype<Row>(ROWS + BOARD_BYTES));
    rowTextBytes = 0;
    return fillOwnRows(rules);
  }
  useRows(recordAt(0));
  rowTextBytes = recordAt(recordCount - 1).end - recordAt(0).start;
  return (nextRecord = recordCount);
}
