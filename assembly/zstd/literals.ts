// The first section of a block: the bytes that no match gives.

import { MAX_BLOCK_BYTES, WINDOW_PADDING, ZstdError } from './abi';
import { check } from './check';
import { frame } from './frame';
import { decodeFourStreams, decodeOneStream, readHuffmanTable } from './huffman';

enum Coding {
  Raw,
  Repeated,
  Huffman,
  PreviousHuffman,
}

export const LITERALS = memory.data(MAX_BLOCK_BYTES + WINDOW_PADDING, 16);
export let literalsEnd: usize = 0;

function readUncoded(start: usize, end: usize, maxLength: usize, room: usize): usize {
  const header = load<u32>(start);
  const isShort = !(header & 4);
  const at = start + (isShort ? 1 : header & 8 ? 3 : 2);
  const headerBits = <u32>(at - start) * 8;
  const length = (header & ((1 << headerBits) - 1)) >> (isShort ? 3 : 4);
  const isRaw = (header & 3) == Coding.Raw;
  const sectionEnd = at + (isRaw ? length : 1);
  check(at <= end && length <= maxLength);
  check(length <= room, ZstdError.TooMuchText);
  check(sectionEnd <= end);
  if (isRaw) memory.copy(LITERALS, at, length);
  else memory.fill(LITERALS, load<u8>(at), length);
  literalsEnd = LITERALS + length;
  return sectionEnd;
}

/** Decodes the section into `LITERALS`, and returns its end. The frame has `room` for more text, and a block `maxLength`. */
export function readLiterals(start: usize, end: usize, maxLength: usize, room: usize): usize {
  check(start + 2 <= end);
  const header = load<u64>(start);
  const coding = <Coding>(header & 3);
  if (coding < Coding.Huffman) return readUncoded(start, end, maxLength, room);
  check(coding == Coding.Huffman || frame.huffmanLog != 0, ZstdError.NoHuffmanTable);
  const sizeFormat = (<u32>(header >> 2)) & 3;
  const sizeBits = max<u32>(10, 6 + 4 * sizeFormat);
  const length = (<u32>(header >> 4)) & ((1 << sizeBits) - 1);
  let at = start + (4 + 2 * sizeBits) / 8;
  const sectionEnd = at + ((<u32>(header >> (4 + sizeBits))) & ((1 << sizeBits) - 1));
  check(start + 5 <= end && length <= maxLength);
  check(!sizeFormat || length >= 6, ZstdError.TooFewLiterals);
  check(sectionEnd <= end);
  check(length <= room, ZstdError.TooMuchText);
  if (coding == Coding.Huffman) at = readHuffmanTable(at, sectionEnd);
  if (sizeFormat) decodeFourStreams(LITERALS, length, at, sectionEnd);
  else decodeOneStream(LITERALS, length, at, sectionEnd);
  literalsEnd = LITERALS + length;
  return sectionEnd;
}
