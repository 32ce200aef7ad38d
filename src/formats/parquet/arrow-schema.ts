// Merges the inputs' Arrow fields, and writes the footer's `ARROW:schema` entry. Loaded on demand.

import { TimeUnit } from 'apache-arrow/enum';
import { Field, Schema } from 'apache-arrow/schema';
import * as arrow from 'apache-arrow/type';
import { encodeSchema } from '../../parquet/arrow-schema.js';
import type { ValueType } from '../../parquet/types.js';

export { readArrowFields } from '../../parquet/arrow-schema.js';

const { DataType } = arrow;
const UNITS = { MILLIS: TimeUnit.MILLISECOND, MICROS: TimeUnit.MICROSECOND, NANOS: TimeUnit.NANOSECOND };
const MAX_DECIMAL_PRECISION = 76;
const PHYSICAL = {
  BOOLEAN: arrow.Bool,
  INT32: arrow.Int32,
  INT64: arrow.Int64,
  INT96: arrow.TimestampNanosecond,
  FLOAT: arrow.Float32,
  DOUBLE: arrow.Float64,
  BYTE_ARRAY: arrow.Binary,
};

/** The type that Arrow readers give a column when there is no Arrow schema. */
export function defaultArrowType({ physical, width, logical, wideInteger }: ValueType): arrow.DataType {
  if (wideInteger) return new arrow.Int(wideInteger === 'int128', 128 as arrow.IntBitWidth);
  switch (logical?.type) {
    case 'STRING':
    case 'JSON':
      return new arrow.Utf8();
    case 'INTEGER':
      return new arrow.Int(logical.isSigned, logical.bitWidth as arrow.IntBitWidth);
    case 'DECIMAL':
      if (logical.precision > MAX_DECIMAL_PRECISION) break;
      return new arrow.Decimal(logical.scale, logical.precision, logical.precision > 38 ? 256 : 128);
    case 'DATE':
      return new arrow.DateDay();
    case 'TIME':
      return new arrow.Time(UNITS[logical.unit], (width * 8) as arrow.TimeBitWidth);
    case 'TIMESTAMP':
      return new arrow.Timestamp(UNITS[logical.unit], logical.isAdjustedToUTC ? 'UTC' : null);
    case 'FLOAT16':
      return new arrow.Float16();
    case 'NULL':
      return new arrow.Null();
  }
  return physical === 'FIXED_LEN_BYTE_ARRAY' ? new arrow.FixedSizeBinary(width) : new PHYSICAL[physical]();
}

export function defaultField(type: ValueType): Field {
  return new Field('', defaultArrowType(type));
}

export function isFlat({ type }: Field): boolean {
  return !DataType.isNull(type) && !(DataType.isDictionary(type) ? type.dictionary : type).children;
}

export function isCategory({ type }: Field): boolean {
  return DataType.isDictionary(type);
}

/** Fields with the same key differ only in their memory layout, as `Utf8` and `LargeUtf8` do. */
function logicalKey({ type, metadata }: Field): string {
  const kind = String(DataType.isDictionary(type) ? `${type.dictionary} ${type.isOrdered}` : type);
  const entries = [...metadata].filter(([key]) => key !== 'PARQUET:field_id').sort();
  return JSON.stringify([kind.replace(/^Large|View\b/, ''), entries]);
}

/** Returns the field that describes a column of both inputs, or undefined if they conflict. */
export function mergeFields(a: Field, b: Field): Field | undefined {
  if (logicalKey(a) !== logicalKey(b)) return undefined;
  const { type } = a;
  if (!DataType.isDictionary(type) || !type.indices.isSigned) return a;
  // Together the inputs may have more categories than either's index type can count.
  return a.clone({ type: new arrow.Dictionary(type.dictionary, new arrow.Int32(), 0, type.isOrdered) });
}

/** `metadata` must repeat the footer's `pandas` entry, since Arrow readers then look for it only in this schema. */
export function writeArrowSchema(
  columns: { name: string; isRequired?: boolean; arrow: Field }[],
  metadata: Map<string, string>,
): string {
  const fields = columns.map(({ name, isRequired, arrow: { type, metadata } }, id) => {
    const own = DataType.isDictionary(type)
      ? new arrow.Dictionary(type.dictionary, type.indices, id, type.isOrdered)
      : type;
    return new Field(name, own, !isRequired, metadata);
  });
  return encodeSchema(new Schema(fields, metadata));
}
