// Unpacks the frames of a zstd file side by side, and gives their text in order.

import { type FileBody, sliceBody } from '../io/body.js';
import { PAGE_BYTES, releasePage } from '../io/pages.js';
import { type DecompressedStep, decompressFrames, PAGES_PER_STEP } from './zstd.js';
import { FrameFinder } from './zstd-frames.js';

export interface LaneOptions {
  /** How many runs of frames may be in hand at once, for the time being. */
  mostLanes(): number;
  /** Small frames go to a thread together, until they take this much of the file. */
  leastRunBytes: number;
}

/** A lane that is waiting for its turn stops at this much text, so that a frame of any size fits. pzstd -19 makes such. */
const MAX_PREFETCH_BYTES = 32 << 20;
const MAX_SEGMENT_BYTES = 64 << 20;
const MAX_PREFETCH_STEPS = MAX_PREFETCH_BYTES / (PAGES_PER_STEP * PAGE_BYTES);

/** One run of frames. A generator takes its requests in turn, so asking ahead keeps the thread at work. */
class SegmentReader {
  readonly #steps: AsyncGenerator<DecompressedStep, void>;
  readonly #pending: Promise<IteratorResult<DecompressedStep, void>>[] = [];

  constructor(file: FileBody, start: number, end: number, prefetchSteps: number) {
    this.#steps = decompressFrames(file.name, [sliceBody(file, start, end)], start);
    while (this.#pending.length < prefetchSteps) this.#prefetch();
  }

  #prefetch(): void {
    const step = this.#steps.next();
    // A failure counts when its turn comes.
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

/** From the frame at `start` to the one at `stop`. Once it has ended or returned, no thread reads the file any more. */
export async function* unpackInLanes(
  file: FileBody,
  start: number,
  stop: number,
  options: LaneOptions,
  signal: AbortSignal,
): AsyncIterable<DecompressedStep> {
  const finder = new FrameFinder(file, signal);
  const readers: SegmentReader[] = [];
  /** The last run takes all the rest when its end is not known, and that must wait for the others. */
  const addReader = async (): Promise<boolean> => {
    const end =
      options.mostLanes() > 1 ? await finder.segmentEnd(start, options.leastRunBytes, MAX_SEGMENT_BYTES) : null;
    if (end === null && readers.length) return false;
    readers.push(new SegmentReader(file, start, Math.min(end ?? stop, stop), readers.length ? MAX_PREFETCH_STEPS : 1));
    start = end ?? stop;
    return true;
  };
  let hasBegun = false;
  try {
    // Detection needs only the first step, so the other lanes wait for the second to be asked for.
    for (let concurrency = 1; readers.length || start < stop; ) {
      while (readers.length < concurrency && start < stop) if (!(await addReader())) concurrency = 1;
      const step = await readers[0]?.next();
      if (step) yield step;
      else await readers.shift()?.close();
      signal.throwIfAborted();
      if (!step || !hasBegun) concurrency = options.mostLanes();
      hasBegun = true;
    }
  } finally {
    await Promise.all(readers.map((reader) => reader.close()));
  }
}
