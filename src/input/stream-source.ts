import { setImmediate } from 'node:timers/promises';
import { sliceParts, type TextBody } from '../io/body.js';
import type { Source } from './sources.js';

const READ_AHEAD = 4 << 20;
const PAGE_BYTES = 1 << 20;
const MOST_FREE_PAGES = 32;

/** Pages are shared, so that workers read them in place; and reused, since fresh memory costs more than a copy. */
const freePages: Uint8Array[] = [];

/** Text that arrives in order. It reads a little ahead, so that decompression overlaps with solving. */
export class StreamSource implements Source {
  readonly isSeekable = false;
  readonly #blocks: AsyncIterator<Uint8Array>;
  readonly #storedBytes: () => number;
  readonly #stop: () => void;
  /** The text from `#start` to `#end`. The last page may have room left. */
  readonly #pages: Uint8Array[] = [];
  readonly #holds: number[] = [];
  #start = 0;
  #end = 0;
  #dropped = 0;
  #wanted = 0;
  #isDone = false;
  #failure: unknown;
  #reading: Promise<void> | undefined;

  constructor(blocks: AsyncIterable<Uint8Array>, storedBytes: () => number, stop: () => void) {
    this.#blocks = blocks[Symbol.asyncIterator]();
    this.#storedBytes = storedBytes;
    this.#stop = stop;
  }

  #readAhead(): void {
    if (this.#reading || this.#isDone || this.#end >= this.#wanted + READ_AHEAD) return;
    this.#reading = this.#blocks.next().then(
      ({ done, value }) => {
        this.#reading = undefined;
        this.#isDone ||= Boolean(done);
        if (!this.#isDone) this.#add(value);
        this.#readAhead();
      },
      (error) => {
        this.#failure = error;
        this.#isDone = true;
      },
    );
  }

  /** A block is good only until the next is asked for. */
  #add(block: Uint8Array): void {
    for (let at = 0; at < block.length; ) {
      const used = this.#end % PAGE_BYTES;
      if (!used) this.#pages.push(freePages.pop() ?? new Uint8Array(new SharedArrayBuffer(PAGE_BYTES)));
      const part = block.subarray(at, at + PAGE_BYTES - used);
      this.#pages.at(-1)?.set(part, used);
      this.#end += part.length;
      at += part.length;
    }
    this.#recycle();
  }

  #recycle(before = Math.min(this.#dropped, this.#holds[0] ?? this.#end)): void {
    for (; this.#pages.length && this.#start + PAGE_BYTES <= before; this.#start += PAGE_BYTES) {
      const page = this.#pages.shift() as Uint8Array;
      if (freePages.length < MOST_FREE_PAGES) freePages.push(page);
    }
  }

  async reach(end: number): Promise<number> {
    this.#wanted = Math.max(this.#wanted, end);
    this.#readAhead();
    while (this.#end < end && !this.#isDone) await this.#reading;
    // Lets the request for the next block go out before the caller starts on this one.
    if (!this.#isDone) await setImmediate();
    if (this.#end < end && this.#failure) throw this.#failure;
    return Math.min(end, this.#end);
  }

  body(start: number, end: number): TextBody {
    return sliceParts(this.#pages, start - this.#start, end - this.#start);
  }

  drop(offset: number): void {
    this.#dropped = offset;
    this.#recycle();
  }

  hold(offset: number): () => void {
    this.#holds.push(offset);
    return () => {
      this.#holds.shift();
      this.#recycle();
    };
  }

  storedBytesAt(offset: number): number {
    return Math.round(this.#storedBytes() * (this.#end ? offset / this.#end : 1));
  }

  close(): void {
    this.#isDone = true;
    this.#recycle(Number.POSITIVE_INFINITY);
    this.#stop();
    // Whatever goes wrong in letting go of the stream no longer matters to the run.
    this.#blocks.return?.().catch(() => {});
  }
}
