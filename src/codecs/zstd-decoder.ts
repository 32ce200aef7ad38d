// Decodes a stream of zstd frames (RFC 8878), a step at a time, however its bytes are divided among the steps.

import { copyBytes } from '#platform';
import { MAX_BLOCK_BYTES, ZstdError } from '../../assembly/zstd/abi.js';
import { BlockDecoder, check, DamagedFrame } from './zstd-blocks.js';
import {
  BLOCK_HEADER_BYTES,
  BlockType,
  CHECKSUM_BYTES,
  type FrameHeader,
  isSizeHint,
  isSkippable,
  MAGIC_BYTES,
  parseBlockHeader,
  parseFrameHeader,
  SKIPPABLE_HEADER_BYTES,
  startsLikeFrame,
} from './zstd-frames.js';

/** The largest window is libzstd's default limit. */
const MAX_WINDOW_BYTES = 128 << 20;

export interface ZstdStep {
  consumed: number;
  produced: number;
  /** Whether the input so far ends with a whole frame, which is not the size hint for another. */
  isAtFrameEnd: boolean;
  /** The offsets in this step's input and output at which the last complete frame ended. */
  frameEnd: { consumed: number; produced: number } | undefined;
  error: ZstdError | undefined;
}

/** Work that yields whenever the step's input is used up or its output is full. */
type Steps<Result = void> = Generator<void, Result>;

export class ZstdDecoder {
  readonly #blocks = new BlockDecoder();
  /** A header or a compressed block is gathered here until it is whole. */
  readonly #gathered = Buffer.alloc(MAX_BLOCK_BYTES);
  #stream = this.#readStream();
  #input: Uint8Array = this.#gathered;
  #output: Uint8Array = this.#gathered;
  #consumed = 0;
  #produced = 0;
  #isAtFrameEnd = true;
  #frameEnd: ZstdStep['frameEnd'];

  reset(): void {
    this.#stream = this.#readStream();
    this.#isAtFrameEnd = true;
  }

  /** Decodes until the input is used up or the output is full. After an error, the decoder must be reset. */
  step(input: Uint8Array, output: Uint8Array): ZstdStep {
    [this.#input, this.#output] = [input, output];
    this.#consumed = this.#produced = 0;
    this.#frameEnd = undefined;
    try {
      this.#stream.next();
      return this.#stepTo(this.#consumed, this.#produced);
    } catch (error) {
      if (!(error instanceof DamagedFrame)) throw error;
      // The damage may lie before the place where it shows, so what this step made of the frame is withheld.
      const { consumed = 0, produced = 0 } = this.#stepTo(0, 0).frameEnd ?? {};
      return this.#stepTo(consumed, produced, error.reason);
    }
  }

  #stepTo(consumed: number, produced: number, error?: ZstdError): ZstdStep {
    return { consumed, produced, isAtFrameEnd: this.#isAtFrameEnd, frameEnd: this.#frameEnd, error };
  }

  /** Consumes at least one byte, and at most `length`. */
  *#take(length: number): Steps<Uint8Array> {
    while (this.#consumed === this.#input.length) yield;
    const bytes = this.#input.subarray(this.#consumed, this.#consumed + length);
    this.#consumed += bytes.length;
    return bytes;
  }

  /** Fills `#gathered` from `start` to `end`. */
  *#gather(start: number, end: number): Steps<Buffer> {
    while (start < end) {
      const bytes = yield* this.#take(end - start);
      this.#gathered.set(bytes, start);
      start += bytes.length;
    }
    return this.#gathered;
  }

  /** Passes on the last block's text, and returns its length. */
  *#emit(): Steps<number> {
    for (let done = 0; ; yield) {
      const bytes = this.#blocks.text.subarray(done, done + this.#output.length - this.#produced);
      copyBytes(bytes, this.#output, this.#produced);
      this.#produced += bytes.length;
      done += bytes.length;
      if (done === this.#blocks.textLength) return done;
    }
  }

  *#readStream(): Steps<never> {
    for (let followsSizeHint = false; ; ) {
      while (this.#consumed === this.#input.length || this.#produced === this.#output.length) yield;
      this.#isAtFrameEnd = false;
      for (let length = 1; length <= MAGIC_BYTES; length++)
        check(startsLikeFrame(yield* this.#gather(length - 1, length), length), ZstdError.UnknownMagic);
      const isHint = isSkippable(this.#gathered.readUInt32LE()) ? yield* this.#skipFrame() : yield* this.#readFrame();
      // A file that is cut off just after a size hint is not whole, even if another has been joined on.
      check(!(isHint && followsSizeHint), ZstdError.CutOff);
      if (!isHint) this.#frameEnd = { consumed: this.#consumed, produced: this.#produced };
      this.#isAtFrameEnd = !isHint;
      followsSizeHint = isHint;
    }
  }

  /** Returns whether the frame is a size hint. */
  *#skipFrame(): Steps<boolean> {
    const head = yield* this.#gather(MAGIC_BYTES, SKIPPABLE_HEADER_BYTES);
    for (let left = head.readUInt32LE(MAGIC_BYTES); left; ) left -= (yield* this.#take(left)).length;
    return isSizeHint(head);
  }

  *#readFrameHeader(): Steps<FrameHeader> {
    const { length } = parseFrameHeader(yield* this.#gather(MAGIC_BYTES, MAGIC_BYTES + 1));
    const header = parseFrameHeader(yield* this.#gather(MAGIC_BYTES + 1, length));
    check(!header.hasReservedBit, ZstdError.ReservedBit);
    check(!header.needsDictionary, ZstdError.NeedsDictionary);
    check(
      Math.min(header.windowSize, header.contentSize ?? header.windowSize) <= MAX_WINDOW_BYTES,
      ZstdError.WindowTooLarge,
    );
    return header;
  }

  *#readFrame(): Steps<false> {
    const blocks = this.#blocks;
    const header = yield* this.#readFrameHeader();
    blocks.beginFrame(header);
    let length = 0;
    for (let isLast = false; !isLast; ) {
      const block = parseBlockHeader(yield* this.#gather(0, BLOCK_HEADER_BYTES));
      check(block.type !== BlockType.Reserved && block.storedBytes <= blocks.maxBlockBytes);
      // A raw block is passed on as it arrives, so that one that is cut off still gives its text.
      for (let left = block.storedBytes; left; length += yield* this.#emit()) {
        const bytes =
          block.type === BlockType.Raw ? yield* this.#take(left) : (yield* this.#gather(0, left)).subarray(0, left);
        if (block.type === BlockType.Raw) blocks.addRaw(bytes);
        else if (block.type === BlockType.Repeated) blocks.addRepeated(bytes[0] as number, block.size);
        else blocks.addCompressed(bytes);
        left -= bytes.length;
      }
      isLast = block.isLast;
    }
    check(length === (header.contentSize ?? length));
    if (header.hasChecksum)
      check((yield* this.#gather(0, CHECKSUM_BYTES)).readUInt32LE() === blocks.checksum, ZstdError.WrongChecksum);
    return false;
  }
}
