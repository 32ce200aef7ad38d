import { loadCompressor } from '#platform';
import type { Compress } from '../codecs/compress.js';
import type { Core } from '../engine/core.js';
import { loadText } from '../input/prescan.js';
import type { TextBody } from '../io/body.js';
import type { ChunkPart, ChunkTask } from './chunk-task.js';

/** Each part's output is valid until the next part is asked for. */
export async function* solveText(core: Core, task: ChunkTask, body: TextBody): AsyncIterable<ChunkPart> {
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
  for (const outcome of core.process({ isLast, firstIndex, rowFilter })) {
    const kernel = lap();
    const { output, planes, ...counts } = outcome;
    const outputs = (files.length ? files.map(({ hasPlanes }) => (hasPlanes ? planes : output)) : [output]).map(
      (bytes, index) => (bytes.length && compressors[index]?.(bytes)) || bytes,
    );
    const seconds = { read, kernel, write: lap() };
    yield { ...counts, outputs, seconds, sums: wantsSums ? core.takeSums() : undefined };
    read = 0;
    lap();
  }
}
