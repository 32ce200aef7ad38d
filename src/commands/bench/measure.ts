// The harness: warms up every benchmark and checks its output, then samples them all in interleaved rounds.

import { UsageError } from '../../errors.js';
import { plural } from '../../text.js';
import { withTempFolder } from '../solver/temp-files.js';
import { readBenchmark, rivalBenchmark, wholeRunBenchmark } from './benchmarks.js';
import { coreBenchmarks } from './core-benchmarks.js';
import { describeDifference } from './difference.js';
import { digestFiles } from './digest.js';
import { filesOf } from './inputs.js';
import { BenchFailure, type Timing, type WorkloadResult } from './result.js';
import { type Benchmark, commandFlags, type Rival, type Sample, type Workload } from './workload.js';

interface MeasureOptions {
  /** The sample count; by default, as many as time allows. With 0, the warm-up is the only sample. */
  samples?: number;
  signal: AbortSignal;
  onStatus(text: string): void;
}

interface Sampler {
  label: string;
  sample(): Promise<unknown>;
}

const DEFAULT_SAMPLES = { min: 5, max: 15, milliseconds: 20_000 };

/** A benchmark, and its samples so far. */
interface Series extends Sampler {
  benchmark: Benchmark;
  warmUp: Sample;
  samples: Sample[];
  difference?: string;
}

type WarmWorkload = Omit<WorkloadResult, 'timings'> & { series: Series[] };

/** Takes the warm-up sample, whose output stays in `folder`. */
async function startSeries({ name, discardsOutput }: Workload, benchmark: Benchmark, folder: string): Promise<Series> {
  const label = `${name}: ${benchmark.name}`;
  const warmUp = await benchmark.sample(folder);
  const samples: Sample[] = [];
  async function sample(): Promise<void> {
    const next = await withTempFolder((fresh) => benchmark.sample(fresh, discardsOutput));
    if (!discardsOutput && next.digest !== warmUp.digest)
      throw new BenchFailure(`${label} gave different results from one sample to the next`);
    samples.push(next);
  }
  return { label, benchmark, warmUp, samples, sample };
}

function toTiming({ benchmark: { name, kind, threads }, warmUp, samples, difference }: Series): Timing {
  const { boards, bytes, digest } = warmUp;
  const counted = samples.length ? samples : [warmUp];
  const seconds = counted.map((sample) => sample.seconds);
  const peak_rss_bytes = kind === 'run' ? counted.map((sample) => sample.peakBytes as number) : undefined;
  return { name, kind, threads, boards, bytes, digest, seconds, peak_rss_bytes, difference };
}

/** Compares the rival's output with that of `ours`, which must still be on disk. */
function warmUpRival(workload: Workload, rival: Rival, ours: Sample, signal: AbortSignal): Promise<Series> {
  return withTempFolder(async (folder) => {
    const series = await startSeries(workload, rivalBenchmark(rival, ours, signal), folder);
    if (rival.isUnchecked || series.warmUp.digest === ours.digest) return series;
    const files = { ours: ours.outputPath as string, theirs: series.warmUp.outputPath as string };
    series.difference = await describeDifference(workload, rival, files, signal);
    return series;
  });
}

async function warmUp(workload: Workload, signal: AbortSignal): Promise<WarmWorkload> {
  const { name, flags, threads, rivals = [] } = workload;
  const files = await filesOf([workload.input], flags);
  const paths = files.map(({ path }) => path);
  const digest = await digestFiles(paths, signal);
  const [firstRun, ...otherRuns] = threads.map((count) => wholeRunBenchmark(workload, count, signal));

  const [reference, ...rivalSeries] = await withTempFolder(async (folder) => {
    const series: [Series, ...Series[]] = [await startSeries(workload, firstRun as Benchmark, folder)];
    if (!series[0].warmUp.boards) throw new UsageError(`${name}: it holds no boards to time`);
    for (const rival of rivals) series.push(await warmUpRival(workload, rival, series[0].warmUp, signal));
    return series;
  });
  const series = [reference];
  for (const benchmark of otherRuns) {
    const run = await withTempFolder((folder) => startSeries(workload, benchmark, folder));
    if (run.warmUp.digest !== reference.warmUp.digest)
      throw new BenchFailure(`${run.label} gave other results than ${reference.label}`);
    series.push(run);
  }
  series.push(...rivalSeries);

  const { boards, bytes, rejected } = reference.warmUp;
  const notes = rejected ? [`skipped ${plural(rejected, 'bad record')}`] : [];
  if (!workload.onlyWholeRuns) {
    const core = await coreBenchmarks(files, flags, signal);
    notes.push(...core.notes);
    for (const benchmark of [...core.benchmarks, readBenchmark(paths, reference.warmUp, signal)])
      series.push(await withTempFolder((folder) => startSeries(workload, benchmark, folder)));
  }
  return { name, flags: commandFlags(flags), input: { boards, bytes, digest }, notes, series };
}

/** Samples each once a round, and reverses the order between rounds, so that none always follows the same one. */
export async function sampleInRounds(
  samplers: Sampler[],
  wantsRound: (round: number) => boolean,
  { signal, onStatus }: MeasureOptions,
): Promise<void> {
  for (let round = 1; wantsRound(round); round++) {
    for (const sampler of round % 2 ? samplers : samplers.toReversed()) {
      signal.throwIfAborted();
      onStatus(`Sample ${round} of ${sampler.label}`);
      await sampler.sample();
    }
  }
}

export async function measure(workloads: Workload[], options: MeasureOptions): Promise<WorkloadResult[]> {
  const { samples, signal, onStatus } = options;
  const deadline = performance.now() + DEFAULT_SAMPLES.milliseconds;
  const wantsRound = (round: number): boolean =>
    round <= (samples ?? (performance.now() < deadline ? DEFAULT_SAMPLES.max : DEFAULT_SAMPLES.min));

  const warmed = [];
  for (const workload of workloads) {
    onStatus(`Warming up ${workload.name}`);
    warmed.push(await warmUp(workload, signal));
  }
  const allSeries = warmed.flatMap(({ series }) => series);
  await sampleInRounds(allSeries, wantsRound, options);
  return warmed.map(({ series, ...rest }) => ({ ...rest, timings: series.map(toTiming) }));
}
