// Decodes a page's values into ranges of bytes, so that no value needs an object of its own.

import type { Encoding } from 'hyparquet';
import { alpDecode } from 'hyparquet/src/alp.js';
import { deltaBinaryUnpack } from 'hyparquet/src/delta.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { ByteList, viewOf } from '../bytes.js';
import type { ValueType } from '../types.js';
import { check, Unsupported } from './failure.js';

/** Each value is a range of `view`, as PLAIN would store it but without a length. A null starts at `NULL`. */
export interface Cells {
  view: DataView;
  starts: Int32Array;
  ends: Int32Array;
  /** No value has more bytes. */
  longest: number;
}

export const NULL = -1;
const SHORT = 'a page has too few values';
const FALSE_AND_TRUE = viewOf(Uint8Array.of(0, 1));
const MOST_PAGE_BYTES = 2 ** 31 - 1;

function unpackBits(bytes: Uint8Array, at: number, width: number, target: Int32Array, from: number, to: number): void {
  check(at + Math.ceil(((to - from) * width) / 8) <= bytes.length, SHORT);
  const mask = width === 32 ? -1 : (1 << width) - 1;
  let held = 0;
  let heldBits = 0;
  for (let index = from; index < to; index++) {
    let value = held;
    let bits = heldBits;
    for (; bits < width; bits += 8) {
      held = bytes[at++] as number;
      value |= held << bits;
    }
    held >>= bits === heldBits ? width : 8 - (bits - width);
    heldBits = bits - width;
    target[index] = value & mask;
  }
}

/** The hybrid of runs and packed bits that levels, booleans and dictionary indices use. */
export function readHybrid(bytes: Buffer, width: number, count: number): Int32Array {
  check(width <= 32, 'a page has an impossible bit width');
  const values = new Int32Array(count);
  if (!width) return values;
  const reader = { view: viewOf(bytes), offset: 0 };
  const valueBytes = (width + 7) >> 3;
  for (let done = 0; done < count; ) {
    const header = readVarInt(reader);
    const length = header >>> 1;
    const isPacked = header & 1;
    const end = Math.min(done + (isPacked ? length * 8 : length), count);
    if (isPacked) unpackBits(bytes, reader.offset, width, values, done, end);
    else values.fill(bytes.readUIntLE(reader.offset, valueBytes), done, end);
    reader.offset += isPacked ? length * width : valueBytes;
    done = end;
  }
  return values;
}

function blankCells(view: DataView, count: number, longest: number): Cells {
  return { view, starts: new Int32Array(count), ends: new Int32Array(count), longest };
}

function fixedCells(values: ArrayBufferView, width: number, count: number): Cells {
  check(count * width <= values.byteLength, SHORT);
  const cells = blankCells(new DataView(values.buffer, values.byteOffset, values.byteLength), count, width);
  const { starts, ends } = cells;
  for (let index = 0; index < count; index++) {
    starts[index] = index * width;
    ends[index] = (index + 1) * width;
  }
  return cells;
}

function booleanCells(bits: Int32Array): Cells {
  return {
    view: FALSE_AND_TRUE,
    starts: bits.map((bit) => bit & 1),
    ends: bits.map((bit) => (bit & 1) + 1),
    longest: 1,
  };
}

function plainCells(bytes: Buffer, { physical, width }: ValueType, count: number): Cells {
  if (physical === 'BOOLEAN') {
    const bits = new Int32Array(count);
    unpackBits(bytes, 0, 1, bits, 0, count);
    return booleanCells(bits);
  }
  if (width) return fixedCells(bytes, width, count);
  check(count * 4 <= bytes.length, SHORT);
  const { view, starts, ends } = blankCells(viewOf(bytes), count, 0);
  let longest = 0;
  for (let index = 0, at = 0; index < count; index++) {
    const length = view.getInt32(at, true);
    starts[index] = at + 4;
    at += 4 + length;
    check(length >= 0 && at <= bytes.length, SHORT);
    ends[index] = at;
    if (length > longest) longest = length;
  }
  return { view, starts, ends, longest };
}

function lookUp(dictionary: Cells, indices: Int32Array): Cells {
  const cells = blankCells(dictionary.view, indices.length, dictionary.longest);
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at] as number;
    check(index >= 0 && index < dictionary.starts.length, 'a value is not in its dictionary');
    cells.starts[at] = dictionary.starts[index] as number;
    cells.ends[at] = dictionary.ends[index] as number;
  }
  return cells;
}

interface Reader {
  view: DataView;
  offset: number;
}

function readDeltas<Values extends Int32Array | BigInt64Array>(reader: Reader, values: Values): Values {
  // hyparquet trusts this header, and could loop for ever on a wrong one.
  const header = { ...reader };
  const [blockSize, miniblocks, count] = [readVarInt(header), readVarInt(header), readVarInt(header)];
  const isSound = blockSize > 0 && miniblocks > 0 && (blockSize / miniblocks) % 8 === 0 && count === values.length;
  check(isSound, 'a page of deltas is damaged');
  deltaBinaryUnpack(reader, count, values);
  return values;
}

function deltaLengthCells(reader: Reader, count: number): Cells {
  const cells = blankCells(reader.view, count, 0);
  readDeltas(reader, new Int32Array(count)).forEach((length, index) => {
    cells.starts[index] = reader.offset;
    reader.offset += length;
    check(length >= 0 && reader.offset <= reader.view.byteLength, SHORT);
    cells.ends[index] = reader.offset;
    cells.longest = Math.max(cells.longest, length);
  });
  return cells;
}

/** Each value is the start of the one before it, and a suffix. */
function deltaPrefixCells(reader: Reader, width: number, count: number): Cells {
  const prefixes = readDeltas(reader, new Int32Array(count));
  const { view, starts, ends } = deltaLengthCells(reader, count);
  const lengths = prefixes.map((prefix, index) => prefix + (ends[index] as number) - (starts[index] as number));
  const isSound = prefixes.every((prefix, index) => prefix >= 0 && prefix <= (lengths[index - 1] ?? 0));
  const total = lengths.reduce((sum, length) => sum + length, 0);
  check(isSound && total <= MOST_PAGE_BYTES, 'a page of deltas is damaged');
  check(!width || lengths.every((length) => length === width), 'a value is not of its stated size');
  const joined = new ByteList();
  joined.reserve(total);
  let previous = 0;
  prefixes.forEach((prefix, index) => {
    const start = joined.length;
    joined.addRange(joined.view, previous, previous + prefix);
    joined.addRange(view, starts[index] as number, ends[index] as number);
    starts[index] = previous = start;
    ends[index] = joined.length;
  });
  return { view: joined.view, starts, ends, longest: lengths.reduce((most, length) => Math.max(most, length)) };
}

function joinStreams(bytes: Buffer, width: number, count: number): Uint8Array {
  check(bytes.length === count * width, SHORT);
  const joined = new Uint8Array(bytes.length);
  for (let stream = 0; stream < width; stream++)
    for (let index = 0; index < count; index++)
      joined[index * width + stream] = bytes[stream * count + index] as number;
  return joined;
}

/** `count` leaves out the nulls, which are not stored. */
export function readCells(
  bytes: Buffer,
  encoding: Encoding,
  type: ValueType,
  count: number,
  dictionary?: Cells,
): Cells {
  const { physical, width } = type;
  const reader = { view: viewOf(bytes), offset: 0 };
  if (!count) return blankCells(reader.view, 0, 0);
  if (encoding === 'PLAIN') return plainCells(bytes, type, count);
  if (encoding === 'RLE_DICTIONARY' || encoding === 'PLAIN_DICTIONARY') {
    check(dictionary, 'a dictionary is missing');
    return lookUp(dictionary, readHybrid(bytes.subarray(1), bytes.readUInt8(), count));
  }
  if (encoding === 'RLE' && physical === 'BOOLEAN') return booleanCells(readHybrid(bytes.subarray(4), 1, count));
  if (encoding === 'DELTA_BINARY_PACKED' && (physical === 'INT32' || physical === 'INT64'))
    return fixedCells(readDeltas(reader, width === 4 ? new Int32Array(count) : new BigInt64Array(count)), width, count);
  if (encoding === 'DELTA_LENGTH_BYTE_ARRAY' && !width) return deltaLengthCells(reader, count);
  if (encoding === 'DELTA_BYTE_ARRAY' && physical.endsWith('BYTE_ARRAY')) return deltaPrefixCells(reader, width, count);
  if (encoding === 'BYTE_STREAM_SPLIT' && width > 1) return fixedCells(joinStreams(bytes, width, count), width, count);
  if (encoding === 'ALP') return fixedCells(alpDecode(reader, count, physical) as Float64Array, width, count);
  check(!encoding, `${physical} values are marked as ${encoding}`);
  throw new Unsupported('it uses an unknown encoding; write it again with the usual ones');
}

/** Puts a null wherever the level is below `definition`. */
export function spreadCells(cells: Cells, levels: Int32Array, definition: number): Cells {
  const spread = blankCells(cells.view, levels.length, cells.longest);
  for (let index = 0, value = 0; index < levels.length; index++) {
    const isNull = levels[index] !== definition;
    spread.starts[index] = isNull ? NULL : (cells.starts[value] as number);
    spread.ends[index] = isNull ? NULL : (cells.ends[value++] as number);
  }
  return spread;
}
