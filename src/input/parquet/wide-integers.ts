// Finds 128-bit integer columns, which only the Arrow schema tells from 16-byte binary ones. Loaded on demand.

import type { Field } from 'apache-arrow/schema';
import { DataType } from 'apache-arrow/type';
import { readArrowFields } from '../../parquet/arrow-schema.js';
import type { ValueType } from '../../parquet/types.js';

function inField(field: Field | undefined): ValueType['wideInteger'][] {
  const type = field?.type;
  if (type?.children?.length) return type.children.flatMap(inField);
  return [type?.bitWidth === 128 && DataType.isInt(type) ? (type.isSigned ? 'int128' : 'uint128') : undefined];
}

/** Returns an entry for each leaf column. */
export function wideIntegersIn(arrowSchema: string): ValueType['wideInteger'][] {
  return readArrowFields(arrowSchema).flatMap(inField);
}
