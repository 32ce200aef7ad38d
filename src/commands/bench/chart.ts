// A result as an SVG: a panel of bars for each workload.

import { abbreviate, describeEnvironment, describeInput, describeStages, formatNumber, isShown } from './format.js';
import { type BenchResult, boardsPerSecond, speedRatio, type Timing, timingOf, type WorkloadResult } from './result.js';

const MARGIN = 24;
const HEADER_HEIGHT = 92;
const PANEL = { width: 440, gap: 24, headerHeight: 26, labelWidth: 136, barWidth: 240 };
const ROW_HEIGHT = 21;
const BAR_HEIGHT = 13;

// The chart has a background of its own, so it stays readable on a page whose theme is not the system's.
const STYLE = `
svg { --page: #fff; --ink: #1f2328; --faint: #59636e; --run: #0969da; --core: #9cc7f5; --rival: #d9730d }
@media (prefers-color-scheme: dark) {
  svg { --page: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --run: #4493f8; --core: #27507f; --rival: #f0883e }
}
text { font: 12px system-ui, sans-serif; fill: var(--ink, #000) }
.title { font-size: 18px; font-weight: 600 } .name { font-size: 14px; font-weight: 600 }
.faint { fill: var(--faint, #555) } .page { fill: var(--page, #fff) } .range { stroke: var(--ink, #000) }
.run { fill: var(--run, #06d) } .core { fill: var(--core, #9cf) } .rival { fill: var(--rival, #d70) }`;

/** Control characters are replaced, since XML has no way to write them. */
function truncateAndEscape(text: string, maxLength = 160): string {
  const characters = [...text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd')];
  const kept = characters.length > maxLength ? ['…', ...characters.slice(1 - maxLength)] : characters;
  return kept.join('').replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The plain read is left out: its bar would flatten all the others. */
const barsOf = ({ timings }: WorkloadResult): Timing[] =>
  timings.filter((timing) => isShown(timing) && timing.kind !== 'read');

function barLabel(timing: Timing, reference: Timing): string {
  const rate = abbreviate(boardsPerSecond(timing));
  if (timing.kind !== 'rival') return rate;
  if (timing.difference) return `${rate} (differs)`;
  const { value } = speedRatio(reference, timing);
  // Only a short bar leaves room for the ratio.
  return value >= 1.5 ? `${rate} (top bar: ${formatNumber(value)}×)` : rate;
}

function drawPanel(workload: WorkloadResult): string[] {
  const bars = barsOf(workload);
  const reference = timingOf(workload, 'run') as Timing;
  const ratesOf = ({ boards, seconds }: Timing): number[] => seconds.map((time) => boards / time);
  const fastest = Math.max(...bars.flatMap(ratesOf));
  const xOf = (rate: number): number => PANEL.labelWidth + Math.max(Math.round((PANEL.barWidth * rate) / fastest), 1);
  const stages = describeStages(workload);
  return [
    `<text class="name">${truncateAndEscape(workload.name, 52)}</text>`,
    `<text class="faint" y="17">${truncateAndEscape(describeInput(workload) + (stages ? `; ${stages}` : ''))}</text>`,
    ...bars.flatMap((timing, row) => {
      const top = PANEL.headerHeight + row * ROW_HEIGHT;
      const baseline = top + BAR_HEIGHT - 2;
      const width = xOf(boardsPerSecond(timing)) - PANEL.labelWidth;
      const [left, right] = [xOf(Math.min(...ratesOf(timing))), xOf(Math.max(...ratesOf(timing)))];
      return [
        `<text y="${baseline}">${truncateAndEscape(timing.name, 22)}</text>`,
        `<rect class="${timing.kind}" x="${PANEL.labelWidth}" y="${top}" width="${width}" height="${BAR_HEIGHT}" rx="2"/>`,
        `<path class="range" d="M${left} ${top + BAR_HEIGHT / 2}H${right}"/>`,
        `<text x="${right + 6}" y="${baseline}">${truncateAndEscape(barLabel(timing, reference))}</text>`,
      ];
    }),
  ];
}

export function renderChart(result: BenchResult): string {
  const width = 2 * (MARGIN + PANEL.width) + PANEL.gap;
  const panels: string[] = [];
  let top = HEADER_HEIGHT + PANEL.gap / 2;
  for (let first = 0; first < result.workloads.length; first += 2) {
    const pair = result.workloads.slice(first, first + 2);
    for (const [column, workload] of pair.entries()) {
      const left = MARGIN + column * (PANEL.width + PANEL.gap);
      panels.push(`<g transform="translate(${left} ${top})">`, ...drawPanel(workload), '</g>');
    }
    top +=
      PANEL.headerHeight + Math.max(...pair.map((workload) => barsOf(workload).length)) * ROW_HEIGHT + PANEL.gap + 6;
  }
  const height = top - PANEL.gap / 2;
  const legend =
    'Bars are medians, and lines run from the slowest sample to the fastest. Each panel has its own scale.';
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    '<title>attackmap: boards a second</title>',
    `<style>${STYLE}\n</style>`,
    `<rect class="page" width="${width}" height="${height}" rx="8"/>`,
    `<text class="title" x="${MARGIN}" y="36">Boards a second</text>`,
    `<text class="faint" x="${MARGIN}" y="56">${truncateAndEscape(describeEnvironment(result))}</text>`,
    `<text class="faint" x="${MARGIN}" y="72">${legend}</text>`,
    ...panels,
    '</svg>\n',
  ].join('\n');
}
