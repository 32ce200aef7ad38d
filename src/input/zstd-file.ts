// A zstd file of text, which can be read from any of its frames.

import { closeSync } from 'node:fs';
import { yieldAndRelease } from '../codecs/zstd.js';
import { FrameFinder, type FrameOffsets } from '../codecs/zstd-frames.js';
import { decompressParallel, type ParallelZstdOptions } from '../codecs/zstd-parallel.js';
import type { FileBody } from '../io/body.js';
import type { Source } from './sources.js';
import { StreamSource } from './stream-source.js';

export class ZstdFile {
  readonly #file: FileBody;
  readonly #options: ParallelZstdOptions;
  readonly #signal: AbortSignal;
  readonly #finder: FrameFinder;
  readonly #sources: StreamSource[] = [];
  #isOpen = true;

  /** Takes over the descriptor of `file`, which must span the whole file. */
  constructor(file: FileBody, options: ParallelZstdOptions, signal: AbortSignal) {
    this.#file = file;
    this.#options = options;
    this.#signal = signal;
    this.#finder = new FrameFinder(file, signal);
  }

  /** The start of the frame that holds a stored offset. */
  async frameHolding(offset: number): Promise<number> {
    return offset > 0 ? (await this.#finder.frameContaining(offset))[0] : 0;
  }

  /** The start of the first frame whose middle is not before a stored offset. */
  async boundaryFor(offset: number): Promise<number> {
    if (!offset) return 0;
    const [start, end] = await this.#finder.frameContaining(offset);
    return Math.floor((start + end) / 2) >= offset ? start : end;
  }

  /** The text from one frame up to the one that is stored at `stop`. */
  read(first: FrameOffsets = { stored: 0, text: 0 }, stop = this.#file.length): Source {
    const frames = [first];
    const steps = decompressParallel(this.#file, first.stored, stop, this.#options, this.#signal);
    let { stored, text } = first;
    async function* blocks(): AsyncIterable<Uint8Array> {
      for await (const step of steps) {
        if (step.frame) frames.push({ stored: step.frame.stored, text: text + step.frame.text });
        stored = step.stored;
        for (const block of step.blocks) text += block.length;
        yield* yieldAndRelease(step.blocks);
      }
    }
    const source = new StreamSource({ blocks: blocks(), start: first.text, frames, storedBytes: () => stored });
    this.#sources.push(source);
    return source;
  }

  close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    for (const source of this.#sources) source.close();
    void Promise.all(this.#sources.map(({ closed }) => closed)).then(() => closeSync(this.#file.fd));
  }
}
