// The options that make a training set.

import { UsageError } from '../errors.js';
import type { RuleSet } from '../rules/index.js';
import { type AddedPlane, PLANE_NAMES, type Plane, planeNamed } from '../schema/planes.js';

export const POINTS_OF_VIEW = ['white', 'mover'] as const;

/** Why a job that is divided cannot take each of these options. */
const NEEDS_ALL_ROWS = {
  unique: 'write the column key, and drop the repeats afterwards',
  limit: '--sample keeps a share of the rows',
};

/** `divider` is what splits the job, as a message calls it. */
export function refuseDividing(given: { unique?: boolean; limit?: number }, divider: string): void {
  const name = given.unique ? 'unique' : given.limit === undefined ? undefined : 'limit';
  if (name)
    throw new UsageError(`--${name} does not work with ${divider}, as no shard sees all rows; ${NEEDS_ALL_ROWS[name]}`);
}

export function checkRulesFor(
  given: { planes: (Plane | AddedPlane)[]; pov: string; unique: boolean },
  rules: RuleSet,
): void {
  const known = PLANE_NAMES.filter((name) => planeNamed(name).rules.includes(rules));
  const unknown = given.planes.find((name) => typeof name === 'string' && !known.includes(name));
  if (unknown) throw new UsageError(`--planes: ${rules} has no plane ${unknown}; it has ${known.join(', ')}`);
  const flag = given.pov === 'mover' ? '--pov mover' : given.unique && '--unique';
  if (flag && rules === 'chesscover') throw new UsageError(`${flag} applies only to chess and xiangqi`);
}

/** Where each of many outputs has its labels: `labels.csv` goes with `a.npy` as `a.labels.csv`. */
export function labelsBeside(planesPath: string, name: string): string {
  return planesPath.replace(/npy$/, () => name);
}
