// XXH64 of a frame's text, which arrives a block at a time.

import { frame, UNHASHED } from './frame';

const PRIME_1: u64 = 0x9e37_79b1_85eb_ca87;
const PRIME_2: u64 = 0xc2b2_ae3d_27d4_eb4f;
const PRIME_3: u64 = 0x1656_67b1_9e37_79f9;
const PRIME_4: u64 = 0x85eb_ca77_c2b2_ae63;
const PRIME_5: u64 = 0x27d4_eb2f_1656_67c5;
const STRIPE_BYTES: usize = 32;


@inline
function round(lane: u64, word: u64): u64 {
  return rotl<u64>(lane + word * PRIME_2, 31) * PRIME_1;
}

function merge(hash: u64, lane: u64): u64 {
  return (hash ^ round(0, lane)) * PRIME_1 + PRIME_4;
}

export function beginChecksum(): void {
  frame.lane1 = PRIME_1 + PRIME_2;
  frame.lane2 = PRIME_2;
  frame.lane3 = frame.hashedBytes = 0;
  frame.lane4 = -PRIME_1;
}

/** Returns the end of the last whole stripe. */
function addStripes(at: usize, end: usize): usize {
  let lane1 = frame.lane1;
  let lane2 = frame.lane2;
  let lane3 = frame.lane3;
  let lane4 = frame.lane4;
  for (; at + STRIPE_BYTES <= end; at += STRIPE_BYTES) {
    lane1 = round(lane1, load<u64>(at));
    lane2 = round(lane2, load<u64>(at, 8));
    lane3 = round(lane3, load<u64>(at, 16));
    lane4 = round(lane4, load<u64>(at, 24));
  }
  frame.lane1 = lane1;
  frame.lane2 = lane2;
  frame.lane3 = lane3;
  frame.lane4 = lane4;
  return at;
}

export function addToChecksum(start: usize, length: usize): void {
  const waiting = <usize>frame.hashedBytes % STRIPE_BYTES;
  const head = min(STRIPE_BYTES - waiting, length);
  frame.hashedBytes += length;
  memory.copy(UNHASHED + waiting, start, head);
  if (addStripes(UNHASHED, UNHASHED + waiting + head) == UNHASHED) return;
  const rest = addStripes(start + head, start + length);
  memory.copy(UNHASHED, rest, start + length - rest);
}

/** The low half of the hash. */
export function finishChecksum(): u32 {
  let hash = PRIME_5;
  if (frame.hashedBytes >= STRIPE_BYTES) {
    hash = rotl<u64>(frame.lane1, 1) + rotl<u64>(frame.lane2, 7);
    hash += rotl<u64>(frame.lane3, 12) + rotl<u64>(frame.lane4, 18);
    hash = merge(merge(merge(merge(hash, frame.lane1), frame.lane2), frame.lane3), frame.lane4);
  }
  hash += frame.hashedBytes;
  let at = UNHASHED;
  const end = at + (<usize>frame.hashedBytes % STRIPE_BYTES);
  for (; at + 8 <= end; at += 8) hash = rotl<u64>(hash ^ round(0, load<u64>(at)), 27) * PRIME_1 + PRIME_4;
  for (; at + 4 <= end; at += 4) hash = rotl<u64>(hash ^ (<u64>load<u32>(at) * PRIME_1), 23) * PRIME_2 + PRIME_3;
  for (; at < end; at++) hash = rotl<u64>(hash ^ (<u64>load<u8>(at) * PRIME_5), 11) * PRIME_1;
  hash = (hash ^ (hash >> 33)) * PRIME_2;
  hash = (hash ^ (hash >> 29)) * PRIME_3;
  return <u32>(hash ^ (hash >> 32));
}
