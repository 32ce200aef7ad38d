// Finds the fields of JSON records, and the path to their boards.

import { MAX_JSON_DEPTH, Option } from '../../../assembly/abi.js';
import { UsageError } from '../../errors.js';
import { type Field, fieldNamed, fieldOnRequest, type Hints, type Layout, numberedNames } from '../layout.js';
import { checkNames, findBoardField, useNamedField } from './board-field.js';
import { type BoardField, type Candidate, indexOfField, START_FIELDS, unknownField } from './candidate.js';
import { parseSampleText, rawKeysOf } from './json-text.js';
import { checkWidth } from './rows.js';
import { fieldFromLatin1, type Sample } from './sample.js';
import { mostCommon } from './shapes.js';
import { suggestSide } from './side.js';
import { numberTypeOf } from './types.js';

/** Keys come from the whole sample, but this many values of a field are enough to tell whether it holds boards. */
const MAX_VALUES = 100;

interface PathCandidate extends Candidate {
  path: string[];
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The records' keys, in the order in which they first appear. */
function fieldsOf(texts: string[], values: unknown[]): Field[] {
  const keys = [...new Set(values.filter(isObject).flatMap(Object.keys))];
  // Parsing moves keys that are numbers to the front, and loses bytes that are not UTF-8.
  if (!keys.some((key) => /^\d+$|\ufffd/.test(key))) return keys.map(fieldNamed);
  const spellings = new Set(texts.flatMap((text, index) => (isObject(values[index]) ? rawKeysOf(text) : [])));
  return Array.from(spellings, fieldFromLatin1);
}

/** Collects every string, and every array of strings, that can be reached through objects alone. */
function collectCandidates(records: unknown[], depth: number): PathCandidate[] {
  const candidates = new Map<string, PathCandidate>();
  const visit = (value: unknown, path: string[], record: number): void => {
    if (isObject(value) && path.length < depth) {
      for (const [key, member] of Object.entries(value)) visit(member, [...path, key], record);
    } else if (typeof value === 'string' || (Array.isArray(value) && typeof value[0] === 'string')) {
      const id = JSON.stringify(path);
      const name = path.join('.');
      const candidate = candidates.get(id) ?? {
        name,
        path,
        values: [],
        records: [],
        isStart: START_FIELDS.includes(name),
      };
      candidates.set(id, candidate);
      if (candidate.values.length === MAX_VALUES) return;
      candidate.records?.push(record);
      candidate.values.push(
        typeof value === 'string' ? value : JSON.stringify(value.filter((row) => typeof row === 'string')),
      );
    }
  };
  for (const [index, record] of records.entries()) visit(record, [], index);
  return [...candidates.values()];
}

/** `keys` are the records' own. Returns null when no field holds boards. */
function findBoardPath(
  file: string,
  candidates: PathCandidate[],
  keys: string[],
  hints: Hints,
): BoardField<PathCandidate> | null {
  const play = hints.play && (keys[indexOfField(keys, hints.play)] ?? hints.play);
  if (hints.field === undefined) return findBoardField(file, candidates, { ...hints, play });
  const key = keys[indexOfField(keys, hints.field)];
  const name = key ?? hints.field;
  const named =
    candidates.find((candidate) => candidate.name === name) ??
    (key === undefined ? null : { name, path: [key], values: [] });
  if (!named) throw unknownField(file, name, [...new Set([...keys, ...candidates.map((candidate) => candidate.name)])]);
  return useNamedField(file, named, candidates, { ...hints, play });
}

/** What a dotted path leads to, or undefined. A key may have dots of its own. */
function follow(value: unknown, path: string): unknown {
  if (typeof value !== 'object' || value === null) return undefined;
  const member = (key: string): unknown =>
    Object.prototype.propertyIsEnumerable.call(value, key) ? (value as Record<string, unknown>)[key] : undefined;
  let found = member(path);
  for (let dot = path.indexOf('.'); found === undefined && dot >= 0; dot = path.indexOf('.', dot + 1))
    found = follow(member(path.slice(0, dot)), path.slice(dot + 1));
  return found;
}

function withTypes(fields: Field[], records: Record<string, unknown>[]): Field[] {
  const values = new Map(fields.map(({ name }): [string, string[]] => [name, []]));
  const paths = fields.filter(({ isOnRequest }) => isOnRequest);
  for (const record of records) {
    const inner = paths.map(({ name }): [string, unknown] => [name, follow(record, name)]);
    for (const [name, value] of [...Object.entries(record), ...inner])
      if (value !== null && value !== undefined)
        values.get(name)?.push(typeof value === 'object' ? '{' : String(value));
  }
  return fields.map((field) => ({ ...field, numberType: numberTypeOf(values.get(field.name) ?? []) }));
}

/** Describes records whose board is at most `depth` keys deep. */
function describe(
  sample: Sample,
  records: unknown[],
  members: Field[],
  hints: Hints,
  depth = MAX_JSON_DEPTH,
): Partial<Layout> | null {
  checkWidth(sample, members.length);
  const keys = members.map(({ name }) => name);
  const candidates = collectCandidates(records, depth);
  const found = findBoardPath(sample.name, candidates, keys, hints);
  if (!found) return null;
  const objects = records.filter(isObject);
  const known = new Set(keys);
  const isPath = (name: string): boolean =>
    name.includes('.') && !known.has(name) && objects.some((record) => follow(record, name) !== undefined);
  const fields = [...members, ...[...new Set(hints.askedFields)].filter(isPath).map(fieldOnRequest)];
  return {
    fields: hints.wantsTypes ? withTypes(fields, objects) : fields,
    rules: found.rules,
    hasBoard: found.hasBoard,
    boardPath: found.chosen.path,
    moves: found.moves,
    firstRank: found.firstRank,
    warnings: found.warnings ?? [],
    ...suggestSide(sample.name, found.chosen, candidates, hints),
  };
}

/** Arrays are a table's rows if one of their elements is a board, and they are not boards themselves. */
function describeRows(sample: Sample, rows: unknown[][], hints: Hints): Partial<Layout> | null {
  const width = mostCommon(rows.map((row) => row.length)) ?? 0;
  checkWidth(sample, width);
  const names = hints.names ?? numberedNames(width);
  const records = rows.map((row) =>
    Object.fromEntries(row.slice(0, names.length).map((cell, index) => [names[index], cell])),
  );
  const found = describe(sample, records, names.map(fieldNamed), hints, 1);
  if (!found) return checkNames(sample.name, hints, width);
  return {
    ...found,
    boardField: names.indexOf(found.boardPath?.[0] as string),
    options: Option.ArrayRecords,
    mayHaveMoreFields: false,
  };
}

/** Describes records from their texts. Returns null when no field holds boards. */
export function describeRecords(sample: Sample, texts: string[], hints: Hints): Partial<Layout> | null {
  const values = texts.map(parseSampleText);
  // The core reports broken records, with their lines.
  const records = values.filter((value) => value !== undefined);
  if (!records.length) return null;
  const rows = records.filter(Array.isArray);
  const isBoard = (row: unknown[]): boolean => row.every((cell) => typeof cell === 'string' && !cell.includes('/'));
  const areRows = rows.length * 2 > records.length;
  if (areRows && (hints.play || rows.filter(isBoard).length * 2 < rows.length))
    return describeRows(sample, rows, hints);
  if (hints.names)
    throw new UsageError(`${sample.name}: its records have keys or no fields, so --names does not apply`);
  const found = describe(sample, records, fieldsOf(texts, values), hints);
  return found ?? (areRows && hints.seeksMoves ? describeRows(sample, rows, hints) : null);
}
