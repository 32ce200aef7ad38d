// What the text of a move says, whatever the position, in 32 bits. Its lowest two bytes are laid out as a move.

export enum Form {
  /** An origin and a target. */
  Points,
  /** A target, and perhaps a kind and the origin's file and rank. */
  San,
  /** As `San`, but the text has nothing between its piece and its target. */
  BareSan,
  /** As `San` if that gives a move, and else as `Points`. */
  SanOrPoints,
  /** A direction and a number in place of the points, a kind, a file's number, and a place in place of the rank. */
  Relative,
}

/** In place of a file or a rank of SAN. */
export const ANY: u32 = 15;

export function notationOf(form: Form, move: u32, kind: u32 = 0, file: u32 = 0, rank: u32 = 0): u32 {
  return move | (kind << 16) | (file << 20) | (rank << 24) | (form << 28);
}

export function formOf(notation: u32): Form {
  return notation >> 28;
}

export function namedKind(notation: u32): u32 {
  return (notation >> 16) & 15;
}

export function namedFile(notation: u32): u32 {
  return (notation >> 20) & 15;
}

export function namedRank(notation: u32): u32 {
  return (notation >> 24) & 15;
}
