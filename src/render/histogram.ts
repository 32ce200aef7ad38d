// The report's chart of the distribution of `safe`.

import { SAFE_BINS, Sums } from '../../assembly/abi.js';
import type { BoardSums } from '../output/totals.js';
import { RULE_SETS } from '../rules/index.js';
import { formatCount, plural } from '../text.js';
import { escapeMarkup, formatShare } from './text.js';

interface Bin {
  /** The lowest value of `safe` in the bin. */
  min: number;
  label: string;
  count: number;
}

const MAX_TICKS = 6;
const MAX_SPACED_BARS = 64;

function binsOf({ slots, safeShift }: BoardSums): Bin[] {
  const span = 2 ** safeShift;
  return slots.slice(Sums.SafeBins, Sums.SafeBins + SAFE_BINS).map((count, index) => {
    const min = index * span;
    const upTo = index === SAFE_BINS - 1 ? ' or more' : span > 1 ? `–${formatCount(min + span - 1)}` : '';
    return { min, count, label: formatCount(min) + upTo };
  });
}

/** The number of boards that were summed: each falls in exactly one bin. */
export function boardCount(sums: BoardSums): number {
  return binsOf(sums).reduce((sum, { count }) => sum + count, 0);
}

function medianOf(bins: Bin[], boards: number): Bin | undefined {
  let seen = 0;
  return bins.find(({ count }) => {
    seen += count;
    return 2 * seen >= boards;
  });
}

function table(bins: Bin[], boards: number): string {
  const rows = bins
    .filter(({ count }) => count)
    .map(({ label, count }) => [label, formatCount(count), escapeMarkup(formatShare(count, boards))])
    .map((cells) => `<tr><td>${cells.join('</td><td>')}</td></tr>`);
  return `<details><summary>The numbers</summary><table class="numbers">
<thead><tr><th>safe</th><th>Boards</th><th>Share</th></tr></thead><tbody>${rows.join('')}</tbody></table></details>`;
}

/** `boards` must not be zero. */
export function histogram(sums: BoardSums, boards: number): string {
  const all = binsOf(sums);
  const bins = all.slice(
    all.findIndex(({ count }) => count),
    all.findLastIndex(({ count }) => count) + 1,
  );
  const tallest = Math.max(...bins.map(({ count }) => count));
  const stride = [1, 2, 5, 10, 20, 50].find((step) => bins.length <= step * MAX_TICKS) ?? 100;
  const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });
  const bars = bins.map(({ min, label, count }) => {
    const title = escapeMarkup(`safe ${label}: ${plural(count, 'board')} (${formatShare(count, boards)})`);
    const bar = count ? `<i style="height:${((100 * count) / tallest).toFixed(2)}%"></i>` : '';
    const tick = (min >> sums.safeShift) % stride ? '' : `<span>${compact.format(min)}</span>`;
    return `<div title="${title}">${bar}${tick}</div>`;
  });
  const summary = `Median ${medianOf(bins, boards)?.label}, lowest ${bins[0]?.label}, highest ${bins.at(-1)?.label}`;
  return `<figure class="card spread${RULE_SETS[sums.rules].sides > 1 ? ' wide' : ''}">
<h3>Safe squares on a board</h3>
<p class="note">${summary}</p>
<p class="peak">${plural(tallest, 'board')}</p>
<div class="histogram${bins.length > MAX_SPACED_BARS ? ' dense' : ''}" role="img" aria-label="${summary}">${bars.join('')}</div>
${table(bins, boards)}
</figure>`;
}
