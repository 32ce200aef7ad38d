let state: u64 = 0;

export function seedRandom(seed: u64): void {
  state = seed;
}

/** SplitMix64. */
export function randomBits(): u64 {
  let bits = (state += 0x9e3779b97f4a7c15);
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}


@inline
export function randomBelow(bound: u32): u32 {
  return <u32>(((randomBits() >> 32) * bound) >> 32);
}
