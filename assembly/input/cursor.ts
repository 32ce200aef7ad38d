/** The readers' position in the chunk. */
@unmanaged
class Cursor {
  at: usize;
  end: usize;
  /** Whether the input ends where the chunk does. */
  isLast: bool;
  /** Set once a JSON array's closing bracket has been read. */
  isClosed: bool;
}

export const cursor = changetype<Cursor>(memory.data(offsetof<Cursor>(), 4));

/** A block ends early once its fields take this much. */
export const BLOCK_FIELD_BYTES: usize = 1 << 20;
