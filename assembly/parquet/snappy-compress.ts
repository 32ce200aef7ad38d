// Compresses to snappy's raw format. The usual search loses its time to mispredicted branches, so this one takes each
// block through three nearly branchless loops: find candidates at sampled positions, extend them, and emit them.

import { bitsOf, copyBytes, matches, writeByte } from '../core/bytes';
import { GOLDEN } from '../core/hash';

/** A shorter copy saves nothing. */
const MIN_MATCH: i32 = 4;
/** How many bytes are hashed: in text, and in the middle of an 8-byte value. */
const TEXT_HASH_BYTES: u32 = 6;
const WORD_HASH_BYTES: u32 = 4;
/** A copy is dropped if the next one can take all but this many of its bytes. */
const MAX_UNCOVERED: usize = 1;
const MAX_COPY_LENGTH: u32 = 64;
export const MAX_SHORT_LITERAL: u32 = 60;
/** Nothing this close to the end is sampled, so that only a long match can run past it. */
const END_MARGIN: usize = 32;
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
 * sampled at the same points: the first minimum of six bytes (usually a separator), and the byte before a zero (a length).
 */
@inline
function samplePoints(at: usize): u64 {
  const bytes = v128.load(at);
  const next = v128.load(at, 1);
  const before = i8x16.min_u(i8x16.min_u(v128.load(at - 3), v128.load(at - 2)), v128.load(at - 1));
  const isAtMostNext = i8x16.eq(bytes, i8x16.min_u(bytes, i8x16.min_u(next, v128.load(at, 2))));
  const isMinimum = v128.andnot(isAtMostNext, i8x16.eq(before, i8x16.min_u(before, bytes)));
  return bitsOf(v128.andnot(v128.or(isMinimum, matches(next, 0)), matches(bytes, 0)));
}

/**
 * Lists in `MATCHES` the sampled positions from `at` to `stop`, each with the offset at which its hash was last seen.
 * Returns the list's end.
 */
function findCandidates(start: usize, at: usize, stop: usize, hasWords: bool): usize {
  const multiplier = GOLDEN << (64 - 8 * (hasWords ? WORD_HASH_BYTES : TEXT_HASH_BYTES));
  let candidate = MATCHES;
  for (; at < stop; at += 64) {
    let samples = hasWords
      ? (<u64>0x0101_0101_0101_0101) << ((start + 2 - at) & 7)
      : samplePoints(at) |
        (samplePoints(at + 16) << 16) |
        (samplePoints(at + 32) << 32) |
        (samplePoints(at + 48) << 48);
    if (stop - at < 64) samples &= ((<u64>1) << (stop - at)) - 1;
    // A run of equal bytes would otherwise have no sample.
    samples |= <u64>!samples;
    do {
      const position = at + <usize>ctz(samples);
      const slot = (<usize>((load<u64>(position) * multiplier) >> (64 - HASH_BITS))) << 1;
      changetype<Match>(candidate).start = position;
      changetype<Match>(candidate).offset = (position - start - load<u16>(slot, HASH_TABLE)) & 0xffff;
      store<u16>(slot, position - start, HASH_TABLE);
      candidate += MATCH_BYTES;
    } while ((samples &= samples - 1));
  }
  return candidate;
}

/** Returns a bit for each of 32 bytes that matches the one `offset` bytes earlier. */
@inline
function equalBytes(at: usize, offset: usize): u32 {
  const source = at - offset;
  const low = bitsOf(i8x16.eq(v128.load(at), v128.load(source)));
  return low | (bitsOf(i8x16.eq(v128.load(at, 16), v128.load(source, 16))) << 16);
}

/** Returns how many bytes from `at`, up to 32, match those `offset` bytes earlier. */
@inline
function matchLength(at: usize, offset: usize): usize {
  return ctz(~equalBytes(at, offset));
}

/** Returns how many bytes before `at`, up to 32, match those `offset` bytes earlier. */
@inline
function matchLengthBefore(at: usize, offset: usize): usize {
  return clz(~equalBytes(at - 32, offset));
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
      to = min(to, end);
    }
    const match = changetype<Match>(kept);
    match.start = position;
    match.end = to;
    match.offset = offset;
    const enough = max(covered, position) + MIN_MATCH;
    kept = select<usize>(kept + MATCH_BYTES, kept, to >= enough);
    covered = select<usize>(to, covered, to >= enough);
  }
  return kept;
}

function emitLongLiteral(out: usize, start: usize, end: usize): usize {
  const length = <u32>(end - start);
  const lengthBytes = length > MAX_SHORT_LITERAL ? (39 - clz(length - 1)) >> 3 : 0;
  writeByte(out, (min(length, MAX_SHORT_LITERAL) - 1 + lengthBytes) << 2);
  store<u32>(out, length - 1, 1);
  return copyBytes(out + 1 + lengthBytes, start, end);
}

/** Emits nothing for an empty literal. */
@inline
function emitLiteral(out: usize, start: usize, end: usize): usize {
  const length = end - start;
  if (length > 32) return emitLongLiteral(out, start, end);
  writeByte(out, <u32>(length << 2) - 4);
  v128.store(out, v128.load(start), 1);
  v128.store(out, v128.load(start, 16), 17);
  return out + length + <usize>(length > 0);
}


@inline
function emitCopy(out: usize, offset: u32, length: u32): usize {
  if (length > MAX_COPY_LENGTH) {
    do store<u32>((out += 3) - 3, 2 | ((MAX_COPY_LENGTH - 1) << 2) | (offset << 8));
    while ((length -= MAX_COPY_LENGTH) > MAX_COPY_LENGTH);
  }
  // A copy of 4 to 11 bytes from under 2,048 away has a short form.
  const excess = ((length - 4) >> 3) | (offset >> 11);
  const tag = select<u32>((length << 2) - 2, (length << 2) - 15 + ((offset >> 8) << 5), excess);
  store<u32>(out, tag | (offset << 8));
  return out + 2 + <usize>(excess != 0);
}

/** Extends each match backwards, and emits it. Where it makes the copy before it needless, it is emitted over that. */
function emitMatches(out: usize, start: usize, written: usize, matchesEnd: usize): usize {
  let lastOut = out;
  let lastWritten = written;
  let from = written;
  for (let next = MATCHES; next < matchesEnd; next += MATCH_BYTES) {
    const match = changetype<Match>(next);
    const offset = match.offset;
    const earliest = max(match.start - matchLengthBefore(match.start, offset), start + offset);
    const replaced = from + MAX_UNCOVERED;
    lastOut = select<usize>(lastOut, out, earliest <= replaced);
    lastWritten = select<usize>(lastWritten, written, earliest <= replaced);
    from = max(earliest, lastWritten);
    written = match.end;
    out = emitCopy(emitLiteral(lastOut, lastWritten, from), offset, <u32>(written - from));
  }
  return out;
}

/** The output can outgrow the input only by the headers of long literals. */
export function maxCompressedLength(length: usize): usize {
  return length + (length >> 5) + 16;
}

/**
 * Writes the elements that follow a stream's length. It reads a few bytes before and after the input. With `hasWords`,
 * the input is of 8-byte values.
 */
export function snappyCompress(out: usize, start: usize, end: usize, hasWords: bool): usize {
  memory.fill(HASH_TABLE, 0, 2 << HASH_BITS);
  let written = start;
  // The margins keep the samples independent of the bytes outside the input.
  for (let at = start + 3; at + END_MARGIN < end; at = max(at + BLOCK_BYTES, written)) {
    const candidatesEnd = findCandidates(start, at, min(at + BLOCK_BYTES, end - END_MARGIN), hasWords);
    const matchesEnd = extendMatches(candidatesEnd, written, end);
    if (matchesEnd == MATCHES) continue;
    out = emitMatches(out, start, written, matchesEnd);
    written = changetype<Match>(matchesEnd - MATCH_BYTES).end;
  }
  return emitLiteral(out, written, end);
}
