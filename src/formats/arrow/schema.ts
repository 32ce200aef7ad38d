// The schema of Arrow output: Parquet output's columns, as Arrow's readers of Parquet type them.

import { Field, Schema } from 'apache-arrow/schema';
import { DataType, FixedSizeList, Timestamp, Uint8 } from 'apache-arrow/type';
import { RESULT_PREFIX } from '../../schema/columns.js';
import type { OutputShape } from '../container.js';
import { defaultArrowType } from '../parquet/arrow-schema.js';
import type { DescribedColumn } from '../parquet/dataframe-metadata.js';
import type { ParquetColumns } from '../parquet/schema.js';

const EXTENSIONS: Record<string, string> = { UUID: 'arrow.uuid', JSON: 'arrow.json' };

const extension = (name: string, metadata = ''): Map<string, string> =>
  new Map(Object.entries({ 'ARROW:extension:name': name, 'ARROW:extension:metadata': metadata }));

/** An input's own Arrow type is kept as far as it has the layout of the stored values. */
function restoredType(stored: DataType, declared: DataType | undefined): DataType {
  if (DataType.isTimestamp(stored) && stored.timezone && DataType.isTimestamp(declared))
    return new Timestamp(stored.unit, declared.timezone ?? stored.timezone);
  return DataType.isDuration(declared) && String(stored) === 'Int64' ? declared : stored;
}

function fieldOf({ name, type: stored, isRequired }: DescribedColumn, declared: Field | undefined): Field {
  const type = restoredType(defaultArrowType(stored), declared?.type);
  const standard = EXTENSIONS[stored.logical?.type ?? ''];
  const metadata = String(type) === String(declared?.type) ? declared?.metadata : undefined;
  return new Field(name, type, !isRequired || DataType.isNull(type), standard ? extension(standard) : metadata);
}

function planesField({ layers, height, width }: OutputShape['planeShape'], others: Field[]): Field {
  let name = 'planes';
  while (others.some((field) => field.name === name)) name = RESULT_PREFIX + name;
  const type = new FixedSizeList(layers * height * width, new Field('item', new Uint8(), true));
  const metadata = JSON.stringify({ shape: [layers, height, width] });
  return new Field(name, type, false, extension('arrow.fixed_shape_tensor', metadata));
}

export function schemaOf(columns: ParquetColumns, planeShape: OutputShape['planeShape'] | undefined): Schema {
  const fields = columns.schema.map((column, index) => fieldOf(column, columns.descriptions.arrowField(index)));
  if (planeShape) fields.push(planesField(planeShape, fields));
  return new Schema(fields, columns.pandasInAdvance());
}
