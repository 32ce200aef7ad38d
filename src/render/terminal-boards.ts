// Boards as lines of text. Every mark is a character, so colour only repeats what the text says.

import type { styleText } from 'node:util';
import { countTo, fileLabel, rankLabel, ranksFromTop } from './coordinates.js';
import { type Attackers, type EmptyMark, isWhite, markOf, type Piece, type Scene } from './scene.js';

type Style = Extract<Parameters<typeof styleText>[0], unknown[]>;
export type Paint = (style: Style, text: string) => string;

export const SYMBOLS: Record<EmptyMark, string> = { safe: '·', attacked: '1', exposed: 'x' };
/** From no safe squares to nothing else. */
export const SHADES = '█▓▒░·';

const UVA_LETTERS: Record<Piece, string> = { K: 'G', k: 'g', N: 'H' };

export function letterOf({ numbering }: Scene, piece: Piece): string {
  return (numbering === 'uva' ? UVA_LETTERS[piece] : undefined) ?? piece;
}

function symbolOf(scene: Scene, square: number): string {
  const mark = markOf(scene, square);
  if (mark === 'piece') return letterOf(scene, scene.pieces[square] as Piece);
  return mark === 'attacked' ? String(scene.enemy.counts[square]) : SYMBOLS[mark];
}

export const MARK_STYLES: Record<EmptyMark, Style> = {
  safe: ['bold', 'green'],
  attacked: ['bold', 'red'],
  exposed: ['bold', 'yellow'],
};

function styleOf(scene: Scene, square: number): Style {
  const mark = markOf(scene, square);
  if (mark !== 'piece') return MARK_STYLES[mark];
  if (!isWhite(scene.pieces[square] as Piece)) return ['bold', 'whiteBright', 'bgBlack'];
  return scene.rules === 'xiangqi' ? ['bold', 'whiteBright', 'bgRed'] : ['black', 'bgWhiteBright'];
}

const centred = (text: string): string => `${text.padStart(2)} `;

function framed(rows: string[], width: number, labels: string[], paint: Paint): string[] {
  const margin = Math.max(...labels.map((label) => label.length), 2);
  const edge = (ends: string): string =>
    paint(['dim'], `${' '.repeat(margin)} ${ends[0]}${'─'.repeat(width)}${ends[1]}`);
  const sides = rows.map(
    (row, index) => paint(['dim'], `${(labels[index] ?? '').padStart(margin)} │`) + row + paint(['dim'], '│'),
  );
  return [edge('┌┐'), ...sides, edge('└┘')];
}

/** Each square is three characters wide, or one if `isCompact`. */
export function squaresBoard(scene: Scene, paint: Paint, isCompact: boolean): string[] {
  const { width } = scene;
  const cell = (square: number): string => {
    const symbol = symbolOf(scene, square);
    return paint(styleOf(scene, square), isCompact ? symbol.replace(/../, '+') : centred(symbol));
  };
  const ranks = ranksFromTop(scene);
  const rows = ranks.map((rank) => countTo(width).reduce((row, file) => row + cell(rank * width + file), ''));
  const labels = ranks.map((rank) => rankLabel(scene, rank));
  const board = framed(rows, isCompact ? width : 3 * width, labels, paint);
  const files = countTo(width).map((file) => centred(fileLabel(scene, file)));
  return isCompact ? board : [...board, paint(['dim'], `    ${files.join('')}`)];
}

const FILES = '│   │   │   │   │   │   │   │   │';
const PALACE_OUTER = '│   │   │   │ ╲ │ ╱ │   │   │   │';
const PALACE_INNER = '│   │   │   │ ╱ │ ╲ │   │   │   │';
const RIVER = '│  ~ ~ ~ ~ ~  river  ~ ~ ~ ~ ~  │';
/** What lies below each rank of a Xiangqi board, from the top. */
const BETWEEN_RANKS = [PALACE_OUTER, PALACE_INNER, FILES, FILES, RIVER, FILES, FILES, PALACE_OUTER, PALACE_INNER];

export function xiangqiBoard(scene: Scene, paint: Paint): string[] {
  const point = (square: number): string => {
    const symbol = symbolOf(scene, square);
    if (scene.pieces[square]) return paint(styleOf(scene, square), `(${symbol})`);
    const left = symbol.length > 1 ? '' : square % 9 === 0 ? ' ' : '─';
    const right = square % 9 === 8 ? ' ' : '─';
    return paint(['dim'], left) + paint(styleOf(scene, square), symbol) + paint(['dim'], right);
  };
  const lines = ranksFromTop(scene).flatMap((rank, row) => {
    const points = countTo(9).map((file) => point(rank * 9 + file));
    const line = paint(['dim'], `${rankLabel(scene, rank).padStart(2)} `) + points.join(paint(['dim'], '─'));
    return rank ? [line, paint(['dim'], `    ${BETWEEN_RANKS[row]}`)] : [line];
  });
  const files = countTo(9).map((file) => fileLabel(scene, file));
  return ['', ...lines, '', paint(['dim'], `    ${files.join('   ')}`)];
}

/** One side's counts on every square, held or not, on the same lines as the board's ranks. */
export function countsBoard(scene: Scene, { name, counts }: Attackers, paint: Paint): string[] {
  const digits = String(Math.max(...counts, scene.numbering === 'algebraic' ? 0 : scene.width)).length;
  const line = (text: (file: number) => string, style: (file: number) => Style = () => ['dim']): string =>
    countTo(scene.width)
      .map((file) => paint(style(file), text(file).padStart(digits)))
      .join(' ');
  const rows = ranksFromTop(scene).flatMap((rank) => {
    const countAt = (file: number): number => counts[rank * scene.width + file] as number;
    const row = line(
      (file) => String(countAt(file) || '-'),
      (file) => [countAt(file) ? 'bold' : 'dim'],
    );
    return scene.rules === 'xiangqi' && rank ? [row, ''] : [row];
  });
  return [name ? `${name} attackers` : 'Attackers', ...rows, '', line((file) => fileLabel(scene, file))];
}

/** A character for each block of squares, shaded by how many of them are safe. */
export function overviewBoard(scene: Scene, paint: Paint, blockWidth: number, blockHeight: number): string[] {
  const columns = Math.ceil(scene.width / blockWidth);
  const rows = countTo(Math.ceil(scene.height / blockHeight));
  const blocks = countTo(columns * rows.length).map(() => ({ safe: 0, area: 0 }));
  scene.isSafe.forEach((isSafe, square) => {
    const row = Math.floor((scene.height - 1 - Math.floor(square / scene.width)) / blockHeight);
    const block = blocks[row * columns + Math.floor((square % scene.width) / blockWidth)] as (typeof blocks)[0];
    block.safe += Number(isSafe);
    block.area++;
  });
  const shades = blocks.map(({ safe, area }) =>
    paint([2 * safe > area ? 'green' : 'red'], SHADES.charAt(safe === area ? 4 : Math.ceil((3 * safe) / area))),
  );
  const lines = rows.map((row) => shades.slice(row * columns, (row + 1) * columns).join(''));
  const labels = rows.map((row) => String(row * blockHeight + 1));
  return framed(lines, columns, labels, paint);
}
