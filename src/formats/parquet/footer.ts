// Writes the footer of an output file: parquet.thrift's FileMetaData.

import type { ConvertedType } from 'hyparquet';
import {
  CompressionCodecs,
  ConvertedTypes,
  Encodings,
  FieldRepetitionTypes,
  ParquetTypes,
} from 'hyparquet/src/constants.js';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { logicalType } from 'hyparquet-writer/src/metadata.js';
import { serializeTCompactProtocol, ThriftStruct } from 'hyparquet-writer/src/thrift.js';
import { VERSION } from '../../engine/binary.js';
import type { WrittenColumn, WrittenRowGroup } from '../../parquet/plan.js';
import type { ValueType } from '../../parquet/types.js';

export interface NamedType {
  name: string;
  type: ValueType;
  isRequired?: boolean;
}

/** A Thrift struct, keyed by the field ids of parquet.thrift. A number is written as an i32, and a bigint as an i64. */
type Struct = Record<`field_${number}`, unknown>;

export const MAGIC = Buffer.from('PAR1');

/** The ColumnOrder of every column. Without one, readers ignore the minimum and maximum. */
const TYPE_DEFINED_ORDER: Struct = { field_1: {} };
const [THRIFT_TRUE, THRIFT_FALSE, THRIFT_BYTE, THRIFT_LIST, THRIFT_STRUCT] = [1, 2, 3, 9, 12];
/** A Thrift list of this size or more has its size in a varint after its header. */
const LONG_LIST = 15;

function encodeStruct(struct: Struct): Uint8Array {
  const writer = new ByteWriter(64);
  serializeTCompactProtocol(writer, struct);
  return writer.getBytes();
}

/** The legacy annotation, for readers that do not know LogicalType. */
function convertedTypeOf({ logical }: ValueType): number | undefined {
  let name: string | undefined = logical?.type;
  if (logical?.type === 'STRING') name = 'UTF8';
  if (logical?.type === 'INTEGER') name = `${logical.isSigned ? 'INT' : 'UINT'}_${logical.bitWidth}`;
  if (logical?.type === 'TIME' || logical?.type === 'TIMESTAMP') name = `${logical.type}_${logical.unit}`;
  const id = ConvertedTypes.indexOf(name as ConvertedType);
  return id < 0 ? undefined : id;
}

function logicalTypeOf({ logical }: ValueType): unknown {
  if (logical?.type === 'INTERVAL') return undefined;
  if (logical?.type !== 'INTEGER') return logicalType(logical);
  // hyparquet-writer gives the width as an i32, where the format has a byte.
  const { bitWidth, isSigned } = logical;
  return {
    field_10: new ThriftStruct([
      [1, THRIFT_BYTE, bitWidth],
      [2, isSigned ? THRIFT_TRUE : THRIFT_FALSE, isSigned],
    ]),
  };
}

function schemaElement({ name, type, isRequired }: NamedType): Struct {
  const decimal = type.logical?.type === 'DECIMAL' ? type.logical : undefined;
  return {
    field_1: ParquetTypes.indexOf(type.physical),
    field_2: type.physical === 'FIXED_LEN_BYTE_ARRAY' ? type.width : undefined,
    field_3: FieldRepetitionTypes.indexOf(isRequired ? 'REQUIRED' : 'OPTIONAL'),
    field_4: name,
    field_6: convertedTypeOf(type),
    field_7: decimal?.scale,
    field_8: decimal?.precision,
    field_10: logicalTypeOf(type),
  };
}

function columnChunk({ name, type }: NamedType, column: WrittenColumn, rows: number, start: number): Struct {
  const { nulls, minMax: [min, max] = [] } = column.statistics;
  return {
    field_2: 0n,
    field_3: {
      field_1: ParquetTypes.indexOf(type.physical),
      field_2: column.encodings.map((encoding) => Encodings.indexOf(encoding)),
      field_3: [name],
      field_4: CompressionCodecs.indexOf(column.codec),
      field_5: BigInt(rows),
      field_6: BigInt(column.uncompressedLength),
      field_7: BigInt(column.length),
      field_9: BigInt(start + column.dataOffset),
      field_11: column.dataOffset ? BigInt(start) : undefined,
      field_12: { field_3: BigInt(nulls), field_5: max, field_6: min },
    },
  };
}

export class FooterWriter {
  readonly #schema: NamedType[];
  /** Each RowGroup struct is encoded as it arrives, since a long run has too many to keep as objects. */
  readonly #rowGroups: Uint8Array[] = [];
  /** Whether each column has had a null so far. */
  readonly hasNulls: boolean[] = [];
  rows = 0;

  constructor(schema: NamedType[]) {
    this.#schema = schema;
  }

  /** `start` is the row group's offset in the file. */
  add({ rows, columns }: WrittenRowGroup, start: number): void {
    let end = start;
    const chunks = columns.map((column, index) => {
      end += column.length;
      this.hasNulls[index] ||= column.statistics.nulls > 0;
      return columnChunk(this.#schema[index] as NamedType, column, rows, end - column.length);
    });
    this.#rowGroups.push(
      encodeStruct({
        field_1: chunks,
        field_2: BigInt(columns.reduce((sum, column) => sum + column.uncompressedLength, 0)),
        field_3: BigInt(rows),
        field_5: BigInt(start),
        field_6: BigInt(end - start),
      }),
    );
    this.rows += rows;
  }

  /** Returns all that follows the last row group. */
  finish(keyValues = new Map<string, string>()): Uint8Array {
    const root = { field_4: 'schema', field_5: this.#schema.length };
    const before = { field_1: 1, field_2: [root, ...this.#schema.map(schemaElement)], field_3: BigInt(this.rows) };
    const out = new ByteWriter();
    // FileMetaData is written in three parts, around the encoded row groups. The first is left without its stop byte.
    out.appendBytes(encodeStruct(before).subarray(0, -1));
    out.appendUint8((1 << 4) | THRIFT_LIST);
    out.appendUint8((Math.min(this.#rowGroups.length, LONG_LIST) << 4) | THRIFT_STRUCT);
    if (this.#rowGroups.length >= LONG_LIST) out.appendVarInt(this.#rowGroups.length);
    for (const rowGroup of this.#rowGroups) out.appendBytes(rowGroup);
    // The compact protocol stores each field id as a delta from the last, so these are fields 5 to 7.
    serializeTCompactProtocol(out, {
      field_1: keyValues.size ? [...keyValues].map(([key, value]) => ({ field_1: key, field_2: value })) : undefined,
      field_2: `attackmap version ${VERSION}`,
      field_3: this.#schema.map(() => TYPE_DEFINED_ORDER),
    });
    out.appendUint32(out.offset);
    out.appendBytes(MAGIC);
    return out.getBytes();
  }
}
