import { Rules } from '../../abi';
import { filesOf, ranksOf } from '../../core/board';
import { byteAt, skipBlanks, SPACE, trimEnd } from '../../core/bytes';
import { plan } from '../../core/plan';
import { BLOCK, Record, recordAt } from '../../core/record';
import { endsField, parsePlacement, preparePlacement, spreadPlacement, takeSpreadPlacement } from './placement';
import { parseState, parseUsualState } from './state';

const PLACEMENT_ENDS = memory.data(<i32>(BLOCK * 4), 4);

function parseUnusualFen(record: Record, placementEnd: usize, isPlaced: bool, rules: Rules): void {
  const start = skipBlanks(record.boardStart, record.boardEnd);
  record.setBoardText(start, trimEnd(start, record.boardEnd));
  if (!isPlaced || placementEnd > record.boardEnd || !endsField(placementEnd, record.boardEnd)) {
    placementEnd = parsePlacement(record, rules);
  }
  if (!record.fault) parseState(record, placementEnd, rules);
}

function spreadAll(count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    store<u32>(index * 4, spreadPlacement(index, recordAt(index).boardStart), PLACEMENT_ENDS);
  }
}


@inline
function finishAll(count: u32, rules: Rules): void {
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    if (record.fault) continue;
    record.board.width = filesOf(rules);
    record.board.height = ranksOf(rules);
    const placementEnd = <usize>load<u32>(index * 4, PLACEMENT_ENDS);
    const isPlaced = takeSpreadPlacement(index, record.board, rules);
    if (!isPlaced || !parseUsualState(record, placementEnd, rules))
      parseUnusualFen(record, placementEnd, isPlaced, rules);
  }
}

/** Reads each record's board text as a FEN. Two passes, as a vector load stalls on bytes that were just stored. */
export function parseFens(count: u32): void {
  preparePlacement(plan.rules);
  spreadAll(count);
  if (plan.rules == Rules.Chess) finishAll(count, Rules.Chess);
  else finishAll(count, Rules.Xiangqi);
}
