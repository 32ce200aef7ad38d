// The page that `run --report` writes. It has no script, and asks for nothing outside itself.

import { Sums } from '../../assembly/abi.js';
import { describeInput } from '../input/names.js';
import type { Summary } from '../output/summary.js';
import type { BoardSums, Cause, ExampleKind, Totals } from '../output/totals.js';
import { isGame, RULE_SETS } from '../rules/index.js';
import { PRESENTATIONS } from '../rules/presentations.js';
import { FLAWS, STATUSES } from '../schema/words.js';
import { formatCount, plural } from '../text.js';
import { exampleFigure } from './example-board.js';
import { heatMaps } from './heat-map.js';
import { boardCount, histogram } from './histogram.js';
import { REPORT_STYLE } from './report-style.js';
import { escapeMarkup, formatShare } from './text.js';

interface ReportData {
  inputs: string[];
  summary: Summary;
  totals: Totals;
}

const MAX_INLINE_INPUTS = 3;
const MAX_LISTED_INPUTS = 500;
/** With an output for each input, every board size has sums of its own, so there may be many. */
const MAX_BOARD_SECTIONS = 8;

const EXAMPLE_NOTES: Record<ExampleKind, string> = {
  kings: 'A side has no king, or several.',
  placement: 'A piece stands where its kind never can.',
  'opposite-check': 'The side not to move is in check, or the generals face.',
  castling: 'A right has no king and rook to back it.',
  'en-passant': 'No enemy pawn can just have passed the square.',
  refused: 'They passed a test of <code>--reject-if</code>.',
};

const code = (text: string): string => `<code><bdi>${escapeMarkup(text)}</bdi></code>`;
const totalBoardCount = (kinds: BoardSums[]): number => kinds.reduce((sum, kind) => sum + boardCount(kind), 0);

function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4);
  return power ? `${(bytes / 1000 ** power).toFixed(1)} ${'kMGT'[power - 1]}B` : plural(bytes, 'byte');
}

function formatSeconds(seconds: number): string {
  return seconds < 1 ? `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms` : `${seconds.toFixed(2)} s`;
}

function section(id: string, heading: string, note: string, cards: string): string {
  return `<section id="${id}"><h2>${heading}</h2><p class="note">${note}</p>\n<div class="cards">${cards}</div></section>`;
}

type Bar = [label: string, value: number, shown: string];

function barTable(bars: Bar[], whole: number, hue: string): string {
  const rows = bars.map(([label, value, shown]) => {
    const bar = value ? `<i style="width:${((100 * value) / whole).toFixed(2)}%"></i>` : '';
    const share = `<td class="share">${escapeMarkup(formatShare(value, whole))}</td>`;
    return `<tr><th scope="row">${label}</th><td class="track">${bar}</td><td>${shown}</td>${share}</tr>`;
  });
  return `<table class="bars ${hue}">${rows.join('')}</table>`;
}

function titleOf({ boards, rules: [rules, ...others] }: Totals): string {
  if (!boards) return 'No boards';
  return plural(boards, !rules || others.length ? 'board' : PRESENTATIONS[rules].nouns.board);
}

function inputList(inputs: string[]): string {
  const names = inputs.slice(0, MAX_LISTED_INPUTS).map((path) => code(describeInput(path)));
  if (inputs.length <= MAX_INLINE_INPUTS) return `<p class="note">From ${names.join(', ') || 'no input'}</p>`;
  const rest = inputs.length - names.length;
  const items = [...names, ...(rest ? [`and ${formatCount(rest)} more`] : [])].map((item) => `<li>${item}</li>`);
  return `<details><summary>From ${plural(inputs.length, 'input')}</summary><ul>${items.join('')}</ul></details>`;
}

function header({ inputs, summary, totals }: ReportData): string {
  const figures = [
    ...(totals.hasGames ? [['Games read', formatCount(summary.records)]] : []),
    [totals.hasGames ? 'Positions' : 'Boards read', formatCount(summary.boards)],
    // The output's unit is a row, or in PGN a game.
    ['Written', formatCount(summary.written)],
    ['Bad records', formatCount(summary.rejected)],
    ['Boards a second', formatCount(summary.boards_per_second)],
  ].map(([name, value]) => `<div class="card"><dt>${name}</dt><dd>${value}</dd></div>`);
  return `<header><p class="brand">attackmap report</p><h1>${titleOf(totals)}</h1>${inputList(inputs)}
<dl class="figures">${figures.join('')}</dl></header>`;
}

function boardSection(sums: BoardSums, index: number, isAlone: boolean): string {
  const { rules, heatSize, slots } = sums;
  const boards = boardCount(sums);
  const size = `${heatSize.width}×${heatSize.height}`;
  const { title, nouns } = PRESENTATIONS[rules];
  const kind = RULE_SETS[rules].size ? title : `${title}, ${size} map`;
  const rescaled = slots[Sums.Rescaled] ?? 0;
  const notes = [
    `How often each ${nouns.square} is attacked, in percent of ${plural(boards, 'board')}.`,
    rescaled &&
      `${plural(rescaled, 'board')} of another size ${rescaled === 1 ? 'was' : 'were'} resampled onto the ${size} map: each of its squares takes the one under its middle.`,
  ];
  const cards = `${heatMaps(sums, boards)}\n${histogram(sums, boards)}`;
  return section(`boards-${index + 1}`, isAlone ? 'Attacks and safety' : kind, notes.filter(Boolean).join(' '), cards);
}

function boardSections({ sums }: Totals): string[] {
  const kinds = sums.filter(boardCount).sort((a, b) => boardCount(b) - boardCount(a));
  if (!kinds.length) return ['<h2>Attacks and safety</h2><p class="note">There were no boards to map.</p>'];
  const shown = kinds.slice(0, MAX_BOARD_SECTIONS).map((kind, index) => boardSection(kind, index, kinds.length === 1));
  const rest = kinds.slice(MAX_BOARD_SECTIONS);
  if (!rest.length) return shown;
  const omitted = `${plural(rest.length, 'rarer map')}, of ${plural(totalBoardCount(rest), 'board')}`;
  return [...shown, `<p class="note">Not drawn: ${omitted}.</p>`];
}

function statusSection({ statuses, sums }: Totals): string {
  const positions = totalBoardCount(sums.filter(({ rules }) => isGame(rules)));
  if (!positions) return '';
  // Boards without a status are counted under `none` too, so its true count is the remainder.
  const others = statuses.slice(1);
  const counts = [others.reduce((rest, count) => rest - count, positions), ...others];
  const bars = counts.map((count, status): Bar => [STATUSES[status] as string, count, formatCount(count)]);
  const card = `<div class="card wide">${barTable(bars, positions, 'cool')}</div>`;
  return section('status', 'Status', `For the side to move, in ${plural(positions, 'position')}.`, card);
}

function exampleSection({ specimens, sums, causes }: Totals): string {
  const flawed = (flaw: number): number => sums.reduce((sum, { slots }) => sum + (slots[Sums.Flaws + flaw] ?? 0), 0);
  const cards = [...FLAWS, 'refused' as const].flatMap((kind, index) => {
    const figures = specimens?.[kind]?.map(exampleFigure).join('\n');
    if (!figures) return [];
    const count = kind === 'refused' ? (causes.refused?.count ?? 0) : flawed(index + 1);
    const heading = `<h3>${code(kind)}<span>${plural(count, 'board')}</span></h3><p class="note">${EXAMPLE_NOTES[kind]}</p>`;
    return `<div class="card wide cause">${heading}<div class="specimens">${figures}</div></div>`;
  });
  const note = 'These are the first of each kind; <code>attackmap show</code> with a board’s text explains it.';
  return cards.length ? section('flaws', 'Flawed and refused boards', note, cards.join('\n')) : '';
}

const isOfPlies = ({ examples }: Cause): boolean => examples.some(({ ply }) => ply !== undefined);

function causeCard(name: string, cause: Cause): string {
  const { count, examples } = cause;
  const items = examples.map(({ file, line, message, text }) => {
    const record = text ? `<pre>${escapeMarkup(text.trim())}</pre>` : '';
    return `<li>${code(`${file}:${line}`)}: ${escapeMarkup(message)}${record}</li>`;
  });
  return `<div class="card wide cause"><h3>${code(name)}<span>${plural(count, isOfPlies(cause) ? 'position' : 'record')}</span></h3><ul>${items.join('')}</ul></div>`;
}

/** A refused row is one of the positions, of which a game has many; any other bad record is one of the records. */
function badShares({ causes: { refused }, rejected, records, boards }: Totals): string[] {
  const count = refused?.count ?? 0;
  const unread = rejected - count;
  const allRecords = records + (refused && isOfPlies(refused) ? unread : rejected);
  const share = (part: number, whole: number, noun: string): string =>
    `${formatCount(part)} of ${plural(whole, noun)} (${escapeMarkup(formatShare(part, whole))})`;
  return [
    ...(unread ? [`${share(unread, allRecords, 'record')} could not be read.`] : []),
    ...(count
      ? [
          `${share(count, boards + count, refused && isOfPlies(refused) ? 'position' : 'board')} ${count === 1 ? 'was' : 'were'} refused.`,
        ]
      : []),
  ];
}

function badRecordSection(totals: Totals): string {
  const cards = Object.entries(totals.causes)
    .sort(([, a], [, b]) => b.count - a.count)
    .map(([name, cause]) => causeCard(name, cause));
  const note = totals.rejected
    ? `${badShares(totals).join(' ')} These are the first of each cause; <code>--rejects FILE</code> lists them all.`
    : 'None.';
  return section('bad-records', 'Bad records', note, cards.join('\n'));
}

function timingSection({ seconds, threads, bytes_in, bytes_out, peak_rss_bytes }: Summary): string {
  const stages = (['read', 'kernel', 'write'] as const).map(
    (stage): Bar => [stage, seconds[stage], formatSeconds(seconds[stage])],
  );
  const work = seconds.read + seconds.kernel + seconds.write;
  const sizes = Object.entries({ 'Bytes in': bytes_in, 'Bytes out': bytes_out, 'Peak memory': peak_rss_bytes }).map(
    ([name, bytes]) => `<tr><th scope="row">${name}</th><td>${formatBytes(bytes)}</td></tr>`,
  );
  const cards = `<div class="card"><h3>Work, summed over threads</h3>${barTable(stages, work, 'cool')}</div>
<div class="card"><h3>Sizes</h3><table class="bars">${sizes.join('')}</table></div>`;
  const note = `${formatSeconds(seconds.wall)} from start to finish, with ${plural(threads, 'thread')}.`;
  return section('timings', 'Timings', note, cards);
}

export function renderReport(data: ReportData): string {
  const { summary, totals } = data;
  const body = [
    ...boardSections(totals),
    statusSection(totals),
    exampleSection(totals),
    badRecordSection(totals),
    timingSection(summary),
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${titleOf(totals)}: attackmap report</title>
<style>${REPORT_STYLE}</style>
</head>
<body>
${header(data)}
<main>
${body.join('\n')}
</main>
<footer>Made by attackmap ${escapeMarkup(summary.version)}. The charts count every board that was solved, written or not.</footer>
</body>
</html>
`;
}
