import { Status, Want } from '../../abi';
import { rowAt } from '../../core/block';
import { plan } from '../../core/plan';
import { solveLarge } from './large';
import { clearLane, loadLane, SMALL_SIDE, solveLanes } from './small';

export function solveChessCover(count: u32): void {
  const largestInLanes: u32 = plan.wants & Want.Counts ? 0 : SMALL_SIDE;
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    const board = row.board;
    row.status = Status.None;
    if (!row.fault && max(board.width, board.height) <= largestInLanes) {
      loadLane(index, board);
    } else {
      clearLane(index);
      if (!row.fault) solveLarge(board, row);
    }
  }
  for (let lane = count; lane & 7; lane++) clearLane(lane);
  for (let first: u32 = 0; first < count; first += 8) solveLanes(first);
}
