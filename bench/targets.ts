// The figures that the project sets targets for, and their table.

import { formatNumber } from '../dist/src/commands/bench/format.js';
import { BenchFailure, speedRatio } from '../dist/src/commands/bench/result.js';
import { estimate, ratio, scaled } from '../dist/src/commands/bench/statistics.js';
import { alignColumns } from '../dist/src/commands/bench/table.js';
import { START_UP_SHARE } from './rivals.mjs';

export const runOf = ({ timings }, threads) => timings.find((timing) => timing.threads === threads);
export const rivalOf = ({ timings }, name) => timings.find((timing) => timing.name === name);
export const peakMegabytes = (timing) => Math.max(...timing.peak_rss_bytes) / 1e6;

/** `bound` is `{ least }`, `{ most }`, or nothing for a figure that is only reported. */
export function target(name, { value, spread }, unit, bound = {}) {
  const { least, most } = bound;
  const met = (least ?? most) === undefined ? undefined : value >= (least ?? -Infinity) && value <= (most ?? Infinity);
  return { name, value, spread, unit, least, most, met };
}

/** One thread against a rival. One whose answers differ gets no ratio, and fails the benchmark. */
export function againstRival(workload, rival, least) {
  if (rival.difference) return [];
  return [target(`${workload.name}: against ${rival.name}`, speedRatio(runOf(workload, 1), rival), '×', { least })];
}

export function peerStartUp(workload, name) {
  const [idle, busy] = [`${name} start-up`, name].map((rival) => estimate(rivalOf(workload, rival).seconds));
  return target(`${name}: start-up's share of its time`, scaled(ratio(idle, busy), 100), '%', {
    most: 100 * START_UP_SHARE,
  });
}

export function requireSameResults(first, second) {
  if (first.timings[0].digest !== second.timings[0].digest)
    throw new BenchFailure(`${first.name} and ${second.name} gave different results`);
}

function targetRow({ name, value, spread, unit, least, most, met }) {
  const measured = [
    `${formatNumber(value)}${unit}`,
    spread ? `± ${spread < 10 ? spread.toFixed(2) : formatNumber(spread)}` : '',
  ];
  if (met === undefined) return [name, ...measured];
  return [name, ...measured, least === undefined ? `≤ ${most}${unit}` : `≥ ${least}${unit}`, met ? 'met' : 'MISSED'];
}

export function renderTargets(targets) {
  return ['Targets', ...alignColumns([['', 'measured', 'spread', 'target'], ...targets.map(targetRow)])].join('\n');
}
