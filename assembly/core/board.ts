export const WHITE: u32 = 0;
export const BLACK: u32 = 1;

// A piece is its kind, which the rule set numbers from 1, plus BLACK_PIECE for Black.
export const KIND_BITS: u32 = 7;
export const BLACK_PIECE: u32 = 8;
export const NO_SQUARE: i32 = -1;
/** Room for 90 squares and the overshoot of a vector store. */
const SQUARE_BYTES: usize = 112;
export const BOARD_BYTES: usize = ((offsetof<Board>() + 15) & ~15) + SQUARE_BYTES;

const ONE_LANE = memory.data<u8>(
  [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
  32,
);

/** Selects a square in its vector of sixteen. */
@inline
function laneOf(square: u32): v128 {
  return v128.load(~square & 15, ONE_LANE);
}

/** A parsed board. It is well-formed, but may be illegal. */
@unmanaged
export class Board {
  width: u32;
  height: u32;
  /** For a board of rows: the top row's letters, in either case, and the distance from each row to the next. */
  rows: usize;
  stride: usize;
  side: u32;
  /** Up to four castling letters, the first in the lowest byte. */
  rights: u32;
  enPassantSquare: i32;
  /** Only for a position of a game: the first of its FEN's counters. */
  halfmoveClock: u32;

  /** For a game's board: a byte for each square, in the order of a mask's bits. */
  @inline get squares(): usize {
    return changetype<usize>(this) + BOARD_BYTES - SQUARE_BYTES;
  }


  @inline pieceAt(square: u32): u32 {
    return load<u8>(this.squares + square);
  }


  @inline place(square: u32, piece: u32): void {
    store<u8>(this.squares + square, piece);
  }

  /** Moves a piece by whole vectors. A copy straight after `place` would stall until its bytes were stored. */
  @inline moveBeforeCopy(from: u32, to: u32, piece: u32): void {
    const origin = this.squares + (from & ~15);
    v128.store(origin, v128.andnot(v128.load(origin), laneOf(from)));
    const target = this.squares + (to & ~15);
    v128.store(target, v128.bitselect(i8x16.splat(<i8>piece), v128.load(target), laneOf(to)));
  }


  @inline clearSquares(): void {
    const none = i8x16.splat(0);
    v128.store(this.squares, none);
    v128.store(this.squares, none, 16);
    v128.store(this.squares, none, 32);
    v128.store(this.squares, none, 48);
    v128.store(this.squares, none, 64);
    v128.store(this.squares, none, 80);
  }

  /** Vector moves, because `memory.copy` calls out of the module, which costs more than this short copy. */
  @inline copyFrom(other: Board): void {
    copy32(changetype<usize>(this), changetype<usize>(other));
    this.copySquares(other, 90);
  }


  @inline copySquares(other: Board, area: u32): void {
    copy32(this.squares, other.squares);
    copy32(this.squares + 32, other.squares + 32);
    if (area > 64) copy32(this.squares + 64, other.squares + 64);
  }
}

if (BOARD_BYTES - SQUARE_BYTES != 32) ERROR('a copy would miss some squares');


@inline
function copy32(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
}
