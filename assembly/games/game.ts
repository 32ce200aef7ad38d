// A position in the course of a game: a board with the counters of its FEN.

import { Board, BOARD_BYTES } from '../core/board';
import { writeCounters, writePosition } from '../notation/fen';
import { GameRules } from '../rules/rule-set';

const HEAD_BYTES: usize = 16;
export const GAME_BYTES: usize = HEAD_BYTES + BOARD_BYTES;


@unmanaged
export class Game {
  /** The number of moves played since the record's first position. */
  ply: u32;
  moveNumber: u32;


  @inline get board(): Board {
    return changetype<Board>(changetype<usize>(this) + HEAD_BYTES);
  }

  /** The board must be the one that `loadGame` loaded last. */
  play<R extends GameRules>(rules: R, move: u32): void {
    this.moveNumber += this.board.side;
    this.ply++;
    rules.playMove(this.board, move);
  }

  writeFen(out: usize): usize {
    return writeCounters(writePosition(out, this.board), this.board.halfmoveClock, this.moveNumber);
  }


  @inline copyFrom(other: Game): void {
    memory.copy(changetype<usize>(this), changetype<usize>(other), GAME_BYTES);
  }
}
