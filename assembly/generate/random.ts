import { GOLDEN, mix } from '../core/hash';

let state: u64 = 0;

export function seedRandom(seed: u64): void {
  state = seed;
}

/** SplitMix64. */
export function randomBits(): u64 {
  const bits = mix(state, 0);
  state += GOLDEN;
  return bits;
}

export function randomBelow(bound: u32): u32 {
  return <u32>(((randomBits() >> 32) * bound) >> 32);
}
