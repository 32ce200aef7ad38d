import { trimBlanks } from '../../engine/shapes.js';

/** A file that was read with its mark and saved with another has two. */
const BYTE_ORDER_MARKS = /^(?:\xef\xbb\xbf){0,4}/;

/** The leading bytes of an input. `text` has a character for each byte, so its offsets are the input's. */
export class Sample {
  readonly name: string;
  readonly text: string;
  /** Whether the input ends where the sample does. */
  readonly isWhole: boolean;
  /** The offset after any byte order mark. */
  readonly start: number;

  constructor(name: string, bytes: Buffer, isWhole: boolean) {
    this.name = name;
    this.text = bytes.toString('latin1');
    this.isWhole = isWhole;
    this.start = BYTE_ORDER_MARKS.exec(this.text)?.[0].length ?? 0;
  }

  /** The first lines that are not blank, trimmed. A line that the sample cuts short counts only if it is alone. */
  lines(most: number, isWanted: (line: string) => boolean = () => true): string[] {
    const lines: string[] = [];
    const pattern = /[^\r\n]+/g;
    pattern.lastIndex = this.start;
    while (lines.length < most) {
      const match = pattern.exec(this.text);
      if (!match || (pattern.lastIndex === this.text.length && !this.isWhole && lines.length)) break;
      const line = trimBlanks(match[0]);
      if (line && isWanted(line)) lines.push(line);
    }
    return lines;
  }

  linesBefore(offset: number): number {
    return this.text.slice(0, offset).match(/\r\n|\r|\n/g)?.length ?? 0;
  }
}

export function bytesOf(sampleText: string): Buffer {
  return Buffer.from(sampleText, 'latin1');
}
