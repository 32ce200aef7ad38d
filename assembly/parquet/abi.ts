// What the Parquet module and its host agree on. The host compiles this same file.

/** Longer bounds are left out, since they would swell the footer. */
export const MAX_STATISTIC_BYTES = 128;

/** How a column's values compare. */
export enum SortOrder {
  None,
  Int32,
  Uint32,
  Int64,
  Uint64,
  Float,
  Double,
  Bytes,
  /** A big-endian signed integer. */
  SignedBytes,
}

/** Bits. */
export enum ColumnFlag {
  Required = 1,
  Boolean = 2,
  /** Its stored pages are copied, so only its bounds are wanted. */
  Copied = 4,
}

export enum PageKind {
  Dictionary,
  Plain,
  /** Of places in the dictionary. */
  DictionaryIndices,
}
