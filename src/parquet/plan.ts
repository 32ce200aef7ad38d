// The types that pass between the main thread and workers for Parquet. All must survive structured cloning.

import type { CompressionCodec, Encoding } from 'hyparquet';
import type { Dataset } from '../input/dataset.js';
import type { PandasColumn, RangeIndex } from './pandas.js';
import type { ValueType } from './types.js';

interface Levels {
  /** The lowest definition level at which the value is not null. */
  definition: number;
}

/** A leaf of the schema: one column. `index` is the position of its chunk in each row group. */
export interface Leaf extends Levels {
  kind: 'leaf';
  index: number;
  type: ValueType;
  repetition: number;
}

/** How a field's values are assembled from leaf columns. A map is a list of structs of a key and a value. */
export type FieldTree =
  | Leaf
  | (Levels & { kind: 'struct'; members: NamedFieldTree[] })
  | (Levels & { kind: 'list' | 'map'; repetition: number; item: FieldTree });

export interface NamedFieldTree {
  name: string;
  tree: FieldTree;
}

/** Where a field's values come from: leaf columns, a constant or the row number. */
export type FieldSource =
  | FieldTree
  /** The `tree` that is found at these positions of nested lists, outermost first. */
  | { kind: 'item'; positions: number[]; tree: FieldTree }
  | { kind: 'constant'; text: string | null }
  /** An arithmetic sequence that has `start` at the file's first row. */
  | { kind: 'sequence'; start: number; step: number };

export interface ColumnChunk {
  start: number;
  length: number;
  codec: CompressionCodec;
  /** Includes nulls and empty lists. */
  valueCount: number;
}

export interface RowGroup {
  /** The index in the file of the row group's first row. */
  firstRow: number;
  rows: number;
  columns: ColumnChunk[];
}

export interface ParquetFile {
  name: string;
  fd: number;
  /** Identifies this opening of the file, since descriptors are reused. */
  id: number;
}

/** Consecutive rows of one row group, which any thread can read for itself. */
export interface RowsBody {
  kind: 'rows';
  file: ParquetFile;
  rowGroup: RowGroup;
  fields: FieldSource[];
  board: FieldTree;
  /** The index of the board's field, or `fields.length` if the board is nested inside a field. */
  boardField: number;
  /** `start` and `length` are in rows, from the start of the row group. */
  start: number;
  length: number;
  /** An estimate of the rows' uncompressed size. */
  bytes: number;
}

export interface TypedField {
  /** The field's type in Parquet output. */
  type: ValueType;
  isRequired?: boolean;
  /** Whether the footer says that every value is null. */
  isAllNull?: boolean;
  /** For a flat column, its position and name in the file's Arrow schema. */
  column?: { index: number; name: string };
  pandas?: PandasColumn;
}

/** A Parquet input, as the plan of an output sees it. */
export interface TypedDataset extends Dataset<RowsBody> {
  /** An entry for each field of the layout. */
  readonly typedFields: TypedField[];
  /** The footer's `ARROW:schema` entry, in base64. */
  readonly arrowSchema: string | undefined;
  /** The pandas RangeIndex and, if it has a name, the virtual field that holds it. */
  readonly rangeIndex: { range: RangeIndex; field?: number } | undefined;
}

export function asParquet(dataset: Dataset): TypedDataset | undefined {
  return dataset.layout.format === 'parquet' ? (dataset as TypedDataset) : undefined;
}

/** An output column. It takes the core's next cell, unless `field` names a field of Parquet input. */
export interface PlannedColumn {
  type: ValueType;
  isRequired?: boolean;
  field?: number;
  /** Whether the field has another type in this input, and so must hold only nulls. */
  mustBeNull?: boolean;
  /** Whether the field's dictionary lists its categories, in their order. */
  keepsDictionary?: boolean;
}

export interface RowGroupPlan {
  columns: PlannedColumn[];
  /** Whether the run either writes every input row or fails. */
  keepsAllRows: boolean;
}

/** What the footer says of an encoded column chunk. Offsets are relative to the chunk's first byte. */
export interface ChunkMetadata {
  length: number;
  uncompressedLength: number;
  /** The offset of the first data page, which is 0 if there is no dictionary page. */
  dataOffset: number;
  codec: CompressionCodec;
  encodings: Encoding[];
}

export interface Statistics {
  nulls: number;
  /** The values are PLAIN-encoded, with no length prefix. */
  minMax?: [min: Uint8Array, max: Uint8Array];
}

export interface WrittenColumn extends ChunkMetadata {
  statistics: Statistics;
}

/** Describes an encoded row group, whose column chunks lie end to end. */
export interface WrittenRowGroup {
  rows: number;
  columns: WrittenColumn[];
}
