// A benchmark's result, in the JSON format that docs/reference/stored-formats.md describes.

import { readFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import * as v from 'valibot';
import { VERSION } from '../../engine/binary.js';
import { UsageError } from '../../errors.js';
import { wrapIoError } from '../../io/errors.js';
import { usableCores } from '../../platform/cores.js';
import { type Estimate, estimate, median, ratio, scaled } from './statistics.js';

const SCHEMA = 1;

/** `parse`, `solve` and `core` are the core alone, run up to the end of parsing, solving and formatting. */
type TimingKind = 'run' | 'rival' | 'parse' | 'solve' | 'core' | 'read';

const PositiveSchema = v.pipe(v.number(), v.gtValue(0));

const TimingSchema = v.object({
  name: v.string(),
  /** Any kind is accepted, since a newer version may add one without changing `schema`. */
  kind: v.custom<TimingKind>((kind) => typeof kind === 'string'),
  threads: v.optional(v.number()),
  /** The boards and bytes of one sample, which can be less than the workload's input. */
  boards: PositiveSchema,
  bytes: v.number(),
  /** The output's digest, or null when there is no output. */
  digest: v.nullable(v.string()),
  seconds: v.array(PositiveSchema),
  peak_rss_bytes: v.optional(v.array(v.number())),
  /** A description of a rival's first wrong answer. */
  difference: v.optional(v.string()),
});

const WorkloadResultSchema = v.object({
  name: v.string(),
  flags: v.array(v.string()),
  input: v.object({ boards: v.number(), bytes: v.number(), digest: v.string() }),
  timings: v.array(TimingSchema),
  notes: v.array(v.string()),
});

const BenchResultSchema = v.object({
  schema: v.literal(SCHEMA),
  date: v.string(),
  versions: v.objectWithRest({ attackmap: v.string(), node: v.string() }, v.string()),
  machine: v.object({
    cpu: v.string(),
    cores: v.number(),
    memory_bytes: v.number(),
    platform: v.string(),
    arch: v.string(),
  }),
  workloads: v.array(WorkloadResultSchema),
});

export type Timing = v.InferOutput<typeof TimingSchema>;
export type WorkloadResult = v.InferOutput<typeof WorkloadResultSchema>;
export type BenchResult = v.InferOutput<typeof BenchResultSchema>;

/** The benchmark ran, but outputs differed or a timed program failed. */
export class BenchFailure extends Error {}

export function createResult(workloads: WorkloadResult[]): BenchResult {
  const { platform, arch, versions } = process;
  const cpu = cpus()[0]?.model.trim() ?? 'unknown';
  return {
    schema: SCHEMA,
    date: new Date().toISOString(),
    versions: { attackmap: VERSION, node: versions.node, v8: versions.v8 },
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

export function readResult(path: string): BenchResult {
  const refuse = (cause: string): UsageError =>
    new UsageError(`${path}: ${cause}; --compare takes a file that attackmap bench --json wrote`);
  let result: unknown;
  try {
    result = JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    if (error instanceof SyntaxError) throw refuse('it is not JSON');
    throw new UsageError(wrapIoError(error, path, 'read').message, 'no-input');
  }
  if (v.is(BenchResultSchema, result)) return result;
  if (v.is(v.object({ schema: v.number() }), result) && result.schema !== SCHEMA)
    throw refuse(`its schema is ${result.schema}, but this version reads only ${SCHEMA}`);
  throw refuse('it is not a benchmark result');
}
