import { Status } from '../../abi';
import { Want } from '../../core/analysis';
import { plan } from '../../core/plan';
import { recordAt } from '../../core/record';
import { solveLarge } from './large';
import { clearLane, loadLane, SMALL_SIDE, solveLanes } from './small';

export function solveChessCover(count: u32): void {
  const largestInLanes: u32 = plan.wants & Want.Counts ? 0 : SMALL_SIDE;
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    const board = record.board;
    record.analysis.status = Status.None;
    if (!record.fault && max(board.width, board.height) <= largestInLanes) {
      loadLane(index, board);
    } else {
      clearLane(index);
      if (!record.fault) solveLarge(board, record.analysis);
    }
  }
  for (let lane = count; lane & 7; lane++) clearLane(lane);
  for (let first: u32 = 0; first < count; first += 8) solveLanes(first);
}
