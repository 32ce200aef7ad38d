import { Fault } from '../abi';
import { Board, BOARD_BYTES, KIND_BITS, WHITE } from './board';

/** The solver's results for one board. Masks are in the plan's `MaskLayout`. A board with one side uses `whiteAttacks`. */
@unmanaged
export class Analysis {
  safeMap: v128;
  whiteAttacks: v128;
  blackAttacks: v128;
  checkers: v128;
  pinned: v128;
  hanging: v128;
  safe: u32;
  moves: u32;
  status: u32;
  flaw: u32;
  /** The address of a byte for each square and side: how many pieces attack it. */
  counts: usize;
}

export function indirectMask(address: usize): v128 {
  return i32x4.splat(<i32>address);
}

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
  /** Only in a replayed row: the move from it, or else `PASS`. */
  move: u32;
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
  signatureStart: usize;
  signatureEnd: usize;
  halfmove: f64;
  moveFrom: v128;
  moveTo: v128;
  /** Numbers in the list of pieces' names, or 0. */
  piece: u32;
  captured: u32;
  promotion: u32;
  repetitions: u32;
  whitePieces: v128;
  blackPieces: v128;
  ownPieces: v128;
  enemyPieces: v128;
  occupied: v128;
  pins: v128;
  /** The first of an array: both sides' pieces of each kind. */
  piecesByKind: v128;


  @inline setPieces(kind: u32, mask: v128): void {
    v128.store(changetype<usize>(this) + (kind - 1) * 16, mask, offsetof<DetailedRow>('piecesByKind'));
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
