// Compresses to snappy's raw format. The usual search loses its time to mispredicted branches, so this one takes each
// block through three nearly branchless loops: find candidates at sampled positions, extend them, and emit them.

import { bitsOf, copyBytes, matches, writeByte } from '../core/bytes';
import { GOLDEN } from '../core/hash';
import { writeVarint } from './values';

/** A shorter copy saves next to nothing, and costs time in both the compressor and the decompressor. */
const MIN_MATCH: i32 = 6;
const UNHASHED_BITS: u64 = 64 - 8 * MIN_MATCH;
const MAX_COPY_LENGTH: u32 = 64;
export const MAX_SHORT_LITERAL: u32 = 60;
const HASH_BITS: i32 = 14;
const BLOCK_BYTES: i32 = 2048;

/** The bytes from `start` to `end` repeat those `offset` bytes earlier. A candidate has no `end` yet. */
@unmanaged
@final
class Match {
  start: usize;
  end: usize;
  offset: u32;
}

const MATCH_BYTES: usize = offsetof<Match>();
const MATCHES = memory.data((BLOCK_BYTES + 1) * <i32>MATCH_BYTES, 4);
/** For each hash, the low 16 bits of its last position in the input: no copy has a larger offset. */
const HASH_TABLE = memory.data(2 << HASH_BITS, 2);

/**
 * Returns a bit for each of 16 positions that is to be hashed. The choice depends only on nearby bytes, so a repeat is
 * sampled at the same points: the minimum of five bytes (usually a separator), and the byte before a zero (a length).
 */
@inline
function samplePoints(at: usize): u64 {
  const bytes = v128.load(at);
  const next = v128.load(at, 1);
  const around = i8x16.min_u(i8x16.min_u(v128.load(at - 2), v128.load(at - 1)), i8x16.min_u(next, v128.load(at, 2)));
  const isMinimum = i8x16.eq(bytes, i8x16.min_u(bytes, around));
  return bitsOf(v128.andnot(v128.or(isMinimum, matches(next, 0)), matches(bytes, 0)));
}

/**
 * Lists in `MATCHES` the sampled positions from `at` to `stop` whose bytes were seen before. Returns the list's end.
 */
function findCandidates(start: usize, at: usize, stop: usize, wordAddress: usize): usize {
  let candidate = MATCHES;
  for (; at < stop; at += 64) {
    // Of an 8-byte value, the high six bytes repeat most often.
    let samples = wordAddress
      ? (<u64>0x0101_0101_0101_0101) << ((wordAddress + 2 - at) & 7)
      : samplePoints(at) |
        (samplePoints(at + 16) << 16) |
        (samplePoints(at + 32) << 32) |
        (samplePoints(at + 48) << 48);
    if (stop - at < 64) samples &= ((<u64>1) << (stop - at)) - 1;
    // A run of equal bytes needs only one sample, and a run of zeros would otherwise have none.
    samples = samples ? samples & ~(samples << 1) : 1;
    for (; samples; samples &= samples - 1) {
      const position = at + <usize>ctz(samples);
      const word = load<u64>(position);
      const slot = (<usize>((word * (GOLDEN << UNHASHED_BITS)) >> (64 - HASH_BITS))) << 1;
      const offset = (position - start - load<u16>(slot, HASH_TABLE)) & 0xffff;
      store<u16>(slot, position - start, HASH_TABLE);
      changetype<Match>(candidate).start = position;
      changetype<Match>(candidate).offset = offset;
      candidate = select<usize>(
        candidate + MATCH_BYTES,
        candidate,
        !((load<u64>(position - offset) ^ word) << UNHASHED_BITS),
      );
    }
  }
  return candidate;
}

/** Returns how many bytes from `at`, up to 32, match those `offset` bytes earlier. */
@inline
function matchLength(at: usize, offset: usize): usize {
  const source = at - offset;
  const low = bitsOf(i8x16.eq(v128.load(at), v128.load(source)));
  return ctz(~(low | (bitsOf(i8x16.eq(v128.load(at, 16), v128.load(source, 16))) << 16)));
}

/** Finds each candidate's end, and keeps those that reach `MIN_MATCH` past `covered`. Returns the kept list's end. */
function extendMatches(candidatesEnd: usize, covered: usize, end: usize): usize {
  let kept = MATCHES;
  for (let candidate = MATCHES; candidate < candidatesEnd; candidate += MATCH_BYTES) {
    const position = changetype<Match>(candidate).start;
    const offset = changetype<Match>(candidate).offset;
    let matched = matchLength(position, offset);
    let to = position + matched;
    if (matched == 32) {
      if (!offset || to < covered) continue;
      do to += matched = matchLength(to, offset);
      while (matched == 32 && to < end);
    }
    to = min(to, end);
    const match = changetype<Match>(kept);
    match.start = position;
    match.end = to;
    match.offset = offset;
    const isUseful = <i32>(to - covered) >= MIN_MATCH;
    kept = select<usize>(kept + MATCH_BYTES, kept, isUseful);
    covered = select<usize>(to, covered, isUseful);
  }
  return kept;
}

/** Emits nothing for an empty literal. */
@inline
function emitLiteral(out: usize, start: usize, end: usize): usize {
  const length = <u32>(end - start);
  writeByte(out, (length - 1) << 2);
  if (length <= MAX_SHORT_LITERAL) return copyBytes(out + <usize>(length > 0), start, end);
  const lengthBytes = (39 - clz(length - 1)) >> 3;
  writeByte(out, (MAX_SHORT_LITERAL - 1 + lengthBytes) << 2);
  store<u32>(out, length - 1, 1);
  return copyBytes(out + 1 + lengthBytes, start, end);
}


@inline
function emitCopy(out: usize, offset: u32, length: u32): usize {
  for (; length > MAX_COPY_LENGTH; length -= MAX_COPY_LENGTH, out += 3)
    store<u32>(out, 2 | ((MAX_COPY_LENGTH - 1) << 2) | (offset << 8));
  const isShort = (<u32>(length - 4 < 8)) & (<u32>(offset < 2048));
  const tag = select<u32>(1 | ((length - 4) << 2) | ((offset >> 8) << 5), 2 | ((length - 1) << 2), isShort);
  store<u32>(out, tag | (offset << 8));
  return out + 3 - isShort;
}

/** The output can outgrow the input only by the headers of long literals. */
export function maxCompressedLength(length: usize): usize {
  return length + (length >> 5) + 16;
}

/** Reads a few bytes before and after the input. `wordAddress` is 0, or is aligned with the input's 8-byte values. */
export function snappyCompress(out: usize, start: usize, end: usize, wordAddress: usize): usize {
  out = writeVarint(out, <u32>(end - start));
  memory.fill(HASH_TABLE, 0, 2 << HASH_BITS);
  let written = start;
  // The margins keep the samples independent of the bytes outside the input.
  for (let at = start + 2; at + MIN_MATCH < end; at = max(at + BLOCK_BYTES, written)) {
    const candidatesEnd = findCandidates(start, at, min(at + BLOCK_BYTES, end - MIN_MATCH), wordAddress);
    const matchesEnd = extendMatches(candidatesEnd, written, end);
    for (let next = MATCHES; next < matchesEnd; next += MATCH_BYTES) {
      const match = changetype<Match>(next);
      const offset = match.offset;
      const matchedBefore = (<usize>clz(load<u64>(match.start - 8) ^ load<u64>(match.start - offset - 8))) >> 3;
      const from = max(max(match.start - matchedBefore, start + offset), written);
      out = emitCopy(emitLiteral(out, written, from), offset, <u32>(match.end - from));
      written = match.end;
    }
  }
  return emitLiteral(out, written, end);
}
