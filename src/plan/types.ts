// `--types`: which fields are written as numbers.

import { UsageError } from '../errors.js';
import { isIn, namesIn } from '../schema/names.js';
import { NUMBER_TYPES, type NumberType } from '../schema/number-types.js';
import { quote } from '../text.js';

export interface Types {
  /** Whether the sample settles the fields that are not named. */
  isAuto: boolean;
  named: [key: string, type: NumberType][];
}

export function parseTypes(items: string[]): Types {
  const named = items.flatMap((item): Types['named'] => {
    if (item === 'auto') return [];
    const colon = item.lastIndexOf(':');
    const type = item.slice(colon + 1).trim();
    if (colon >= 0 && isIn(NUMBER_TYPES, type)) return [[item.slice(0, colon).trim(), type]];
    const forms = namesIn(NUMBER_TYPES).map((name) => `NAME:${name}`);
    throw new UsageError(`--types ${quote(item)} is not one of auto, ${forms.join(', ')}`);
  });
  return { isAuto: items.includes('auto'), named };
}
