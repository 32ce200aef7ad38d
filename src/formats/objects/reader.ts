// The library's objects, made from `Output.Members`.

import { CellType, Input, NULL_LENGTH, Option } from '../../../assembly/abi.js';
import type { CorePlan, PlanCell } from '../../engine/plan.js';
import { fromLatin1, fromUtf8 } from '../../engine/utf8.js';
import { CellReader } from '../../engine/values.js';
import type { RuleSet } from '../../rules/index.js';
import { columnNamed, INPUT_PREFIX, RESULT_PREFIX, type Storage, storageOf } from '../../schema/columns.js';
import { prototypeFor } from './to-json.js';

export type Members = Record<string, unknown>;

interface Member {
  name: string;
  kind: Storage | 'list' | 'field' | 'int field' | 'float field' | 'other fields';
}

/** What the objects of one plan have in common. */
export interface ObjectShape {
  /** A member for each cell. */
  members: Member[];
  names: Set<string>;
  /** The prototype has the `toJSON` that a `bigint` needs, if a member can be one. */
  prototype: object;
  create(): Members;
  /**
   * V8 turns an object that gains many members into a slow dictionary, unless a living one has gained the same. This is
   * that object.
   */
  model: object;
  /** Whether a record keeps just the fields that it has. */
  omitsAbsent: boolean;
  /** Set when all objects have the same members, and none is `__proto__`, which assigning would not make. */
  isUniform: boolean;
}

/** The window is small, because a string that is cut from it keeps all of it alive. */
const WINDOW_BYTES = 2048;

const camelCase = (name: string): string => name.replace(/_(.)/g, (_, next) => next.toUpperCase());

function kindOf({ source, numberType }: PlanCell, rules: RuleSet): Member['kind'] {
  if (source === 'other fields') return source;
  if (typeof source === 'number') return numberType ? `${numberType} field` : 'field';
  return typeof source === 'string' && columnNamed(source).isList ? 'list' : storageOf(source, rules);
}

function typeOf({ source }: PlanCell): CellType | undefined {
  if (typeof source === 'number' || source === 'other fields') return undefined;
  return (typeof source === 'string' ? columnNamed(source) : source).type;
}

/** Returns `own` if it is not taken, and otherwise a prefixed name that is neither taken nor among `ownNames`. */
function freeName(own: string, taken: Set<string | undefined>, ownNames: { has(name: string): boolean }): string {
  let name = own;
  while (taken.has(name) || (name !== own && ownNames.has(name))) name = INPUT_PREFIX + name;
  return name;
}

/** Results are in camelCase, which can make a new clash with a field's name. That clash is settled as any other is. */
function namesOf(cells: PlanCell[]): string[] {
  const isResult = ({ source }: PlanCell): boolean => typeof source === 'string' && source !== 'other fields';
  const headingOf = ({ source, name }: PlanCell): string => (name ? fromUtf8(name) : String(source));
  const ownNames = new Set(cells.filter((cell) => !isResult(cell)).map(headingOf));
  const resultNames = cells.map((cell) => {
    if (typeof cell.source !== 'string' || cell.source === 'other fields') return undefined;
    let heading = headingOf(cell);
    while (columnNamed(cell.source).isShadowable && ownNames.has(camelCase(heading))) heading = RESULT_PREFIX + heading;
    return camelCase(heading);
  });
  const taken = new Set([...resultNames, 'toJSON']);
  return cells.map((cell, index) => {
    const heading = headingOf(cell);
    const name = resultNames[index] ?? freeName(heading, taken, ownNames);
    taken.add(name);
    return name;
  });
}

/** `create` makes the object that is to gain the members. By default it is an empty object of the shape's prototype. */
export function shapeOf({ rules, input, cells = [], options = 0 }: CorePlan, create?: () => Members): ObjectShape {
  const names = namesOf(cells);
  const members = cells.map((cell, index) => ({ name: names[index] as string, kind: kindOf(cell, rules) }));
  const named = (type: CellType): string[] => names.filter((_, index) => typeOf(cells[index] as PlanCell) === type);
  const spelling = {
    rules,
    masks: named(CellType.Mask),
    keys: named(CellType.Key),
    hasBoard: cells.some(({ source }) => source === 'board'),
  };
  const isJson = [Input.JsonLines, Input.JsonArray, Input.Cells].includes(input);
  const hasLongFields = members.some(({ kind }) => kind === 'int field' || (isJson && kind.includes('field')));
  const prototype =
    spelling.masks.length || spelling.keys.length || hasLongFields ? prototypeFor(spelling) : Object.prototype;
  create ??= () => Object.create(prototype);
  const model = create();
  for (const name of names)
    Object.defineProperty(model, name, { value: null, writable: true, enumerable: true, configurable: true });
  const omitsAbsent = Boolean(options & Option.OmitAbsent);
  const isUniform = !omitsAbsent && !names.includes('__proto__');
  return { members, names: new Set([...names, 'toJSON']), prototype, create, model, omitsAbsent, isUniform };
}

/** Python writes NaN and Infinity, though JSON lacks them. Strings are matched only to be skipped. */
const NOT_FINITE = /("(?:[^"\\]|\\.)*")|NaN|-?Infinity/g;

function parseJson(text: string): unknown {
  if (/^-?\d{16,400}$/.test(text)) return exactNumber(BigInt(text));
  if (!/^[[{tf]/.test(text)) return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    return JSON.parse(text.replace(NOT_FINITE, (_, string) => string ?? 'null'));
  }
}

function exactNumber(whole: bigint): number | bigint {
  return Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
}

export class ObjectReader extends CellReader {
  readonly #shape: ObjectShape;
  /**
   * The bytes from `#windowStart`, with a character for each. One call to decode costs more than cutting ten strings.
   */
  #window = '';
  #windowStart = 0;

  constructor(output: Uint8Array, shape: ObjectShape) {
    super(output);
    this.#shape = shape;
  }

  get hasRow(): boolean {
    return this.end < this.bytes.length;
  }

  nextCell(): boolean {
    const length = this.view.getInt32(this.end, true);
    this.start = this.end + 4;
    this.end = this.start + Math.max(length, 0);
    return length !== NULL_LENGTH;
  }

  protected truth(): boolean {
    return this.bytes[this.start] === 1;
  }

  #isAscii(): boolean {
    const { view, end } = this;
    let [at, bits] = [this.start, 0];
    for (; at + 4 <= end; at += 4) bits |= view.getInt32(at, true);
    for (; at < end; at++) bits |= view.getUint8(at);
    return !(bits & 0x80808080);
  }

  override text(): string {
    const { start, end } = this;
    if (!this.#isAscii()) return super.text();
    if (end > this.#windowStart + this.#window.length) {
      this.#window = fromLatin1(this.bytes.subarray(start, Math.max(end, start + WINDOW_BYTES)));
      this.#windowStart = start;
    }
    return this.#window.slice(start - this.#windowStart, end - this.#windowStart);
  }

  /** The value of the current cell, which is not null. */
  #value(kind: Exclude<Member['kind'], 'other fields'>): unknown {
    if (this.start === this.end) return kind === 'list' ? [] : null;
    switch (kind) {
      case 'field':
        return this.bytes[this.start++] ? parseJson(this.text()) : this.text();
      case 'list':
        return this.text().split(' ');
      case 'int field':
        return exactNumber(this.view.getBigInt64(this.start, true));
      case 'float field':
        return this.value('f64');
      default:
        return this.value(kind);
    }
  }

  /** The members in the current cell. */
  #otherFields(): [string, unknown][] {
    const fields = new Map<string, unknown>();
    const { end } = this;
    for (this.end = this.start; this.end < end; ) {
      const key = JSON.parse(this.nextValue('text') as string);
      this.nextCell();
      fields.set(key, this.#value('field'));
    }
    return Array.from(fields, ([key, value]) => [freeName(key, this.#shape.names, fields), value]);
  }

  #nextEntries(): [string, unknown][] {
    const { members, omitsAbsent } = this.#shape;
    let entries: [string, unknown][] = [];
    for (const { name, kind } of members) {
      const isPresent = this.nextCell();
      if (kind === 'other fields') entries = entries.concat(this.#otherFields());
      else if (isPresent) entries.push([name, this.#value(kind)]);
      else if (!omitsAbsent || !kind.endsWith('field')) entries.push([name, null]);
    }
    return entries;
  }

  nextObject(): Members {
    const { members, prototype, create, isUniform } = this.#shape;
    if (!isUniform) return Object.setPrototypeOf(Object.fromEntries(this.#nextEntries()), prototype);
    const object = create();
    for (const { name, kind } of members) object[name] = this.nextCell() ? this.#value(kind as Storage) : null;
    return object;
  }
}
