// The Huffman code of a block's literals.

import { bitsAt, endOfStream, highestBit, openStream, peekBits } from './bits';
import { check } from './check';
import { frame, FSE_ENTRY_BYTES, HUFFMAN_TABLE, MAX_HUFFMAN_LOG } from './frame';
import { buildTable, describedLog, readCounts, stateAt } from './fse';

const MAX_WEIGHTS_LOG: u32 = 6;
const WEIGHT_VALUES = MAX_HUFFMAN_LOG + 1;
/** A byte for each literal. The higher its weight, the shorter its code; 0 is for a literal that does not occur. */
const WEIGHTS = memory.data(256);
const WEIGHTS_TABLE = memory.data(<i32>(FSE_ENTRY_BYTES << MAX_WEIGHTS_LOG), 16);
const NO_EXTRA_BITS = memory.data(<i32>WEIGHT_VALUES);

/** Two states take turns, until one needs more bits than are left. Returns the number of weights. */
function decodeWeights(start: usize, end: usize): u32 {
  const log = describedLog(start);
  const stream = readCounts(start, end, WEIGHT_VALUES, MAX_WEIGHTS_LOG);
  buildTable(WEIGHTS_TABLE, log, WEIGHT_VALUES, NO_EXTRA_BITS, 0);
  let position = openStream(stream, end);
  let state = stateAt(WEIGHTS_TABLE, bitsAt(position, log));
  let other = stateAt(WEIGHTS_TABLE, bitsAt(position - log, log));
  check((position -= 2 * log) >= endOfStream(stream));
  let count: u32 = 0;
  while (position >= endOfStream(stream)) {
    check(count < 254);
    store<u8>(WEIGHTS + count++, state.base);
    const next = state.next(bitsAt(position, state.nextBits));
    position -= state.nextBits;
    state = other;
    other = next;
  }
  store<u8>(WEIGHTS + count, state.base);
  return count + 1;
}

/** The last of the `count` weights is not given, but is what fills the table. */
function buildHuffmanTable(count: u32): void {
  let given: u32 = 0;
  for (let symbol: u32 = 0; symbol < count - 1; symbol++) given += (1 << (<u32>load<u8>(WEIGHTS + symbol))) >> 1;
  const log = highestBit(given) + 1;
  check(given != 0 && log <= MAX_HUFFMAN_LOG && popcnt((1 << log) - given) == 1);
  store<u8>(WEIGHTS + count - 1, highestBit((1 << log) - given) + 1);
  let entry = HUFFMAN_TABLE;
  for (let weight: u32 = 1; weight <= log; weight++) {
    for (let symbol: u32 = 0; symbol < count; symbol++) {
      if (load<u8>(WEIGHTS + symbol) != weight) continue;
      for (const end = entry + (1 << weight); entry < end; entry += 2)
        store<u16>(entry, symbol | ((log + 1 - weight) << 8));
    }
    check(entry > HUFFMAN_TABLE);
  }
  frame.huffmanLog = log;
}

/** Reads the description of a code into the frame's table, and returns its end. */
export function readHuffmanTable(start: usize, end: usize): usize {
  const header = <u32>load<u8>(start++);
  const isCompressed = header < 128;
  const tableEnd = start + (isCompressed ? header : (header - 126) >> 1);
  check(tableEnd < end);
  const count = isCompressed ? decodeWeights(start, tableEnd) : header - 127;
  for (let symbol: u32 = 0; symbol < count && !isCompressed; symbol++)
    store<u8>(WEIGHTS + symbol, (load<u8>(start + (symbol >> 1)) >> (symbol & 1 ? 0 : 4)) & 15);
  buildHuffmanTable(count + 1);
  return tableEnd;
}

/** Writes the literal that `bits` start with, and returns the length of its code. */
@inline
function decodeLiteral(out: usize, bits: u64, shift: u64): u64 {
  const entry = (<usize>(bits >> shift)) << 1;
  store<u8>(out, load<u8>(entry, HUFFMAN_TABLE));
  return load<u8>(entry, HUFFMAN_TABLE + 1);
}

/** Decodes four literals, whose codes fit in one read, and returns the stream's next position. */
@inline
function decodeFour(out: usize, position: u32, shift: u64): u32 {
  let bits = peekBits(position);
  const first = decodeLiteral(out, bits, shift);
  const second = decodeLiteral(out + 1, (bits <<= first), shift);
  const third = decodeLiteral(out + 2, (bits <<= second), shift);
  return position - <u32>(first + second + third + decodeLiteral(out + 3, bits << third, shift));
}

function finishStream(out: usize, outEnd: usize, position: u32, start: usize): void {
  const shift = <u64>(64 - frame.huffmanLog);
  for (; out < outEnd; out++) position -= <u32>decodeLiteral(out, peekBits(position), shift);
  check(position == endOfStream(start));
}

export function decodeOneStream(out: usize, length: usize, start: usize, end: usize): void {
  finishStream(out, out + length, openStream(start, end), start);
}

/** The streams take turns, so that the processor works on all four at once. */
export function decodeFourStreams(out: usize, length: usize, sizes: usize, end: usize): void {
  const start1 = sizes + 6;
  const start2 = start1 + load<u16>(sizes);
  const start3 = start2 + load<u16>(sizes, 2);
  const start4 = start3 + load<u16>(sizes, 4);
  check(start4 < end);
  let position1 = openStream(start1, start2);
  let position2 = openStream(start2, start3);
  let position3 = openStream(start3, start4);
  let position4 = openStream(start4, end);
  const share = (length + 3) >> 2;
  const shift = <u64>(64 - frame.huffmanLog);
  let at = out;
  for (const stop = out + ((length - 3 * share) & ~3); at < stop; at += 4) {
    position1 = decodeFour(at, position1, shift);
    position2 = decodeFour(at + share, position2, shift);
    position3 = decodeFour(at + 2 * share, position3, shift);
    position4 = decodeFour(at + 3 * share, position4, shift);
  }
  finishStream(at, out + share, position1, start1);
  finishStream(at + share, out + 2 * share, position2, start2);
  finishStream(at + 2 * share, out + 3 * share, position3, start3);
  finishStream(at + 3 * share, out + length, position4, start4);
}
