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


@inline
export function indirectMask(address: usize): v128 {
  return i32x4.splat(<i32>address);
}


@inline
export function hasBit(bits: usize, index: u32): bool {
  return (((<u32>load<u8>(bits + (index >> 3))) >> (index & 7)) & 1) != 0;
}
