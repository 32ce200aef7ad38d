// Boards as lines of text. Every mark is a character, so colour only repeats what the text says.

import { fileLabel, mapRanks, range, rankLabel } from '../rules/coordinates.js';
import { isWhite, type Paint, type Style, type TerminalCell } from '../rules/presentation.js';
import { PRESENTATIONS, sideOf } from '../rules/presentations.js';
import { type Attackers, type EmptyMark, markOf, type Scene } from './scene.js';

/** The shades of a block of squares, from none safe to all safe. */
export const SHADES = '█▓▒░·';

export const MARKS: Record<EmptyMark, TerminalCell> = {
  safe: { symbol: '·', style: ['bold', 'green'] },
  attacked: { symbol: '1', style: ['bold', 'red'] },
  exposed: { symbol: 'x', style: ['bold', 'yellow'] },
};

export function terminalCells(scene: Scene): TerminalCell[] {
  const { rules, letters, enemy } = scene;
  return scene.pieces.map((piece, square) => {
    const mark = markOf(scene, square);
    if (mark === 'attacked') return { ...MARKS[mark], symbol: String(enemy.counts[square]) };
    if (mark !== 'piece') return MARKS[mark];
    return { symbol: letters?.[piece] ?? piece, style: sideOf(rules, isWhite(piece)).terminal, isPiece: true };
  });
}

const centred = (text: string): string => `${text.padStart(2)} `;

type LabelledRow = [label: string, row: string];

function framed(rows: LabelledRow[], width: number, paint: Paint): string[] {
  const dim = (text: string): string => paint(['dim'], text);
  const margin = Math.max(...rows.map(([label]) => label.length), 2);
  const edge = (ends: string): string => dim(`${' '.repeat(margin)} ${ends[0]}${'─'.repeat(width)}${ends[1]}`);
  return [edge('┌┐'), ...rows.map(([label, row]) => dim(`${label.padStart(margin)} │`) + row + dim('│')), edge('└┘')];
}

/** Each square is three characters wide, or one if `isCompact`. */
export function framedBoard(scene: Scene, paint: Paint, isCompact: boolean): string[] {
  const { width } = scene;
  const cells = terminalCells(scene).map(({ symbol, style }) =>
    paint(style, isCompact ? symbol.replace(/../, '+') : centred(symbol)),
  );
  const rows = mapRanks(scene, cells, (row, rank): LabelledRow => [rankLabel(scene, rank), row.join('')]);
  const board = framed(rows, isCompact ? width : 3 * width, paint);
  const files = range(width).map((file) => centred(fileLabel(scene, file)));
  return isCompact ? board : [...board, paint(['dim'], `    ${files.join('')}`)];
}

/** One side's counts on every square, occupied or not, on the same lines as the board's ranks. */
export function countsBoard(scene: Scene, { name, counts }: Attackers, paint: Paint): string[] {
  const digits = String(Math.max(...counts, scene.numbering === 'algebraic' ? 0 : scene.width)).length;
  const gap = Array((PRESENTATIONS[scene.rules].boardArt.terminal?.linesPerRank ?? 1) - 1).fill('');
  const cell = (text: string, style: Style): string => paint(style, text.padStart(digits));
  const cells = counts.map((count) => (count ? cell(String(count), ['bold']) : cell('-', ['dim'])));
  const rows = mapRanks(scene, cells, (row, rank) => [row.join(' '), ...(rank ? gap : [])]).flat();
  const files = range(scene.width).map((file) => cell(fileLabel(scene, file), ['dim']));
  return [name ? `${name} attackers` : 'Attackers', ...rows, '', files.join(' ')];
}

/** A character for each block of squares, shaded by how many of them are safe. */
export function overviewBoard(scene: Scene, paint: Paint, blockWidth: number, blockHeight: number): string[] {
  const columns = Math.ceil(scene.width / blockWidth);
  const rows = range(Math.ceil(scene.height / blockHeight));
  const blocks = range(columns * rows.length).map(() => ({ safe: 0, area: 0 }));
  scene.isSafe.forEach((isSafe, square) => {
    const row = Math.floor((scene.height - 1 - Math.floor(square / scene.width)) / blockHeight);
    const block = blocks[row * columns + Math.floor((square % scene.width) / blockWidth)] as (typeof blocks)[0];
    block.safe += Number(isSafe);
    block.area++;
  });
  const shades = blocks.map(({ safe, area }) =>
    paint([2 * safe > area ? 'green' : 'red'], SHADES.charAt(safe === area ? 4 : Math.ceil((3 * safe) / area))),
  );
  const lineOf = (row: number): string => shades.slice(row * columns, (row + 1) * columns).join('');
  const lines = rows.map((row): LabelledRow => [String(row * blockHeight + 1), lineOf(row)]);
  return framed(lines, columns, paint);
}
