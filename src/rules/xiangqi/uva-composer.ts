// Composes cases of UVa 1589 in which every red piece affects the black general, as scattered pieces seldom do.

import type { Dice } from '../../commands/check/dice.js';
import {
  COLUMNS,
  isFree,
  isInBlackPalace,
  isOnBoard,
  OTHER_RED_PIECES,
  type Point,
  RED_GENERAL,
  ROWS,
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
function randomAttack(target: Point, letter: string, random: Dice): { from: Point; inTheWay: Point } {
  const step = random.pick(STEPS);
  if (letter === 'H') {
    const leg = moved(moved(target, step), [step[1], step[0]], random.pick([1, -1]));
    return { from: moved(leg, step), inTheWay: leg };
  }
  const distance = 1 + random.int(random.pick([3, ROWS - 1]));
  return { from: moved(target, step, distance), inTheWay: moved(target, step, 1 + random.int(distance - 1 || 1)) };
}

/**
 * The first piece aims at the general, so its line runs on through the point that the general leaves. Each other piece
 * aims at the general or one of its steps, where it may protect a piece; or it stands on such a step, to be captured; or
 * it gets in an earlier piece's way, as a horse's leg, a cannon's screen or a block. The result may be no check.
 */
export function composeCase(redPieces: number, random: Dice): UvaCase {
  const general = { row: 1 + random.int(3), column: 4 + random.int(3) };
  const redGeneral = { letter: RED_GENERAL, row: ROWS - random.int(3), column: 4 + random.int(3) };
  const composed: UvaCase = { general, red: [redGeneral] };
  const steps = STEPS.map((step) => moved(general, step)).filter(isInBlackPalace);
  const targets = [general, ...random.shuffle(steps)];
  const blockingPoints = [{ row: 1 + random.int(redGeneral.row - 1), column: redGeneral.column }];
  for (const letter of random.shuffle(OTHER_RED_PIECES).slice(0, redPieces - 1)) {
    for (;;) {
      const placed = composed.red.length - 1;
      const target = placed && random.int(3) === 0 ? random.pick(targets) : (targets[placed] ?? random.pick(targets));
      const { from, inTheWay } = randomAttack(target, letter, random);
      const anywhere = { row: 1 + random.int(ROWS), column: 1 + random.int(COLUMNS) };
      const point = placed
        ? random.pick([
            from,
            from,
            from,
            random.pick(blockingPoints),
            random.pick(blockingPoints),
            random.pick(steps),
            anywhere,
          ])
        : from;
      if (!isOnBoard(point) || !isFree(composed, point)) continue;
      composed.red.push({ letter, row: point.row, column: point.column });
      if (point === from) blockingPoints.push(inTheWay);
      break;
    }
  }
  return { general, red: random.shuffle(composed.red) };
}
