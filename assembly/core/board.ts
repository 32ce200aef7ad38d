export const WHITE: u32 = 0;
export const BLACK: u32 = 1;

// A piece is its kind, which the rule set numbers from 1, plus BLACK_PIECE for Black.
export const KIND_BITS: u32 = 7;
export const BLACK_PIECE: u32 = 8;
export const NO_SQUARE: i32 = -1;
/** Room for 90 squares and the overshoot of a vector store. */
const SQUARE_BYTES: usize = 112;
export const BOARD_BYTES: usize = ((offsetof<Board>() + 15) & ~15) + SQUARE_BYTES;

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
    for (let offset: usize = 0; offset < BOARD_BYTES; offset += 48) {
      const from = changetype<usize>(other) + offset;
      const to = changetype<usize>(this) + offset;
      v128.store(to, v128.load(from));
      v128.store(to, v128.load(from, 16), 16);
      v128.store(to, v128.load(from, 32), 32);
    }
  }
}

if (BOARD_BYTES % 48) ERROR('a copy would run past its board');
