// `--side`: who moves where a FEN does not say.

import { UsageError } from '../../errors.js';
import { listNames, quote, quoteForShell } from '../../text.js';
import type { Field, Hints, Layout } from '../layout.js';
import { type Candidate, filledValues, indexOfField } from './candidate.js';
import { boardShape } from './shapes.js';

const SIDE = /^(?:[wbr]|white|black|red)$/i;
const SIDE_NAME = /side|turn|move|colou?r|stm|player/i;
const PLAIN_NAME = /^[^\p{Cc}]{1,64}$/u;

export function findSide(file: string, fields: readonly Field[], { side }: Hints): Layout['side'] {
  if (side === undefined || side === 'w' || side === 'b') return side;
  const names = fields.map(({ name }) => name);
  const index = indexOfField(names, side);
  if (index >= 0) return index;
  throw new UsageError(`${file}: --side ${quote(side)} is not w, b or one of its fields (${listNames(names)})`);
}

/**
 * Suggests `--side` for boards without a side beside a field that seems to hold it. This warning replaces the core's.
 */
export function suggestSide(file: string, board: Candidate, candidates: Candidate[], hints: Hints): Partial<Layout> {
  const lacksSide = (value: string): boolean => /^[^\s;]*\d[^\s;]*$/.test(value.slice(0, 120)) && !!boardShape(value);
  if (hints.side !== undefined || !filledValues(board).some(lacksSide)) return {};
  const sides = candidates.filter((candidate) => {
    const values = filledValues(candidate);
    return values.length && values.every((value) => SIDE.test(value)) && PLAIN_NAME.test(candidate.name);
  });
  const { name } = sides.find((candidate) => SIDE_NAME.test(candidate.name)) ?? sides[0] ?? {};
  if (name === undefined) return {};
  const advice = `if the field ${quote(name)} says who does, give --side ${quoteForShell(name)}`;
  return { side: 'w', warnings: [`${file}: a FEN has no side to move, so White moves; ${advice}`] };
}
