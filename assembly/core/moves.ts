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

/** More moves than any placement allows, since no piece has more than 27. */
export const MAX_MOVES: u32 = 2048;
/** The longest text of the `legal_moves` column. */
export const LEGAL_MOVES_BYTES: usize = MAX_MOVES * 6;
export const MOVES = memory.data(<i32>(MAX_MOVES * 4), 4);

export function listMove(index: u32, move: u32): void {
  store<u32>(MOVES + index * 4, move);
}

export function listedMove(index: u32): u32 {
  return load<u32>(MOVES + index * 4);
}
