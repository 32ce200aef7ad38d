// A position in the course of a game: a board with the counters of its FEN.

import { BLACK_PIECE, Board, BOARD_BYTES } from '../core/board';
import { originOf, PASS, targetOf } from '../core/moves';
import { writeCounters, writePosition } from '../notation/fen';
import { GameRules } from '../rules/rule-set';

const HEAD_BYTES: usize = 16;
export const GAME_BYTES: usize = HEAD_BYTES + BOARD_BYTES;


@unmanaged
export class Game {
  /** The number of moves played since the record's first position. */
  ply: u32;
  halfmoveClock: u32;
  moveNumber: u32;


  @inline get board(): Board {
    return changetype<Board>(changetype<usize>(this) + HEAD_BYTES);
  }

  /** Counts a move that is yet to be played. */
  @inline count<R extends GameRules>(rules: R, move: u32): void {
    const board = this.board;
    const target = board.pieceAt(targetOf(move));
    const isCapture = (<u32>(target != 0)) & (<u32>(target / BLACK_PIECE != board.side));
    const resetsClock = <u32>rules.resetsClock(board.pieceAt(originOf(move)));
    this.halfmoveClock = select<u32>(0, this.halfmoveClock + 1, (isCapture | resetsClock) & (<u32>(move != PASS)));
    this.moveNumber += board.side;
    this.ply++;
  }

  /** The board must be the one that `loadGame` loaded last. */
  play<R extends GameRules>(rules: R, move: u32): void {
    this.count(rules, move);
    rules.playMove(this.board, move);
  }

  writeFen(out: usize): usize {
    return writeCounters(writePosition(out, this.board), this.halfmoveClock, this.moveNumber);
  }


  @inline copyFrom(other: Game): void {
    memory.copy(changetype<usize>(this), changetype<usize>(other), GAME_BYTES);
  }
}
