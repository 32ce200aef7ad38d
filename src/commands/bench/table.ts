// A result as text for the terminal.

import { plural } from '../../text.js';
import { type BenchResult, boardsPerSecond, speedRatio, type Timing, timingOf, type WorkloadResult } from './result.js';
import { estimate } from './statistics.js';
import {
  abbreviate,
  describeInput,
  describeSetting,
  describeStages,
  figure,
  formatSeconds,
  isShown,
} from './wording.js';

const HEADINGS = ['', 'median', 'spread', 'boards/s', 'MB/s', 'speed', 'peak MB', 'digest'];

/** The first column is set to the left, and the others to the right. */
export function alignColumns(rows: string[][]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string => (column ? cell.padStart(width(column)) : cell.padEnd(width(0)));
  return rows.map((row) => `  ${row.map(pad).join('  ')}`.trimEnd());
}

function timingRow(timing: Timing, lead: Timing): string[] {
  const { value: seconds, spread } = estimate(timing.seconds);
  return [
    timing.name,
    formatSeconds(seconds),
    timing.seconds.length > 1 ? `±${((100 * spread) / seconds).toFixed(1)}%` : '',
    abbreviate(boardsPerSecond(timing)),
    figure(timing.bytes / seconds / 1e6),
    timing.difference ? 'differs' : `${figure(speedRatio(timing, lead).value)}×`,
    timing.peak_rss_bytes ? figure(Math.max(...timing.peak_rss_bytes) / 1e6) : '',
    timing.digest ?? '',
  ];
}

function describeRival(rival: Timing, lead: Timing): string {
  const { value, spread } = speedRatio(lead, rival);
  const boards =
    rival.boards < lead.boards ? `the first ${plural(rival.boards, 'board')}, all that it ran` : 'every board';
  return `${rival.name} agrees on ${boards}; attackmap is ${figure(value)} ± ${spread.toPrecision(2)} times as fast`;
}

export function renderWorkload(workload: WorkloadResult): string {
  const lead = timingOf(workload, 'run') as Timing;
  const core = timingOf(workload, 'core');
  const rivals = workload.timings.filter(({ kind, digest, difference }) => kind === 'rival' && digest && !difference);
  const remarks = [
    ...(core ? [`the core, on ${plural(core.boards, 'board')}: ${describeStages(workload)}`] : []),
    ...rivals.map((rival) => describeRival(rival, lead)),
    ...workload.notes,
  ];
  return [
    `${workload.name} (${describeInput(workload)}, ${plural(lead.seconds.length, 'sample')})`,
    ...alignColumns([HEADINGS, ...workload.timings.filter(isShown).map((timing) => timingRow(timing, lead))]),
    ...remarks.map((remark) => `  ${remark}`),
  ].join('\n');
}

export function renderTable(result: BenchResult): string {
  return [describeSetting(result), ...result.workloads.map(renderWorkload)].join('\n\n');
}
