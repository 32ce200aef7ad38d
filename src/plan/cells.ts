// Finds each of an output's columns in one input.

import type { PlanCell } from '../engine/plan.js';
import { toUtf8 } from '../engine/utf8.js';
import type { OutputColumn } from '../formats/container.js';
import { defaultKeysOf, keysOf } from '../input/field-keys.js';
import type { Layout } from '../input/layout.js';
import { INPUT_PREFIX, RESERVED_NAMES, RESULT_COLUMNS } from '../schema/columns.js';
import { isOneOf } from '../schema/names.js';
import { fieldKeysIn } from './columns.js';
import { tableOf } from './outputs.js';
import type { Settings } from './settings.js';

/** Numbers an input's fields for the core: first those of the sample, and then any that only later records may have. */
export class FieldTable {
  /** The fields' names, as the input spells them. */
  readonly keys: Uint8Array[];
  readonly #numbers: Map<string, number>;
  readonly #hasPaths: boolean;

  constructor({ fields, format }: Layout) {
    this.keys = fields.map(({ bytes }) => bytes);
    this.#numbers = new Map(keysOf(fields).map((key, index) => [key, index]));
    this.#hasPaths = format === 'json';
  }

  numberOf(key: string): number {
    const known = this.#numbers.get(key);
    if (known !== undefined) return known;
    const plain = key.slice(INPUT_PREFIX.length);
    const name = key.startsWith(INPUT_PREFIX) && isOneOf(RESULT_COLUMNS, plain) ? plain : key;
    // The core follows a dotted path from its outer field, so that field needs a number too.
    const [outer = name] = name.split('.');
    if (this.#hasPaths && outer !== name) this.numberOf(isOneOf(RESERVED_NAMES, outer) ? INPUT_PREFIX + outer : outer);
    this.#numbers.set(key, this.keys.length);
    return this.keys.push(toUtf8(name)) - 1;
  }

  /**
   * Adds the result names that a field in a later record could shadow, and returns how many there are. Call it last.
   */
  addShadowed(columns: OutputColumn[]): number {
    const known = this.keys.length;
    for (const column of columns)
      if ('result' in column && !isOneOf(RESERVED_NAMES, column.result)) this.numberOf(column.heading.name);
    return this.keys.length - known;
  }
}

export function cellsOf(columns: OutputColumn[], fields: FieldTable): PlanCell[] {
  return columns.map((column): PlanCell => {
    const name = column.heading.bytes;
    if ('result' in column) return { source: column.result, name };
    if ('added' in column) return { source: column.added, name };
    return { source: fields.numberOf(column.key), name, numberType: column.numberType };
  });
}

/** Whether JSON records keep the members that the sample did not show. */
export function passesAllMembers({ format }: Layout, settings: Settings): boolean {
  return format === 'json' && tableOf(settings).format.columns === 'free' && !settings.columns;
}

/**
 * The cells for JSON records that keep all their members. Members that are not among the columns go after the fields,
 * renamed where a result or an added column has their name. `read` are the keys that expressions read.
 */
export function cellsWithAllMembers(
  columns: OutputColumn[],
  fields: FieldTable,
  layout: Layout,
  read: string[],
): PlanCell[] {
  const cells = cellsOf(columns, fields);
  const clashing = columns.flatMap((column) =>
    'result' in column && column.heading.name === column.result ? [INPUT_PREFIX + column.result] : [],
  );
  const added = columns.flatMap((column) => ('added' in column ? [column.heading.name] : []));
  const sampled = new Set(keysOf(layout.fields));
  const unsampled = read.filter((key) => !sampled.has(key) && !key.includes('.'));
  const written = new Set(fieldKeysIn(columns));
  const members = keysOf(layout.fields).filter((key, index) => layout.fields[index]?.isOnRequest && !key.includes('.'));
  const others = [...new Set([...defaultKeysOf(layout.fields), ...members, ...clashing, ...added, ...unsampled])]
    .filter((key) => !written.has(key))
    .map(
      (key): PlanCell => ({
        source: fields.numberOf(key),
        name: toUtf8(added.includes(key) ? INPUT_PREFIX + key : key),
      }),
    );
  return [...cells.slice(0, written.size), ...others, { source: 'other fields' }, ...cells.slice(written.size)];
}
