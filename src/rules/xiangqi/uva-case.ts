// Reads, writes, composes and alters the cases of UVa 1589.
// (1,1) is the top left, and Black's palace is rows 1 to 3 of columns 4 to 6.

import { withoutChunks } from '../problem.js';
import type { SeededRandom } from '../random.js';

interface Point {
  row: number;
  column: number;
}

interface RedPiece extends Point {
  letter: string;
}

/** The order of the red pieces is kept, since a solver may depend on it. */
export interface UvaCase {
  general: Point;
  red: RedPiece[];
}

const ROWS = 10;
const COLUMNS = 9;
const RED_GENERAL = 'G';
/** What Red may have besides its general. */
const OTHER_RED_PIECES = [...'RRHHCC'];

const isOnBoard = ({ row, column }: Point): boolean => row >= 1 && row <= ROWS && column >= 1 && column <= COLUMNS;

const isInBlackPalace = ({ row, column }: Point): boolean => row >= 1 && row <= 3 && column >= 4 && column <= 6;

function isFree({ general, red }: UvaCase, { row, column }: Point): boolean {
  const isThere = (other: Point): boolean => other.row === row && other.column === column;
  return !isThere(general) && !red.some(isThere);
}

export function formatCase({ general, red }: UvaCase): string {
  let text = `${red.length} ${general.row} ${general.column}`;
  for (const { letter, row, column } of red) text += `\n${letter} ${row} ${column}`;
  return text;
}

/** The text must have no bad record. */
export function parseCases(text: string): UvaCase[] {
  const tokens = text.toUpperCase().match(/\d+|[GRHC]/g) ?? [];
  const cases: UvaCase[] = [];
  for (let at = 0; at < tokens.length; at += 3) {
    const [letter, row, column] = [tokens[at] as string, Number(tokens[at + 1]), Number(tokens[at + 2])];
    if (letter >= 'A') cases.at(-1)?.red.push({ letter, row, column });
    // Row 0 is the closing `0 0 0`.
    else if (row) cases.push({ general: { row, column }, red: [] });
  }
  return cases;
}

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
function randomAttack(target: Point, letter: string, random: SeededRandom): { from: Point; inTheWay: Point } {
  const step = random.pick(STEPS);
  if (letter === 'H') {
    const leg = moved(moved(target, step), [step[1], step[0]], random.pick([1, -1]));
    return { from: moved(leg, step), inTheWay: leg };
  }
  const distance = 1 + random.int(random.pick([3, ROWS - 1]));
  return { from: moved(target, step, distance), inTheWay: moved(target, step, 1 + random.int(distance - 1 || 1)) };
}

/**
 * Composes a case in which every red piece affects the black general, as scattered pieces seldom do.
 * The first piece aims at the general, so its line runs on through the point that the general leaves. Each other piece
 * aims at the general or one of its steps, where it may protect a piece; or it stands on such a step, to be captured; or
 * it gets in an earlier piece's way, as a horse's leg, a cannon's screen or a block. The result may be no check.
 */
export function composeCase(redPieces: number, random: SeededRandom): UvaCase {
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
      const block = (): Point => random.pick(blockingPoints);
      const point = placed ? random.pick([from, from, from, block(), block(), random.pick(steps), anywhere]) : from;
      if (!isOnBoard(point) || !isFree(composed, point)) continue;
      composed.red.push({ letter, row: point.row, column: point.column });
      if (point === from) blockingPoints.push(inTheWay);
      break;
    }
  }
  return { general, red: random.shuffle(composed.red) };
}

export function* withFewerPieces({ general, red }: UvaCase): Iterable<UvaCase> {
  for (const kept of withoutChunks(red.filter(({ letter }) => letter !== RED_GENERAL)))
    if (kept.length)
      yield { general, red: red.filter((piece) => piece.letter === RED_GENERAL || kept.includes(piece)) };
}

/** The case with one red piece moved to any other point that it may stand on, and perhaps of another kind. */
export function* withOneChanged({ general, red }: UvaCase): Iterable<UvaCase> {
  for (const [index, piece] of red.entries()) {
    const others = { general, red: red.toSpliced(index, 1) };
    const isGeneral = piece.letter === RED_GENERAL;
    const isAvailable = (kind: string): boolean => others.red.filter(({ letter }) => letter === kind).length < 2;
    const letters = isGeneral ? [RED_GENERAL] : [...new Set(OTHER_RED_PIECES)].filter(isAvailable);
    const [top, margin] = isGeneral ? [ROWS - 2, 3] : [1, 0];
    for (let row = top; row <= ROWS; row++)
      for (let column = 1 + margin; column <= COLUMNS - margin; column++)
        if (isFree(others, { row, column }))
          for (const letter of letters) yield { general, red: red.with(index, { letter, row, column }) };
  }
}
