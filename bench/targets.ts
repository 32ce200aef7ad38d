// The figures that the project sets targets for, and their table.
import { formatNumber } from '../dist/src/commands/bench/format.js';
import { BenchFailure, speedRatio, type Timing, type WorkloadResult } from '../dist/src/commands/bench/result.js';
import type { Estimate } from '../dist/src/commands/bench/statistics.js';
import { alignColumns } from '../dist/src/commands/bench/table.js';

/** An element of `targets` in the JSON file. */
export interface Target {
  name: string;
  value: number;
  spread?: number;
  unit: string;
  least?: number;
  most?: number;
  met?: boolean;
}

type Bounds = { min?: number; max?: number };

export const runOf = ({ timings }: WorkloadResult, threads: number): Timing =>
  timings.find((timing) => timing.threads === threads) as Timing;

export const rivalOf = ({ timings }: WorkloadResult, name: string): Timing =>
  timings.find((timing) => timing.name === name) as Timing;

/** The peak memory of the workload's run on two threads. */
export const peakMegabytes = (workload: WorkloadResult): number =>
  Math.max(...(runOf(workload, 2).peak_rss_bytes ?? [])) / 1e6;

/** A figure without `min` or `max` is only reported. */
export function target(name: string, measured: Estimate | number, unit: string, { min, max }: Bounds = {}): Target {
  const { value, spread } = typeof measured === 'number' ? { value: measured, spread: undefined } : measured;
  const met = (min ?? max) === undefined ? undefined : value >= (min ?? -Infinity) && value <= (max ?? Infinity);
  return { name, value, spread, unit, least: min, most: max, met };
}

/** One thread's speed against a rival's. A rival whose answers differ gets no ratio, and fails the benchmark. */
export function againstRival(workload: WorkloadResult, rival: Timing, min?: number): Target[] {
  if (rival.difference) return [];
  return [target(`${workload.name}: against ${rival.name}`, speedRatio(runOf(workload, 1), rival), '×', { min })];
}

export function requireSameResults(first: WorkloadResult, second: WorkloadResult): void {
  if (first.timings[0]?.digest !== second.timings[0]?.digest)
    throw new BenchFailure(`${first.name} and ${second.name} gave different results`);
}

function targetRow({ name, value, spread, unit, least, most, met }: Target): string[] {
  const margin = spread ? `± ${spread < 10 ? spread.toFixed(2) : formatNumber(spread)}` : '';
  const row = [name, `${formatNumber(value)}${unit}`, margin];
  if (met === undefined) return row;
  return [...row, least === undefined ? `≤ ${most}${unit}` : `≥ ${least}${unit}`, met ? 'met' : 'MISSED'];
}

export function renderTargets(targets: Target[]): string {
  return ['Targets', ...alignColumns([['', 'measured', 'spread', 'target'], ...targets.map(targetRow)])].join('\n');
}
