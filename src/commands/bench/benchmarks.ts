// The benchmarks that cover a whole input: `attackmap run`, a rival program, and a plain read.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { IoError, UsageError } from '../../errors.js';
import type { Summary } from '../../output/summary.js';
import { COMMAND_URL } from '../../paths.js';
import { plural } from '../../text.js';
import { describeExit, type Exit, FD3_FILE, IS_WINDOWS, STDOUT_FILE, timeProcess } from '../solver/child.js';
import { digestFiles, readBlocks } from './digest.js';
import { BenchFailure } from './result.js';
import { type Benchmark, commandFlags, type Rival, type Sample, type Workload } from './workload.js';

type Size = Pick<Sample, 'boards' | 'bytes'>;

export interface Run extends Pick<Workload, 'input' | 'flags' | 'discardsOutput'> {
  threads: number;
  /** The arguments of `node`, ending in the command's script. By default, the script of this build. */
  nodeArgs?: string[];
}

export interface TimedRun {
  seconds: number;
  summary: Summary;
  /** The paths of the rows, and of their labels if there are any. */
  outputs: string[];
}

/** Chooses the error that gives this process the run's exit code. */
function errorOfFailedRun({ status, failure, stderrTail }: Exit): Error {
  if (status === 1) return new BenchFailure(stderrTail);
  if (status === 2) return new UsageError(stderrTail.replace(/^attackmap: |\nSee attackmap --help.*/g, ''));
  return new IoError('worker-failed', `a timed run ${failure}${stderrTail && `: ${stderrTail}`}`);
}

/** Times one `attackmap run` as a child process, which writes its files in `folder`. */
export async function timeRun(run: Run, folder: string, signal: AbortSignal): Promise<TimedRun> {
  const { input, flags, threads, discardsOutput, nodeArgs = [fileURLToPath(COMMAND_URL)] } = run;
  const [output, labels, report] = [flags.output, flags.labels, flags.report].map(
    (name) => name && join(folder, `written-${name}`),
  );
  const summaryFile = join(folder, IS_WINDOWS ? 'summary.json' : FD3_FILE);
  const command = [
    ...[process.execPath, ...nodeArgs, 'run', '--quiet', `--threads=${threads}`],
    // A summary written to a descriptor is not synced, so asking for it costs the run nothing.
    `--summary=${IS_WINDOWS ? summaryFile : '/dev/fd/3'}`,
    ...commandFlags({ ...flags, output, labels, report }),
    ...['--', input],
  ];
  const exit = await timeProcess({ command, discardsOutput }, folder, signal);
  if (exit.failure) throw errorOfFailedRun(exit);
  const outputs = [output ?? join(folder, STDOUT_FILE), ...(labels ? [labels] : [])];
  return { seconds: exit.seconds, summary: JSON.parse(readFileSync(summaryFile, 'utf8')), outputs };
}

/** Resolves to the seconds of one run of the rival, and rejects if it fails. */
export async function timeRival(rival: Rival, folder: string, signal: AbortSignal): Promise<number> {
  const exit = await timeProcess(rival, folder, signal);
  if (exit.failure) throw new BenchFailure(describeExit(rival.name, exit));
  return exit.seconds;
}

export function wholeRunBenchmark({ input, flags }: Workload, threads: number, signal: AbortSignal): Benchmark {
  async function sample(folder: string, discardsOutput?: boolean): Promise<Sample> {
    const { seconds, summary, outputs } = await timeRun({ input, flags, threads, discardsOutput }, folder, signal);
    const { boards, rejected, bytes_in: bytes, peak_rss_bytes: peakBytes } = summary;
    const digest = discardsOutput ? null : await digestFiles(outputs, signal);
    return { seconds, digest, boards, bytes, peakBytes, rejected, outputPath: outputs[0] };
  }
  return { name: `whole run, ${plural(threads, 'thread')}`, kind: 'run', threads, sample };
}

export function rivalBenchmark(rival: Rival, whole: Size, signal: AbortSignal): Benchmark {
  const { boards, bytes } = rival.prefix ?? whole;
  async function sample(folder: string, discardsOutput?: boolean): Promise<Sample> {
    const seconds = await timeRival({ ...rival, discardsOutput }, folder, signal);
    const outputPath = join(folder, STDOUT_FILE);
    const digest = rival.isUnchecked || discardsOutput ? null : await digestFiles([outputPath], signal);
    return { seconds, digest, boards, bytes, outputPath };
  }
  return { name: rival.name, kind: 'rival', sample };
}

export function readBenchmark(paths: string[], { boards, bytes }: Size, signal: AbortSignal): Benchmark {
  async function sample(): Promise<Sample> {
    const started = performance.now();
    await readBlocks(paths, signal, () => {});
    return { seconds: (performance.now() - started) / 1000, digest: null, boards, bytes };
  }
  return { name: 'only reading', kind: 'read', sample };
}
