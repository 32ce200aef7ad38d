// A scene's board in SVG: the squares, their marks, the pieces, and arrows for what holds the king.

import type { BoardSize } from '../rules/index.js';
import {
  boardLabels,
  centredText,
  centreOf,
  type Point,
  riverBed,
  riverName,
  squareRect,
  UNIT,
  xiangqiLines,
} from './svg.js';
import { countTo, type Grid, isDarkSquare, squareName } from './coordinates.js';
import { pieceArt } from '../rules/chess/piece-art.js';
import { legendOf, type Mark, markOf, pieceName, type Scene } from './scene.js';

export const COLOURS = { ink: '#23201d', muted: '#6b6358', red: '#b8231b', green: '#2b8057', blue: '#1f5596' };

/** A board `width` by `height` in the picture's own units. */
export interface BoardDrawing {
  width: number;
  height: number;
  markup: string;
}

/** `art` is a square wide, and centred on (0,0). */
export type KeyEntry = [art: string, meaning: string];

const ORIGIN: Point = { x: 0, y: 0 };
const LABEL_SIZE = 13;
const LARGEST_SQUARE = 64;
const LARGEST_DETAILED_SIDE = 32;

export const isDetailed = ({ width, height }: BoardSize): boolean => Math.max(width, height) <= LARGEST_DETAILED_SIDE;

export const placed = ({ x, y }: Point, markup: string): string => `<g transform="translate(${x} ${y})">${markup}</g>`;

/** The mark of an empty square, centred on (0,0). A Xiangqi point needs a disc to hide the lines beneath it. */
function markArt({ rules }: Scene, mark: Mark, count: number): string {
  if (mark === 'safe') return `<circle r="${rules === 'xiangqi' ? 9 : 11}" fill="${COLOURS.green}"/>`;
  const disc = rules === 'xiangqi' ? '<circle r="22" fill="#f5bfa9" stroke="#cf7f66" stroke-width="1.5"/>' : '';
  if (mark === 'exposed')
    return `${disc}<path d="M-9-9L9 9M9-9L-9 9" stroke="#8c1a12" stroke-width="4" stroke-linecap="round"/>`;
  return disc + centredText(ORIGIN, disc ? 28 : 34, 'font-weight="600" fill="#8c1a12"', count);
}

export function ground(grid: Grid, isUnsafe = (_square: number): boolean => false): string {
  if (grid.rules === 'xiangqi') {
    return [
      '<rect width="900" height="1000" rx="14" fill="#f1dcae"/>',
      riverBed('fill="#d9dfc4"'),
      `<path d="${xiangqiLines()}" fill="none" stroke="#8a6a3c" stroke-width="2"/>`,
      '<rect x="50" y="50" width="800" height="900" fill="none" stroke="#8a6a3c" stroke-width="4"/>',
      riverName(46, 'fill="#7b8566"'),
    ].join('');
  }
  const fillOf = (square: number): string => {
    const [light, dark] = isUnsafe(square) ? ['#f7cbb8', '#e8a78f'] : ['#f3ecd9', '#d3cbad'];
    return `fill="${isDarkSquare(grid, square) ? dark : light}"`;
  };
  const squares = countTo(grid.width * grid.height).map((square) => squareRect(grid, square, fillOf(square)));
  return `<g shape-rendering="crispEdges">${squares.join('')}</g>`;
}

export function safetyGround(scene: Scene): string {
  return ground(
    scene,
    (square) => !scene.isSafe[square] && Boolean(!scene.pieces[square] || scene.enemy.counts[square]),
  );
}

export function badgeArt(count: number, fill: string, ink: string): string {
  const disc = `<circle r="15" fill="${fill}" stroke="${ink}" stroke-width="2"/>`;
  return disc + centredText(ORIGIN, 21, `font-weight="700" fill="${ink}"`, count);
}

/** The mark of an empty square, or the badge of an attacked piece. */
export function safetyArt(scene: Scene, square: number): string {
  const count = scene.enemy.counts[square] as number;
  if (!scene.pieces[square]) return markArt(scene, markOf(scene, square), count);
  return count ? placed({ x: 33, y: -33 }, badgeArt(count, '#8c1a12', '#fff')) : '';
}

function squareArt(scene: Scene, square: number): string {
  const piece = scene.pieces[square];
  const counts = scene.sides.map(({ name, counts }) => `${counts[square]} ${name}`.trim()).join(', ');
  const title = `<title>${squareName(scene, square)}${piece ? `, ${pieceName(scene.rules, piece)}` : ''}; attackers: ${counts}</title>`;
  return placed(
    centreOf(scene, square),
    title + (piece ? pieceArt(scene.rules, piece) : '') + safetyArt(scene, square),
  );
}

/** An arrow that stops `gap` short of the middle of its target. A red one, as for a check, is the boldest. */
export function arrowArt(from: Point, to: Point, colour: string, gap: number): string {
  const length = Math.round(Math.hypot(to.x - from.x, to.y - from.y)) - gap;
  const angle = ((Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI).toFixed(1);
  const [shaft, head] = colour === COLOURS.red ? [5, 15] : [3, 11];
  const outline = `M0 ${-shaft}H${length - 2 * head}V${-head}L${length} 0L${length - 2 * head} ${head}V${shaft}H0z`;
  return `<path transform="translate(${from.x} ${from.y}) rotate(${angle})" d="${outline}" fill="${colour}"/>`;
}

export const ringRadius = ({ pieces }: Scene, square: number): number => (pieces[square] ? 47 : 31);

export function ringArt(colour: string, radius: number): string {
  return `<circle r="${radius}" fill="none" stroke="${colour}" stroke-width="5"/>`;
}

export function kingArt(scene: Scene): string {
  if (!scene.king) return '';
  const { square: king, checkers, steps } = scene.king;
  const at = (square: number): Point => centreOf(scene, square);
  const rings = steps
    .filter(({ isOpen, threats }) => isOpen || threats.length)
    .map(({ square, isOpen }) =>
      placed(at(square), ringArt(isOpen ? COLOURS.green : COLOURS.blue, ringRadius(scene, square))),
    );
  // A checker has its own arrow, which one to a step would mostly lie on.
  const guards = steps.flatMap(({ square, threats }) =>
    threats
      .filter((from) => !checkers.includes(from))
      .map((from) => arrowArt(at(from), at(square), COLOURS.blue, ringRadius(scene, square))),
  );
  const checks = checkers.map((from) => arrowArt(at(from), at(king), COLOURS.red, 47));
  const halo = `<circle r="48" fill="${COLOURS.red}" fill-opacity=".35"/>${ringArt(COLOURS.red, 47)}`;
  return [...rings, ...guards, ...checks, checkers.length ? placed(at(king), halo) : ''].join('');
}

/** Every square in full, within `room` across. */
export function detailedBoard(scene: Scene, room: number): BoardDrawing {
  const margin = 2 * LABEL_SIZE;
  const side = Math.min(LARGEST_SQUARE, (room - margin) / scene.width, (1.5 * room) / scene.height);
  const scale = Math.floor(side) / UNIT;
  const layers = [
    safetyGround(scene),
    boardLabels(scene, Math.round(LABEL_SIZE / scale), `fill="${COLOURS.muted}"`),
    kingArt(scene),
    ...countTo(scene.pieces.length).map((square) => squareArt(scene, square)),
  ];
  return {
    width: scene.width * Math.floor(side) + margin,
    height: scene.height * Math.floor(side) + margin,
    markup: `<g transform="translate(${margin} 0) scale(${scale})">${layers.join('\n')}</g>`,
  };
}

/** The colours of `pixelImage`: safe, one attacker to four or more, and a piece. */
const PIXEL_KEY: [colour: string, meaning: string][] = [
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

/** A pixel a square, for a board too large for figures, stretched to `width` by `height`. */
export function pixelImage(
  scene: Scene,
  { width, height }: BoardSize,
  encode: PixelEncoder,
  attributes: string,
): string {
  const palette = PIXEL_KEY.map(([colour]) => colour);
  const url = encode(scene, palette, (column, row) => {
    const square = (scene.height - 1 - row) * scene.width + column;
    return scene.pieces[square] ? 5 : Math.min(scene.enemy.counts[square] as number, 4);
  });
  return `<image width="${width}" height="${height}" preserveAspectRatio="none" ${attributes} href="${url}"/>`;
}

export const swatchArt = (colour: string): string =>
  `<rect x="-20" y="-20" width="40" height="40" rx="6" fill="${colour}"/>`;

export const keyArrow = (colour: string): string => arrowArt({ x: -26, y: 0 }, { x: 26, y: 0 }, colour, 0);

/** What the marks of `kingArt` mean. */
export function kingKey({ king }: Scene): KeyEntry[] {
  const { checkers = [], steps = [] } = king ?? {};
  const entries: KeyEntry[] = [];
  if (checkers.length) entries.push([keyArrow(COLOURS.red), 'check']);
  if (steps.some(({ threats }) => threats.length)) entries.push([ringArt(COLOURS.blue, 19), 'a step that fails']);
  if (steps.some(({ isOpen }) => isOpen)) entries.push([ringArt(COLOURS.green, 19), 'an open step']);
  return entries;
}

export function keyOf(scene: Scene): KeyEntry[] {
  if (!isDetailed(scene)) return PIXEL_KEY.map(([colour, meaning]) => [swatchArt(colour), meaning]);
  return [...legendOf(scene).map(([mark, meaning]): KeyEntry => [markArt(scene, mark, 2), meaning]), ...kingKey(scene)];
}
