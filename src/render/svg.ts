// SVG primitives, from which the rule sets' art and every picture of a board are built.

import { fileLabel, type Grid, range, rankLabel } from '../rules/coordinates.js';

export const COLOURS = { ink: '#23201d', muted: '#6b6358', red: '#b8231b', green: '#2b8057', blue: '#1f5596' };

/** The side of a square. A board's top left corner is at (0,0). */
export const UNIT = 100;

export interface Point {
  x: number;
  y: number;
}

export const ORIGIN: Point = { x: 0, y: 0 };

export function centreOf({ width, height, isFlipped }: Grid, square: number): Point {
  const place = isFlipped ? width * height - 1 - square : square;
  return { x: ((place % width) + 0.5) * UNIT, y: (height - Math.floor(place / width) - 0.5) * UNIT };
}

export function squareAt({ width, height, isFlipped }: Grid, { x, y }: Point): number | null {
  const [column, row] = [Math.floor(x / UNIT), Math.floor(y / UNIT)];
  if (column < 0 || column >= width || row < 0 || row >= height) return null;
  return isFlipped ? row * width + width - 1 - column : (height - 1 - row) * width + column;
}

export const translate = ({ x, y }: Point, markup: string): string =>
  `<g transform="translate(${x} ${y})">${markup}</g>`;

/** Moves art that is centred on (0,0) to a square. */
export const onSquare = (grid: Grid, square: number, art: string): string =>
  art && translate(centreOf(grid, square), art);

export function squareRect(grid: Grid, square: number, attributes: string): string {
  const { x, y } = centreOf(grid, square);
  return `<rect x="${x - UNIT / 2}" y="${y - UNIT / 2}" width="${UNIT}" height="${UNIT}" ${attributes}/>`;
}

/** The text is centred by `dy`, which more viewers honour than `dominant-baseline`. */
export function centredText({ x, y }: Point, size: number, attributes: string, markup: string | number): string {
  return `<text x="${x}" y="${y}" dy=".35em" font-size="${size}" text-anchor="middle" ${attributes}>${markup}</text>`;
}

/** Rank labels to the left of the board and file labels below it, within `2 * size` of its edge, or of a `gap` below. */
export function boardLabels(grid: Grid, size: number, attributes: string, gap = 0): string {
  const stride = Math.ceil((1.5 * size) / UNIT);
  const labelled = (length: number): number[] => range(length).filter((index) => index % stride === 0);
  const files = labelled(grid.width).map((file) =>
    centredText(
      { x: centreOf(grid, file).x, y: grid.height * UNIT + gap + size },
      size,
      attributes,
      fileLabel(grid, file),
    ),
  );
  const ranks = labelled(grid.height).map((row) => {
    const rank = grid.height - 1 - row;
    return centredText({ x: -size, y: centreOf(grid, rank * grid.width).y }, size, attributes, rankLabel(grid, rank));
  });
  return [...files, ...ranks].join('');
}

export function badgeArt(count: number, fill: string, ink: string): string {
  const disc = `<circle r="15" fill="${fill}" stroke="${ink}" stroke-width="2"/>`;
  return disc + centredText(ORIGIN, 21, `font-weight="700" fill="${ink}"`, count);
}

/** An arrow that stops `gap` short of the middle of its target. A red one, as for a check, is the boldest. */
export function arrowArt(from: Point, to: Point, colour: string, gap: number): string {
  const length = Math.round(Math.hypot(to.x - from.x, to.y - from.y)) - gap;
  const angle = ((Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI).toFixed(1);
  const [shaft, head] = colour === COLOURS.red ? [5, 15] : [3, 11];
  const outline = `M0 ${-shaft}H${length - 2 * head}V${-head}L${length} 0L${length - 2 * head} ${head}V${shaft}H0z`;
  return `<path transform="translate(${from.x} ${from.y}) rotate(${angle})" d="${outline}" fill="${colour}"/>`;
}

export function ringArt(colour: string, radius: number): string {
  return `<circle r="${radius}" fill="none" stroke="${colour}" stroke-width="5"/>`;
}
