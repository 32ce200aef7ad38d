// `--compare`: checks a result against an earlier one, for changed output and for slowdowns.

import type { BenchResult, Timing, WorkloadResult } from './result.js';
import { estimateMedian, ratio, scaled } from './statistics.js';

interface Comparison {
  /** A line for each timing that was compared. */
  lines: string[];
  warnings: string[];
  failures: string[];
}

type Warn = (message: string) => void;

/** Fewer samples say nothing about the noise. */
export const MIN_SAMPLES = 3;
/** The noise margin. A nightly run makes a dozen comparisons, so two standard errors would raise false alarms. */
const STANDARD_ERRORS = 3;

function describeMachine({ machine, versions }: BenchResult): string {
  const gibibytes = Math.round(machine.memory_bytes / 2 ** 30);
  return `${machine.cpu}, ${machine.cores} cores, ${gibibytes} GiB, ${machine.platform} ${machine.arch}, Node ${versions.node}`;
}

/** The rise in the time for a board, and its noise margin, in per cent. */
function slowdown(old: Timing, now: Timing): { percent: number; noise: number } {
  const times = ratio(estimateMedian(now.seconds), estimateMedian(old.seconds));
  const { value, spread } = scaled(times, (100 * old.boards) / now.boards);
  return { percent: value - 100, noise: STANDARD_ERRORS * spread };
}

function compareTiming(label: string, old: Timing, now: Timing, maxSlowdown: number, comparison: Comparison): void {
  // The core's share of an input depends on where chunks are cut, which a new version may change.
  const coversSameBoards = now.kind === 'run' || old.bytes === now.bytes;
  if (coversSameBoards && old.digest !== now.digest)
    comparison.failures.push(
      `${label}: the results changed on the same input (digest ${old.digest}, now ${now.digest})`,
    );
  if (Math.min(old.seconds.length, now.seconds.length) < MIN_SAMPLES) {
    comparison.warnings.push(`${label}: its speed is not compared, since that takes ${MIN_SAMPLES} samples a side`);
    return;
  }
  const { percent, noise } = slowdown(old, now);
  const change = `${label}: takes ${Math.abs(percent).toFixed(1)}% ${percent > 0 ? 'more' : 'less'} time (noise ${noise.toFixed(1)}%)`;
  comparison.lines.push(change);
  if (percent - noise > maxSlowdown) comparison.failures.push(`${change}, over the limit of ${maxSlowdown}%`);
  else if (percent > maxSlowdown) comparison.warnings.push(`${change}; noise may explain it, so try more --samples`);
}

function whyNotComparable(old: WorkloadResult, now: WorkloadResult): string | undefined {
  if (old.input.digest !== now.input.digest) return 'its input has changed';
  if (old.flags.join(' ') !== now.flags.join(' ')) return `its flags were ${old.flags.join(' ')}`;
  return undefined;
}

const isCompared = ({ kind }: Timing): boolean => kind === 'run' || kind === 'core';

/** Pairs items by name, and warns of those that only one side has. */
function pairByName<Item extends { name: string }>(old: Item[], now: Item[], warn: Warn): [old: Item, now: Item][] {
  for (const { name } of old) if (!now.some((item) => item.name === name)) warn(`${name}: only in the earlier result`);
  return now.flatMap((item) => {
    const earlier = old.find(({ name }) => name === item.name);
    if (!earlier) warn(`${item.name}: not in the earlier result`);
    return earlier ? [[earlier, item]] : [];
  });
}

export function compareResults(old: BenchResult, now: BenchResult, maxSlowdown: number): Comparison {
  const comparison: Comparison = { lines: [], warnings: [], failures: [] };
  const warn: Warn = (message) => void comparison.warnings.push(message);
  if (describeMachine(old) !== describeMachine(now))
    warn(`the machine differs: it was ${describeMachine(old)}, and is now ${describeMachine(now)}`);

  for (const [earlier, workload] of pairByName(old.workloads, now.workloads, warn)) {
    const warnOfWorkload: Warn = (message) => warn(`${workload.name}: ${message}`);
    const reason = whyNotComparable(earlier, workload);
    if (reason) {
      warnOfWorkload(`not compared, because ${reason}`);
      continue;
    }
    const pairs = pairByName(earlier.timings.filter(isCompared), workload.timings.filter(isCompared), warnOfWorkload);
    for (const [before, after] of pairs)
      compareTiming(`${workload.name}: ${after.name}`, before, after, maxSlowdown, comparison);
  }
  if (!comparison.lines.length)
    comparison.failures.push(
      'no timing could be compared; use the inputs and flags of the earlier result, or replace it',
    );
  return comparison;
}
