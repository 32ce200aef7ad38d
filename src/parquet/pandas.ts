// The footer's `pandas` entry: https://pandas.pydata.org/docs/development/developer.html

export interface PandasColumn {
  pandas_type: string;
  numpy_type: string;
  metadata: unknown;
  /** Set if the column is a level of the DataFrame's index. */
  index?: { level: number; name: unknown };
}

/** An index that is stored in the metadata, and has no column. */
export interface RangeIndex {
  kind: 'range';
  name: unknown;
  start: number;
  stop: number;
  step: number;
}

export function isRangeOf(rows: number, index: Partial<RangeIndex> | undefined): index is RangeIndex {
  const { kind, start = Number.NaN, stop = Number.NaN, step = Number.NaN } = index ?? {};
  const isValid = kind === 'range' && [start, stop, step, stop - start].every(Number.isSafeInteger);
  return isValid && Math.ceil((stop - start) / step) === rows;
}
