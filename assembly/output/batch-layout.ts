// The layout of `Output.Values`. Imports nothing, so both the core and the host compile this file.
//
// A batch is a head, a body and a tail. The body is that of an Arrow record batch. The head describes it in u32s, and
// is as large as Arrow's own metadata can be, so that the host can make the batch a message without moving the body.

/** The words at the start of a head. The body starts with the planes, if it has any. */
export enum BatchWord {
  Rows,
  Columns,
  BodyLength,
  PlanesLength,
  End,
}

/** The words that follow for each column. A buffer is its offset in the body, and then its length. */
export enum ColumnWord {
  /** The bits of a value, or 0 for text. */
  BitWidth = 0,
  Nulls = 1,
  /** Empty if there are no nulls. */
  Validity = 2,
  /** Only text has offsets. */
  Offsets = 4,
  Values = 6,
  End = 8,
}

export const HEAD_BYTES = 260;
export const HEAD_BYTES_PER_COLUMN = 64;
export const TAIL_BYTES = 4;
/** Arrow pads each buffer to a multiple of this. */
export const ALIGNMENT = 8;
