// Finds the keys of JSON records, and the path to their boards.

import { Input, MAX_JSON_DEPTH } from '../../../assembly/abi.js';
import { fieldNamed, type Hints, type Layout, layoutOf } from '../layout.js';
import {
  type BoardField,
  type Candidate,
  describeBoardField,
  findBoardField,
  indexOfField,
  unknownField,
  unknownRules,
} from './board-field.js';
import { bytesOf, type Sample } from './sample.js';

/** Keys come from the whole sample, but this many values of a field are enough to tell whether it holds boards. */
const MOST_VALUES = 100;

export interface PathCandidate extends Candidate {
  path: string[];
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function parseAll(texts: string[]): unknown[] {
  return texts.flatMap((text) => {
    try {
      return [JSON.parse(bytesOf(text).toString())];
    } catch {
      // The core reports broken records, with their lines.
      return [];
    }
  });
}

/** The texts of the whole elements that follow an array's opening bracket. */
function splitElements(text: string, start: number): string[] {
  const elements: string[] = [];
  const token = /"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"|[[\]{},]/g;
  let depth = 0;
  token.lastIndex = start;
  for (let match = token.exec(text); match && depth >= 0; match = token.exec(text)) {
    const mark = match[0];
    if (mark === '[' || mark === '{') depth++;
    else if (mark === ']' || mark === '}') depth--;
    if (depth < 0 || (depth === 0 && mark === ',')) {
      elements.push(text.slice(start, match.index));
      start = token.lastIndex;
    }
  }
  return depth < 0 ? elements : [...elements, text.slice(start)];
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
export function findBoardPath(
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
  const [first = '', second] = sample.lines(2);
  const isArray = first.startsWith('[') && !(second !== undefined && parseAll([first]).length);
  const dataStart = isArray ? sample.text.indexOf('[') + 1 : sample.start;
  const texts = isArray ? splitElements(sample.text, dataStart) : sample.lines(Number.POSITIVE_INFINITY);
  const records = parseAll(texts);
  const keys = [...new Set(records.filter(isObject).flatMap(Object.keys))];
  const layout = layoutOf('json', isArray ? Input.JsonArray : Input.JsonLines, {
    fields: keys.map(fieldNamed),
    mayHaveMoreFields: !sample.isWhole,
    dataStart,
    linesBefore: sample.linesBefore(dataStart),
  });
  if (isArray && sample.isWhole && /^\s*\][\s\0]*$/.test(sample.text.slice(dataStart))) {
    return { ...layout, rules: hints.rules ?? null, hasRecords: false };
  }
  if (!records.length) return null;
  const found = findBoardPath(sample.name, records, keys, hints);
  return found && { ...layout, rules: found.rules, hasBoard: found.hasBoard, boardPath: found.chosen.path };
}
