// Reads the footer's `pandas` entry.

import { isRangeOf, type PandasColumn, type RangeIndex } from '../../parquet/pandas.js';

interface PandasMetadata {
  /** Keyed by the Parquet column's name. */
  columns: Map<string, PandasColumn>;
  range?: RangeIndex;
}

/** Ignores a malformed entry, since the rows can be read without it. */
export function readPandas(text: string | undefined, rows: number): PandasMetadata {
  const columns = new Map<string, PandasColumn>();
  try {
    const { columns: entries, index_columns: indexes } = JSON.parse(text ?? '');
    const levels = new Map<unknown, number>(indexes.map((name: unknown, level: number) => [name, level]));
    for (const { name, field_name = name, pandas_type, numpy_type, metadata = null } of entries) {
      const level = levels.get(field_name);
      const index = level === undefined ? undefined : { level, name };
      if (typeof pandas_type === 'string' && typeof numpy_type === 'string')
        columns.set(field_name, { pandas_type, numpy_type, metadata, index });
    }
    // The row count is checked because each part of a split DataFrame carries the range of the whole.
    return { columns, range: indexes.length === 1 && isRangeOf(rows, indexes[0]) ? indexes[0] : undefined };
  } catch {
    return { columns };
  }
}
