// The marks on a scene's board in SVG, and their legend: shared by the card of `show --svg` and the page.

import type { BoardSize } from '../rules/index.js';
import { PRESENTATIONS } from '../rules/presentations.js';
import { type EmptyMark, markMeanings, markOf, type Scene } from './scene.js';
import {
  arrowArt,
  badgeArt,
  COLOURS,
  centredText,
  centreOf,
  ORIGIN,
  onSquare,
  type Point,
  ringArt,
  translate,
} from './svg.js';

/** `art` is one square wide, and centred on (0,0). */
export type LegendEntry = [art: string, meaning: string];

const MAX_DETAILED_SIDE = 32;

/** Whether a board is small enough to be drawn with pieces and counts, and not as pixels. */
export const isDetailed = ({ width, height }: BoardSize): boolean => Math.max(width, height) <= MAX_DETAILED_SIDE;

/** The mark of an empty square, centred on (0,0). */
function markArt({ rules }: Scene, mark: EmptyMark, count: number): string {
  const { safeRadius, fontSize, backdrop } = PRESENTATIONS[rules].boardArt.marks;
  if (mark === 'safe') return `<circle r="${safeRadius}" fill="${COLOURS.green}"/>`;
  if (mark === 'attacked') return backdrop + centredText(ORIGIN, fontSize, 'font-weight="600" fill="#8c1a12"', count);
  return `${backdrop}<path d="M-9-9L9 9M9-9L-9 9" stroke="#8c1a12" stroke-width="4" stroke-linecap="round"/>`;
}

export function safetyBackground(scene: Scene): string {
  const { rules, isSafe, pieces, enemy } = scene;
  const isUnsafe = (square: number): boolean => !isSafe[square] && Boolean(!pieces[square] || enemy.counts[square]);
  return PRESENTATIONS[rules].boardArt.background(scene, isUnsafe);
}

/** The mark of an empty square, or the badge of an attacked piece. */
export function safetyArt(scene: Scene, square: number): string {
  const count = scene.enemy.counts[square] as number;
  const mark = markOf(scene, square);
  if (mark !== 'piece') return markArt(scene, mark, count);
  return count ? translate({ x: 33, y: -33 }, badgeArt(count, '#8c1a12', '#fff')) : '';
}

export const ringRadius = ({ pieces }: Scene, square: number): number => (pieces[square] ? 47 : 31);

export function kingArt(scene: Scene): string {
  if (!scene.king) return '';
  const { square: king, checkers, steps } = scene.king;
  const at = (square: number): Point => centreOf(scene, square);
  const rings = steps
    .filter(({ isOpen, threats }) => isOpen || threats.length)
    .map(({ square, isOpen }) =>
      onSquare(scene, square, ringArt(isOpen ? COLOURS.green : COLOURS.blue, ringRadius(scene, square))),
    );
  // A checker gets no arrow to a step, since that would mostly lie on its arrow to the king.
  const threatArrows = steps.flatMap(({ square, threats }) =>
    threats
      .filter((from) => !checkers.includes(from))
      .map((from) => arrowArt(at(from), at(square), COLOURS.blue, ringRadius(scene, square))),
  );
  const checks = checkers.map((from) => arrowArt(at(from), at(king), COLOURS.red, 47));
  const halo = `<circle r="48" fill="${COLOURS.red}" fill-opacity=".35"/>${ringArt(COLOURS.red, 47)}`;
  return [...rings, ...threatArrows, ...checks, checkers.length ? onSquare(scene, king, halo) : ''].join('');
}

/** The colours of `pixelImage`: safe, one attacker to four or more, and a piece. */
const PIXEL_LEGEND: [colour: string, meaning: string][] = [
  ['#c8e8d2', 'safe'],
  ['#e8917a', '1 attacker'],
  ['#cf5b43', '2'],
  ['#a8301f', '3'],
  ['#6e140c', '4 or more'],
  [COLOURS.ink, 'a piece'],
];

/** Returns a data URL. `pixel` picks one of the `#rrggbb` colours for a column and a row from the top. */
export type PixelEncoder = (
  size: BoardSize,
  palette: readonly string[],
  pixel: (column: number, row: number) => number,
) => string;

/** An image with one pixel for each square, stretched to `size`. */
export function pixelImage(scene: Scene, size: BoardSize, encode: PixelEncoder, attributes: string): string {
  const palette = PIXEL_LEGEND.map(([colour]) => colour);
  const url = encode(scene, palette, (column, row) => {
    const square = (scene.height - 1 - row) * scene.width + column;
    return scene.pieces[square] ? 5 : Math.min(scene.enemy.counts[square] as number, 4);
  });
  return `<image width="${size.width}" height="${size.height}" preserveAspectRatio="none" ${attributes} href="${url}"/>`;
}

export const swatchArt = (colour: string): string =>
  `<rect x="-20" y="-20" width="40" height="40" rx="6" fill="${colour}"/>`;

export const legendArrow = (colour: string): string => arrowArt({ x: -26, y: 0 }, { x: 26, y: 0 }, colour, 0);

export function safetyLegend(scene: Scene): LegendEntry[] {
  if (!isDetailed(scene)) return PIXEL_LEGEND.map(([colour, meaning]) => [swatchArt(colour), meaning]);
  return markMeanings(scene).map(([mark, meaning]) => [markArt(scene, mark, 2), meaning]);
}

/** Adds the marks of `kingArt` to a legend. */
export function legendOf(scene: Scene, base = safetyLegend(scene)): LegendEntry[] {
  const { checkers = [], steps = [] } = scene.king ?? {};
  const entries = [...base];
  if (checkers.length) entries.push([legendArrow(COLOURS.red), 'check']);
  if (steps.some(({ threats }) => threats.length)) entries.push([ringArt(COLOURS.blue, 19), 'a step that fails']);
  if (steps.some(({ isOpen }) => isOpen)) entries.push([ringArt(COLOURS.green, 19), 'an open step']);
  return entries;
}
