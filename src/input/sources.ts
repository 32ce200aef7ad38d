// An input's text, after any decompression and transcoding.

import { closeSync } from 'node:fs';
import { sliceParts, type TextBody } from './body.js';

export interface Source {
  /** Whether any range can be read at any time. Otherwise the ranges must move forward. */
  readonly isSeekable: boolean;
  /** Waits for the text up to `end`, and returns `end`, or the text's length if that is less. */
  reach(end: number): number | Promise<number>;
  /** A range that has been reached and not dropped. */
  body(start: number, end: number): TextBody;
  /** Nothing before `offset` will be asked for again. */
  drop(offset: number): void;
  /** How many of the input's stored bytes it took to get to `offset`, as nearly as is known. */
  storedBytesAt(offset: number): number;
  close(): void;
}

/** A plain file. A small one is held in memory, and its descriptor closed, from the start. */
export class FileSource implements Source {
  readonly isSeekable = true;
  readonly #name: string;
  readonly #size: number;
  readonly #head: Uint8Array;
  #fd: number;

  constructor(name: string, fd: number, size: number, head: Uint8Array) {
    this.#name = name;
    this.#fd = fd;
    this.#size = size;
    this.#head = head;
    if (head.length === size) this.close();
  }

  reach(end: number): number {
    return Math.min(end, this.#size);
  }

  body(start: number, end: number): TextBody {
    if (end <= this.#head.length) return sliceParts([this.#head], start, end);
    return { kind: 'file', name: this.#name, fd: this.#fd, start, length: end - start };
  }

  drop(): void {}

  storedBytesAt(offset: number): number {
    return offset;
  }

  close(): void {
    if (this.#fd >= 0) closeSync(this.#fd);
    this.#fd = -1;
  }
}

const READ_AHEAD = 4 << 20;

/** Text that arrives in order. It reads a little ahead, so that decompression overlaps with solving. */
export class StreamSource implements Source {
  readonly isSeekable = false;
  readonly #blocks: AsyncIterator<Uint8Array>;
  readonly #storedBytes: () => number;
  readonly #stop: () => void;
  #parts: Uint8Array[] = [];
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
        if (done) this.#isDone = true;
        else this.#add(value);
        this.#readAhead();
      },
      (error) => {
        this.#failure = error;
        this.#isDone = true;
      },
    );
  }

  #add(block: Uint8Array): void {
    this.#parts.push(block);
    this.#end += block.length;
    this.drop(this.#dropped);
  }

  async reach(end: number): Promise<number> {
    this.#wanted = Math.max(this.#wanted, end);
    this.#readAhead();
    while (this.#end < end && !this.#isDone) await this.#reading;
    if (this.#end < end && this.#failure) throw this.#failure;
    return Math.min(end, this.#end);
  }

  body(start: number, end: number): TextBody {
    return sliceParts(this.#parts, start - this.#start, end - this.#start);
  }

  drop(offset: number): void {
    this.#dropped = offset;
    for (let first = this.#parts[0]; first && this.#start + first.length <= offset; first = this.#parts[0]) {
      this.#start += first.length;
      this.#parts.shift();
    }
  }

  storedBytesAt(offset: number): number {
    return Math.round(this.#storedBytes() * (this.#end ? offset / this.#end : 1));
  }

  close(): void {
    this.#isDone = true;
    this.#parts = [];
    this.#stop();
    // Whatever goes wrong in letting go of the stream no longer matters to the run.
    this.#blocks.return?.().catch(() => {});
  }
}
