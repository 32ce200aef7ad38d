// Reads and validates the footer, so that later code can trust its offsets and counts.

import type { ColumnChunk as ThriftColumnChunk } from 'hyparquet';
import { parquetMetadata } from 'hyparquet/src/metadata.js';
import { readFully } from '../../io/body.js';
import type { ColumnChunk, Leaf, NamedFieldTree, ParquetFile, RowGroup } from '../../parquet/plan.js';
import { check, toInputError, UnsupportedError } from './errors.js';
import { leavesOf, readSchema } from './schema.js';

const MAGIC_BYTES = 4;
/** The footer's length, and the magic. */
const TRAILER_BYTES = 8;
const MAX_FOOTER_BYTES = 256 << 20;

export interface SizedRowGroup extends RowGroup {
  storedBytes: number;
  uncompressedBytes: number;
}

export interface Footer {
  fields: NamedFieldTree[];
  /** Empty row groups are left out. */
  rowGroups: SizedRowGroup[];
  rows: number;
  /** For each leaf column, whether its type or its statistics say that it has only nulls. */
  allNull: boolean[];
  keyValues: Map<string, string | undefined>;
}

function toCount(value: unknown): number {
  const number = typeof value === 'bigint' ? Number(value) : Number.NaN;
  check(Number.isSafeInteger(number) && number >= 0, 'a count or an offset is impossible');
  return number;
}

function checkedChunk(chunk: ThriftColumnChunk, leaf: Leaf, rows: number, dataEnd: number): ColumnChunk {
  const { meta_data: meta } = chunk;
  if (chunk.crypto_metadata) throw new UnsupportedError('its columns are encrypted; decrypt it first');
  if (chunk.file_path) throw new UnsupportedError('it only lists other Parquet files; give those files');
  check(meta?.type === leaf.type.physical && meta.codec, 'a column does not match the schema');
  // Writers give the offset 0 for a page that is absent.
  const offsets = [meta.dictionary_page_offset ?? 0n, meta.data_page_offset].map(toCount).filter(Boolean);
  const start = Math.min(...offsets);
  const length = toCount(meta.total_compressed_size);
  const valueCount = toCount(meta.num_values);
  check(start >= MAGIC_BYTES && start + length <= dataEnd, 'a column lies outside the file');
  check(leaf.repetition ? valueCount >= rows : valueCount === rows, 'a column has the wrong number of values');
  return { start, length, codec: meta.codec, valueCount };
}

function readFooterBytes({ name, fd }: ParquetFile, size: number): Buffer {
  const readEnd = (length: number): Buffer => {
    check(length + MAGIC_BYTES <= size, 'it is longer than the file');
    const bytes = Buffer.allocUnsafeSlow(length);
    readFully(name, fd, bytes, size - length);
    return bytes;
  };
  const trailer = readEnd(TRAILER_BYTES);
  const magic = trailer.toString('latin1', 4);
  if (magic === 'PARE') throw new UnsupportedError('it is encrypted; decrypt it first');
  check(magic === 'PAR1', 'it is missing');
  check(trailer.readUInt32LE() <= MAX_FOOTER_BYTES, 'it is over the limit of 256 MiB');
  return readEnd(trailer.readUInt32LE() + TRAILER_BYTES);
}

export function readFooter(file: ParquetFile, size: number): Footer {
  try {
    const bytes = readFooterBytes(file, size);
    const metadata = parquetMetadata(bytes, { geoparquet: false });
    const fields = readSchema(metadata.schema);
    const leaves = fields.flatMap(({ tree }) => leavesOf(tree));
    const rowGroups: SizedRowGroup[] = [];
    const hasValues = leaves.map(() => false);
    let firstRow = 0;
    for (const rowGroup of metadata.row_groups) {
      const rows = toCount(rowGroup.num_rows);
      if (!rows) continue;
      check(leaves.length && rowGroup.columns.length === leaves.length, 'a row group does not match the schema');
      const columns = leaves.map((leaf) =>
        checkedChunk(rowGroup.columns[leaf.index] as ThriftColumnChunk, leaf, rows, size - bytes.length),
      );
      for (const [index, { meta_data: meta }] of rowGroup.columns.entries())
        hasValues[index] ||= meta?.statistics?.null_count !== meta?.num_values;
      const storedBytes = columns.reduce((sum, { length }) => sum + length, 0);
      rowGroups.push({ firstRow, rows, columns, storedBytes, uncompressedBytes: toCount(rowGroup.total_byte_size) });
      firstRow += rows;
    }
    check(firstRow === toCount(metadata.num_rows), 'its row groups do not add up to its rows');
    const allNull = leaves.map(({ index, type }) => !hasValues[index] || type.logical?.type === 'NULL');
    const keyValues = new Map(metadata.key_value_metadata?.map(({ key, value }) => [key, value]));
    return { fields, rowGroups, rows: firstRow, allNull, keyValues };
  } catch (error) {
    throw toInputError(error, file.name, 'its footer');
  }
}
