import { MAX_MOVES } from '../abi';

/** A move is its origin, its target shifted by 8, and the kind that it promotes to shifted by 16. */
export function moveOf(from: u32, to: u32, promotion: u32 = 0): u32 {
  return from | (to << 8) | (promotion << 16);
}

/** The null move. No other move ends where it starts. */
export const PASS: u32 = 0;

export function originOf(move: u32): u32 {
  return move & 0xff;
}

export function targetOf(move: u32): u32 {
  return (move >> 8) & 0xff;
}

export function promotionOf(move: u32): u32 {
  return move >> 16;
}

/** What a move generator does with the moves it finds. It always returns how many it found. */
export enum GenerationMode {
  Any,
  Count,
  /** Also write them to MOVES. */
  List,
}

export const MOVES = memory.data(<i32>(MAX_MOVES * 4), 4);

export function listMove(index: u32, move: u32): void {
  store<u32>(MOVES + index * 4, move);
}

export function listedMove(index: u32): u32 {
  return load<u32>(MOVES + index * 4);
}

/** A mask, in either game's layout, of one square. */
export function maskOfSquare(square: u32): v128 {
  const bit = (<u64>1) << square;
  const high = select<u64>(bit, 0, square >= 64);
  return i64x2(bit ^ high, high);
}
