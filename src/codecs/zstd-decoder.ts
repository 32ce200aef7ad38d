// libzstd's streaming decoder, from the zstddec package. It is called directly, as zstddec's loop spins on errors.

import { ZSTDDecoder } from 'zstddec/stream';
import { FRAME_MISSING, isSizeHint, SKIPPABLE_HEADER_BYTES } from './zstd-frames.js';

/** The size of the decoder's input buffer, and of its output buffer. */
const STEP_BYTES = 1 << 20;

interface LibZstd {
  memory: WebAssembly.Memory;
  malloc(bytes: number): number;
  ZSTD_createDCtx(): number;
  ZSTD_freeDCtx(context: number): number;
  ZSTD_decompressStream(context: number, output: number, input: number): number;
}

export interface ZstdStep {
  consumed: number;
  /** Valid until the next step. */
  output: Uint8Array;
  /** Whether the input so far ends with a whole frame, which is not the size hint for another. */
  isAtFrameEnd: boolean;
  /** The offsets in this step's input and output at which the last complete frame ended. */
  frameEnd: { consumed: number; produced: number } | undefined;
  /** libzstd's error number, or 0. */
  error: number;
}

export class ZstdDecoder {
  readonly #lib: LibZstd;
  readonly #input: number;
  readonly #output: number;
  /** A `ZSTD_inBuffer` and a `ZSTD_outBuffer`: each an address, a size and a position. */
  readonly #cursors: number;
  /** The start of the current frame, and how many of its bytes have been consumed. */
  readonly #head = Buffer.alloc(SKIPPABLE_HEADER_BYTES);
  #frameBytes = 0;
  #context = 0;
  #isAtFrameEnd = true;
  /** libzstd skips pzstd's size hints, so it would take a file that is cut off after one for whole. */
  #isAfterSizeHint = false;

  constructor(lib: LibZstd) {
    this.#lib = lib;
    this.#input = lib.malloc(STEP_BYTES);
    this.#output = lib.malloc(STEP_BYTES);
    this.#cursors = lib.malloc(24);
    this.reset();
  }

  reset(): void {
    this.#lib.ZSTD_freeDCtx(this.#context);
    this.#context = this.#lib.ZSTD_createDCtx();
    this.#frameBytes = 0;
    this.#isAtFrameEnd = true;
    this.#isAfterSizeHint = false;
  }

  /** Decodes until the input or the output is exhausted, at most 1 MiB of each. Call it again while it gives output. */
  step(bytes: Uint8Array, maxOutput: number): ZstdStep {
    const capacity = Math.min(maxOutput, STEP_BYTES);
    const lib = this.#lib;
    const length = Math.min(bytes.length, STEP_BYTES);
    const cursors = (): Uint32Array => new Uint32Array(lib.memory.buffer, this.#cursors, 6);
    new Uint8Array(lib.memory.buffer).set(bytes.subarray(0, length), this.#input);
    cursors().set([this.#input, length, 0, this.#output, capacity, 0]);
    let [consumed, produced, result] = [0, 0, 0];
    let frameEnd: ZstdStep['frameEnd'];
    while (result >= 0 && produced < capacity && (consumed < length || !this.#isAtFrameEnd)) {
      result = lib.ZSTD_decompressStream(this.#context, this.#cursors + 12, this.#cursors);
      this.#isAtFrameEnd = result === 0;
      const start = consumed;
      [, , consumed = 0, , , produced = 0] = cursors();
      const headRoom = this.#head.subarray(this.#frameBytes);
      headRoom.set(bytes.subarray(start, Math.min(consumed, start + headRoom.length)));
      this.#frameBytes += consumed - start;
      if (this.#isAtFrameEnd) {
        const isHint = isSizeHint(this.#head);
        if (isHint && this.#isAfterSizeHint) result = -FRAME_MISSING;
        if (!isHint) frameEnd = { consumed, produced };
        this.#isAfterSizeHint = isHint;
        this.#frameBytes = 0;
      }
      if (consumed === length) break;
    }
    const output = new Uint8Array(lib.memory.buffer, this.#output, produced);
    const isAtFrameEnd = this.#isAtFrameEnd && !this.#isAfterSizeHint;
    return { consumed, output, isAtFrameEnd, frameEnd, error: Math.max(-result, 0) };
  }
}

let library: Promise<LibZstd> | undefined;

/** Returns a factory of decoders, which all share this thread's one instance of libzstd. */
export async function loadZstd(): Promise<() => ZstdDecoder> {
  library ??= new Promise((resolve, reject) => {
    const loader = new ZSTDDecoder();
    const initialise = loader._init;
    loader._init = (source) => {
      initialise(source);
      resolve(source.instance.exports as unknown as LibZstd);
    };
    loader.init().catch(reject);
  });
  const lib = await library;
  return () => new ZstdDecoder(lib);
}
