import { Status } from '../abi';
import { Board } from './board';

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
