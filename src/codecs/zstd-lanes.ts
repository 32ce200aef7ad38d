// Unpacks the frames of a zstd file side by side, and gives their text in order.

import { type FileBody, sliceBody } from '../io/body.js';
import { PAGE_BYTES, releasePage } from '../io/pages.js';
import { PAGES_PER_STEP, type Unpacked, unpack } from './zstd.js';
import { FrameFinder } from './zstd-frames.js';

export interface LaneOptions {
  /** How many runs of frames may be in hand at once, for the time being. */
  mostLanes(): number;
  /** Small frames go to a thread together, until they take this much of the file. */
  leastRunBytes: number;
}

/** A lane that is waiting for its turn stops at this much text, so that a frame of any size fits. pzstd -19 makes such. */
const MOST_AHEAD_BYTES = 32 << 20;
const MOST_RUN_BYTES = 64 << 20;
const MOST_STEPS_AHEAD = MOST_AHEAD_BYTES / (PAGES_PER_STEP * PAGE_BYTES);

/** One run of frames. A generator takes its requests in turn, so asking ahead keeps the thread at work. */
class Lane {
  readonly #steps: AsyncGenerator<Unpacked, void>;
  readonly #asked: Promise<IteratorResult<Unpacked, void>>[] = [];

  constructor(file: FileBody, start: number, end: number, stepsAhead: number) {
    this.#steps = unpack(file.name, [sliceBody(file, start, end)], start);
    while (this.#asked.length < stepsAhead) this.#ask();
  }

  #ask(): void {
    const step = this.#steps.next();
    // A failure counts when its turn comes.
    step.catch(() => {});
    this.#asked.push(step);
  }

  async next(): Promise<Unpacked | undefined> {
    if (this.#asked.length < 2) this.#ask();
    return (await this.#asked.shift())?.value ?? undefined;
  }

  async close(): Promise<void> {
    for (const step of await Promise.allSettled(this.#asked.splice(0)))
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
): AsyncIterable<Unpacked> {
  const finder = new FrameFinder(file, signal);
  const lanes: Lane[] = [];
  /** The last run takes all the rest when its end is not known, and that must wait for the others. */
  const addLane = async (): Promise<boolean> => {
    const end = options.mostLanes() > 1 ? await finder.runEnd(start, options.leastRunBytes, MOST_RUN_BYTES) : null;
    if (end === null && lanes.length) return false;
    lanes.push(new Lane(file, start, Math.min(end ?? stop, stop), lanes.length ? MOST_STEPS_AHEAD : 1));
    start = end ?? stop;
    return true;
  };
  let hasBegun = false;
  try {
    // Detection needs only the first step, so the other lanes wait for the second to be asked for.
    for (let mostLanes = 1; lanes.length || start < stop; ) {
      while (lanes.length < mostLanes && start < stop) if (!(await addLane())) mostLanes = 1;
      const step = await lanes[0]?.next();
      if (step) yield step;
      else await lanes.shift()?.close();
      signal.throwIfAborted();
      if (!step || !hasBegun) mostLanes = options.mostLanes();
      hasBegun = true;
    }
  } finally {
    await Promise.all(lanes.map((lane) => lane.close()));
  }
}
