import { Board, BOARD_BYTES } from '../../core/board';
import { GenerationMode, listedMove, listMove } from '../../core/moves';
import { lowest, withoutLowest } from './bitboard';
import { findThreatsAfterStep, generalTargets, generateMoves, isXiangqiCheck } from './moves';
import { toggleMove } from './position';

const after = changetype<Board>(memory.data(<i32>BOARD_BYTES, 16));

/** Whether the side to move on the loaded board has a legal move. */
function canMove(board: Board): bool {
  const side = board.side;
  for (let steps = generalTargets(side); v128.any_true(steps); steps = withoutLowest(steps)) {
    if (!v128.any_true(findThreatsAfterStep(side, lowest(steps)))) return true;
  }
  return generateMoves(board, i64x2.splat(0), isXiangqiCheck(side), GenerationMode.Any) != 0;
}

/** Keeps those of the `count` listed moves that leave the enemy none. A stalemate wins, so each move must be tried. */
export function keepMatingMoves(board: Board, count: u32): u32 {
  // Only the enemy's pieces are looked up on this board, and a piece that is taken is no longer among them.
  after.copyFrom(board);
  after.side ^= 1;
  let found: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const move = listedMove(index);
    toggleMove(board, move);
    if (!canMove(after)) listMove(found++, move);
    toggleMove(board, move);
  }
  return found;
}
