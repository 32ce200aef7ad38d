// Text as a dataset: which range of it a shard owns, and where a resumed run carries on.

import { type Counts, sumCounts } from '../engine/core.js';
import type { TextBody } from '../io/body.js';
import { type Pause, pauseFor } from '../io/pause.js';
import { Chunker, MAX_CHUNK_BYTES } from './chunker.js';
import {
  type ByteRange,
  type Chunk,
  type ChunkOptions,
  type Dataset,
  RecordTooLarge,
  type ResumePoint,
  WHOLE,
} from './dataset.js';
import type { Layout } from './layout.js';
import type { Prescanner } from './prescan.js';
import type { Source } from './sources.js';
import type { ZstdFile } from './zstd-file.js';

const FIRST_CHUNK_BYTES = 64 << 10;
const SCAN_BYTES = 2 << 20;
/** A shard of a zstd file looks for its first cut in about this much of the file before its frames, or in one frame. */
const LOOK_BACK_BYTES = 64 << 10;

export interface StoredText {
  /** The source, from the text's start. */
  source: Source;
  /** The stored size, or null for a pipe. */
  size: number | null;
  frames?: ZstdFile;
  /** Whether all the frames go to one shard. */
  isUnsplittable?: boolean;
}

export class TextDataset implements Dataset<TextBody> {
  readonly name: string;
  readonly layout: Layout;
  readonly #text: StoredText;
  readonly #chunker: Chunker;
  readonly #pause: Pause;
  #source: Source;
  /** The stored bytes that are read for the range that was asked for. */
  #owned: ByteRange | null | undefined;

  constructor(name: string, layout: Layout, text: StoredText, { signal }: { signal: AbortSignal }) {
    this.name = name;
    this.layout = layout;
    this.#text = text;
    this.#source = text.source;
    this.#chunker = new Chunker(layout);
    this.#pause = pauseFor(signal);
  }

  /** A frame goes to the range that has its middle, and so does an input that cannot be split. */
  async #own(range: ByteRange): Promise<ByteRange | null> {
    const { source, size, frames, isUnsplittable } = this.#text;
    if (source.isSeekable) return range.from < range.to ? range : null;
    if (!frames || isUnsplittable) {
      const middle = Math.floor((size ?? 0) / 2);
      return range.from <= middle && middle < range.to ? WHOLE : null;
    }
    const [from, to] = [await frames.boundaryFor(range.from), await frames.boundaryFor(range.to)];
    return from === to ? null : { from, to: to === size ? WHOLE.to : to };
  }

  /** Walks the chunks before the owned range, letting signals through as it goes. */
  async *#chunksBefore({ from }: ByteRange, options: ChunkOptions): AsyncIterable<Chunk> {
    if (!from) return;
    const { frames } = this.#text;
    const source = frames?.read(undefined, from) ?? this.#source;
    const textRange = { source, start: this.layout.dataStart, stop: frames ? WHOLE.to : from, endsInput: false };
    try {
      for await (const chunk of this.#chunker.chunks(textRange, SCAN_BYTES, options)) {
        yield chunk;
        await this.#pause();
      }
    } finally {
      if (frames) source.close();
    }
  }

  /** The last cut in the frames from `start` to `stop`, if they show one. */
  async #lastCutIn(frames: ZstdFile, start: number, stop: number): Promise<ResumePoint | undefined> {
    const source = frames.read({ stored: start, text: 0 }, stop);
    try {
      let kept = 0;
      for (let end = SCAN_BYTES; (await source.reach(end)) === end; end += SCAN_BYTES) {
        kept = Math.max(end - MAX_CHUNK_BYTES, 0);
        source.drop(kept);
      }
      const offset = this.#chunker.cutBefore(source, kept, source.length, false);
      return offset > kept && source.length - offset <= MAX_CHUNK_BYTES
        ? { offset, frame: source.frameBefore?.(offset) }
        : undefined;
    } finally {
      source.close();
    }
  }

  /**
   * Finds nothing further back than a chunk reaches. There the range before has cut by last resort, which only a walk
   * can repeat.
   */
  #lastCutBefore(stop: number): ResumePoint | undefined {
    const { dataStart } = this.layout;
    const from = Math.max(dataStart, stop - MAX_CHUNK_BYTES - LOOK_BACK_BYTES);
    const offset = this.#chunker.cutBefore(this.#source, from, stop, from === dataStart);
    return stop - offset <= MAX_CHUNK_BYTES ? { offset } : undefined;
  }

  /** A range starts at the last cut that shows before its first byte, which is where the range before it stops. */
  async #startOf(owned: ByteRange, { prescanner }: ChunkOptions): Promise<ResumePoint> {
    const { frames } = this.#text;
    let start: ResumePoint = { offset: this.layout.dataStart };
    if (owned.from <= (frames ? 0 : start.offset)) return start;
    if (!this.#chunker.isSequential) {
      const earlier = await frames?.frameHolding(owned.from - LOOK_BACK_BYTES);
      const near = frames
        ? earlier && (await this.#lastCutIn(frames, earlier, owned.from))
        : this.#lastCutBefore(owned.from);
      if (near) return near;
    }
    for await (const { end, frame } of this.#chunksBefore(owned, { prescanner })) start = { offset: end, frame };
    return start;
  }

  async #ownedOf(range: ByteRange): Promise<ByteRange | null> {
    if (this.#owned === undefined) this.#owned = await this.#own(range);
    return this.#owned;
  }

  async *chunks(range: ByteRange, chunkBytes: number, options: ChunkOptions = {}): AsyncIterable<Chunk> {
    const owned = await this.#ownedOf(range);
    if (!owned || !this.layout.hasRecords) return;
    const { frames } = this.#text;
    const { offset: start, frame } = options.resumeAt ?? (await this.#startOf(owned, options));
    const endsInput = owned.to === WHOLE.to;
    if (frames && (frame?.stored || !endsInput)) {
      this.#source.close();
      this.#source = frames.read(frame, endsInput ? undefined : owned.to);
    }
    const source = this.#source;
    source.drop(start);
    if (options.resumeAt && (await source.reach(start + 1)) <= start) return;
    yield* this.#chunker.chunks({ source, start, stop: frames ? WHOLE.to : owned.to, endsInput }, chunkBytes, options);
  }

  hold({ start }: Chunk): (() => void) | undefined {
    return this.#source.hold?.(start);
  }

  async firstChunk(): Promise<Chunk> {
    const textRange = { source: this.#source, start: this.layout.dataStart, stop: WHOLE.to, endsInput: true };
    return (await this.#chunker.chunks(textRange, FIRST_CHUNK_BYTES).next()).value as Chunk;
  }

  async countBefore(range: ByteRange, prescanner?: Prescanner): Promise<Counts> {
    const owned = await this.#ownedOf(range);
    let total = { lines: this.layout.linesBefore, records: 0 };
    if (!owned?.from) return total;
    try {
      for await (const { counts } of this.#chunksBefore(owned, { wantsCounts: true, prescanner }))
        total = sumCounts(total, counts as Counts);
    } catch (error) {
      // The search for the range's start meets the same record, and reports it.
      if (!(error instanceof RecordTooLarge)) throw error;
    }
    return total;
  }

  storedBytes(_: ByteRange, chunk?: Chunk): number {
    if (!this.#owned) return 0;
    const source = this.#source;
    const end = chunk ? source.storedBytesAt(chunk.end) : (this.#text.size ?? source.storedBytesAt(source.length));
    return Math.max(Math.min(end, this.#owned.to) - this.#owned.from, 0);
  }

  close(): void {
    this.#source.close();
    this.#text.frames?.close();
  }
}
