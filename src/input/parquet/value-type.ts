// Reads and checks the type of a leaf column.

import type { SchemaElement, TimeUnit } from 'hyparquet';
import type { ValueType } from '../../parquet/types.js';

const WIDTHS = { BOOLEAN: 1, INT32: 4, INT64: 8, INT96: 12, FLOAT: 4, DOUBLE: 8, BYTE_ARRAY: 0 };

function fromConvertedType({ converted_type: name, precision = 0, scale = 0 }: SchemaElement): ValueType['logical'] {
  const [kind, detail] = name?.split('_') ?? [];
  if (kind === 'UTF8') return { type: 'STRING' };
  if (kind === 'DECIMAL') return { type: kind, precision, scale };
  if (kind === 'INT' || kind === 'UINT') return { type: 'INTEGER', bitWidth: Number(detail), isSigned: kind === 'INT' };
  if (kind === 'TIME' || kind === 'TIMESTAMP') return { type: kind, unit: detail as TimeUnit, isAdjustedToUTC: true };
  const isBare = kind === 'ENUM' || kind === 'DATE' || kind === 'JSON' || kind === 'BSON' || kind === 'INTERVAL';
  return isBare ? { type: kind } : undefined;
}

const MAX_DECIMAL_PRECISION = 1000;

/** Whether the logical type is a known one, and is allowed on the physical type. */
function isValidAnnotation({ physical, width, logical }: ValueType): boolean {
  const isInteger = physical === 'INT32' || physical === 'INT64';
  const isFixed = physical === 'FIXED_LEN_BYTE_ARRAY';
  switch (logical?.type) {
    case 'INTEGER':
      return isInteger && (width === 8 ? [64] : [8, 16, 32]).includes(logical.bitWidth);
    case 'DECIMAL': {
      const { scale, precision } = logical;
      const hasDigits = scale >= 0 && scale <= precision && precision > 0 && precision <= MAX_DECIMAL_PRECISION;
      return hasDigits && (isInteger || isFixed || physical === 'BYTE_ARRAY');
    }
    case 'DATE':
      return physical === 'INT32';
    case 'TIME':
      return physical === (logical.unit === 'MILLIS' ? 'INT32' : 'INT64');
    case 'TIMESTAMP':
      return physical === 'INT64';
    case 'UUID':
      return isFixed && width === 16;
    case 'FLOAT16':
      return isFixed && width === 2;
    case 'INTERVAL':
      return isFixed && width === 12;
    case 'NULL':
      return true;
    default:
      return physical === 'BYTE_ARRAY' && ['STRING', 'ENUM', 'JSON', 'BSON'].includes(logical?.type ?? '');
  }
}

const ANNOTATED_AS_BYTES = [undefined, 'GEOMETRY', 'GEOGRAPHY'];

export function valueTypeOf(element: SchemaElement): ValueType {
  const { type: physical, type_length: length = 0, logical_type: annotation } = element;
  if (!physical) throw new Error('a column has no type');
  const width = physical === 'FIXED_LEN_BYTE_ARRAY' ? length : WIDTHS[physical];
  if (physical !== 'BYTE_ARRAY' && !(Number.isInteger(width) && width > 0)) throw new Error('a column has no width');
  const logical = annotation?.type && annotation.type !== 'FILE' ? annotation : fromConvertedType(element);
  if (ANNOTATED_AS_BYTES.includes(logical?.type)) return { physical, width };
  if (!isValidAnnotation({ physical, width, logical }))
    throw new Error(`${physical} values are marked as ${logical?.type}`);
  const isRedundant = logical?.type === 'INTEGER' && logical.isSigned && logical.bitWidth === width * 8;
  return isRedundant ? { physical, width } : { physical, width, logical };
}
