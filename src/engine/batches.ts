// Finds the batches of `Output.Values`, and their columns.

import {
  BatchWord,
  ColumnWord,
  HEAD_BYTES,
  HEAD_BYTES_PER_COLUMN,
  TAIL_BYTES,
} from '../../assembly/output/batch-layout.js';

/** A range of a batch's body. */
export interface Region {
  offset: number;
  length: number;
}

/** A column in Arrow's buffers. `validity` is empty if it has no nulls, and `offsets` unless it is text. */
export interface BatchColumn {
  /** The bits of a value, or 0 for text. */
  bitWidth: number;
  nulls: number;
  validity: Region;
  offsets: Region;
  values: Region;
}

export interface ColumnBatch {
  rows: number;
  columns: BatchColumn[];
  /** The body starts with this many bytes of planes. */
  planesLength: number;
  head: Uint8Array;
  body: Uint8Array;
  tail: Uint8Array;
}

/** A batch's head has been read by the time that it is yielded, and may then be overwritten. */
export function* batchesIn(output: Uint8Array): Generator<ColumnBatch, undefined> {
  const view = new DataView(output.buffer, output.byteOffset, output.length);
  for (let at = 0; at < output.length; ) {
    const start = at;
    const word = (index: number): number => view.getUint32(start + 4 * index, true);
    const region = (index: number): Region => ({ offset: word(index), length: word(index + 1) });
    const take = (length: number): Uint8Array => {
      at += length;
      return output.subarray(at - length, at);
    };
    const columns = Array.from({ length: word(BatchWord.Columns) }, (_, index): BatchColumn => {
      const first = BatchWord.End + index * ColumnWord.End;
      return {
        bitWidth: word(first + ColumnWord.BitWidth),
        nulls: word(first + ColumnWord.Nulls),
        validity: region(first + ColumnWord.Validity),
        offsets: region(first + ColumnWord.Offsets),
        values: region(first + ColumnWord.Values),
      };
    });
    yield {
      rows: word(BatchWord.Rows),
      columns,
      planesLength: word(BatchWord.PlanesLength),
      head: take(HEAD_BYTES + HEAD_BYTES_PER_COLUMN * columns.length),
      body: take(word(BatchWord.BodyLength)),
      tail: take(TAIL_BYTES),
    };
  }
}

/** For a batch of `Input.Cells`: the number of each row's record, from 0 at the start of the chunk. */
export function recordNumbersIn({ rows, columns, body }: ColumnBatch): Int32Array {
  const start = body.byteOffset + (columns.at(-1) as BatchColumn).values.offset;
  return new Int32Array(body.buffer, start, rows);
}
