// The report's maps of how often each square is attacked.

import { Sums } from '../../assembly/abi.js';
import type { BoardSums } from '../output/totals.js';
import { type Grid, squareName } from '../rules/coordinates.js';
import { RULE_SETS } from '../rules/index.js';
import { notationOf, PRESENTATIONS, sideOf } from '../rules/presentations.js';
import { formatCount } from '../text.js';
import { boardLabels, centredText, centreOf, UNIT } from './svg.js';
import { escapeMarkup, formatShare } from './text.js';

/** The percentages at the pale and the strong end of the colours. */
type Scale = [low: number, high: number];

/** On a larger map the percentages would be too small to read. */
const MAX_LABELLED_SIDE = 14;

function scaleOf(percents: number[]): Scale {
  const low = Math.min(Math.floor(Math.min(...percents) / 10) * 10, 90);
  return [low, Math.max(Math.ceil(Math.max(...percents) / 10) * 10, low + 10)];
}

function cell(grid: Grid, square: number, count: number, boards: number, [low, high]: Scale): string {
  const percent = (100 * count) / boards;
  const level = (percent - low) / (high - low);
  const fill = `class="heat" fill-opacity="${(0.05 + 0.95 * level).toFixed(3)}"`;
  const shape = PRESENTATIONS[grid.rules].boardArt.heatCell(grid, square, fill);
  const isLabelled = Math.max(grid.width, grid.height) <= MAX_LABELLED_SIDE;
  const label = centredText(centreOf(grid, square), 30, level > 0.7 ? 'class="strong"' : '', Math.round(percent));
  const title = `${squareName(grid, square)}: ${formatCount(count)} (${formatShare(count, boards)})`;
  return `<g class="square"><title>${escapeMarkup(title)}</title>${shape}${isLabelled ? label : ''}</g>`;
}

function heatMap(grid: Grid, side: number, counts: number[], boards: number, scale: Scale): string {
  const { name } = sideOf(grid.rules, !side);
  const title = name ? `Attacked by ${name}` : 'Attacked squares';
  const longerSide = Math.max(grid.width, grid.height, 6) * UNIT;
  const labelSize = Math.round(longerSide / 28);
  const [width, height] = [grid.width * UNIT + 2 * labelSize, grid.height * UNIT + 2 * labelSize];
  const cells = counts.map((count, square) => cell(grid, square, count, boards, scale));
  // A small or tall board is not stretched to the card's width.
  const share = RULE_SETS[grid.rules].size ? 100 : Math.ceil((100 * width) / (longerSide + 2 * labelSize));
  return `<figure class="card ${side ? 'cool' : 'warm'}">
<h3>${title}</h3>
<svg viewBox="${-2 * labelSize} 0 ${width} ${height}" style="width:${share}%" role="img" aria-label="${title}">
${PRESENTATIONS[grid.rules].boardArt.heatBackground}${cells.join('')}${boardLabels(grid, labelSize, 'class="label"')}
</svg>
<figcaption class="scale"><span>${scale[0]}%</span><i></i><span>${scale[1]}% of boards</span></figcaption>
</figure>`;
}

/** A map for each side, on one scale. */
export function heatMaps({ rules, heatSize, slots }: BoardSums, boards: number): string {
  const grid: Grid = { rules, ...heatSize, ...notationOf(rules) };
  const starts = [Sums.WhiteHeat, Sums.BlackHeat].slice(0, RULE_SETS[rules].sides);
  const maps = starts.map((start) => slots.slice(start, start + grid.width * grid.height));
  const scale = scaleOf(maps.flat().map((count) => (100 * count) / boards));
  return maps.map((counts, side) => heatMap(grid, side, counts, boards, scale)).join('\n');
}
