// Composes cases of UVa 1589 in which every red piece affects the black general, as scattered pieces seldom do.

import type { Dice } from '../../commands/check/dice.js';
import {
  COLUMNS,
  isFree,
  isInBlackPalace,
  isOnBoard,
  type Point,
  RED_GENERAL,
  ROWS,
  SPARE_PIECES,
  type UvaCase,
} from './uva-case.js';

type Step = readonly [down: number, right: number];

const STEPS: Step[] = [
  [1, 0],
  [0, 1],
  [0, -1],
  [-1, 0],
];

const moved = ({ row, column }: Point, [down, right]: Step, times = 1): Point => ({
  row: row + down * times,
  column: column + right * times,
});

/** Where a piece attacks `target` from, and a point in its way: a horse's leg, or one on a line. */
function aimAt(target: Point, letter: string, dice: Dice): { from: Point; inTheWay: Point } {
  const step = dice.pick(STEPS);
  if (letter === 'H') {
    const leg = moved(moved(target, step), [step[1], step[0]], dice.pick([1, -1]));
    return { from: moved(leg, step), inTheWay: leg };
  }
  const distance = 1 + dice.below(dice.pick([3, ROWS - 1]));
  return { from: moved(target, step, distance), inTheWay: moved(target, step, 1 + dice.below(distance - 1 || 1)) };
}

/**
 * The first piece aims at the general, so its line runs on through the point that the general leaves. Each other piece
 * aims at the general or one of its steps, where it may protect a piece; or it stands on such a step, to be captured; or
 * it gets in an earlier piece's way, as a horse's leg, a cannon's screen or a block. The result may be no check.
 */
export function composeCase(redPieces: number, dice: Dice): UvaCase {
  const general = { row: 1 + dice.below(3), column: 4 + dice.below(3) };
  const redGeneral = { letter: RED_GENERAL, row: ROWS - dice.below(3), column: 4 + dice.below(3) };
  const composed: UvaCase = { general, red: [redGeneral] };
  const steps = STEPS.map((step) => moved(general, step)).filter(isInBlackPalace);
  const targets = [general, ...dice.shuffled(steps)];
  const ways = [{ row: 1 + dice.below(redGeneral.row - 1), column: redGeneral.column }];
  for (const letter of dice.shuffled(SPARE_PIECES).slice(0, redPieces - 1)) {
    for (;;) {
      const placed = composed.red.length - 1;
      const target = placed && dice.below(3) === 0 ? dice.pick(targets) : (targets[placed] ?? dice.pick(targets));
      const { from, inTheWay } = aimAt(target, letter, dice);
      const anywhere = { row: 1 + dice.below(ROWS), column: 1 + dice.below(COLUMNS) };
      const point = placed
        ? dice.pick([from, from, from, dice.pick(ways), dice.pick(ways), dice.pick(steps), anywhere])
        : from;
      if (!isOnBoard(point) || !isFree(composed, point)) continue;
      composed.red.push({ letter, row: point.row, column: point.column });
      if (point === from) ways.push(inTheWay);
      break;
    }
  }
  return { general, red: dice.shuffled(composed.red) };
}
