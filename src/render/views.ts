// The ways to mark a board that the page offers, and the marks for what is pointed at.

import { centreOf, squareRect } from './svg.js';
import { countTo } from './coordinates.js';
import { type Inspection, isWhite, type Pin, type Scene } from './scene.js';
import {
  arrowArt,
  badgeArt,
  COLOURS,
  type KeyEntry,
  keyArrow,
  keyOf,
  kingKey,
  placed,
  ringArt,
  ringRadius,
  safetyArt,
  safetyGround,
  swatchArt,
} from './svg-board.js';

/** Markup by depth: over the plain ground, just below the pieces, and above them. */
export interface View {
  tints?: string;
  below?: string;
  above?: string;
  key: KeyEntry[];
}

export const HUES = { white: '#d2601a', black: COLOURS.blue, even: '#8a8378', target: '#7445c4', move: '#f2c21b' };

const eachSquare = (scene: Scene, art: (square: number) => string): string =>
  countTo(scene.pieces.length).map(art).join('');

const on = (scene: Scene, square: number, art: string): string => art && placed(centreOf(scene, square), art);

/** Colours a square, or the ground around a Xiangqi point. */
export function tintArt(scene: Scene, square: number, colour: string, opacity: number): string {
  const fill = `fill="${colour}" fill-opacity="${opacity}"`;
  if (scene.rules !== 'xiangqi') return squareRect(scene, square, fill);
  return on(scene, square, `<circle r="${scene.pieces[square] ? 56 : 36}" ${fill}/>`);
}

export function plainView(scene: Scene): View {
  return { key: kingKey(scene) };
}

/** As the SVG has it. */
export function safetyView(scene: Scene): View {
  const above = eachSquare(scene, (square) => on(scene, square, safetyArt(scene, square)));
  return { tints: safetyGround(scene), above, key: keyOf(scene) };
}

function sideBadge({ rules }: Scene, side: number, count: number): string {
  if (side || rules === 'chesscover') return badgeArt(count, COLOURS.ink, '#fff');
  return rules === 'xiangqi' ? badgeArt(count, COLOURS.red, '#fff') : badgeArt(count, '#fff', COLOURS.ink);
}

const enlarged = (art: string): string => `<g transform="scale(1.25)">${art}</g>`;

/** Each side's attackers of every square, on the colour of the side that has more. */
export function countsView(scene: Scene): View {
  const { pieces, sides } = scene;
  const countsAt = (square: number): number[] => sides.map(({ counts }) => counts[square] as number);
  const tints = eachSquare(scene, (square) => {
    const [white = 0, black = 0] = countsAt(square);
    const opacity = 0.14 + 0.12 * Math.min(Math.abs(white - black), 4);
    return white === black ? '' : tintArt(scene, square, white > black ? HUES.white : HUES.black, opacity);
  });
  const above = eachSquare(scene, (square) => {
    const counts = countsAt(square);
    const badges = counts.map((count, side) => {
      if (!count) return '';
      const [badge, direction] = [sideBadge(scene, side, count), side ? 1 : -1];
      if (pieces[square]) return placed({ x: 33 * direction, y: -33 }, badge);
      return placed({ x: counts.filter(Boolean).length > 1 ? 19 * direction : 0, y: 0 }, enlarged(badge));
    });
    return on(scene, square, badges.join(''));
  });
  const key = sides.flatMap(({ name }, side): KeyEntry[] => [
    [enlarged(sideBadge(scene, side, 2)), `${name.toLowerCase()} attackers`.trim()],
    ...(name ? [[swatchArt(`${side ? HUES.black : HUES.white}80`), `${name} has more`] as KeyEntry] : []),
  ]);
  return { tints, above, key: [...key, ...kingKey(scene)] };
}

export function pinsView(scene: Scene, pins: Pin[]): View {
  const ring = (radius: number): string => ringArt(HUES.target, radius);
  const below = pins.flatMap(({ pinned, king, pinners }) => [
    tintArt(scene, pinned, HUES.target, 0.35),
    on(scene, pinned, ring(47)),
    ...pinners.map((from) => arrowArt(centreOf(scene, from), centreOf(scene, king), HUES.target, 42)),
  ]);
  const key: KeyEntry[] = [
    [ring(19), 'pinned'],
    [keyArrow(HUES.target), 'the attack that it holds off'],
  ];
  return { below: below.join(''), key: [...key, ...kingKey(scene)] };
}

/** The squares that a piece attacks, and an arrow from each attacker of the square. */
export function inspectionArt(scene: Scene, { square, attacks, attackers }: Inspection): string {
  const hueOf = (from: number): string => (isWhite(scene.pieces[from] as string) ? HUES.white : HUES.black);
  return [
    ...attacks.map((to) => tintArt(scene, to, HUES.target, 0.38)),
    ...attackers.flatMap((from) => [
      on(scene, from, ringArt(hueOf(from), 47)),
      arrowArt(centreOf(scene, from), centreOf(scene, square), hueOf(from), ringRadius(scene, square) - 12),
    ]),
  ].join('');
}

/** Where the piece in hand may go. */
export function targetArt(scene: Scene, square: number): string {
  const dot = `<circle r="15" fill="${COLOURS.ink}" stroke="#fff" stroke-width="3" opacity=".7"/>`;
  return on(scene, square, scene.pieces[square] ? ringArt(COLOURS.ink, 47) : dot);
}
