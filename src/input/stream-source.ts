import { copyBytes, nextTurn } from '#platform';
import type { FrameOffsets } from '../codecs/zstd-frames.js';
import { sliceParts, type TextBody } from '../io/body.js';
import { PAGE_BYTES, releasePage, retainPage, takePage } from '../io/shared-pages.js';
import type { Source } from './sources.js';

const READ_AHEAD = 4 << 20;

export interface Stream {
  /** Each block is valid until the next is asked for. Blocks that lie in shared pages are kept without a copy. */
  blocks: AsyncIterable<Uint8Array>;
  /** The offset of the first block in the text. */
  start?: number;
  /** The starts of some of the frames so far, in order. The source removes those that it no longer needs. */
  frames?: FrameOffsets[];
  /** How far the input has been read, as it is stored. */
  storedBytes(): number;
  stop?(): void;
}

/** Text that arrives in order. It reads a little ahead, so that decompression overlaps with solving. */
export class StreamSource implements Source {
  readonly isSeekable = false;
  length: number;
  /** Resolves once the source is closed, and nothing reads its input any more. */
  closed: Promise<unknown> | undefined;
  readonly #stream: Stream;
  readonly #blocks: AsyncIterator<Uint8Array>;
  /** The text from `#start` to `length`. Each part is the start of a page. */
  readonly #parts: Uint8Array[] = [];
  readonly #holds: number[] = [];
  #start: number;
  #dropped = 0;
  #wanted = 0;
  #isDone = false;
  #failure: unknown;
  #reading: Promise<void> | undefined;

  constructor(stream: Stream) {
    this.#stream = stream;
    this.#blocks = stream.blocks[Symbol.asyncIterator]();
    this.#start = this.length = stream.start ?? 0;
  }

  #readAhead(): void {
    if (this.#reading || this.#isDone || this.length >= this.#wanted + READ_AHEAD) return;
    this.#reading = this.#blocks
      .next()
      .then(({ done, value }) => {
        this.#reading = undefined;
        this.#isDone ||= Boolean(done);
        if (!this.#isDone) this.#add(value);
        this.#readAhead();
      })
      .catch((error) => {
        this.#failure = error;
        this.#isDone = true;
      });
  }

  #add(block: Uint8Array): void {
    if (block.length > PAGE_BYTES / 2 && !block.byteOffset && retainPage(block)) this.#parts.push(block);
    else this.#copy(block);
    this.length += block.length;
    this.#recycle();
  }

  #copy(block: Uint8Array): void {
    for (let at = 0; at < block.length; ) {
      const hasRoom = (this.#parts.at(-1)?.length ?? PAGE_BYTES) < PAGE_BYTES;
      const { buffer, length } = hasRoom ? (this.#parts.pop() as Uint8Array) : takePage().subarray(0, 0);
      const bytes = block.subarray(at, at + PAGE_BYTES - length);
      const part = new Uint8Array(buffer, 0, length + bytes.length);
      copyBytes(bytes, part, length);
      this.#parts.push(part);
      at += bytes.length;
    }
  }

  #recycle(before = Math.min(this.#dropped, this.#holds[0] ?? this.length)): void {
    for (let part = this.#parts[0]; part && this.#start + part.length <= before; part = this.#parts[0]) {
      this.#start += part.length;
      releasePage(this.#parts.shift() as Uint8Array);
    }
    const { frames = [] } = this.#stream;
    while (frames[1] && frames[1].text <= this.#dropped) frames.shift();
  }

  async reach(end: number): Promise<number> {
    this.#wanted = Math.max(this.#wanted, end);
    this.#readAhead();
    while (this.length < end && !this.#isDone) await this.#reading;
    // Lets the request for the next block go out before the caller starts on this one.
    if (!this.#isDone) await nextTurn();
    if (this.length < end && this.#failure) throw this.#failure;
    return Math.min(end, this.length);
  }

  body(start: number, end: number): TextBody {
    return sliceParts(this.#parts, start - this.#start, end - this.#start);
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
    const { stored = 0, text = 0 } = this.frameBefore(offset) ?? {};
    const share = this.length > text ? (offset - text) / (this.length - text) : 1;
    return stored + Math.round((this.#stream.storedBytes() - stored) * share);
  }

  frameBefore(offset: number): FrameOffsets | undefined {
    return this.#stream.frames?.findLast(({ text }) => text <= offset);
  }

  close(): void {
    this.#isDone = true;
    this.#recycle(Number.POSITIVE_INFINITY);
    this.#stream.stop?.();
    // A failure to close the stream no longer matters to the run.
    this.closed ??= this.#blocks.return?.().catch(() => {});
  }
}
