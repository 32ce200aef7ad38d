import { loadCompressor } from '#platform';
import type { Compress } from '../codecs/compress.js';
import type { Core } from '../engine/core.js';
import { loadText } from '../input/prescan.js';
import type { TextBody } from '../io/body.js';
import { pauseFor } from '../io/pause.js';
import type { ChunkPart, ChunkTask } from './chunk-task.js';

/** On the main thread a task has the run's signal, which a long search must stop for. */
export type StoppableTask = ChunkTask & { signal?: AbortSignal };

/** Each part's output is valid until the next part is asked for. */
export async function* solveText(core: Core, task: StoppableTask, body: TextBody): AsyncIterable<ChunkPart> {
  const { plan, isLast, firstIndex, wantsSums, rowFilter, outputs: files = [] } = task;
  const compressors: (Compress | null)[] = [];
  for (const { compression } of files)
    compressors.push(compression && (await (await loadCompressor()).compressorFor(compression)));
  let lapStart = performance.now();
  const lap = (): number => {
    const started = lapStart;
    lapStart = performance.now();
    return (lapStart - started) / 1000;
  };
  loadText(core, plan, body);
  let read = lap();
  const pause = pauseFor(task.signal);
  for (const outcome of core.processWithPauses({ isLast, firstIndex, rowFilter })) {
    if (!outcome) {
      await pause();
      continue;
    }
    const kernel = lap();
    const { output, planes, ...counts } = outcome;
    const outputs = (files.length ? files.map(({ hasPlanes }) => (hasPlanes ? planes : output)) : [output]).map(
      (bytes, index) => (bytes.length && compressors[index]?.(bytes)) || bytes,
    );
    const seconds = { read, kernel, write: lap() };
    yield { outputs, seconds, sums: wantsSums ? core.takeSums() : undefined, ...counts };
    read = 0;
    lap();
  }
}
