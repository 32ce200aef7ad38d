/**
 * The results for one board. A chess or Xiangqi mask is held in place, lowest bit first. A ChessCover mask can
 * be far longer, so its slot holds the address of its bits; its one attack map is `whiteAttacks`.
 */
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


@inline
export function indirectMask(address: usize): v128 {
  return i32x4.splat(<i32>address);
}


@inline
export function hasBit(bits: usize, index: u32): bool {
  return (((<u32>load<u8>(bits + (index >> 3))) >> (index & 7)) & 1) != 0;
}
