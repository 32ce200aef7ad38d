import { fromLatin1, fromUtf8, toLatin1, toUtf8 } from '../../engine/utf8.js';
import type { Field } from '../layout.js';
import { trimBlanks } from './shapes.js';

/** Detection looks further only when this many bytes hold no board. */
export const FIRST_SAMPLE_BYTES = 256 << 10;

/** A file that was read with its byte order mark and saved with another has two. */
const BYTE_ORDER_MARKS = /^(?:\xef\xbb\xbf){0,4}/;

/** The leading bytes of an input. `text` has a character for each byte, so its offsets are the input's. */
export class Sample {
  readonly name: string;
  readonly text: string;
  /** Whether the input ends where the sample does. */
  readonly isWhole: boolean;
  /** The offset after any byte order mark. */
  readonly start: number;

  constructor(name: string, bytes: Uint8Array, isWhole: boolean) {
    this.name = name;
    this.text = fromLatin1(bytes);
    this.isWhole = isWhole;
    this.start = BYTE_ORDER_MARKS.exec(this.text)?.[0].length ?? 0;
  }

  /** The first lines that are not blank, trimmed. A line that the sample cuts short counts only if it is alone. */
  lines(max: number, isWanted: (line: string) => boolean = () => true): string[] {
    const lines: string[] = [];
    const pattern = /[^\0- ][^\r\n]*/g;
    pattern.lastIndex = this.start;
    while (lines.length < max) {
      const match = pattern.exec(this.text);
      if (!match || (pattern.lastIndex === this.text.length && !this.isWhole && lines.length)) break;
      const line = trimBlanks(match[0]);
      if (isWanted(line)) lines.push(line);
    }
    return lines;
  }

  /** The start of the first line from `at` that is not blank. */
  skipBlankLines(at: number): number {
    for (let next = at; next < this.text.length && this.text.charCodeAt(next) <= 0x20; next++)
      if (this.text[next] === '\n' || this.text[next] === '\r') at = next + 1;
    return at;
  }

  linesBefore(offset: number): number {
    return countLines(this.text.slice(0, offset));
  }
}

/** Decodes a piece of a sample's text as UTF-8. */
export function textOf(sampleText: string): string {
  return fromUtf8(toLatin1(sampleText));
}

/** Encodes a text as a sample would hold it, with a character for each byte. */
export function toSampleText(text: string): string {
  return fromLatin1(toUtf8(text));
}

export function fieldFromLatin1(sampleText: string): Field {
  return { name: textOf(sampleText), bytes: toLatin1(sampleText) };
}

export function countLines(text: string): number {
  let lines = 0;
  for (let at = 0; at < text.length; at++)
    if (text[at] === '\n' || (text[at] === '\r' && text[at + 1] !== '\n')) lines++;
  return lines;
}
