import type { FrameOffsets } from '../codecs/zstd-frames.js';
import type { Counts } from '../engine/core.js';
import type { TextBody } from '../io/body.js';
import type { Layout } from './layout.js';
import type { Prescanner } from './prescan.js';

/** A run of whole records. `start` and `end` are positions in the dataset, from which reading can resume. */
export interface Chunk<Body = TextBody> {
  start: number;
  end: number;
  /** Whether the input ends with this chunk. */
  isLast: boolean;
  body: Body;
  /** The counts are present when `wantsCounts` was set. */
  counts?: Counts;
  frame?: FrameOffsets;
}

/** The end of a chunk, from which reading can resume. */
export interface ResumePoint {
  offset: number;
  /** In a zstd file, a frame at or before the offset, from which decompression can start. */
  frame?: FrameOffsets;
}

export interface ChunkOptions {
  resumeAt?: ResumePoint;
  wantsCounts?: boolean;
  /** By default the calling thread prescans the chunks, one at a time. */
  prescanner?: Prescanner;
}

/** The part of an input that a shard owns, in stored bytes. `to` is infinite for the part that has its end. */
export interface ByteRange {
  from: number;
  to: number;
}

export const WHOLE: ByteRange = { from: 0, to: Number.POSITIVE_INFINITY };

/** An open input whose layout is known. */
export interface Dataset<Body = unknown> {
  readonly name: string;
  readonly layout: Layout;
  /** The chunks of a range, which depend only on the input's bytes. */
  chunks(range: ByteRange, chunkBytes: number, options?: ChunkOptions): AsyncIterable<Chunk<Body>>;
  /** A chunk is valid until the next is asked for. This keeps it valid until the returned function is called. */
  hold?(chunk: Chunk<Body>): (() => void) | undefined;
  /** Some of the first records, which are not used up. */
  firstChunk(): Promise<Chunk<Body>>;
  /** Counts the lines and records before the range's first chunk, which can take a pass over all of them. */
  countBefore(range: ByteRange, prescanner?: Prescanner): Promise<Counts>;
  /** How many stored bytes of the range have been read by the end of a chunk, or by the end of the range. */
  storedBytes(range: ByteRange, chunk?: Chunk<Body>): number;
  close(): void;
}

/** `chunks` throws this in place of a chunk whose end is out of reach. */
export class RecordTooLarge extends Error {}
