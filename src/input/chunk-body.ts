import type { TextBody } from '../io/body.js';
import type { RowsBody } from '../parquet/plan.js';

/** What a chunk holds. Its `length` is in bytes for text, and in rows for Parquet. */
export type ChunkBody = TextBody | RowsBody;

export function bytesIn(body: ChunkBody): number {
  return body.kind === 'rows' ? body.bytes : body.length;
}
