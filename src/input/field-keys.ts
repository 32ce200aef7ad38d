// The keys of an input's fields: the names by which options refer to them.

import { INPUT_PREFIX, RESERVED_NAMES } from '../schema/columns.js';
import { isOneOf } from '../schema/names.js';
import type { Field } from './layout.js';

/** Past this many copies of a name, a prefix for each would make the names of a wide table grow with its width. */
const MAX_PREFIXES = 100;

function nameOfCopy(name: string, copy: number): string {
  if (!isOneOf(RESERVED_NAMES, name)) return `${name}_${copy}`;
  return copy <= MAX_PREFIXES ? INPUT_PREFIX.repeat(copy) + name : `${INPUT_PREFIX}${name}_${copy}`;
}

/** A name for each field that no result and no other field has. */
export function keysOf(fields: readonly Field[]): string[] {
  const taken = new Set<string>([...RESERVED_NAMES, ...fields.map(({ name }) => name)]);
  const copies = new Map<string, number>();
  return fields.map(({ name }) => {
    let copy = copies.get(name) ?? 0;
    let key = name;
    if (copy || isOneOf(RESERVED_NAMES, name)) {
      do key = nameOfCopy(name, ++copy);
      while (taken.has(key));
      taken.add(key);
    }
    copies.set(name, copy || 1);
    return key;
  });
}

/** The keys of the fields that are written without `--columns`. */
export function defaultKeysOf(fields: readonly Field[]): string[] {
  return keysOf(fields).filter((_, index) => !fields[index]?.isOnRequest && !fields[index]?.isLeftOut);
}
