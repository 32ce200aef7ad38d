// What the main thread tells a thread about Parquet work, and what it hears back. All of it is plain data.

import type { CompressionCodec, Encoding } from 'hyparquet';
import type { Dataset } from '../input/dataset.js';
import type { PandasColumn, RangeIndex } from './pandas.js';
import type { ValueType } from './types.js';

interface Levels {
  /** The least definition level at which the value is not null. */
  definition: number;
}

/** A stored column. `index` is its place in each row group. */
export interface Leaf extends Levels {
  kind: 'leaf';
  index: number;
  type: ValueType;
  repetition: number;
}

/** How a field's values are put together from stored columns. A map is a list of structs of a key and a value. */
export type FieldTree =
  | Leaf
  | (Levels & { kind: 'struct'; members: NamedFieldTree[] })
  | (Levels & { kind: 'list' | 'map'; repetition: number; item: FieldTree });

export interface NamedFieldTree {
  name: string;
  tree: FieldTree;
}

/** Where a field's values come from: stored columns, or nothing but the row's place. */
export type FieldSource =
  | FieldTree
  /** A shape inside lists, at these positions in them. */
  | { kind: 'item'; positions: number[]; tree: FieldTree }
  | { kind: 'constant'; text: string | null }
  /** `start` at the file's first row. */
  | { kind: 'sequence'; start: number; step: number };

/** Where one column of one row group is in its file. */
export interface ColumnChunk {
  start: number;
  length: number;
  codec: CompressionCodec;
  /** Nulls and empty lists too. */
  valueCount: number;
}

export interface RowGroup {
  /** The rows of the file that come before it. */
  firstRow: number;
  rows: number;
  columns: ColumnChunk[];
}

export interface ParquetFile {
  name: string;
  fd: number;
  /** Tells this opening of the file from every other, since descriptors are reused. */
  id: number;
}

/** Consecutive rows of one row group, which any thread can read for itself. */
export interface RowsBody {
  kind: 'rows';
  file: ParquetFile;
  group: RowGroup;
  fields: FieldSource[];
  board: FieldTree;
  /** The field that is the board, or a number past the fields if the board is inside one. */
  boardField: number;
  /** In rows, from the start of the group. */
  start: number;
  length: number;
  /** About how many bytes the rows hold. */
  bytes: number;
}

export interface TypedField {
  /** The type that it keeps in Parquet output. */
  type: ValueType;
  /** Whether the input rules out nulls. */
  isRequired?: boolean;
  /** Whether the footer says that it has nothing else. */
  isAllNull?: boolean;
  /** For a flat column: how to find it in the file's Arrow schema. */
  column?: { index: number; name: string };
  pandas?: PandasColumn;
}

/** A Parquet input, as the plan of an output sees it. */
export interface TypedDataset extends Dataset<RowsBody> {
  /** For each field of the layout. */
  readonly typedFields: TypedField[];
  /** In base64, as the footer has it. */
  readonly arrowSchema: string | undefined;
  /** With the field that stands for it, if it has a name. */
  readonly rangeIndex: { range: RangeIndex; field?: number } | undefined;
}

export function asParquet(dataset: Dataset): TypedDataset | undefined {
  return dataset.layout.format === 'parquet' ? (dataset as TypedDataset) : undefined;
}

/** The core is given each row as a JSON object: the board under this key, and other fields under their numbers. */
export const BOARD_KEY = 'b';

export function memberKey(field: number, boardField: number): string {
  return field === boardField ? BOARD_KEY : String(field);
}

/** Its values are the core's next cell, unless it names a field of Parquet input. */
export interface PlannedColumn {
  type: ValueType;
  isRequired?: boolean;
  field?: number;
  /** Whether the field has another type in this input, and so must hold only nulls. */
  mustBeNull?: boolean;
  /** Whether the field's dictionary lists its categories, in their order. */
  keepsDictionary?: boolean;
}

/** How to make a row group. */
export interface GroupPlan {
  columns: PlannedColumn[];
  /** Whether the run either writes every row or fails. */
  keepsAllRows: boolean;
}

/** One column of a row group that has been encoded. Offsets count from the column's first byte. */
export interface ChunkMetadata {
  length: number;
  uncompressedLength: number;
  /** Past the dictionary, if there is one. */
  dataOffset: number;
  codec: CompressionCodec;
  encodings: Encoding[];
}

export interface Statistics {
  nulls: number;
  /** As PLAIN would store them, without a length. */
  minMax?: [min: Uint8Array, max: Uint8Array];
}

export interface WrittenColumn extends ChunkMetadata {
  statistics: Statistics;
}

/** Describes bytes that hold these columns end to end. */
export interface WrittenGroup {
  rows: number;
  columns: WrittenColumn[];
}
