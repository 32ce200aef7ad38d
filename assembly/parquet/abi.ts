// Constants that the Parquet module and its host share. The host compiles this same file.

/** A longer minimum or maximum is left out of the statistics, since it would swell the footer. */
export const MAX_STATISTIC_BYTES = 128;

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

export enum ColumnFlag {
  Required = 1,
  Boolean = 2,
  /** The input's pages are copied to the output, so the module computes only the minimum and maximum. */
  Copied = 4,
}

export enum PageKind {
  Dictionary,
  Plain,
  DictionaryIndices,
}
