// What the main thread tells a thread about Parquet work, and what it hears back. All of it is plain data.

import type { CompressionCodec, Encoding } from 'hyparquet';
import type { Dataset } from '../input/dataset.js';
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
  shape: FieldTree;
}

/** Where one column of one row group is in its file. */
export interface StoredColumn {
  start: number;
  length: number;
  codec: CompressionCodec;
  /** Nulls and empty lists too. */
  values: number;
}

export interface RowGroup {
  /** The rows of the file that come before it. */
  rowsBefore: number;
  rows: number;
  columns: StoredColumn[];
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
  fields: FieldTree[];
  board: FieldTree;
  /** The field that is the board, or a number past the fields if the board is inside one. */
  boardField: number;
  /** In rows, from the start of the group. */
  start: number;
  length: number;
  /** About how many bytes the rows hold. */
  bytes: number;
}

/** A Parquet input, as the plan of an output sees it. */
export interface TypedDataset extends Dataset<RowsBody> {
  /** The type that each field keeps in Parquet output. */
  readonly fieldTypes: ValueType[];
  /** For each field, whether the input rules out nulls. */
  readonly requiredFields: boolean[];
}

export function asParquet(dataset: Dataset): TypedDataset | undefined {
  return dataset.layout.format === 'parquet' ? (dataset as TypedDataset) : undefined;
}

/** The core is given each row as a JSON object: the board under this key, and other fields under their numbers. */
export const BOARD_KEY = 'b';

export function memberKey(field: number, boardField: number): string {
  return field === boardField ? BOARD_KEY : String(field);
}

/** How to make a row group. A column's values are the core's next cell, unless it names a field of Parquet input. */
export interface GroupPlan {
  columns: { type: ValueType; field?: number; isRequired?: boolean }[];
  /** Whether the run either writes every row or fails. */
  keepsAllRows: boolean;
}

/** One column of a row group that has been encoded. Offsets count from the column's first byte. */
export interface WrittenColumn {
  length: number;
  uncompressedLength: number;
  /** Past the dictionary, if there is one. */
  dataOffset: number;
  codec: CompressionCodec;
  encodings: Encoding[];
}

/** Describes bytes that hold these columns end to end. */
export interface WrittenGroup {
  rows: number;
  columns: WrittenColumn[];
}
