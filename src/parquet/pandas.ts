// The footer's `pandas` entry: https://pandas.pydata.org/docs/development/developer.html

import { programVersion } from '../paths.js';
import type { ValueType } from './types.js';

export interface PandasColumn {
  pandas_type: string;
  numpy_type: string;
  metadata: unknown;
  /** Set for a level of the frame's index. */
  index?: { level: number; name: unknown };
}

/** An index that is stored as nothing but its bounds. */
export interface RangeIndex {
  kind: 'range';
  name: unknown;
  start: number;
  stop: number;
  step: number;
}

export interface PandasMetadata {
  /** By the stored column's name. */
  columns: Map<string, PandasColumn>;
  range?: RangeIndex;
}

export function isRangeOf(rows: number, index: Partial<RangeIndex> | undefined): index is RangeIndex {
  const { kind, start = Number.NaN, stop = Number.NaN, step = Number.NaN } = index ?? {};
  const isValid = kind === 'range' && [start, stop, step, stop - start].every(Number.isSafeInteger);
  return isValid && Math.ceil((stop - start) / step) === rows;
}

/** An entry that makes no sense describes nothing: the rows can be read without it. */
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
    // The parts of a frame that was split up carry the range of the whole.
    return { columns, range: indexes.length === 1 && isRangeOf(rows, indexes[0]) ? indexes[0] : undefined };
  } catch {
    return { columns };
  }
}

/** The range, once it has to be stored as a column. */
export function rangeColumn({ name }: RangeIndex): PandasColumn {
  return { pandas_type: 'int64', numpy_type: 'int64', metadata: null, index: { level: 0, name } };
}

const OBJECT_COLUMN: PandasColumn = { pandas_type: 'object', numpy_type: 'object', metadata: null };

/** What holds for a column of two inputs. */
export function mergeColumns(a?: PandasColumn, b?: PandasColumn): PandasColumn | undefined {
  if (!a || !b) return undefined;
  const isSame = (select: (column: PandasColumn) => unknown): boolean =>
    JSON.stringify(select(a)) === JSON.stringify(select(b));
  const index = isSame((column) => column.index) ? a.index : undefined;
  if (isSame((column) => column.numpy_type)) return { ...a, index };
  // Of `int64` and `Int64`, the one that can hold nulls.
  if (isSame((column) => column.numpy_type.toLowerCase())) return { ...(a.numpy_type < b.numpy_type ? a : b), index };
  return { ...OBJECT_COLUMN, index };
}

export interface FrameColumn {
  name: string;
  type: ValueType;
  hasNulls: boolean;
  pandas: PandasColumn | undefined;
}

function integerName({ physical, width, logical }: ValueType): string | undefined {
  if (logical?.type === 'INTEGER') return `${logical.isSigned ? 'int' : 'uint'}${logical.bitWidth}`;
  return !logical && (physical === 'INT32' || physical === 'INT64') ? `int${width * 8}` : undefined;
}

/** Unless it is told otherwise, pandas reads integers that have nulls as floats, which rounds most masks. */
function withNullableDtype({ type, hasNulls, pandas }: FrameColumn): PandasColumn | undefined {
  const name = integerName(type);
  const isPlain =
    !pandas || pandas.numpy_type === 'object' || (pandas.numpy_type === name && pandas.pandas_type === name);
  if (!name || !hasNulls || !isPlain) return pandas;
  const nullable = name.replace(/^u?i/, (start) => start.toUpperCase());
  return { pandas_type: name, numpy_type: nullable, metadata: null, index: pandas?.index };
}

/** Undefined when pandas needs no telling. */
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
    creator: { library: 'attackmap', version: programVersion() },
    // Of the layout: some readers insist on one.
    pandas_version: '1.0.0',
  });
}
