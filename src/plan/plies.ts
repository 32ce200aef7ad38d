// Which positions of a game give rows.

import { LAST_PLY } from '../../assembly/abi.js';
import type { PlyRange } from '../engine/plan.js';
import { UsageError } from '../errors.js';
import { quote } from '../text.js';

const ALL: PlyRange = { first: 0, last: LAST_PLY };
const LAST: PlyRange = { first: LAST_PLY, last: LAST_PLY };

export function parsePlies(given: string | number | undefined): PlyRange | undefined {
  if (given === undefined) return undefined;
  const text = String(given).trim();
  if (text === 'all' || text === 'last') return text === 'all' ? ALL : LAST;
  const [, from, dash, to] = /^(\d{1,9})(-(\d{1,9})?)?$/.exec(text) ?? [];
  const range = { first: Number(from), last: dash ? Number(to ?? LAST_PLY) : Number(from) };
  if (range.first <= range.last) return range;
  throw new UsageError(`--plies ${quote(text)} is not all, last, N, A-B or A-; ply 0 is before the first move`);
}
