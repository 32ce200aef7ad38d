// What a benchmark finds: the JSON that docs/bench.md describes.

import { readFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { UsageError } from '../../errors.js';
import { ioFailure } from '../../io/failure.js';
import { programVersion } from '../../paths.js';
import { usableCores } from '../../platform/cores.js';
import { type Estimate, estimate, median, ratio, scaled } from './statistics.js';

const SCHEMA = 1;

/** `parse`, `solve` and `core` are the core alone, run up to the end of parsing, solving and formatting. */
export type TimingKind = 'run' | 'rival' | 'parse' | 'solve' | 'core' | 'read';

export interface Timing {
  name: string;
  kind: TimingKind;
  threads?: number;
  /** What one sample covers, which can be less than the workload's input. */
  boards: number;
  bytes: number;
  /** Of the results; null when the work has none. */
  digest: string | null;
  seconds: number[];
  peak_rss_bytes?: number[];
  /** For a rival whose answers are not ours: the first that differs. */
  difference?: string;
}

export interface WorkloadResult {
  name: string;
  flags: string[];
  input: { boards: number; bytes: number; digest: string };
  timings: Timing[];
  notes: string[];
}

export interface Machine {
  cpu: string;
  cores: number;
  memory_bytes: number;
  platform: string;
  arch: string;
}

export interface BenchResult {
  schema: typeof SCHEMA;
  date: string;
  versions: { attackmap: string; node: string } & Record<string, string>;
  machine: Machine;
  workloads: WorkloadResult[];
}

/** The benchmark ran, but results differed or a contender failed. */
export class BenchFailure extends Error {}

export function createResult(workloads: WorkloadResult[]): BenchResult {
  const { platform, arch, versions } = process;
  const cpu = cpus()[0]?.model.trim() ?? 'unknown';
  return {
    schema: SCHEMA,
    date: new Date().toISOString(),
    versions: { attackmap: programVersion(), node: versions.node, v8: versions.v8 },
    machine: { cpu, cores: usableCores(), memory_bytes: totalmem(), platform, arch },
    workloads,
  };
}

export function timingOf({ timings }: WorkloadResult, kind: TimingKind): Timing | undefined {
  return timings.find((timing) => timing.kind === kind);
}

export const boardsPerSecond = ({ boards, seconds }: Timing): number => boards / median(seconds);

/** How many times as many boards a second `fast` does as `slow`. */
export function speedRatio(fast: Timing, slow: Timing): Estimate {
  return scaled(ratio(estimate(slow.seconds), estimate(fast.seconds)), fast.boards / slow.boards);
}

/** Each stage's share of the core's time. Noise can put a stage below the one before it; it then has no share. */
export function stageShares(workload: WorkloadResult): { parse: number; solve: number; format: number } | undefined {
  const [parsed, solved, formatted] = (['parse', 'solve', 'core'] as const).map((kind) => timingOf(workload, kind));
  if (!parsed || !solved || !formatted) return undefined;
  const total = median(formatted.seconds);
  const upToSolve = Math.min(median(solved.seconds) / total, 1);
  const parse = Math.min(median(parsed.seconds) / total, upToSolve);
  return { parse, solve: upToSolve - parse, format: 1 - upToSolve };
}

const isPositive = (value: unknown): boolean => typeof value === 'number' && value > 0;

function isListOf<Item>(list: Item[] | undefined, isSound: (item: Item | null) => boolean): boolean {
  return Array.isArray(list) && list.every(isSound);
}

function isSoundTiming(timing: Partial<Timing> | null): boolean {
  return typeof timing?.name === 'string' && isPositive(timing.boards) && isListOf(timing.seconds, isPositive);
}

function isSoundWorkload(workload: Partial<WorkloadResult> | null): boolean {
  return (
    typeof workload?.name === 'string' &&
    typeof workload.input?.digest === 'string' &&
    Array.isArray(workload.flags) &&
    isListOf(workload.timings, isSoundTiming)
  );
}

export function readResult(path: string): BenchResult {
  const refuse = (cause: string): UsageError =>
    new UsageError(`${path}: ${cause}; --compare takes a file that attackmap bench --json wrote`);
  let result: Partial<BenchResult> | null;
  try {
    result = JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    if (error instanceof SyntaxError) throw refuse('it is not JSON');
    throw new UsageError(ioFailure(error, path, 'read').message, 'no-input');
  }
  if (typeof result?.schema === 'number' && result.schema !== SCHEMA)
    throw refuse(`its schema is ${result.schema}, but this version reads only ${SCHEMA}`);
  if (result?.schema !== SCHEMA || !result.machine || !result.versions || !isListOf(result.workloads, isSoundWorkload))
    throw refuse('it is not a benchmark result');
  return result as BenchResult;
}
