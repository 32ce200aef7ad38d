// Reads a chunk's rows a batch at a time, and turns each batch into the core's `Input.Cells`.

import { ByteBuilder } from '../../io/byte-builder.js';
import type { Pause } from '../../io/pause.js';
import { MAX_RECORD_BYTES } from '../../limits.js';
import type { FieldSource, RowsBody } from '../../parquet/plan.js';
import { loadCodecs } from './codecs.js';
import { advanceTo, type FieldReader, MAX_BATCH_ROWS, openField, recordTooLarge } from './field-reader.js';

const MAX_BATCH_BYTES = 4 << 20;

/** Each thread has one reader. It keeps its position in a row group, so that a slice need not be read from the top. */
export class RowReader {
  readonly #cells = new ByteBuilder();
  #body: RowsBody | undefined;
  /** Keyed by field index. */
  #readers = new Map<number, FieldReader>();
  #coreReaders: FieldReader[] = [];

  /** The core gets `coreFields`. Only the caller reads `otherFields`. */
  async open(body: RowsBody, coreFields: number[], otherFields: number[]): Promise<void> {
    const { file, rowGroup, fields, board, boardField, start } = body;
    const isSameRowGroup = this.#body?.file.id === file.id && this.#body.rowGroup.firstRow === rowGroup.firstRow;
    const earlier = isSameRowGroup ? this.#readers : undefined;
    const readerOf = (field: number): FieldReader => {
      const reader = earlier?.get(field);
      if (reader && reader.earliestRow <= start) return reader;
      return openField(file, rowGroup, field === boardField ? board : (fields[field] as FieldSource));
    };
    this.#body = body;
    const wanted = new Set([...coreFields, ...otherFields]);
    this.#readers = new Map([...wanted].map((field) => [field, readerOf(field)]));
    this.#coreReaders = coreFields.map((field) => this.field(field));
    await loadCodecs(rowGroup);
  }

  close(): void {
    this.#body = undefined;
    for (const { pages } of this.#readers.values()) pages?.close();
    this.#readers.clear();
    this.#coreReaders = [];
  }

  field(field: number): FieldReader {
    return this.#readers.get(field) as FieldReader;
  }

  has(field: number): boolean {
    return this.#readers.has(field);
  }

  /** Decodes a batch of rows from `row`, and returns the row after it. */
  async nextBatch(row: number, pause: Pause, maxBytes = MAX_BATCH_BYTES): Promise<number> {
    const { start, length } = this.#body as RowsBody;
    let end = Math.min(start + length, row + MAX_BATCH_ROWS);
    let maxRowBytes = 1;
    for (const reader of this.#readers.values()) {
      await advanceTo(reader, row, start + length, pause);
      end = Math.min(end, reader.endRow);
      maxRowBytes += reader.cells.maxLength;
    }
    return maxRowBytes * (end - row) > maxBytes ? this.#endWithinBytes(row, end, maxBytes) : end;
  }

  #endWithinBytes(row: number, end: number, maxBytes: number): number {
    const { file, rowGroup } = this.#body as RowsBody;
    const readers = [...this.#readers.values()];
    const first = row;
    for (let total = 0; row < end && total < maxBytes; row++) {
      let bytes = 0;
      for (const { cells, firstRow } of readers)
        bytes += (cells.ends[row - firstRow] as number) - (cells.starts[row - firstRow] as number);
      if (bytes > MAX_RECORD_BYTES && row > first) break;
      if (bytes > MAX_RECORD_BYTES) throw recordTooLarge(file, rowGroup.firstRow + row);
      total += bytes;
    }
    return row;
  }

  /** The bytes are valid until the next call. */
  cells(first: number, end: number): Uint8Array {
    const out = this.#cells;
    out.length = 0;
    for (let row = first; row < end; row++) for (const reader of this.#coreReaders) reader.writeCell(out, row);
    return out.contents;
  }
}

/** The Parquet rows that a block of output is made from. */
export interface RowSource {
  body: RowsBody;
  reader: RowReader;
}
