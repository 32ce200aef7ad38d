// Finds the keys of JSON records, and the path to their boards.

import { Input, MAX_JSON_DEPTH } from '../../../assembly/abi.js';
import { isCoverRow } from '../../engine/shapes.js';
import { type Field, fieldNamed, type Hints, type Layout, layoutOf } from '../layout.js';
import {
  type BoardField,
  type Candidate,
  describeBoardField,
  findBoardField,
  indexOfField,
  unknownField,
  unknownRules,
} from './board-field.js';
import { parseSampleText, spellKeys, splitElements } from './json-text.js';
import { bytesOf, type Sample } from './sample.js';

/** Keys come from the whole sample, but this many values of a field are enough to tell whether it holds boards. */
const MOST_VALUES = 100;

export interface PathCandidate extends Candidate {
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
  const spellings = new Set(texts.flatMap((text, index) => (isObject(values[index]) ? spellKeys(text) : [])));
  return Array.from(spellings, bytesOf).map((bytes) => ({ name: bytes.toString(), bytes }));
}

/** Whether the input is one array of records, and not lines that are arrays. */
function isOneArray(sample: Sample): boolean {
  const [first = '', second] = sample.lines(2);
  if (!first.startsWith('[')) return false;
  if (second !== undefined) return parseSampleText(first) === undefined;
  const rows = /^\[\s*"/.test(first) && parseSampleText(first);
  return !(Array.isArray(rows) && rows.every((row) => typeof row === 'string' && isCoverRow(row)));
}

/** The texts of the sample's records, and where the first starts. */
export function splitRecords(sample: Sample): { isArray: boolean; dataStart: number; texts: string[] } {
  const isArray = isOneArray(sample);
  const dataStart = isArray ? sample.text.indexOf('[') + 1 : sample.start;
  const texts = isArray ? splitElements(sample.text, dataStart) : sample.lines(Number.POSITIVE_INFINITY);
  return { isArray, dataStart, texts };
}

/** Every string, and every array of strings, that objects alone lead to. */
function collectCandidates(records: unknown[]): PathCandidate[] {
  const candidates = new Map<string, PathCandidate>();
  const visit = (value: unknown, path: string[]): void => {
    if (isObject(value) && path.length < MAX_JSON_DEPTH) {
      for (const [key, member] of Object.entries(value)) visit(member, [...path, key]);
    } else if (typeof value === 'string' || (Array.isArray(value) && typeof value[0] === 'string')) {
      const id = JSON.stringify(path);
      const candidate = candidates.get(id) ?? { name: path.join('.'), path, values: [] };
      candidates.set(id, candidate);
      if (candidate.values.length < MOST_VALUES)
        candidate.values.push(
          typeof value === 'string' ? value : JSON.stringify(value.filter((row) => typeof row === 'string')),
        );
    }
  };
  for (const record of records) visit(record, []);
  return [...candidates.values()];
}

/** Finds the boards in parsed records whose top-level keys are `keys`. Returns null when no field holds any. */
function findBoardPath(
  file: string,
  records: unknown[],
  keys: string[],
  hints: Hints,
): BoardField<PathCandidate> | null {
  const candidates = collectCandidates(records);
  if (hints.field === undefined) return findBoardField(file, candidates, hints);
  const key = keys[indexOfField(keys, hints.field)];
  const name = key ?? hints.field;
  const named =
    candidates.find((candidate) => candidate.name === name) ??
    (key === undefined ? null : { name, path: [key], values: [] });
  if (!named) throw unknownField(file, name, [...new Set([...keys, ...candidates.map((candidate) => candidate.name)])]);
  const found = describeBoardField(named, hints);
  if (!found.rules) throw unknownRules(file, name);
  return found;
}

/** Returns null when no field holds boards. */
export function detectJson(sample: Sample, hints: Hints): Layout | null {
  const { isArray, dataStart, texts } = splitRecords(sample);
  const values = texts.map(parseSampleText);
  // The core reports broken records, with their lines.
  const records = values.filter((value) => value !== undefined);
  const fields = fieldsOf(texts, values);
  const keys = fields.map(({ name }) => name);
  const layout = layoutOf('json', isArray ? Input.JsonArray : Input.JsonLines, {
    fields,
    mayHaveMoreFields: !sample.isWhole,
    dataStart,
    linesBefore: sample.linesBefore(dataStart),
  });
  if (isArray && sample.isWhole && /^[\s\0]*\][\s\0]*$/.test(sample.text.slice(dataStart))) {
    return { ...layout, rules: hints.rules ?? null, hasRecords: false };
  }
  if (!records.length) return null;
  const found = findBoardPath(sample.name, records, keys, hints);
  return found && { ...layout, rules: found.rules, hasBoard: found.hasBoard, boardPath: found.chosen.path };
}
