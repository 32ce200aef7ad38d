// The parts of an empty board in SVG, shared by the picture of one board, the page and the report's heat maps.

import { countTo, fileLabel, type Grid, rankLabel } from './coordinates.js';

/** The side of a square. A board is drawn from (0,0), with each Xiangqi point in the middle of a square. */
export const UNIT = 100;

export interface Point {
  x: number;
  y: number;
}

export function centreOf({ width, height, isFlipped }: Grid, square: number): Point {
  const place = isFlipped ? width * height - 1 - square : square;
  return { x: ((place % width) + 0.5) * UNIT, y: (height - Math.floor(place / width) - 0.5) * UNIT };
}

/** Null off the board. */
export function squareAt({ width, height, isFlipped }: Grid, { x, y }: Point): number | null {
  const [column, row] = [Math.floor(x / UNIT), Math.floor(y / UNIT)];
  if (column < 0 || column >= width || row < 0 || row >= height) return null;
  return isFlipped ? row * width + width - 1 - column : (height - 1 - row) * width + column;
}

export function squareRect(grid: Grid, square: number, attributes: string): string {
  const { x, y } = centreOf(grid, square);
  return `<rect x="${x - UNIT / 2}" y="${y - UNIT / 2}" width="${UNIT}" height="${UNIT}" ${attributes}/>`;
}

/** Centred on the point by `dy`, which more viewers honour than `dominant-baseline`. */
export function centredText({ x, y }: Point, size: number, attributes: string, markup: string | number): string {
  return `<text x="${x}" y="${y}" dy=".35em" font-size="${size}" text-anchor="middle" ${attributes}>${markup}</text>`;
}

/** Path data for the ranks, the files that stop at the river, and the palaces. */
export function xiangqiLines(): string {
  const ranks = countTo(10).map((rank) => `M50 ${50 + rank * UNIT}h800`);
  const files = countTo(9).map((file) => `M${50 + file * UNIT} 50${file % 8 ? 'v400m0 100v400' : 'v900'}`);
  const palaces = [50, 750].map((top) => `M350 ${top}l200 200m0-200l-200 200`);
  return [...ranks, ...files, ...palaces].join('');
}

export const CJK_FONTS = `'Kaiti TC',KaiTi,'Noto Serif CJK TC','Songti TC','Noto Sans CJK TC',serif`;

export function riverBed(attributes: string): string {
  return `<rect x="50" y="450" width="800" height="100" ${attributes}/>`;
}

export function riverName(size: number, attributes: string): string {
  const font = `font-family="${CJK_FONTS}" ${attributes}`;
  return [...'楚河漢界']
    .map((character, index) => centredText({ x: [200, 300, 600, 700][index] as number, y: 500 }, size, font, character))
    .join('');
}

/** Rank labels to the left of the board and file labels below it, within `2 * size` of its edge. */
export function boardLabels(grid: Grid, size: number, attributes: string): string {
  const stride = Math.ceil((1.5 * size) / UNIT);
  const labelled = (length: number): number[] => countTo(length).filter((index) => index % stride === 0);
  const files = labelled(grid.width).map((file) =>
    centredText({ x: centreOf(grid, file).x, y: grid.height * UNIT + size }, size, attributes, fileLabel(grid, file)),
  );
  const ranks = labelled(grid.height)
    .map((row) => grid.height - 1 - row)
    .map((rank) =>
      centredText({ x: -size, y: centreOf(grid, rank * grid.width).y }, size, attributes, rankLabel(grid, rank)),
    );
  return [...files, ...ranks].join('');
}
