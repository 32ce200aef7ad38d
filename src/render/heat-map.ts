// The report's maps of how often each square is attacked.

import { Sums } from '../../assembly/abi.js';
import type { BoardSums } from '../output/totals.js';
import { formatCount } from '../text.js';
import {
  boardLabels,
  centredText,
  centreOf,
  riverBed,
  riverName,
  squareRect,
  UNIT,
  xiangqiLines,
} from './svg.js';
import { type Grid, squareName } from './coordinates.js';
import { sideName } from './scene.js';
import { escapeMarkup, formatShare } from './text.js';

/** The percentages at the pale and the strong end of the colours. */
interface Scale {
  low: number;
  high: number;
}

interface Heat {
  title: string;
  /** A class that sets `--hue`. */
  hue: string;
  counts: number[];
}

/** On a larger map the figures would be too small to read. */
const LARGEST_WITH_FIGURES = 14;
const XIANGQI_GROUND = `${riverBed('class="river"')}<path class="lines" d="${xiangqiLines()}"/>${riverName(32, 'class="label"')}`;

function scaleOf(percents: number[]): Scale {
  const low = Math.min(Math.floor(Math.min(...percents) / 10) * 10, 90);
  return { low, high: Math.max(Math.ceil(Math.max(...percents) / 10) * 10, low + 10) };
}

function cell(grid: Grid, square: number, count: number, boards: number, { low, high }: Scale): string {
  const percent = (100 * count) / boards;
  const level = (percent - low) / (high - low);
  const centre = centreOf(grid, square);
  const fill = `class="heat" fill-opacity="${(0.05 + 0.95 * level).toFixed(3)}"`;
  const disc = (attributes: string): string => `<circle cx="${centre.x}" cy="${centre.y}" r="33" ${attributes}/>`;
  const shape = grid.rules === 'xiangqi' ? disc('class="point"') + disc(fill) : squareRect(grid, square, fill);
  const hasFigures = Math.max(grid.width, grid.height) <= LARGEST_WITH_FIGURES;
  const figure = hasFigures ? centredText(centre, 30, level > 0.7 ? 'class="strong"' : '', Math.round(percent)) : '';
  const title = `${squareName(grid, square)}: ${formatCount(count)} (${formatShare(count, boards)})`;
  return `<g class="square"><title>${escapeMarkup(title)}</title>${shape}${figure}</g>`;
}

function figure(grid: Grid, { title, hue, counts }: Heat, boards: number, scale: Scale): string {
  const longerSide = Math.max(grid.width, grid.height, 6) * UNIT;
  const labelSize = Math.round(longerSide / 28);
  const [width, height] = [grid.width * UNIT + 2 * labelSize, grid.height * UNIT + 2 * labelSize];
  const lines = grid.rules === 'xiangqi' ? XIANGQI_GROUND : '';
  const cells = counts.map((count, square) => cell(grid, square, count, boards, scale));
  // A small or tall board is not stretched to the card's width.
  const share = grid.rules === 'chesscover' ? Math.ceil((100 * width) / (longerSide + 2 * labelSize)) : 100;
  return `<figure class="card ${hue}">
<h3>${title}</h3>
<svg viewBox="${-2 * labelSize} 0 ${width} ${height}" style="width:${share}%" role="img" aria-label="${title}">
${lines}${cells.join('')}${boardLabels(grid, labelSize, 'class="label"')}
</svg>
<figcaption class="scale"><span>${scale.low}%</span><i></i><span>${scale.high}% of boards</span></figcaption>
</figure>`;
}

/** A map for each side, on one scale. */
export function heatMaps({ rules, heatSize, slots }: BoardSums, boards: number): string {
  const grid: Grid = { rules, ...heatSize, numbering: rules === 'chesscover' ? 'rows' : 'algebraic' };
  const countsAt = (first: Sums): number[] => slots.slice(first, first + grid.width * grid.height);
  const side = (white: boolean): Heat => ({
    title: `Attacked by ${sideName(rules, white)}`,
    hue: white ? 'warm' : 'cool',
    counts: countsAt(white ? Sums.WhiteHeat : Sums.BlackHeat),
  });
  const maps = rules === 'chesscover' ? [{ ...side(true), title: 'Attacked squares' }] : [side(true), side(false)];
  const scale = scaleOf(maps.flatMap(({ counts }) => counts.map((count) => (100 * count) / boards)));
  return maps.map((map) => figure(grid, map, boards, scale)).join('\n');
}
