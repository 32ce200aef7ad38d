// The trials that take in a whole input: our command, a rival's, and only reading the bytes.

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

/** Keeps the meaning of the run's exit code. */
function errorOfFailedRun({ status, failure, complaint }: Exit): Error {
  if (status === 1) return new BenchFailure(complaint);
  if (status === 2) return new UsageError(complaint.replace(/^attackmap: |\nSee attackmap --help.*/g, ''));
  return new IoError('worker-failed', `a timed run ${failure}${complaint && `: ${complaint}`}`);
}

export function wholeRunBenchmark({ input, flags }: Workload, threads: number, signal: AbortSignal): Benchmark {
  async function take(folder: string, discardsOutput = false): Promise<Sample> {
    const [output, labels, report] = [flags.output, flags.labels, flags.report].map(
      (name) => name && join(folder, `written-${name}`),
    );
    const summaryFile = join(folder, FD3_FILE);
    const command = [
      ...[process.execPath, fileURLToPath(COMMAND_URL), 'run', '--quiet', `--threads=${threads}`],
      // A summary written to a descriptor is not synced, so asking for it costs the run nothing.
      `--summary=${IS_WINDOWS ? `${summaryFile}.json` : '/dev/fd/3'}`,
      ...commandFlags({ ...flags, output, labels, report }),
      ...['--', input],
    ];
    const exit = await timeProcess({ command, discardsOutput }, folder, signal);
    if (exit.failure) throw errorOfFailedRun(exit);
    const summary: Summary = JSON.parse(readFileSync(IS_WINDOWS ? `${summaryFile}.json` : summaryFile, 'utf8'));
    const results = output ?? join(folder, STDOUT_FILE);
    const { boards, rejected, bytes_in: bytes, peak_rss_bytes: peakBytes } = summary;
    const digest = discardsOutput ? null : await digestFiles(labels ? [results, labels] : [results], signal);
    return { seconds: exit.seconds, digest, boards, bytes, peakBytes, rejected, outputPath: results };
  }
  return { name: `whole run, ${plural(threads, 'thread')}`, kind: 'run', threads, sample: take };
}

export function rivalBenchmark(rival: Rival, whole: Size, signal: AbortSignal): Benchmark {
  const { boards, bytes } = rival.prefix ?? whole;
  async function take(folder: string, discardsOutput = false): Promise<Sample> {
    const exit = await timeProcess({ ...rival, discardsOutput }, folder, signal);
    if (exit.failure) throw new BenchFailure(describeExit(rival.name, exit));
    const results = join(folder, STDOUT_FILE);
    return {
      seconds: exit.seconds,
      digest: rival.isUnchecked || discardsOutput ? null : await digestFiles([results], signal),
      boards,
      bytes,
      outputPath: results,
    };
  }
  return { name: rival.name, kind: 'rival', sample: take };
}

export function readBenchmark(paths: string[], { boards, bytes }: Size, signal: AbortSignal): Benchmark {
  async function take(): Promise<Sample> {
    const started = performance.now();
    await readBlocks(paths, signal, () => {});
    return { seconds: (performance.now() - started) / 1000, digest: null, boards, bytes };
  }
  return { name: 'only reading', kind: 'read', sample: take };
}
