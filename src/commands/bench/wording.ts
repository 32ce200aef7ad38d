// The phrases that the table and the chart share.

import { formatCount, plural } from '../../text.js';
import { type BenchResult, stageShares, type Timing, type WorkloadResult } from './result.js';

/** Three significant digits, and never an exponent. */
export function figure(value: number): string {
  return Math.abs(value) >= 99.95 ? formatCount(Math.round(value)) : value.toPrecision(3);
}

export function abbreviate(count: number): string {
  if (count >= 999_500) return `${figure(count / 1e6)} M`;
  return count >= 999.5 ? `${figure(count / 1e3)} k` : figure(count);
}

export function formatSeconds(seconds: number): string {
  if (seconds >= 0.9995) return `${figure(seconds)} s`;
  return seconds >= 0.0009995 ? `${figure(seconds * 1e3)} ms` : `${figure(seconds * 1e6)} µs`;
}

export function describeSetting({ versions, machine }: BenchResult): string {
  return `attackmap ${versions.attackmap}, Node ${versions.node}, ${machine.cpu}, ${plural(machine.cores, 'core')}`;
}

export function describeInput({ input }: WorkloadResult): string {
  const size = input.bytes < 1e4 ? plural(input.bytes, 'byte') : `${figure(input.bytes / 1e6)} MB`;
  return `${plural(input.boards, 'board')}, ${size}`;
}

export function describeStages(workload: WorkloadResult): string | undefined {
  const shares = stageShares(workload);
  return (
    shares &&
    Object.entries(shares)
      .map(([stage, share]) => `${stage} ${Math.round(share * 100)}%`)
      .join(', ')
  );
}

/** The partial runs of the core are shown only as shares of its time. */
export const isShown = ({ kind }: Timing): boolean => kind !== 'parse' && kind !== 'solve';
