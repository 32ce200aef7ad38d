// The page's views of a board, and its marks for the square under the pointer.

import { isWhite } from '../rules/presentation.js';
import { PRESENTATIONS } from '../rules/presentations.js';
import type { Inspection, Pin, Scene } from './scene.js';
import { arrowArt, badgeArt, COLOURS, centreOf, onSquare, ringArt, translate } from './svg.js';
import {
  type LegendEntry,
  legendArrow,
  ringRadius,
  safetyArt,
  safetyBackground,
  safetyLegend,
  swatchArt,
} from './svg-board.js';

/** SVG markup in layers: on the background, just below the pieces, and above them. */
export interface View {
  tints?: string;
  below?: string;
  above?: string;
  legend: LegendEntry[];
}

export const HUES = { white: '#d2601a', black: COLOURS.blue, target: '#7445c4', move: '#f2c21b' };

const eachSquare = (scene: Scene, art: (square: number) => string): string =>
  scene.pieces.map((_, square) => art(square)).join('');

export function tintArt(scene: Scene, square: number, colour: string, opacity: number): string {
  const fill = `fill="${colour}" fill-opacity="${opacity}"`;
  return PRESENTATIONS[scene.rules].boardArt.tint(scene, square, fill, Boolean(scene.pieces[square]));
}

export function safetyView(scene: Scene): View {
  const above = eachSquare(scene, (square) => onSquare(scene, square, safetyArt(scene, square)));
  return { tints: safetyBackground(scene), above, legend: safetyLegend(scene) };
}

const enlarged = (art: string): string => `<g transform="scale(1.25)">${art}</g>`;

/** Each side's attackers of every square, on the colour of the side that has more. */
export function countsView(scene: Scene): View {
  const { pieces, sides } = scene;
  const tints = eachSquare(scene, (square) => {
    const [white = 0, black = 0] = sides.map(({ counts }) => counts[square]);
    const opacity = 0.14 + 0.12 * Math.min(Math.abs(white - black), 4);
    return white === black ? '' : tintArt(scene, square, white > black ? HUES.white : HUES.black, opacity);
  });
  const above = eachSquare(scene, (square) => {
    const isContested = sides.filter(({ counts }) => counts[square]).length > 1;
    const badges = sides.map(({ counts, badge: colours }, side) => {
      if (!counts[square]) return '';
      const [badge, direction] = [badgeArt(counts[square], ...colours), side ? 1 : -1];
      if (pieces[square]) return translate({ x: 33 * direction, y: -33 }, badge);
      return translate({ x: isContested ? 19 * direction : 0, y: 0 }, enlarged(badge));
    });
    return onSquare(scene, square, badges.join(''));
  });
  const legend = sides.flatMap(({ name, badge }, side): LegendEntry[] => [
    [enlarged(badgeArt(2, ...badge)), `${name.toLowerCase()} attackers`.trim()],
    ...(name ? [[swatchArt(`${side ? HUES.black : HUES.white}80`), `${name} has more`] as LegendEntry] : []),
  ]);
  return { tints, above, legend };
}

export function pinsView(scene: Scene, pins: Pin[]): View {
  const ring = (radius: number): string => ringArt(HUES.target, radius);
  const below = pins.flatMap(({ pinned, king, pinners }) => [
    tintArt(scene, pinned, HUES.target, 0.35),
    onSquare(scene, pinned, ring(47)),
    ...pinners.map((from) => arrowArt(centreOf(scene, from), centreOf(scene, king), HUES.target, 42)),
  ]);
  const legend: LegendEntry[] = [
    [ring(19), 'pinned'],
    [legendArrow(HUES.target), 'the attack that it holds off'],
  ];
  return { below: below.join(''), legend };
}

/** The squares that a piece attacks, and an arrow from each attacker of the square. */
export function inspectionArt(scene: Scene, { square, attacks, attackers }: Inspection): string {
  const hueOf = (from: number): string => (isWhite(scene.pieces[from] as string) ? HUES.white : HUES.black);
  return [
    ...attacks.map((to) => tintArt(scene, to, HUES.target, 0.38)),
    ...attackers.flatMap((from) => [
      onSquare(scene, from, ringArt(hueOf(from), 47)),
      arrowArt(centreOf(scene, from), centreOf(scene, square), hueOf(from), ringRadius(scene, square) - 12),
    ]),
  ].join('');
}

/** Marks a square to which the selected piece may move. */
export function targetArt(scene: Scene, square: number): string {
  const dot = `<circle r="15" fill="${COLOURS.ink}" stroke="#fff" stroke-width="3" opacity=".7"/>`;
  return onSquare(scene, square, scene.pieces[square] ? ringArt(COLOURS.ink, 47) : dot);
}
