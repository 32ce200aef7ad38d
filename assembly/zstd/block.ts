// Makes a compressed block's text. All its sequences are decoded first: each of the two loops then fits the registers,
// and the processor can wait for many distant matches at once.

import { copyBytes } from '../core/bytes';
import { MAX_BLOCK_BYTES, ZstdError } from './abi';
import { BLOCK } from './bits';
import { check } from './check';
import { frame } from './frame';
import { LITERALS, literalsEnd, readLiterals } from './literals';
import { isStreamWhole, readSequences, Sequence, SEQUENCE_BYTES, SEQUENCES, sequencesEnd } from './sequences';

/** Writes up to 31 bytes too many. Most matches are short, and so take no loop. */
@inline
function copyMatch(out: usize, from: usize, length: usize): void {
  v128.store(out, v128.load(from));
  v128.store(out, v128.load(from, 16), 16);
  if (length > 32) copyBytes(out + 32, from + 32, from + length);
}

/** Copies a match that is nearer than a vector, or that runs over the end of the ring. */
@inline
function copyAwkwardMatch(out: usize, from: usize, offset: usize, length: usize, windowStart: usize): void {
  const end = out + length;
  for (; out - windowStart < offset && out < end; out++) store<u8>(out, load<u8>(from++));
  // A near match repeats its bytes, and so is also a match from any multiple of its offset.
  let distance = offset;
  while (distance < 16) distance += offset;
  for (const stop = min(out + distance - offset, end); out < stop; out++) store<u8>(out, load<u8>(out - offset));
  if (out < end) copyMatch(out, out - distance, end - out);
}

/**
 * Writes the block's sequences and its last literals from `out` on, and returns their end. The window is a ring: the text
 * before its start is what its first `wrapLength` bytes held when it last wrapped.
 */
function executeSequences(out: usize, windowStart: usize, windowEnd: usize, wrapLength: usize): usize {
  // This bound keeps the literals in their buffer too.
  const limit = min(windowEnd, out + MAX_BLOCK_BYTES);
  let literal = LITERALS;
  let offset = frame.offset1;
  let offset2 = frame.offset2;
  for (let at = SEQUENCES, end = sequencesEnd; at < end; at += SEQUENCE_BYTES) {
    const sequence = changetype<Sequence>(at);
    const literalLength = sequence.literalLength;
    const length = sequence.matchLength;
    if (sequence.offsetValue > 3) {
      frame.offset3 = offset2;
      offset2 = offset;
      offset = sequence.offsetValue - 3;
    } else {
      // Without literals, the last offset cannot be meant, so the numbers of the recent offsets shift by one.
      const recent = sequence.offsetValue + <u32>!literalLength;
      const chosen = select<u32>(select<u32>(offset - 1, frame.offset3, recent > 3), offset2, recent > 2);
      frame.offset3 = select<u32>(offset2, frame.offset3, recent > 2);
      offset2 = select<u32>(offset, offset2, recent > 1);
      offset = select<u32>(chosen, offset, recent > 1);
    }

    const matchStart = out + literalLength;
    if (matchStart + length > limit) {
      check(matchStart + length <= windowEnd || literal > literalsEnd, ZstdError.TooMuchText);
      check(false);
    }
    v128.store(out, v128.load(literal));
    if (literalLength > 16) copyBytes(out, literal, literal + literalLength);
    literal += literalLength;

    const position = matchStart - windowStart;
    check(offset - 1 < position + wrapLength);
    const from = matchStart - offset + (wrapLength & -(<usize>(offset > position)));
    if (offset < 16 || offset - position < length) copyAwkwardMatch(matchStart, from, offset, length, windowStart);
    else copyMatch(matchStart, from, length);
    out = matchStart + length;
  }
  frame.offset1 = offset;
  frame.offset2 = offset2;
  check(isStreamWhole && literal <= literalsEnd);
  check(literalsEnd - literal <= windowEnd - out, ZstdError.TooMuchText);
  memory.copy(out, literal, literalsEnd - literal);
  return out + (literalsEnd - literal);
}

/** Decodes the `length` bytes at `BLOCK` to `out`, and returns the length of the text, which should be up to `maxLength`. */
export function decodeBlock(
  length: usize,
  out: usize,
  maxLength: usize,
  windowStart: usize,
  windowEnd: usize,
  wrapLength: usize,
): usize {
  const end = BLOCK + length;
  readSequences(readLiterals(BLOCK, end, maxLength, windowEnd - out), end);
  return executeSequences(out, windowStart, windowEnd, wrapLength) - out;
}
