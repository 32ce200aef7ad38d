// The parsed moves that check.ts leaves for replay.ts.

import { Status } from '../abi';
import { BLOCK_SIZE } from '../core/block';
import { Board } from '../core/board';
import { Row } from '../core/row';
import { Game, GAME_BYTES } from './game';

/** A position of a game: the text that follows the move before it, and the move from it, or else `PASS`. */
@unmanaged
export class Ply {
  annotationStart: usize;
  annotationEnd: usize;
  /** Until the game has been played, it holds the move's notation. */
  move: u32;
  /** As in `Board`, so that a replay need only move the pieces. */
  rights: u32;
  halfmoveClock: u32;
  enPassantSquare: i8;
  /** A `Status`. It tells a mate or a stalemate only if the plan wants `status` or `move_san`. */
  status: u8;


  @inline notePosition(board: Board, status: Status): void {
    this.rights = board.rights;
    this.halfmoveClock = board.halfmoveClock;
    this.enPassantSquare = <i8>board.enPassantSquare;
    this.status = <u8>status;
  }


  @inline get next(): Ply {
    return changetype<Ply>(changetype<usize>(this) + PLY_BYTES);
  }
}

export const PLY_BYTES: usize = (offsetof<Ply>() + 3) & ~3;

const HEAD_BYTES: usize = 16;


@unmanaged
export class MoveList {
  /** An array of `moveCount + 1` plies; or 0 for a record that is bad or has no game. */
  plies: usize;
  moveCount: u32;
  /** The first position's side to move, plus twice its move number. */
  firstTurn: u32;

  /** The ply and the squares that the replay has reached. */
  @inline get game(): Game {
    return changetype<Game>(changetype<usize>(this) + HEAD_BYTES);
  }


  @inline moveNumberAt(ply: u32): u32 {
    return (this.firstTurn + ply) >> 1;
  }


  @inline plyAt(index: u32): Ply {
    return changetype<Ply>(this.plies + index * PLY_BYTES);
  }
}

const MOVE_LISTS = memory.data(<i32>(BLOCK_SIZE * (HEAD_BYTES + GAME_BYTES)), 16);

/** Takes a record, or one of its rows. */
export function moveListOf(row: Row): MoveList {
  return changetype<MoveList>(MOVE_LISTS + row.recordIndex * (HEAD_BYTES + GAME_BYTES));
}
