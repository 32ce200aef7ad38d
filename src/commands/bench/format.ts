// The number formats and captions that the table and the chart share.

import { formatCount, plural } from '../../text.js';
import { type BenchResult, stageShares, type Timing, type WorkloadResult } from './result.js';

/** Formats to three significant digits, without an exponent. */
export function formatNumber(value: number): string {
  return Math.abs(value) >= 99.95 ? formatCount(Math.round(value)) : value.toPrecision(3);
}

export function abbreviate(count: number): string {
  if (count >= 999_500) return `${formatNumber(count / 1e6)} M`;
  return count >= 999.5 ? `${formatNumber(count / 1e3)} k` : formatNumber(count);
}

export function formatSeconds(seconds: number): string {
  if (seconds >= 0.9995) return `${formatNumber(seconds)} s`;
  return seconds >= 0.0009995 ? `${formatNumber(seconds * 1e3)} ms` : `${formatNumber(seconds * 1e6)} µs`;
}

export function describeEnvironment({ versions, machine }: BenchResult): string {
  return `attackmap ${versions.attackmap}, Node ${versions.node}, ${machine.cpu}, ${plural(machine.cores, 'core')}`;
}

export function describeInput({ input }: WorkloadResult): string {
  const size = input.bytes < 1e4 ? plural(input.bytes, 'byte') : `${formatNumber(input.bytes / 1e6)} MB`;
  return `${plural(input.boards, 'board')}, ${size}`;
}

export function describeStages(workload: WorkloadResult): string {
  const shares = Object.entries(stageShares(workload) ?? {});
  return shares.map(([stage, share]) => `${stage} ${Math.round(share * 100)}%`).join(', ');
}

/** The partial runs of the core are shown only as shares of its time. */
export const isShown = ({ kind }: Timing): boolean => kind !== 'parse' && kind !== 'solve';
