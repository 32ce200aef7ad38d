// Cuts text into chunks at the ends of records.

import { setImmediate } from 'node:timers/promises';
import { Output } from '../../assembly/abi.js';
import type { Core, Counts } from '../engine/core.js';
import { encodePlan } from '../engine/plan.js';
import { copyBody, type TextBody } from '../io/body.js';
import { MAX_RECORD_BYTES } from '../limits.js';
import { HAS_SEQUENTIAL_CUTS } from '../schema/formats.js';
import type { ChunkOptions } from './dataset.js';
import { type ByteRange, type Chunk, type Dataset, RecordTooLarge, WHOLE } from './dataset.js';
import type { Layout } from './layout.js';
import { readingPlan } from './reading-plan.js';
import type { Source } from './sources.js';

/** The limit on a record, and room for what shows that it has ended. */
export const MAX_CHUNK_BYTES = MAX_RECORD_BYTES + 64;
const PEEK_BYTES = 2048;
const FIRST_CHUNK_BYTES = 64 << 10;
const SCAN_BYTES = 1 << 20;

export interface Scanner {
  /** A core that is used for nothing that outlasts a call. */
  core(): Core;
  signal: AbortSignal;
}

export class TextDataset implements Dataset<TextBody> {
  readonly name: string;
  readonly layout: Layout;
  readonly #source: Source;
  readonly #size: number | null;
  readonly #scanner: Scanner;
  #plan: Uint8Array | undefined;
  #end = 0;

  constructor(name: string, layout: Layout, source: Source, size: number | null, scanner: Scanner) {
    this.name = name;
    this.layout = layout;
    this.#source = source;
    this.#size = size;
    this.#scanner = scanner;
  }

  get #isSequential(): boolean {
    return HAS_SEQUENTIAL_CUTS[this.layout.reader];
  }

  #load(body: TextBody): Core {
    const core = this.#scanner.core();
    this.#plan ??= encodePlan({ ...readingPlan(this.layout), output: Output.Values });
    core.setPlan(this.#plan);
    copyBody(body, core.input(body.length));
    return core;
  }

  /** The last cut that the bytes from the record start `start` up to `limit` show; `start` if they show none. */
  #cutBefore(start: number, limit: number): number {
    for (let window = this.#isSequential ? limit : PEEK_BYTES; ; window *= 8) {
      const from = Math.max(start, limit - window);
      const cut = this.#load(this.#source.body(from, limit)).cut(from === start);
      if (cut || from === start) return from + cut;
      if (window > MAX_CHUNK_BYTES) throw new RecordTooLarge();
    }
  }

  #chunk(start: number, end: number, isLast: boolean): Chunk {
    return { start, end, isLast, body: this.#source.body(start, end) };
  }

  /** The chunk at `start`, and whether it is the last one before `stop`. */
  async #next(start: number, stop: number, chunkBytes: number): Promise<[chunk: Chunk, isFinal: boolean]> {
    for (let bytes = chunkBytes; ; bytes = Math.min(bytes * 4, MAX_CHUNK_BYTES)) {
      const limit = start + bytes;
      if (stop <= limit) return [this.#chunk(start, this.#cutBefore(start, Math.max(start, stop)), false), true];
      const reached = await this.#source.reach(limit + 1);
      if (reached <= limit) return [this.#chunk(start, reached, true), true];
      const cut = this.#cutBefore(start, limit);
      if (cut > start) return [this.#chunk(start, cut, false), false];
      if (bytes >= MAX_CHUNK_BYTES) throw new RecordTooLarge();
    }
  }

  async *#walk(start: number, stop: number, chunkBytes: number): AsyncIterable<Chunk> {
    for (let isFinal = false; !isFinal; ) {
      let chunk: Chunk;
      this.#source.drop(start);
      [chunk, isFinal] = await this.#next(start, stop, chunkBytes);
      start = this.#end = chunk.end;
      if (chunk.end > chunk.start || chunk.isLast) yield chunk;
    }
  }

  /** Walks the chunks before a share, letting signals through as it goes. */
  async #scanBefore(range: ByteRange, visit: (chunk: Chunk) => void): Promise<void> {
    for await (const chunk of this.#walk(this.layout.dataStart, range.from, SCAN_BYTES)) {
      visit(chunk);
      await setImmediate();
      this.#scanner.signal.throwIfAborted();
    }
  }

  /** A share starts at the last cut that shows before its first byte, which is where the share before it stops. */
  async #startOf(range: ByteRange): Promise<number> {
    let start = this.layout.dataStart;
    if (range.from <= start) return start;
    if (!this.#isSequential) return this.#cutBefore(start, range.from);
    await this.#scanBefore(range, (chunk) => {
      start = chunk.end;
    });
    return start;
  }

  /** An input that cannot be split goes to the share that has its middle. */
  #effective(range: ByteRange): ByteRange | null {
    if (this.#source.isSeekable) return range.from < range.to ? range : null;
    const middle = Math.floor((this.#size ?? 0) / 2);
    return range.from <= middle && middle < range.to ? WHOLE : null;
  }

  async *chunks(given: ByteRange, chunkBytes: number, options: ChunkOptions = {}): AsyncIterable<Chunk> {
    const range = this.#effective(given);
    if (!range || !this.layout.hasRecords) return;
    const resumeAt = options.resumeAt?.offset;
    if (resumeAt !== undefined) {
      this.#end = resumeAt;
      this.#source.drop(resumeAt);
      if ((await this.#source.reach(resumeAt + 1)) <= resumeAt) return;
    }
    for await (const chunk of this.#walk(resumeAt ?? (await this.#startOf(range)), range.to, chunkBytes))
      yield options.wantsCounts ? { ...chunk, counts: this.#load(chunk.body).count(chunk.isLast) } : chunk;
  }

  hold({ start }: Chunk): (() => void) | undefined {
    return this.#source.hold?.(start);
  }

  async firstChunk(): Promise<Chunk> {
    return (await this.#next(this.layout.dataStart, WHOLE.to, FIRST_CHUNK_BYTES))[0];
  }

  async countBefore(range: ByteRange): Promise<Counts> {
    const counts = { lines: this.layout.linesBefore, records: 0 };
    if (!this.#source.isSeekable || range.from <= this.layout.dataStart) return counts;
    await this.#scanBefore(range, ({ body }) => {
      const { lines, records } = this.#load(body).count(false);
      counts.lines += lines;
      counts.records += records;
    });
    return counts;
  }

  storedBytes(given: ByteRange, chunk?: Chunk): number {
    const range = this.#effective(given);
    if (!range) return 0;
    const end = chunk ? this.#source.storedBytesAt(chunk.end) : (this.#size ?? this.#source.storedBytesAt(this.#end));
    return Math.max(Math.min(end, range.to) - range.from, 0);
  }

  close(): void {
    this.#source.close();
  }
}
