// The second section of a block: its sequences, each of some literals and then a match.

import { ZstdError } from './abi';
import { bitsAt, endOfStream, openStream, peekBits, PEEKED_BITS } from './bits';
import { check } from './check';
import { frame, LITERAL_LENGTH_TABLE, MATCH_LENGTH_TABLE, MAX_FSE_LOG, OFFSET_TABLE } from './frame';
import { buildTable, COUNTS, describedLog, readCounts, stateAt } from './fse';


@unmanaged
export class Sequence {
  literalLength: u32;
  matchLength: u32;
  /** Up to 3 this names a recent offset, and above that it is 3 more than the offset. */
  offsetValue: u32;
}

export const SEQUENCE_BYTES: usize = offsetof<Sequence>();
const LONG_COUNT_BASE = 0x7f00;
export const SEQUENCES = memory.data((LONG_COUNT_BASE + 0xffff) * <i32>SEQUENCE_BYTES, 16);
export let sequencesEnd: usize = 0;
/** Whether the sequences took exactly the bits of their stream. */
export let isStreamWhole = false;

enum Mode {
  Predefined,
  OneSymbol,
  Described,
  Previous,
}

// For each symbol: its extra bits, and its count in the predefined table.
// prettier-ignore
const LITERAL_LENGTH_BITS: StaticArray<u8> = [
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
];
// prettier-ignore
const LITERAL_LENGTH_COUNTS = memory.data<i16>([
  4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1,
]);
// prettier-ignore
const OFFSET_BITS: StaticArray<u8> = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
];
// prettier-ignore
const OFFSET_COUNTS = memory.data<i16>([
  1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, 0, 0, 0,
]);
// prettier-ignore
const MATCH_LENGTH_BITS: StaticArray<u8> = [
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
];
// prettier-ignore
const MATCH_LENGTH_COUNTS = memory.data<i16>([
  1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1,
]);

/** Where `readTable` is to go on. */
let cursor: usize = 0;

/** Builds one of the three tables, and returns the logarithm of its size. The symbols' values start at `base`. */
function readTable(mode: Mode, end: usize, table: usize, extraBits: StaticArray<u8>, counts: usize, base: u32): u32 {
  const symbolCount = <u32>extraBits.length;
  // The table of offsets is half the size of the others.
  const halving = <u32>(table == OFFSET_TABLE);
  let log: u32 = 0;
  if (mode == Mode.Predefined) {
    log = 6 - halving;
    memory.copy(COUNTS, counts, 2 * symbolCount);
  } else if (mode == Mode.Described) {
    log = describedLog(cursor);
    cursor = readCounts(cursor, end, symbolCount, MAX_FSE_LOG - halving);
  } else {
    check(mode == Mode.OneSymbol && cursor < end && load<u8>(cursor) < symbolCount);
    memory.fill(COUNTS, 0, 2 * symbolCount);
    store<i16>(COUNTS + 2 * <usize>load<u8>(cursor++), 1);
  }
  buildTable(table, log, symbolCount, changetype<usize>(extraBits), base);
  return log;
}

function isNew(mode: Mode): bool {
  return mode != Mode.Previous || !frame.hasSequenceTables;
}

/** Returns where the tables' descriptions end. */
function readTables(start: usize, end: usize): usize {
  check(start < end, ZstdError.CutOff);
  const modes = <u32>load<u8>(start);
  check(!(modes & 3));
  cursor = start + 1;
  let mode = <Mode>(modes >> 6);
  if (isNew(mode))
    frame.literalLengthLog = readTable(mode, end, LITERAL_LENGTH_TABLE, LITERAL_LENGTH_BITS, LITERAL_LENGTH_COUNTS, 0);
  if (isNew((mode = <Mode>((modes >> 4) & 3))))
    frame.offsetLog = readTable(mode, end, OFFSET_TABLE, OFFSET_BITS, OFFSET_COUNTS, 1);
  if (isNew((mode = <Mode>((modes >> 2) & 3))))
    frame.matchLengthLog = readTable(mode, end, MATCH_LENGTH_TABLE, MATCH_LENGTH_BITS, MATCH_LENGTH_COUNTS, 3);
  frame.hasSequenceTables = true;
  return cursor;
}

/** The most bits that the three states take to move on. */
const MAX_NEXT_BITS = 3 * MAX_FSE_LOG - 1;

/** Fills `SEQUENCES`, and returns the stream's last position. Rotating the bits brings the next few to the bottom. */
function decodeSequences(position: u32): u32 {
  let literals = stateAt(LITERAL_LENGTH_TABLE, bitsAt(position, frame.literalLengthLog));
  let offset = stateAt(OFFSET_TABLE, bitsAt((position -= frame.literalLengthLog), frame.offsetLog));
  let match = stateAt(MATCH_LENGTH_TABLE, bitsAt((position -= frame.offsetLog), frame.matchLengthLog));
  position -= frame.matchLengthLog;
  for (let at = SEQUENCES; ;) {
    const sequence = changetype<Sequence>(at);
    const lengthBits = <u32>match.extraBits + literals.extraBits;
    const needsMoreReads = lengthBits + offset.extraBits > PEEKED_BITS - MAX_NEXT_BITS;
    let bits = rotl<u64>(peekBits(position), offset.extraBits);
    sequence.offsetValue = offset.base + ((<u32>bits) & offset.extraMask);
    position -= offset.extraBits;
    if (needsMoreReads) bits = peekBits(position);
    bits = rotl<u64>(bits, match.extraBits);
    sequence.matchLength = match.base + ((<u32>bits) & match.extraMask);
    bits = rotl<u64>(bits, literals.extraBits);
    sequence.literalLength = literals.base + ((<u32>bits) & literals.extraMask);
    position -= lengthBits;
    if ((at += SEQUENCE_BYTES) == sequencesEnd) break;
    if (needsMoreReads) bits = peekBits(position);
    position -= <u32>literals.nextBits + match.nextBits + offset.nextBits;
    literals = literals.next((bits = rotl<u64>(bits, literals.nextBits)));
    match = match.next((bits = rotl<u64>(bits, match.nextBits)));
    offset = offset.next(rotl<u64>(bits, offset.nextBits));
  }
  return position;
}

/** Decodes the section into `SEQUENCES`. */
export function readSequences(at: usize, end: usize): void {
  let count = <u32>load<u8>(at++);
  if (count == 255) count = LONG_COUNT_BASE + load<u16>((at += 2) - 2);
  else if (count >= 128) count = ((count - 128) << 8) + load<u8>(at++);
  check(at <= end, ZstdError.CutOff);
  sequencesEnd = SEQUENCES + count * SEQUENCE_BYTES;
  isStreamWhole = at == end;
  if (!count) return;
  const stream = readTables(at, end);
  isStreamWhole = decodeSequences(openStream(stream, end)) == endOfStream(stream);
}
