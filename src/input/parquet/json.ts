// Formats Parquet values as JSON for the core. Nothing is rounded, and bytes that are not UTF-8 are kept.

import { parseFloat16 } from 'hyparquet/src/convert.js';
import { type ByteBuilder, bytesAt } from '../../io/byte-builder.js';
import type { ValueType } from '../../parquet/types.js';
import { dateText, int96Text, intervalText, timestampText, timeText, UNIT_DIGITS } from './times.js';

export type JsonWriter = (out: ByteBuilder, view: DataView, start: number, end: number) => void;
type Format = (view: DataView, start: number, end: number) => string;

export const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
/** Far more than the widest decimal needs, and short enough to convert quickly. */
const MAX_DECIMAL_BYTES = 512;

export const writeString: JsonWriter = (out, view, start, end) => {
  out.addByte(QUOTE);
  for (; start < end; start++) {
    const byte = view.getUint8(start);
    if (byte >= SPACE && byte !== QUOTE && byte !== BACKSLASH) out.addByte(byte);
    else out.addAscii(JSON.stringify(String.fromCharCode(byte)).slice(1, -1));
  }
  out.addByte(QUOTE);
};

/** JSON has no number for NaN and the infinities. */
function doubleJson(value: number): string {
  if (!Number.isFinite(value)) return `"${value}"`;
  return Object.is(value, -0) ? '-0.0' : String(value);
}

/** Uses the fewest digits, from six up, that read back as the same float. */
function floatJson(value: number): string {
  for (let digits = 6; value && digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return doubleJson(short);
  }
  return doubleJson(value);
}

function integerFormat(width: number, isSigned: boolean): Format {
  if (width === 4) return (view, at) => String(isSigned ? view.getInt32(at, true) : view.getUint32(at, true));
  return (view, at) => {
    const low = view.getInt32(at, true);
    if (low >= 0 && !view.getInt32(at + 4, true)) return String(low);
    return String(isSigned ? view.getBigInt64(at, true) : view.getBigUint64(at, true));
  };
}

function bigEndianText(bytes: Buffer, isSigned: boolean): string {
  if (bytes.length > MAX_DECIMAL_BYTES) throw new Error('a decimal is longer than its precision allows');
  const value = BigInt(`0x0${bytes.toString('hex')}`);
  return String(isSigned ? BigInt.asIntN(bytes.length * 8, value) : value);
}

const bigEndianFormat: Format = (view, start, end) => bigEndianText(bytesAt(view, start, end), true);

function decimalFormat(unscaled: Format, scale: number): Format {
  if (!scale) return unscaled;
  return (view, start, end) => {
    const text = unscaled(view, start, end);
    const sign = text.startsWith('-') ? '-' : '';
    const digits = text.slice(sign.length).padStart(scale + 1, '0');
    return `${sign}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  };
}

function physicalFormat({ physical, width }: ValueType): Format | null {
  switch (physical) {
    case 'BOOLEAN':
      return (view, at) => (view.getUint8(at) ? 'true' : 'false');
    case 'INT32':
    case 'INT64':
      return integerFormat(width, true);
    case 'INT96':
      return (view, at) => `"${int96Text(view, at)}"`;
    case 'FLOAT':
      return (view, at) => floatJson(view.getFloat32(at, true));
    case 'DOUBLE':
      return (view, at) => doubleJson(view.getFloat64(at, true));
    default:
      return null;
  }
}

/** Returns null for text and binary types. */
function formatOf(type: ValueType): Format | null {
  const { width, logical, wideInteger } = type;
  if (wideInteger)
    return (view, start, end) =>
      bigEndianText(Buffer.from(bytesAt(view, start, end)).reverse(), wideInteger === 'int128');
  const zone = logical && 'isAdjustedToUTC' in logical && logical.isAdjustedToUTC ? 'Z' : '';
  switch (logical?.type) {
    case 'INTEGER':
      return integerFormat(width, logical.isSigned);
    case 'DECIMAL':
      return decimalFormat(physicalFormat(type) ?? bigEndianFormat, logical.scale);
    case 'DATE':
      return (view, at) => `"${dateText(view.getInt32(at, true))}"`;
    case 'TIME':
      return (view, at) => {
        const ticks = width === 4 ? view.getInt32(at, true) : Number(view.getBigInt64(at, true));
        return `"${timeText(ticks, UNIT_DIGITS[logical.unit])}${zone}"`;
      };
    case 'TIMESTAMP':
      return (view, at) => `"${timestampText(view.getBigInt64(at, true), UNIT_DIGITS[logical.unit])}${zone}"`;
    case 'INTERVAL':
      return (view, at) => `"${intervalText(view, at)}"`;
    case 'UUID':
      return (view, start, end) =>
        bytesAt(view, start, end)
          .toString('hex')
          .replace(/(.{8})(.{4})(.{4})(.{4})(.{12})/, '"$1-$2-$3-$4-$5"');
    case 'FLOAT16':
      return (view, start, end) => floatJson(parseFloat16(bytesAt(view, start, end)) as number);
    default:
      return physicalFormat(type);
  }
}

export function isText(type: ValueType): boolean {
  return formatOf(type) === null;
}

export function jsonWriterOf(type: ValueType): JsonWriter {
  const format = formatOf(type);
  return format ? (out, view, start, end) => out.addAscii(format(view, start, end)) : writeString;
}
