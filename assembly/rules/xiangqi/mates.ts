import { Board, BOARD_BYTES } from '../../core/board';
import { listedMove, listMove } from '../../core/moves';
import { hasLegalMove } from './moves';
import { toggleMove } from './position';

const after = changetype<Board>(memory.data(<i32>BOARD_BYTES, 16));

/** Keeps those of the `count` listed moves that leave the enemy none. A stalemate wins, so each move must be tried. */
export function keepMatingMoves(board: Board, count: u32): u32 {
  // Only the enemy's pieces are looked up on this board, and a piece that is taken is no longer among them.
  after.copyFrom(board);
  after.side ^= 1;
  let found: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const move = listedMove(index);
    toggleMove(board, move);
    if (!hasLegalMove(after)) listMove(found++, move);
    toggleMove(board, move);
  }
  return found;
}
