// The second section of a block: its sequences, each of some literals and then a match.

import { ZstdError } from './abi';
import { bitsAt, endOfStream, openStream, peekBits, PEEKED_BITS } from './bits';
import { check } from './check';
import { frame, LITERAL_LENGTH_TABLE, MATCH_LENGTH_TABLE, MAX_FSE_LOG, OFFSET_TABLE } from './frame';
import { buildTable, COUNTS, describedLog, readCounts, State, stateAt } from './fse';


@unmanaged
export class Sequence {
  literalLength: u32;
  matchLength: u32;
  /**
   * As decoded, up to 3 this names a recent offset, and above that it is 3 more than the offset. Once the match has been
   * located, it is the offset if the match is awkward to copy, and else 0.
   */
  offset: u32;
  from: usize;
}

export const SEQUENCE_BYTES: usize = offsetof<Sequence>();
const LONG_COUNT_BASE = 0x7f00;
/** A batch stays in the first-level cache. */
const BATCH_SIZE: u32 = 256;
export const SEQUENCES = memory.data(<i32>(BATCH_SIZE * SEQUENCE_BYTES), 64);

/** The sequences' bit stream, between batches. */
@unmanaged
class Stream {
  sequencesLeft: u32;
  position: u32;
  /** The position at which it must end. */
  end: u32;
  literals: State;
  offset: State;
  match: State;
}

const stream = changetype<Stream>(memory.data(offsetof<Stream>(), 4));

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

/** Fills `SEQUENCES` with the next batch, and returns its end. Rotating the bits brings the next few to the bottom. */
export function decodeBatch(): usize {
  const count = min(stream.sequencesLeft, BATCH_SIZE);
  const end = SEQUENCES + count * SEQUENCE_BYTES;
  // The states do not move on after the last sequence.
  const last = (stream.sequencesLeft -= count) ? 0 : end;
  let position = stream.position;
  let literals = stream.literals;
  let offset = stream.offset;
  let match = stream.match;
  for (let at = SEQUENCES; at < end;) {
    const sequence = changetype<Sequence>(at);
    const lengthBits = <u32>match.extraBits + literals.extraBits;
    const needsMoreReads = lengthBits + offset.extraBits > PEEKED_BITS - MAX_NEXT_BITS;
    let bits = rotl<u64>(peekBits(position), offset.extraBits);
    sequence.offset = offset.base + ((<u32>bits) & offset.extraMask);
    position -= offset.extraBits;
    if (needsMoreReads) bits = peekBits(position);
    bits = rotl<u64>(bits, match.extraBits);
    sequence.matchLength = match.base + ((<u32>bits) & match.extraMask);
    bits = rotl<u64>(bits, literals.extraBits);
    sequence.literalLength = literals.base + ((<u32>bits) & literals.extraMask);
    position -= lengthBits;
    if ((at += SEQUENCE_BYTES) == last) break;
    if (needsMoreReads) bits = peekBits(position);
    position -= <u32>literals.nextBits + match.nextBits + offset.nextBits;
    literals = literals.next((bits = rotl<u64>(bits, literals.nextBits)));
    match = match.next((bits = rotl<u64>(bits, match.nextBits)));
    offset = offset.next(rotl<u64>(bits, offset.nextBits));
  }
  stream.position = position;
  stream.literals = literals;
  stream.offset = offset;
  stream.match = match;
  return end;
}

/** Whether the sequences took exactly the bits of their stream. */
export function isStreamWhole(): bool {
  return stream.position == stream.end;
}

function readState(table: usize, log: u32): State {
  stream.position -= log;
  return stateAt(table, bitsAt(stream.position + log, log));
}

/** Reads the section up to its first sequence. */
export function beginSequences(at: usize, end: usize): void {
  let count = <u32>load<u8>(at++);
  if (count == 255) count = LONG_COUNT_BASE + load<u16>((at += 2) - 2);
  else if (count >= 128) count = ((count - 128) << 8) + load<u8>(at++);
  check(at <= end, ZstdError.CutOff);
  stream.sequencesLeft = count;
  stream.position = stream.end = 0;
  if (!count) return check(at == end);
  const start = readTables(at, end);
  stream.position = openStream(start, end);
  stream.end = endOfStream(start);
  stream.literals = readState(LITERAL_LENGTH_TABLE, frame.literalLengthLog);
  stream.offset = readState(OFFSET_TABLE, frame.offsetLog);
  stream.match = readState(MATCH_LENGTH_TABLE, frame.matchLengthLog);
}
