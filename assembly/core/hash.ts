// The `key` column and `hash(t)` are promised for every release, so these numbers must never change.

/** 2^64 over the golden ratio. */
export const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/** Folds a word into a hash, by the finaliser of SplitMix64. */
@inline
export function mix(hash: u64, word: u64): u64 {
  hash = (hash ^ word) + GOLDEN;
  hash = (hash ^ (hash >> 30)) * 0xbf58_476d_1ce4_e5b9;
  hash = (hash ^ (hash >> 27)) * 0x94d0_49bb_1331_11eb;
  return hash ^ (hash >> 31);
}

/** A piece takes four bits, so a word holds sixteen squares. `upper` masks the last eight. */
export function packSquares(squares: usize, upper: u64 = u64.MAX_VALUE): u64 {
  return load<u64>(squares) | ((load<u64>(squares, 8) & upper) << 4);
}


@inline
export function hash64Squares(squares: usize): u64 {
  const hash = mix(mix(0, packSquares(squares)), packSquares(squares + 16));
  return mix(mix(hash, packSquares(squares + 32)), packSquares(squares + 48));
}

/** Stands for no key, in the values of expressions. */
export const EMPTY_KEY: u64 = 0;

/** The text must not be empty. It is taken in little-endian words, of which the last is padded with zeros. */
export function hashText(start: usize, end: usize): u64 {
  let hash = mix(0, end - start);
  for (; start + 8 < end; start += 8) hash = mix(hash, load<u64>(start));
  return mix(hash, load<u64>(start) & (u64.MAX_VALUE >> (64 - 8 * (end - start))));
}
