// Merges the inputs' pandas dtypes, and writes the footer's `pandas` entry.

import { VERSION } from '../../engine/binary.js';
import type { PandasColumn, RangeIndex } from '../../parquet/pandas.js';
import { typeName, type ValueType } from '../../parquet/types.js';

const OBJECT_COLUMN: PandasColumn = { pandas_type: 'object', numpy_type: 'object', metadata: null };

/** Returns the dtype that describes a column of both inputs. */
export function mergeColumns(a?: PandasColumn, b?: PandasColumn): PandasColumn | undefined {
  if (!a || !b) return undefined;
  const isSame = (select: (column: PandasColumn) => unknown): boolean =>
    JSON.stringify(select(a)) === JSON.stringify(select(b));
  const index = isSame((column) => column.index) ? a.index : undefined;
  if (isSame((column) => column.numpy_type)) return { ...a, index };
  // Of `int64` and `Int64`, keep the nullable one.
  if (isSame((column) => column.numpy_type.toLowerCase())) return { ...(a.numpy_type < b.numpy_type ? a : b), index };
  return { ...OBJECT_COLUMN, index };
}

interface FrameColumn {
  name: string;
  type: ValueType;
  hasNulls: boolean;
  pandas: PandasColumn | undefined;
}

/** Without a nullable dtype, pandas reads integers that have nulls as floats, which rounds most bitboards. */
function withNullableDtype({ type, hasNulls, pandas }: FrameColumn): PandasColumn | undefined {
  const name = /^u?int(?:8|16|32|64)$/.exec(typeName(type))?.[0];
  const isPlain =
    !pandas || pandas.numpy_type === 'object' || (pandas.numpy_type === name && pandas.pandas_type === name);
  if (!name || !hasNulls || !isPlain) return pandas;
  const nullable = name.replace(/^u?i/, (start) => start.toUpperCase());
  return { pandas_type: name, numpy_type: nullable, metadata: null, index: pandas?.index };
}

/** Returns undefined if pandas' defaults are right for every column. */
export function writePandas(columns: FrameColumn[], range: RangeIndex | undefined): string | undefined {
  const described = columns.map((column) => ({ field_name: column.name, pandas: withNullableDtype(column) }));
  if (!range && !described.some(({ pandas }) => pandas)) return undefined;
  const levels = described
    .flatMap(({ field_name, pandas }) => (pandas?.index ? [{ field_name, level: pandas.index.level }] : []))
    .sort((a, b) => a.level - b.level);
  return JSON.stringify({
    index_columns: levels.length || !range ? levels.map(({ field_name }) => field_name) : [range],
    column_indexes: [],
    columns: described.map(({ field_name, pandas: { index, ...type } = OBJECT_COLUMN }) => ({
      name: index ? index.name : field_name,
      field_name,
      ...type,
    })),
    creator: { library: 'attackmap', version: VERSION },
    // The version of the entry's layout, which some readers require.
    pandas_version: '1.0.0',
  });
}
