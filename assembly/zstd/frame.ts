// All that a frame carries from one block to the next, apart from its window. It lies in one region at a fixed address,
// so that the host can swap the frames of several decoders.

export const MAX_FSE_LOG: u32 = 9;
export const MAX_HUFFMAN_LOG: u32 = 12;
export const FSE_ENTRY_BYTES: usize = 16;
const FSE_TABLE_BYTES: usize = FSE_ENTRY_BYTES << MAX_FSE_LOG;


@unmanaged
class Frame {
  /** The checksum's four accumulators, and the number of bytes so far. */
  lane1: u64;
  lane2: u64;
  lane3: u64;
  lane4: u64;
  hashedBytes: u64;
  /** The most recent offsets. */
  offset1: u32;
  offset2: u32;
  offset3: u32;
  /** The logarithm of each table's size. That of the Huffman table is 0 until there is one. */
  huffmanLog: u32;
  literalLengthLog: u32;
  offsetLog: u32;
  matchLengthLog: u32;
  hasSequenceTables: bool;
}

const TABLES_OFFSET: usize = 128;
export const FRAME_BYTES: usize = TABLES_OFFSET + 3 * FSE_TABLE_BYTES + (2 << MAX_HUFFMAN_LOG);
export const FRAME = memory.data(<i32>FRAME_BYTES, 64);

export const frame = changetype<Frame>(FRAME);
/** The bytes that the checksum has yet to take, fewer than 32. */
export const UNHASHED = FRAME + TABLES_OFFSET - 32;
export const LITERAL_LENGTH_TABLE = FRAME + TABLES_OFFSET;
export const OFFSET_TABLE = LITERAL_LENGTH_TABLE + FSE_TABLE_BYTES;
export const MATCH_LENGTH_TABLE = OFFSET_TABLE + FSE_TABLE_BYTES;
/** For each code, padded to the table's number of bits: its symbol, and then its length. */
export const HUFFMAN_TABLE = MATCH_LENGTH_TABLE + FSE_TABLE_BYTES;
