// Decodes a page's values into ranges of bytes, so that no value needs an object of its own.

import type { DataReader, Encoding } from 'hyparquet';
import { alpDecode } from 'hyparquet/src/alp.js';
import { deltaBinaryUnpack } from 'hyparquet/src/delta.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { ByteBuilder, viewOf } from '../../io/byte-builder.js';
import { type Cells, NULL } from '../../parquet/cells.js';
import type { ValueType } from '../../parquet/types.js';
import { BufferPool } from './buffer-pool.js';
import { check } from './errors.js';
import { type PageBytes, TOO_FEW_VALUES } from './page-bytes.js';
import { HybridReader } from './rle-hybrid.js';

/** The batch size for encodings that can be decoded incrementally. */
export const MAX_BATCH_VALUES = 1 << 15;
const FALSE_AND_TRUE = viewOf(Uint8Array.of(0, 1));
const MAX_PAGE_BYTES = 2 ** 31 - 1;

function allocateCells(view: DataView, count: number, maxLength: number, pool = new BufferPool()): Cells {
  return { view, starts: pool.acquireInt32(count), ends: pool.acquireInt32(count), maxLength };
}

/** For each width, a cache of its multiples, which are the starts and ends of fixed-width values. */
const multiples = new Map<number, Int32Array>();

function multiplesOf(width: number, count: number): Int32Array {
  let found = multiples.get(width);
  if (found && found.length > count) return found;
  found = new Int32Array(count + 1).map((_, index) => index * width);
  if (count <= MAX_BATCH_VALUES && width <= 16) multiples.set(width, found);
  return found;
}

export function fixedCells(values: ArrayBufferView, width: number, count: number): Cells {
  check(count * width <= values.byteLength, TOO_FEW_VALUES);
  const offsets = multiplesOf(width, count);
  const view = viewOf(values);
  return { view, starts: offsets.subarray(0, count), ends: offsets.subarray(1, count + 1), maxLength: width };
}

function booleanCells(bits: Int32Array): Cells {
  const starts = bits.map((bit) => bit & 1);
  return { view: FALSE_AND_TRUE, starts, ends: starts.map((start) => start + 1), maxLength: 1 };
}

/** Decodes PLAIN BYTE_ARRAY values. */
function decodeByteArrays(source: PageBytes, count: number, pool: BufferPool): Cells {
  let bytes = source.peek(count * 4);
  const cells = allocateCells(viewOf(bytes), count, 0, pool);
  let { view, starts, ends, maxLength } = cells;
  let at = 0;
  for (let index = 0; index < count; index++) {
    const length = view.getInt32(at, true);
    check(length >= 0, TOO_FEW_VALUES);
    starts[index] = at + 4;
    at += 4 + length;
    ends[index] = at;
    if (length > maxLength) maxLength = length;
    if (at + 4 <= bytes.length) continue;
    bytes = source.peek(index + 1 < count ? at + 4 : at);
    view = viewOf(bytes);
  }
  source.offset += at;
  return { view, starts, ends, maxLength };
}

/** Overwrites `indices`, which become the starts of the result. */
function lookUp(dictionary: Cells, indices: Int32Array, pool: BufferPool): Cells {
  const { view, starts, ends, maxLength } = dictionary;
  const cellEnds = pool.acquireInt32(indices.length);
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at] as number;
    check(index >= 0 && index < starts.length, 'a value is not in its dictionary');
    indices[at] = starts[index] as number;
    cellEnds[at] = ends[index] as number;
  }
  return { view, starts: indices, ends: cellEnds, maxLength };
}

function decodeDeltas<Values extends Int32Array | BigInt64Array>(
  reader: DataReader,
  Values: new (length: number) => Values,
  count: number,
): Values {
  // hyparquet trusts this header, and could loop for ever on a wrong one.
  const header = { ...reader };
  const [blockSize, miniblocks, totalCount] = [readVarInt(header), readVarInt(header), readVarInt(header)];
  const isValid = blockSize > 0 && miniblocks > 0 && (blockSize / miniblocks) % 8 === 0 && totalCount === count;
  check(isValid, 'a page of deltas is damaged');
  const values = new Values(count);
  deltaBinaryUnpack(reader, count, values);
  return values;
}

function decodeDeltaLengthByteArray(reader: DataReader, count: number): Cells {
  const lengths = decodeDeltas(reader, Int32Array, count);
  const cells = allocateCells(reader.view, count, 0);
  lengths.forEach((length, index) => {
    cells.starts[index] = reader.offset;
    reader.offset += length;
    check(length >= 0 && reader.offset <= reader.view.byteLength, TOO_FEW_VALUES);
    cells.ends[index] = reader.offset;
    cells.maxLength = Math.max(cells.maxLength, length);
  });
  return cells;
}

/** Each value is a prefix of the one before it, followed by a stored suffix. */
function decodeDeltaByteArray(reader: DataReader, width: number, count: number): Cells {
  const prefixes = decodeDeltas(reader, Int32Array, count);
  const { view, starts, ends } = decodeDeltaLengthByteArray(reader, count);
  const lengths = prefixes.map((prefix, index) => prefix + (ends[index] as number) - (starts[index] as number));
  const isValid = prefixes.every((prefix, index) => prefix >= 0 && prefix <= (lengths[index - 1] ?? 0));
  const total = lengths.reduce((sum, length) => sum + length, 0);
  check(isValid && total <= MAX_PAGE_BYTES, 'a page of deltas is damaged');
  check(!width || lengths.every((length) => length === width), 'a value is not of its stated size');
  const joined = new ByteBuilder();
  joined.reserve(total);
  let previous = 0;
  prefixes.forEach((prefix, index) => {
    const start = joined.length;
    joined.addRange(joined.view, previous, previous + prefix);
    joined.addRange(view, starts[index] as number, ends[index] as number);
    starts[index] = previous = start;
    ends[index] = joined.length;
  });
  return { view: joined.view, starts, ends, maxLength: lengths.reduce((max, length) => Math.max(max, length)) };
}

function joinByteStreams(bytes: Buffer, width: number, count: number): Uint8Array {
  check(bytes.length === count * width, TOO_FEW_VALUES);
  const joined = new Uint8Array(bytes.length);
  for (let stream = 0; stream < width; stream++)
    for (let index = 0; index < count; index++)
      joined[index * width + stream] = bytes[stream * count + index] as number;
  return joined;
}

/** Returns a page's next `count` values. Nulls are not stored, and do not count. */
export type ValueDecoder = (count: number, pool: BufferPool) => Cells;

/** Returns undefined for an encoding that needs `decodeWhole`. */
export function incrementalDecoder(
  bytes: PageBytes,
  encoding: Encoding,
  { physical, width }: ValueType,
  dictionary?: Cells,
): ValueDecoder | undefined {
  // A page of nulls may have no bytes at all, so nothing is read until a value is wanted.
  let hybrid: HybridReader | undefined;
  if (encoding === 'RLE_DICTIONARY' || encoding === 'PLAIN_DICTIONARY')
    return (count, pool) => {
      check(dictionary, 'a dictionary is missing');
      hybrid ??= new HybridReader(bytes, bytes.take(1).readUInt8());
      return lookUp(dictionary, hybrid.read(count, pool), pool);
    };
  if (physical === 'BOOLEAN' && (encoding === 'PLAIN' || encoding === 'RLE'))
    return (count, pool) => {
      if (!hybrid && encoding === 'RLE') bytes.take(4);
      hybrid ??= new HybridReader(bytes, 1, encoding === 'PLAIN' ? bytes.remaining * 8 : 0);
      return booleanCells(hybrid.read(count, pool));
    };
  if (encoding !== 'PLAIN') return undefined;
  return (count, pool) =>
    width ? fixedCells(bytes.take(count * width), width, count) : decodeByteArrays(bytes, count, pool);
}

export function decodeWhole(bytes: Buffer, encoding: Encoding, { physical, width }: ValueType, count: number): Cells {
  const reader = { view: viewOf(bytes), offset: 0 };
  if (encoding === 'DELTA_BINARY_PACKED' && physical === 'INT32')
    return fixedCells(decodeDeltas(reader, Int32Array, count), width, count);
  if (encoding === 'DELTA_BINARY_PACKED' && physical === 'INT64')
    return fixedCells(decodeDeltas(reader, BigInt64Array, count), width, count);
  if (encoding === 'DELTA_LENGTH_BYTE_ARRAY' && !width) return decodeDeltaLengthByteArray(reader, count);
  if (encoding === 'DELTA_BYTE_ARRAY' && physical.endsWith('BYTE_ARRAY'))
    return decodeDeltaByteArray(reader, width, count);
  if (encoding === 'BYTE_STREAM_SPLIT' && width > 1)
    return fixedCells(joinByteStreams(bytes, width, count), width, count);
  if (encoding === 'ALP') return fixedCells(alpDecode(reader, count, physical) as Float64Array, width, count);
  throw new Error(`${physical} values are marked as ${encoding}`);
}

/** Inserts a null wherever the definition level is below `definition`. */
export function insertNulls(cells: Cells, levels: Int32Array, definition: number, pool: BufferPool): Cells {
  const result = allocateCells(cells.view, levels.length, cells.maxLength, pool);
  for (let index = 0, value = 0; index < levels.length; index++) {
    const isNull = levels[index] !== definition;
    result.starts[index] = isNull ? NULL : (cells.starts[value] as number);
    result.ends[index] = isNull ? NULL : (cells.ends[value++] as number);
  }
  return result;
}
