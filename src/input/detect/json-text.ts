// Walks JSON as text, for what `JSON.parse` cannot tell: where elements end, and how keys are spelt and ordered.

import { MAX_JSON_DEPTH } from '../../../assembly/abi.js';
import { textOf, toSampleText } from './sample.js';

/** The offset after the string that opens at `opening`, or of the line break that cuts it short. */
function skipString(text: string, opening: number): number {
  const stop = /["\\\r\n]/g;
  stop.lastIndex = opening + 1;
  for (let match = stop.exec(text); match; match = stop.exec(text)) {
    if (match[0] !== '\\') return match[0] === '"' ? stop.lastIndex : match.index;
    stop.lastIndex++;
  }
  return text.length;
}

/** The comma or closer that ends the element at `start`, or the text's length. */
function findElementEnd(text: string, start: number): number {
  const token = /["[\]{},]/g;
  let depth = 0;
  token.lastIndex = start;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const mark = match[0];
    if (mark === '"') token.lastIndex = skipString(text, match.index);
    else if (mark === '[' || mark === '{') depth++;
    else if (!depth) return match.index;
    else if (mark !== ',') depth--;
  }
  return text.length;
}

/**
 * Splits the array or object whose bracket comes just before `start` into the texts of its elements, up to the one that
 * spans `limit`. The last text may be cut short.
 */
export function splitElements(text: string, start: number, limit = text.length): string[] {
  const elements: string[] = [];
  for (let end = start - 1; !elements.length || (text[end] === ',' && end < limit); ) {
    start = end + 1;
    end = findElementEnd(text, start);
    elements.push(text.slice(start, end));
  }
  return elements;
}

/** The array or object that a text starts with, to the text's end if it is never closed. */
export function firstValueIn(text: string): string {
  const opening = text.search(/[[{]/);
  const length = splitElements(text, opening + 1).reduce((sum, element) => sum + element.length + 1, 1);
  return text.slice(opening, opening + length);
}

export interface Member {
  /** The keys have a character for each byte, and keep their escapes as written. */
  path: string[];
  /** Where the member's value starts. */
  at: number;
}

/**
 * Walks the members of the object that opens at `start`, and of the objects inside it, for as long as they are
 * well-formed.
 */
export function* walkMembers(text: string, start: number): Generator<Member, void> {
  const colon = /\s*:\s*/y;
  const between = /[\s,]*/y;
  const path: string[] = [];
  for (let at = start + 1; path.length < MAX_JSON_DEPTH; ) {
    between.lastIndex = at;
    between.test(text);
    at = between.lastIndex;
    if (text[at] === '}' && path.pop() !== undefined) {
      at++;
      continue;
    }
    if (text[at] !== '"') return;
    colon.lastIndex = skipString(text, at);
    const key = text.slice(at + 1, colon.lastIndex - 1);
    if (!colon.test(text)) return;
    at = colon.lastIndex;
    yield { path: [...path, key], at };
    if (text[at] === '{') path.push(key);
    at = text[at] === '{' ? at + 1 : findElementEnd(text, at);
  }
}

function unescapeBytes(escapes: string): string {
  return toSampleText(JSON.parse(`"${escapes}"`));
}

/** The keys of a well-formed object, in order, with a character for each byte. */
export function rawKeysOf(object: string): string[] {
  return splitElements(object, object.indexOf('{') + 1).flatMap((member) => {
    const opening = member.indexOf('"');
    if (opening < 0) return [];
    const key = member.slice(opening + 1, skipString(member, opening) - 1);
    return [key.replace(/\\ud[89ab]..\\ud[c-f]..|\\u.{4}|\\./gi, unescapeBytes)];
  });
}

/** Python writes NaN and Infinity, though JSON lacks them. */
const NOT_FINITE = /(?<=[\s:,[])(?:NaN|-?Infinity)(?=\s*[,\]}])/g;

/** Returns undefined if the text is not JSON. */
export function parseSampleText(text: string): unknown {
  try {
    return JSON.parse(textOf(text.replaceAll('\0', ' ').replace(NOT_FINITE, 'null')));
  } catch {
    return undefined;
  }
}
