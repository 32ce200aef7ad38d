import { compressorFor } from '../codecs/compress.js';
import type { Core } from '../engine/core.js';
import { loadText } from '../input/prescan.js';
import type { TextBody } from '../io/body.js';
import type { ChunkTask, Part } from './chunk-task.js';

/** Each part's output is good until the next part is asked for. */
export async function* solveText(core: Core, task: ChunkTask, body: TextBody): AsyncIterable<Part> {
  const { plan, isLast, firstIndex, wantsSums, sift } = task;
  const compress = await compressorFor(task.compression);
  let lapStart = performance.now();
  const lap = (): number => {
    const started = lapStart;
    lapStart = performance.now();
    return (lapStart - started) / 1000;
  };
  loadText(core, plan, body);
  let read = lap();
  for (const outcome of core.process({ isLast, firstIndex, sift })) {
    const kernel = lap();
    const output = outcome.output.length ? compress(outcome.output) : outcome.output;
    const seconds = { read, kernel, write: lap() };
    yield Object.assign(outcome, { output, seconds, sums: wantsSums ? core.takeSums() : undefined });
    read = 0;
    lap();
  }
}
