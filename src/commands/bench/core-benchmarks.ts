// Times the core alone, in this process, on the start of an input that is already in memory.

import type { Hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { Stage } from '../../../assembly/abi.js';
import { Core } from '../../engine/core.js';
import { coreModule } from '../../engine/module.js';
import { WHOLE } from '../../input/dataset.js';
import type { InputFile } from '../../input/input-file.js';
import { openDataset } from '../../input/open.js';
import { InputOpener } from '../../input/opener.js';
import { copyBody, type TextBody } from '../../io/body.js';
import { OutputPlan } from '../../plan/output-plan.js';
import { sampleSizes } from '../../run/scan.js';
import { finishDigest, startDigest } from './digest.js';
import { type Benchmark, type Sample, settingsOf, type WorkloadFlags } from './workload.js';

const CHUNK_BYTES = 1 << 20;
const MAX_BYTES = 16 << 20;
/** The branch predictor can learn an input that is much smaller than this. */
const MIN_RELIABLE_BYTES = 4 << 20;
const SAMPLE_SECONDS = 0.04;
/** Time for V8 to put its optimised code in place. */
const WARM_UP_SECONDS = 0.15;

const STAGES = [
  { name: 'core, to the end of parsing', kind: 'parse', stage: Stage.Parse },
  { name: 'core, to the end of solving', kind: 'solve', stage: Stage.Solve },
  { name: 'core alone', kind: 'core', stage: Stage.Format },
] as const;

interface LoadedChunk {
  plan: Uint8Array;
  bytes: Buffer;
  isLast: boolean;
}

/** Resolves to no chunks when the core is not given the input as text. */
async function loadChunks(files: InputFile[], flags: WorkloadFlags, signal: AbortSignal): Promise<LoadedChunk[]> {
  const settings = settingsOf(flags);
  const options = { hints: settings.hints, signal };
  const chunks: LoadedChunk[] = [];
  let outputPlan: OutputPlan | undefined;
  let loadedBytes = 0;
  for (const file of files) {
    const dataset = await openDataset(file, options);
    try {
      if (dataset.layout.format === 'parquet') return [];
      if (!dataset.layout.hasRecords) continue;
      outputPlan ??= await OutputPlan.create(dataset, {
        settings,
        sampleSizes: () => sampleSizes(dataset, new InputOpener([], options), signal),
        warn: () => {},
      });
      const plan = outputPlan.prepare(dataset).work.plan;
      for await (const { body, isLast } of dataset.chunks(WHOLE, CHUNK_BYTES)) {
        const bytes = Buffer.allocUnsafe(body.length);
        copyBody(body as TextBody, bytes);
        chunks.push({ plan, bytes, isLast });
        loadedBytes += bytes.length;
        if (loadedBytes >= MAX_BYTES) return chunks;
      }
    } finally {
      dataset.close();
    }
  }
  return chunks;
}

/** One pass over the chunks. The clock runs only while the core does. */
function timePass(core: Core, chunks: LoadedChunk[], stage: Stage, hash?: Hash): Pick<Sample, 'seconds' | 'boards'> {
  let milliseconds = 0;
  let boards = 0;
  for (const { plan, bytes, isLast } of chunks) {
    core.load(plan, bytes);
    let started = performance.now();
    for (const part of core.process({ isLast, stage })) {
      milliseconds += performance.now() - started;
      boards += part.boards;
      hash?.update(part.output).update(part.planes);
      started = performance.now();
    }
  }
  return { seconds: milliseconds / 1000, boards };
}

/** The mean time of a pass, over as many as fill `minSeconds`. */
async function timePasses(
  core: Core,
  chunks: LoadedChunk[],
  stage: Stage,
  minSeconds: number,
): Promise<Omit<Sample, 'bytes'>> {
  await setImmediate();
  const end = performance.now() + minSeconds * 1000;
  const hash = startDigest();
  let { seconds, boards } = timePass(core, chunks, stage, hash);
  let passes = 1;
  for (; performance.now() < end; passes++) seconds += timePass(core, chunks, stage).seconds;
  return { seconds: seconds / passes, boards, digest: stage === Stage.Format ? finishDigest(hash) : null };
}

export async function coreBenchmarks(
  files: InputFile[],
  flags: WorkloadFlags,
  signal: AbortSignal,
): Promise<{ benchmarks: Benchmark[]; notes: string[] }> {
  if (flags.unique || flags.limit !== undefined)
    return { benchmarks: [], notes: ['the core is not timed alone, since the host decides on --unique and --limit'] };
  const chunks = await loadChunks(files, flags, signal);
  if (!chunks.length) return { benchmarks: [], notes: ['the core is timed alone only on text inputs'] };
  const bytes = chunks.reduce((sum, chunk) => sum + chunk.bytes.length, 0);
  const core = new Core(coreModule());
  await timePasses(core, chunks, Stage.Format, WARM_UP_SECONDS);

  const benchmarks = STAGES.map(({ name, kind, stage }): Benchmark => {
    const sample = async (): Promise<Sample> => ({ ...(await timePasses(core, chunks, stage, SAMPLE_SECONDS)), bytes });
    return { name, kind, sample };
  });
  const caveat = "so small an input flatters the core, and the whole run is mostly Node's start-up";
  return { benchmarks, notes: bytes < MIN_RELIABLE_BYTES ? [caveat] : [] };
}
