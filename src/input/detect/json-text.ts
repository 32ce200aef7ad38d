// Walks JSON as text, for what `JSON.parse` cannot tell: where elements end, and how keys are spelt and ordered.

import { bytesOf } from './sample.js';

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

/** The texts of what the array or object whose bracket comes before `start` holds. The last may be cut short. */
export function splitElements(text: string, start: number): string[] {
  const elements: string[] = [];
  const token = /["[\]{},]/g;
  let depth = 0;
  token.lastIndex = start;
  for (let match = token.exec(text); match && depth >= 0; match = token.exec(text)) {
    const mark = match[0];
    if (mark === '"') token.lastIndex = skipString(text, match.index);
    else if (mark === '[' || mark === '{') depth++;
    else if (mark !== ',') depth--;
    if (depth < 0 || (depth === 0 && mark === ',')) {
      elements.push(text.slice(start, match.index));
      start = token.lastIndex;
    }
  }
  return depth < 0 ? elements : [...elements, text.slice(start)];
}

function unescapeBytes(escapes: string): string {
  return Buffer.from(JSON.parse(`"${escapes}"`)).toString('latin1');
}

/** The keys of a well-formed object, in order, with a character for each byte. */
export function spellKeys(object: string): string[] {
  return splitElements(object, object.indexOf('{') + 1).flatMap((member) => {
    const opening = member.indexOf('"');
    if (opening < 0) return [];
    const key = member.slice(opening + 1, skipString(member, opening) - 1);
    return [key.replace(/\\ud[89ab]..\\ud[c-f]..|\\u.{4}|\\./gi, unescapeBytes)];
  });
}

/** The value, or undefined if the text is not JSON. */
export function parseSampleText(text: string): unknown {
  try {
    return JSON.parse(bytesOf(text.replaceAll('\0', ' ')).toString());
  } catch {
    return undefined;
  }
}
