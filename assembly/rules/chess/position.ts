import { Board } from '../../core/board';
import { bitsOfFour } from '../../core/bytes';
import {
  attacksOf,
  between,
  bishopAttacks,
  bit,
  kingAttacks,
  knightAttacks,
  lowest,
  pawnAttacks,
  rookAttacks,
} from './attacks';
import { QUEEN } from './pieces';

/** The board that is being solved, as bitboards. */
@unmanaged
export class Position {
  white: u64;
  black: u64;
  /** These seven are an array by kind. The first has no meaning, so that a move can always take something. */
  none: u64;
  pawns: u64;
  knights: u64;
  bishops: u64;
  rooks: u64;
  queens: u64;
  kings: u64;
  // The rest are kept only while a game is played, and are left alone by `loadPosition`: see play.ts.
  castlingRooks: u64;
  /** The squares where a move can change the castling letters, by leaving or by arriving. */
  rightsSquares: u64;


  @inline get diagonal(): u64 {
    return this.bishops | this.queens;
  }


  @inline get straight(): u64 {
    return this.rooks | this.queens;
  }


  @inline get occupied(): u64 {
    return this.white | this.black;
  }


  @inline piecesOf(side: u32): u64 {
    return load<u64>(changetype<usize>(this) + side * 8);
  }


  @inline ofKind(kind: u32): u64 {
    return load<u64>(changetype<usize>(this) + kind * 8, offsetof<Position>('none'));
  }


  @inline setPieces(side: u32, squares: u64): void {
    store<u64>(changetype<usize>(this) + side * 8, squares);
  }


  @inline toggleKind(kind: u32, squares: u64): void {
    store<u64>(changetype<usize>(this) + kind * 8, this.ofKind(kind) ^ squares, offsetof<Position>('none'));
  }


  @inline kingOf(side: u32): u32 {
    return lowest(this.kings & this.piecesOf(side));
  }
}

export const position = changetype<Position>(memory.data(offsetof<Position>(), 16));

/** The squares whose piece has bit `index` set. */
@inline
function pieceBit(a: v128, b: v128, c: v128, d: v128, index: i32): u64 {
  return bitsOfFour(i16x8.shl(a, 7 - index), i16x8.shl(b, 7 - index), i16x8.shl(c, 7 - index), i16x8.shl(d, 7 - index));
}

export function loadPosition(board: Board): void {
  const a = v128.load(board.squares);
  const b = v128.load(board.squares, 16);
  const c = v128.load(board.squares, 32);
  const d = v128.load(board.squares, 48);
  const ones = pieceBit(a, b, c, d, 0);
  const twos = pieceBit(a, b, c, d, 1);
  const fours = pieceBit(a, b, c, d, 2);
  const black = pieceBit(a, b, c, d, 3);
  position.white = (ones | twos | fours) & ~black;
  position.black = black;
  position.pawns = ones & ~(twos | fours);
  position.knights = twos & ~(ones | fours);
  position.bishops = ones & twos;
  position.rooks = fours & ~(ones | twos);
  position.queens = fours & ones;
  position.kings = fours & twos;
}

/** `attackersOf`, for a loop whose registers a call would spill. */
@inline
export function attackersOfInline(square: u32, side: u32, occupied: u64): u64 {
  const attackers =
    (rookAttacks(square, occupied) & position.straight) |
    (bishopAttacks(square, occupied) & position.diagonal) |
    (knightAttacks(square) & position.knights) |
    (kingAttacks(square) & position.kings) |
    (pawnAttacks(bit(square), side) & position.pawns);
  return attackers & occupied & position.piecesOf(side ^ 1);
}

/** The enemies of `side` among `occupied` that attack a square. */
export function attackersOf(square: u32, side: u32, occupied: u64): u64 {
  return attackersOfInline(square, side, occupied);
}

/** The squares from a king to the piece that pins `pinned`: those between the two, and what lifting it uncovers. */
export function pinLineOf(king: u32, pinned: u32): u64 {
  const occupied = position.occupied;
  const uncovered = attacksOf(QUEEN, 0, king, occupied ^ bit(pinned)) ^ attacksOf(QUEEN, 0, king, occupied);
  return between(king, pinned) | uncovered;
}

export function findPinned(side: u32): u64 {
  const king = position.kingOf(side);
  const enemies = position.piecesOf(side ^ 1);
  const aimed = (rookAttacks(king, enemies) & position.straight) | (bishopAttacks(king, enemies) & position.diagonal);
  let pinned: u64 = 0;
  for (let rest = aimed & enemies; rest; rest &= rest - 1) {
    const blockers = between(king, lowest(rest)) & position.occupied;
    if (popcnt(blockers) == 1) pinned |= blockers;
  }
  return pinned;
}

export function hasBothKings(): bool {
  return popcnt(position.kings & position.white) == 1 && popcnt(position.kings & position.black) == 1;
}
