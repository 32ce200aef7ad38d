import { UsageError } from '../../errors.js';

/** Offsets in the flag's text. */
export interface Span {
  start: number;
  end: number;
}

/** The characters shown on either side of the error's start. */
const CONTEXT_LENGTH = 60;
/** Chinese, Japanese and Korean characters take two columns. */
const WIDE = /[\u2e80-\ua4cf\uac00-\ud7a3\uff01-\uff60]/g;
const MAX_SUGGESTED_LENGTH = 64;

const widthOf = (text: string): number => [...text.replace(WIDE, '  ')].length;

export class ExpressionError extends Error {
  readonly #span: Span;
  readonly #notes: string[];

  constructor(cause: string, span: Span, notes: string[] = []) {
    super(cause);
    this.#span = span;
    this.#notes = notes;
  }

  /** Shows the text on a line of its own, with carets under the error. */
  toUsageError(flag: string, text: string): UsageError {
    const { start, end } = this.#span;
    const part = (from: number, to: number): string => text.slice(from, to).replace(/\p{Cc}/gu, ' ');
    const before = start > CONTEXT_LENGTH ? `…${part(start - CONTEXT_LENGTH, start)}` : part(0, start);
    const after = part(start, start + CONTEXT_LENGTH) + (text.length > start + CONTEXT_LENGTH ? '…' : '');
    const mark = '^'.repeat(Math.max(widthOf(part(start, Math.min(end, start + CONTEXT_LENGTH))), 1));
    const place = [`  ${before}${after}`, `  ${' '.repeat(widthOf(before))}${mark}`];
    return new UsageError([`${flag}: ${this.message}`, ...place, ...this.#notes].join('\n'));
  }
}

/** The Damerau-Levenshtein distance. */
function editDistance(a: string, b: string): number {
  let [older, last] = [[0], Array.from({ length: b.length + 1 }, (_, index) => index)];
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swap = a[i] === b[j - 1] && a[i - 1] === b[j] ? (older[j - 1] as number) : Number.POSITIVE_INFINITY;
      const change = (last[j] as number) - Number(a[i] === b[j]);
      row.push(1 + Math.min(row[j] as number, last[j + 1] as number, change, swap));
    }
    [older, last] = [last, row];
  }
  return last[b.length] as number;
}

/** The end of a message that offers the nearest of the names, or nothing if none is near. */
export function suggest(wrong: string, names: readonly string[], show = (name: string): string => name): string {
  let [nearest, bound] = ['', wrong.length > MAX_SUGGESTED_LENGTH ? 0 : Math.floor(wrong.length / 2) + 1];
  for (const name of names) {
    if (Math.abs(name.length - wrong.length) >= bound) continue;
    const distance = editDistance(wrong.toLowerCase(), name.toLowerCase());
    if (distance < bound) [nearest, bound] = [name, distance];
  }
  return nearest && `; did you mean ${show(nearest)}?`;
}
