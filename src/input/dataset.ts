import type { Body, TextBody } from '../io/body.js';
import type { ValueType } from '../parquet/types.js';
import type { Layout } from './layout.js';

/** Whole records. `start` and `end` are positions in the dataset, from which reading can carry on. */
export interface Chunk<Held extends Body = TextBody> {
  start: number;
  end: number;
  /** Whether the input ends with it. */
  isLast: boolean;
  body: Held;
}

/** The part of an input that a shard owns, in stored bytes. `to` is infinite for the part that has its end. */
export interface Share {
  from: number;
  to: number;
}

export const WHOLE: Share = { from: 0, to: Number.POSITIVE_INFINITY };

export interface Counts {
  lines: number;
  records: number;
}

/** An open input whose layout is known. */
export interface Dataset {
  readonly name: string;
  readonly layout: Layout;
  /** The type that each field keeps in Parquet output. Text has none. */
  readonly fieldTypes?: ValueType[];
  /** For each field, whether the input rules out nulls. */
  readonly requiredFields?: boolean[];
  /** The chunks of a share, which depend only on the input's bytes. `resumeAt` is the end of one of them. */
  chunks(share: Share, chunkBytes: number, resumeAt?: number): AsyncIterable<Chunk<Body>>;
  /** A chunk is good until the next is asked for; or, once held, until the returned function is called. */
  hold?(chunk: Chunk<Body>): (() => void) | undefined;
  /** Some of the first records, without using them up. */
  firstChunk(): Promise<Chunk<Body>>;
  countRecords(chunk: Chunk<Body>): number;
  /** What comes before the share's first chunk. This can take a pass over all of that. */
  countBefore(share: Share): Promise<Counts>;
  /** How many stored bytes of the share have been read by the end of a chunk, or by the end of the share. */
  storedBytes(share: Share, chunk?: Chunk<Body>): number;
  close(): void;
}

/** Thrown by `chunks` in place of the chunk that has no end in reach. */
export class RecordTooLarge extends Error {}
