// A position in the course of a game: a board with the counters of its FEN.

import { Rules } from '../abi';
import { BLACK_PIECE, Board, BOARD_BYTES, KIND_BITS, PAWN } from '../core/board';
import { putFen } from '../core/fen-text';
import { originOf, PASS, targetOf } from '../core/moves';
import { playMove } from './perft';

const HEAD_BYTES: usize = 16;
export const GAME_BYTES: usize = HEAD_BYTES + BOARD_BYTES;


@unmanaged
@final
export class Game {
  /** The moves played since the game's start, wherever that was. */
  ply: u32;
  /** Plies since the last capture or, in chess, pawn move. */
  quietPlies: u32;
  moveNumber: u32;


  @inline get board(): Board {
    return changetype<Board>(changetype<usize>(this) + HEAD_BYTES);
  }

  /** The board must be the one that `loadGame` loaded last. */
  play(rules: Rules, move: u32): void {
    const board = this.board;
    const target = board.pieceAt(targetOf(move));
    const isCapture = (<u32>(target != 0)) & (<u32>(target / BLACK_PIECE != board.side));
    const isPawnMove = (<u32>(rules == Rules.Chess)) & (<u32>((board.pieceAt(originOf(move)) & KIND_BITS) == PAWN));
    this.quietPlies = select<u32>(0, this.quietPlies + 1, (isCapture | isPawnMove) & (<u32>(move != PASS)));
    this.moveNumber += board.side;
    this.ply++;
    playMove(rules, board, move);
  }


  @inline putFen(out: usize, rules: Rules): usize {
    return putFen(out, this.board, rules, this.quietPlies, this.moveNumber);
  }


  @inline copyFrom(other: Game): void {
    memory.copy(changetype<usize>(this), changetype<usize>(other), GAME_BYTES);
  }
}
