// Makes a compressed block's text. A batch of sequences is decoded, located and then copied, in three loops. Each then
// fits the registers, and the last is so short that the processor waits for many distant matches at once.

import { copyBytes } from '../core/bytes';
import { MAX_BLOCK_BYTES, ZstdError } from './abi';
import { BLOCK } from './bits';
import { check } from './check';
import { frame } from './frame';
import { LITERALS, literalsEnd, readLiterals } from './literals';
import { beginSequences, decodeBatch, isStreamWhole, Sequence, SEQUENCE_BYTES, SEQUENCES } from './sequences';

/** The window is a ring. The text before its start is what its first `wrapLength` bytes held when it last wrapped. */
@unmanaged
class Window {
  start: usize;
  end: usize;
  wrapLength: usize;
}

const window = changetype<Window>(memory.data(offsetof<Window>(), 4));
let nextLiteral: usize = 0;

/** Finds the source of each match up to `end`, for text that is to start at `out`, and returns where that will end. */
function locateMatches(end: usize, out: usize): usize {
  let position = out - window.start;
  let offset = frame.offset1;
  let offset2 = frame.offset2;
  let offset3 = frame.offset3;
  for (let at = SEQUENCES; at < end; at += SEQUENCE_BYTES) {
    const sequence = changetype<Sequence>(at);
    const literalLength = sequence.literalLength;
    const length = sequence.matchLength;
    const value = sequence.offset;
    // Without literals, the last offset cannot be meant, so the numbers of the recent offsets shift by one.
    const recent = value + <u32>!literalLength;
    const older = select<u32>(select<u32>(offset - 1, offset3, recent > 3), offset2, recent > 2);
    offset3 = select<u32>(offset2, offset3, recent > 2);
    offset2 = select<u32>(offset, offset2, recent > 1);
    offset = select<u32>(value - 3, select<u32>(older, offset, recent > 1), value > 3);

    position += literalLength;
    check(offset - 1 < position + window.wrapLength);
    sequence.from = window.start + position - offset + (window.wrapLength & -(<usize>(offset > position)));
    sequence.offset = select<u32>(offset, 0, offset < 16 || offset - position < length);
    position += length;
  }
  frame.offset1 = offset;
  frame.offset2 = offset2;
  frame.offset3 = offset3;
  return window.start + position;
}

/** Writes up to 31 bytes too many. Most matches are short, and so take no loop. */
@inline
function copyMatch(out: usize, from: usize, length: usize): void {
  v128.store(out, v128.load(from));
  v128.store(out, v128.load(from, 16), 16);
  if (length > 32) copyBytes(out + 32, from + 32, from + length);
}

/** Copies a match that is nearer than a vector, or that runs over the end of the ring. */
function copyAwkwardMatch(out: usize, from: usize, offset: usize, length: usize): void {
  const end = out + length;
  for (; out - window.start < offset && out < end; out++) store<u8>(out, load<u8>(from++));
  // A near match repeats its bytes, and so is also a match from any multiple of its offset.
  let distance = offset;
  while (distance < 16) distance += offset;
  for (const stop = min(out + distance - offset, end); out < stop; out++) store<u8>(out, load<u8>(out - offset));
  if (out < end) copyMatch(out, out - distance, end - out);
}

function copySequences(end: usize, out: usize): void {
  let literal = nextLiteral;
  for (let at = SEQUENCES; at < end; at += SEQUENCE_BYTES) {
    const sequence = changetype<Sequence>(at);
    const literalLength = sequence.literalLength;
    const length = sequence.matchLength;
    const from = sequence.from;
    const offset = sequence.offset;
    v128.store(out, v128.load(literal));
    if (literalLength > 16) copyBytes(out, literal, literal + literalLength);
    literal += literalLength;
    out += literalLength;
    if (offset) copyAwkwardMatch(out, from, offset, length);
    else copyMatch(out, from, length);
    out += length;
  }
  nextLiteral = literal;
}

/** The error for a batch that gives too much text, by whether the window or the literals run out first. */
function findOverrun(end: usize, out: usize): ZstdError {
  for (let at = SEQUENCES, literal = nextLiteral; at < end && literal <= literalsEnd; at += SEQUENCE_BYTES) {
    const sequence = changetype<Sequence>(at);
    if ((out += sequence.literalLength + sequence.matchLength) > window.end) return ZstdError.TooMuchText;
    literal += sequence.literalLength;
  }
  return ZstdError.Corrupt;
}

/** Names the window that the next block is written to. */
export function setWindow(start: usize, length: usize, wrapLength: usize): void {
  window.start = start;
  window.end = start + length;
  window.wrapLength = wrapLength;
}

/** Decodes the `length` bytes at `BLOCK` to `start`, and returns the length of the text, which should be up to `maxLength`. */
export function decodeBlock(length: usize, start: usize, maxLength: usize): usize {
  beginSequences(readLiterals(BLOCK, BLOCK + length, maxLength, window.end - start), BLOCK + length);
  nextLiteral = LITERALS;
  let out = start;
  for (let end = decodeBatch(); end > SEQUENCES; end = decodeBatch()) {
    const next = locateMatches(end, out);
    // The bound on a block keeps the literals in their buffer too.
    if (next > min(window.end, start + MAX_BLOCK_BYTES)) check(false, findOverrun(end, out));
    copySequences(end, out);
    out = next;
  }
  check(isStreamWhole() && nextLiteral <= literalsEnd);
  const rest = literalsEnd - nextLiteral;
  check(rest <= window.end - out, ZstdError.TooMuchText);
  memory.copy(out, nextLiteral, rest);
  return out + rest - start;
}
