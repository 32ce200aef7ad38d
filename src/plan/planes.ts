// Which planes are written.

import { CellType } from '../../assembly/abi.js';
import type { PlanPlane } from '../engine/plan.js';
import type { AddedSource } from '../engine/program.js';
import { UsageError } from '../errors.js';
import type { OptionValues } from '../options/table.js';
import type { RuleSet } from '../rules/index.js';
import { resultNamed } from '../schema/columns.js';
import { isIn, isOneOf, namesIn } from '../schema/names.js';
import { type ListedPlane, PLANE_NAMES, PLANES, planeNamed } from '../schema/planes.js';
import { quote } from '../text.js';
import { ADDITION } from './where.js';

/** A name that is neither a plane's nor a mask column's is left to the expressions, since it may be a field's. */
export function listPlanes({ planes = ['counts'], add, history = 0 }: OptionValues): ListedPlane[] {
  const addedNames = add.map((text) => ADDITION.exec(text)?.[2]);
  const named = planes.map((name): ListedPlane => {
    if (isIn(PLANES, name)) return name;
    const result = resultNamed(name);
    return !addedNames.includes(name) && isOneOf(PLANE_NAMES, result) ? result : { added: name };
  });
  return [...named, ...new Array<ListedPlane>(history).fill('history')];
}

export function addedNamesIn(planes: ListedPlane[]): string[] {
  return planes.flatMap((plane) => (typeof plane === 'object' ? [plane.added] : []));
}

function checkSource(name: string, source: AddedSource | undefined): AddedSource {
  if (!source) {
    const choices = `${namesIn(PLANES).join(', ')}, or a column of masks, whole numbers or truth`;
    throw new UsageError(`--planes: nothing is named ${quote(name)}; a plane is one of ${choices}`);
  }
  if (source.type === CellType.Real)
    throw new UsageError(`--planes: ${name} may have a fraction; make a whole number with --add and floor(…)`);
  if (source.type === CellType.Text || source.type === CellType.Key)
    throw new UsageError(`--planes: the column ${name} is no mask, whole number or truth`);
  return source;
}

/** Checks the planes against the rule set, and gives each that the expressions compute its source. */
export function resolvePlanes(planes: ListedPlane[], rules: RuleSet, sources?: Map<string, AddedSource>): PlanPlane[] {
  const known = PLANE_NAMES.filter((name) => planeNamed(name).rules.includes(rules));
  return planes.map((plane) => {
    if (typeof plane === 'object') return { ...plane, ...checkSource(plane.added, sources?.get(plane.added)) };
    if (plane === 'history' || known.includes(plane)) return plane;
    throw new UsageError(`--planes: ${rules} has no plane ${plane}; it has ${known.join(', ')}`);
  });
}
