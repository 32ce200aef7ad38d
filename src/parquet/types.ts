// The type of a column's values. A legacy ConvertedType is always held as its LogicalType.

import type { LogicalType, ParquetType } from 'hyparquet';

export interface ValueType {
  physical: ParquetType;
  /** The bytes of one value, or 0 when they vary. A boolean is held in one byte. */
  width: number;
  logical?: Exclude<LogicalType, { type: 'FILE' }>;
  /** Set for polars' little-endian 128-bit integers, which only the Arrow schema tells from 16-byte binary values. */
  wideInteger?: 'int128' | 'uint128';
}

export const STRING: ValueType = { physical: 'BYTE_ARRAY', width: 0, logical: { type: 'STRING' } };
export const INT32: ValueType = { physical: 'INT32', width: 4 };
export const INT64: ValueType = { physical: 'INT64', width: 8 };
export const DOUBLE: ValueType = { physical: 'DOUBLE', width: 8 };
export const UINT64: ValueType = { ...INT64, logical: { type: 'INTEGER', bitWidth: 64, isSigned: false } };

/** Two types have the same name only if one's values can be written as the other's. */
export function typeName({ physical, width, logical, wideInteger }: ValueType): string {
  if (wideInteger) return wideInteger;
  const storage = physical.endsWith('BYTE_ARRAY') ? `binary${width ? `(${width})` : ''}` : physical.toLowerCase();
  if (!logical) return storage;
  switch (logical.type) {
    case 'INTEGER':
      return `${logical.isSigned ? 'int' : 'uint'}${logical.bitWidth}`;
    case 'DECIMAL':
      return `decimal(${logical.precision},${logical.scale}) stored as ${storage}`;
    case 'TIME':
    case 'TIMESTAMP':
      return `${logical.type}(${logical.unit}${logical.isAdjustedToUTC ? ', UTC' : ''})`.toLowerCase();
    case 'NULL':
      return `null stored as ${storage}`;
    default:
      return logical.type.toLowerCase();
  }
}
