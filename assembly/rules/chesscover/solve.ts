import { Status, Want } from '../../abi';
import { rowAt } from '../../core/block';
import { plan } from '../../core/plan';
import { countAttackers } from './counts';
import { MAX_LANE_BITS, solveInLanes } from './lanes';
import { solveInWords } from './words';

export function solveChessCover(count: u32): void {
  const wantsCounts = plan.wants & Want.Counts;
  let narrow: u64 = 0;
  let wide: u64 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    const board = row.board;
    row.status = Status.None;
    if (row.fault) continue;
    const side = max(board.width, board.height);
    if (wantsCounts) countAttackers(board, row);
    else if (side <= 16) narrow |= (<u64>1) << index;
    else if (side <= MAX_LANE_BITS) wide |= (<u64>1) << index;
    else solveInWords(board, row);
  }
  solveInLanes<u16>(narrow);
  solveInLanes<u32>(wide);
}
