// A result as text for the terminal.

import { plural } from '../../text.js';
import {
  abbreviate,
  describeEnvironment,
  describeInput,
  describeStages,
  formatNumber,
  formatSeconds,
  isShown,
} from './format.js';
import { type BenchResult, boardsPerSecond, speedRatio, type Timing, timingOf, type WorkloadResult } from './result.js';
import { estimate } from './statistics.js';

const HEADINGS = ['', 'median', 'spread', 'boards/s', 'MB/s', 'speed', 'peak MB', 'digest'];

/** Aligns the first column to the left, and the others to the right. */
export function alignColumns(rows: string[][]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string => (column ? cell.padStart(width(column)) : cell.padEnd(width(0)));
  return rows.map((row) => `  ${row.map(pad).join('  ')}`.trimEnd());
}

function timingRow(timing: Timing, reference: Timing): string[] {
  const { value: seconds, spread } = estimate(timing.seconds);
  return [
    timing.name,
    formatSeconds(seconds),
    timing.seconds.length > 1 ? `±${((100 * spread) / seconds).toFixed(1)}%` : '',
    abbreviate(boardsPerSecond(timing)),
    formatNumber(timing.bytes / seconds / 1e6),
    timing.difference ? 'differs' : `${formatNumber(speedRatio(timing, reference).value)}×`,
    timing.peak_rss_bytes ? formatNumber(Math.max(...timing.peak_rss_bytes) / 1e6) : '',
    timing.digest ?? '',
  ];
}

function describeRival(rival: Timing, reference: Timing): string {
  const { value, spread } = speedRatio(reference, rival);
  const boards =
    rival.boards < reference.boards ? `the first ${plural(rival.boards, 'board')}, all that it ran` : 'every board';
  return `${rival.name} agrees on ${boards}; attackmap is ${formatNumber(value)} ± ${spread.toPrecision(2)} times as fast`;
}

export function renderWorkload(workload: WorkloadResult): string {
  const reference = timingOf(workload, 'run') as Timing;
  const core = timingOf(workload, 'core');
  const rivals = workload.timings.filter(({ kind, digest, difference }) => kind === 'rival' && digest && !difference);
  const remarks = [
    ...(core ? [`the core, on ${plural(core.boards, 'board')}: ${describeStages(workload)}`] : []),
    ...rivals.map((rival) => describeRival(rival, reference)),
    ...workload.notes,
  ];
  return [
    `${workload.name} (${describeInput(workload)}, ${plural(reference.seconds.length, 'sample')})`,
    ...alignColumns([HEADINGS, ...workload.timings.filter(isShown).map((timing) => timingRow(timing, reference))]),
    ...remarks.map((remark) => `  ${remark}`),
  ].join('\n');
}

export function renderTable(result: BenchResult): string {
  return [describeEnvironment(result), ...result.workloads.map(renderWorkload)].join('\n\n');
}
