import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { serializeTCompactProtocol } from 'hyparquet-writer/src/thrift.js';
import type { ByteList } from '../../parquet/bytes.js';

/** A struct by its fields' numbers in parquet.thrift. A number is written as an i32, and a bigint as an i64. */
export type Struct = Record<`field_${number}`, unknown>;

export function encodeStruct(struct: Struct): Uint8Array {
  const writer = new ByteWriter(64);
  serializeTCompactProtocol(writer, struct);
  return writer.getBytes();
}

const NEXT_FIELD_IS_LIST = 0x19;
const STRUCT = 0x0c;
const LONG_LIST = 15;

/** Adds, as the next field of an unfinished struct, a list of structs that are encoded already. */
export function addStructList(out: ByteList, structs: Uint8Array[]): void {
  out.addByte(NEXT_FIELD_IS_LIST);
  out.addByte((Math.min(structs.length, LONG_LIST) << 4) | STRUCT);
  if (structs.length >= LONG_LIST) out.addVarint(structs.length);
  for (const struct of structs) out.add(struct);
}
