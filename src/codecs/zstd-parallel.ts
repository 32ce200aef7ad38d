// Decompresses a zstd file in parallel, a segment of consecutive frames to a thread, and yields the text in order.

import { type FileBody, sliceBody } from '../io/body.js';
import { PAGE_BYTES, releasePage } from '../io/shared-pages.js';
import { type DecompressedStep, decompressFrames, PAGES_PER_STEP } from './zstd.js';
import { FrameFinder } from './zstd-frames.js';

export interface ParallelZstdOptions {
  /** How many segments may be in progress at once. The answer can change during a run. */
  maxConcurrency(): number;
  /** Small frames are joined into one segment until it has this many compressed bytes. */
  minSegmentBytes: number;
}

/**
 * A segment that awaits its turn pauses at this much text, so a frame of any size fits. It is pzstd -19's frame size.
 */
const MAX_PREFETCH_BYTES = 32 << 20;
const MAX_SEGMENT_BYTES = 64 << 20;
const MAX_PREFETCH_STEPS = MAX_PREFETCH_BYTES / (PAGES_PER_STEP * PAGE_BYTES);

/** Reads one segment. An async generator queues calls to `next`, so calling ahead keeps the thread busy. */
class SegmentReader {
  readonly #steps: AsyncGenerator<DecompressedStep, void>;
  readonly #pending: Promise<IteratorResult<DecompressedStep, void>>[] = [];

  constructor(file: FileBody, start: number, end: number, prefetchSteps: number) {
    this.#steps = decompressFrames(file.name, [sliceBody(file, start, end)], start);
    while (this.#pending.length < prefetchSteps) this.#prefetch();
  }

  #prefetch(): void {
    const step = this.#steps.next();
    // A failure is thrown later, when the step is awaited.
    step.catch(() => {});
    this.#pending.push(step);
  }

  async next(): Promise<DecompressedStep | undefined> {
    if (this.#pending.length < 2) this.#prefetch();
    return (await this.#pending.shift())?.value ?? undefined;
  }

  async close(): Promise<void> {
    for (const step of await Promise.allSettled(this.#pending.splice(0)))
      if (step.status === 'fulfilled') step.value.value?.blocks.forEach(releasePage);
    await this.#steps.return();
  }
}

/** Decompresses the frames from `start` to `stop`. Once it has ended or returned, no thread still reads the file. */
export async function* decompressParallel(
  file: FileBody,
  start: number,
  stop: number,
  options: ParallelZstdOptions,
  signal: AbortSignal,
): AsyncIterable<DecompressedStep> {
  const finder = new FrameFinder(file, signal);
  const readers: SegmentReader[] = [];
  /** A segment with no known end takes the rest of the file, and so must wait until the others are done. */
  const addReader = async (): Promise<boolean> => {
    const end =
      options.maxConcurrency() > 1 ? await finder.segmentEnd(start, options.minSegmentBytes, MAX_SEGMENT_BYTES) : null;
    if (end === null && readers.length) return false;
    readers.push(new SegmentReader(file, start, Math.min(end ?? stop, stop), readers.length ? MAX_PREFETCH_STEPS : 1));
    start = end ?? stop;
    return true;
  };
  let hasBegun = false;
  try {
    // Format detection needs only the first step, so no other thread starts until the second is asked for.
    for (let concurrency = 1; readers.length || start < stop; ) {
      while (readers.length < concurrency && start < stop) if (!(await addReader())) concurrency = 1;
      const step = await readers[0]?.next();
      if (step) yield step;
      else await readers.shift()?.close();
      signal.throwIfAborted();
      if (!step || !hasBegun) concurrency = options.maxConcurrency();
      hasBegun = true;
    }
  } finally {
    await Promise.all(readers.map((reader) => reader.close()));
  }
}
