import { Fault } from '../abi';
import { Analysis } from './analysis';
import { Board, BOARD_BYTES, KIND_BITS, WHITE } from './board';

/** One board on its way to the output. The host's table of columns names the fields of `DetailedRow` and its bases. */
@unmanaged
export class Row extends Analysis {
  /** The index in the block of the row's record. */
  recordIndex: u32;
  /** The board's text: first where the reader found it, then the value of the `board` column. */
  boardStart: usize;
  boardEnd: usize;
  commentStart: usize;
  commentEnd: usize;
  fault: Fault;
  isWritten: bool;
  /** Set when the board's text is known to need no quotes or escapes. */
  isPlain: bool;

  /** The board lies before the row, because a subclass's fields follow it. */
  @inline get board(): Board {
    return changetype<Board>(changetype<usize>(this) - BOARD_BYTES);
  }


  @inline setBoardText(start: usize, end: usize): void {
    this.boardStart = start;
    this.boardEnd = end;
  }
}

/** A row of a game. Its fields overlap those of `Record`, so a record that is its own row pays nothing for them. */
@unmanaged
export class GameRow extends Row {
  ply: u32;
  plies: u32;
  moveStart: usize;
  moveEnd: usize;
  lastMoveStart: usize;
  lastMoveEnd: usize;
  sanStart: usize;
  sanEnd: usize;
  /** NaN for none. */
  evaluation: f64;
  mate: f64;
  clock: f64;
}

/** Any row. The details come last, so a run that wants none never touches their cache lines. */
@unmanaged
@final
export class DetailedRow extends GameRow {
  moveIndex: f64;
  key: u64;
  castlingRooks: u64;
  enPassant: u64;
  /** The side to move, before `--pov` mirrors the board. */
  side: u32;
  /** With `Fault.Refused`: the index of the `--reject-if` that matched. */
  refusedBy: u32;
  legalStart: usize;
  legalEnd: usize;
  whitePieces: v128;
  blackPieces: v128;
  ownPieces: v128;
  enemyPieces: v128;
  occupied: v128;
  pins: v128;
  /** The first of an array: both sides' pieces of each kind. */
  piecesByKind: v128;


  @inline setPieces(kind: u32, mask: v128): void {
    v128.store(changetype<usize>(this) + offsetOfKind(kind), mask);
  }


  @inline setSides(white: v128, black: v128): void {
    const whiteMoves = this.board.side == WHITE;
    this.whitePieces = white;
    this.blackPieces = black;
    this.ownPieces = whiteMoves ? white : black;
    this.enemyPieces = whiteMoves ? black : white;
    this.occupied = v128.or(white, black);
  }
}

export const DETAILED_ROW_BYTES: usize = offsetof<DetailedRow>('piecesByKind') + KIND_BITS * 16;


@inline
export function offsetOfKind(kind: u32): usize {
  return offsetof<DetailedRow>('piecesByKind') + (kind - 1) * 16;
}
