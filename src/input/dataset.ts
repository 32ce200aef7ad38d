import type { Frame } from '../codecs/zstd-frames.js';
import type { Counts } from '../engine/core.js';
import type { TextBody } from '../io/body.js';
import type { Layout } from './layout.js';
import type { Surveyor } from './prescan.js';

/** Whole records. `start` and `end` are positions in the dataset, from which reading can carry on. */
export interface Chunk<Body = TextBody> {
  start: number;
  end: number;
  /** Whether the input ends with it. */
  isLast: boolean;
  body: Body;
  /** Present when `wantsCounts` was set. */
  counts?: Counts;
  frame?: Frame;
}

/** The end of a chunk. */
export interface Bookmark {
  offset: number;
  /** In a zstd file: a frame at or before it, from which unpacking can start. */
  frame?: Frame;
}

export interface ChunkOptions {
  resumeAt?: Bookmark;
  wantsCounts?: boolean;
  /** Who scans the chunks. By default the calling thread does, one at a time. */
  surveyor?: Surveyor;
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
  /** The chunks of a share, which depend only on the input's bytes. */
  chunks(range: ByteRange, chunkBytes: number, options?: ChunkOptions): AsyncIterable<Chunk<Body>>;
  /** A chunk is good until the next is asked for; or, once held, until the returned function is called. */
  hold?(chunk: Chunk<Body>): (() => void) | undefined;
  /** Some of the first records, without using them up. */
  firstChunk(): Promise<Chunk<Body>>;
  /** What comes before the share's first chunk. This can take a pass over all of that. */
  countBefore(range: ByteRange, surveyor?: Surveyor): Promise<Counts>;
  /** How many stored bytes of the share have been read by the end of a chunk, or by the end of the share. */
  storedBytes(range: ByteRange, chunk?: Chunk<Body>): number;
  close(): void;
}

/** Thrown by `chunks` in place of the chunk that has no end in reach. */
export class RecordTooLarge extends Error {}
