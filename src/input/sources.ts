// An input's text, after any decompression and transcoding.

import type { FrameOffsets } from '../codecs/zstd-frames.js';
import type { TextBody } from '../io/body.js';

export interface Source {
  /** Whether any range can be read at any time. Otherwise the ranges must move forward. */
  readonly isSeekable: boolean;
  /** Waits for the text up to `end`, and returns `end`, or the text's length if that is less. */
  reach(end: number): number | Promise<number>;
  /** How much text there is so far. */
  readonly length: number;
  /** A range that has been reached and not dropped. */
  body(start: number, end: number): TextBody;
  /** Nothing before `offset` will be asked for again. Bodies before it are no longer valid unless they are held. */
  drop(offset: number): void;
  /**
   * Keeps the bodies from `offset` valid until the returned function is called. Holds must end in the order they were
   * made.
   */
  hold?(offset: number): () => void;
  /** How many of the input's stored bytes it took to get to `offset`, as nearly as is known. */
  storedBytesAt(offset: number): number;
  /** In a zstd file, a frame that starts at or before an offset that has not been dropped. */
  frameBefore?(offset: number): FrameOffsets | undefined;
  close(): void;
}

export type IteratorStep = { done?: boolean; value?: unknown };

/** The elements of `boards`, or the pieces of `data`. */
export interface MemorySource {
  option: 'data' | 'boards';
  isAsync: boolean;
  next(): IteratorStep | Promise<IteratorStep>;
  /** Releases the source, even while a read is waiting. It never fails, and only its first call counts. */
  stop(): void;
}
