// Puts nested values together from their stored columns' levels, straight into JSON text.

import { type ByteList, viewOf } from '../../parquet/bytes.js';
import type { FieldTree, Leaf, NamedFieldTree } from '../../parquet/plan.js';
import { NO_ENTRIES } from './data-page.js';
import { NULL } from './encodings.js';
import { check } from './failure.js';
import { jsonWriterOf, QUOTE, writeString } from './json.js';
import type { PageReader } from './pages.js';
import { leavesOf } from './schema.js';

export const DISAGREE = 'the parts of a nested value do not agree';

/** A place among one stored column's entries. */
export class LevelCursor {
  readonly pages: PageReader;
  entries = NO_ENTRIES;
  at = 0;

  constructor(pages: PageReader) {
    this.pages = pages;
  }

  get isAtEnd(): boolean {
    return this.at === this.entries.cells.starts.length && !this.pages.valuesLeft;
  }

  #reach(): void {
    if (this.at < this.entries.cells.starts.length) return;
    this.entries = this.pages.next();
    this.at = 0;
  }

  definition(): number {
    this.#reach();
    const { definitions } = this.entries;
    return definitions.length ? (definitions[this.at] as number) : this.pages.leaf.definition;
  }

  /** 0 at the start of a row, and after the last one. */
  repetition(): number {
    if (!this.pages.leaf.repetition || this.isAtEnd) return 0;
    this.#reach();
    return this.entries.repetitions[this.at] as number;
  }

  pass(): void {
    this.#reach();
    this.at++;
  }

  passRow(): void {
    this.pass();
    this.endRow();
  }

  /** Passes what is left of a row that has been started. */
  endRow(): void {
    while (this.repetition()) this.pass();
  }

  /** From the start of a row, goes to these positions in its lists, outermost first. False if a list is too short. */
  seek(positions: number[]): boolean {
    return positions.every((position, outer) => {
      for (let item = 0; item < position; item++) {
        do this.pass();
        while (this.repetition() > outer + 1);
        if (this.repetition() <= outer) return false;
      }
      return true;
    });
  }
}

/** Writes the next value. It cuts a value short once `out` is longer than `limit`. */
export type ValueWriter = (out: ByteList, limit: number) => void;
type CursorOf = (leaf: Leaf) => LevelCursor;

function leafWriter(leaf: Leaf, cursor: LevelCursor): ValueWriter {
  const write = jsonWriterOf(leaf.type);
  return (out) => {
    cursor.pass();
    const { view, starts, ends } = cursor.entries.cells;
    const start = starts[cursor.at - 1] as number;
    check(start !== NULL, DISAGREE);
    write(out, view, start, ends[cursor.at - 1] as number);
  };
}

function structWriter(members: NamedFieldTree[], cursorOf: CursorOf): ValueWriter {
  const parts = members.map(({ name, shape }, index) => ({
    opening: viewOf(Buffer.from(`${index ? ',' : '{'}${JSON.stringify(name)}:`)),
    write: valueWriter(shape, cursorOf),
  }));
  return (out, limit) => {
    for (const { opening, write } of parts) {
      out.addRange(opening, 0, opening.byteLength);
      write(out, limit);
    }
    out.addAscii('}');
  };
}

function entryWriter(members: NamedFieldTree[], cursorOf: CursorOf): ValueWriter {
  const [writeKey, writeValue] = members.map(({ shape }) => valueWriter(shape, cursorOf)) as [ValueWriter, ValueWriter];
  return (out, limit) => {
    const start = out.length;
    writeKey(out, limit);
    if (out.bytes[start] !== QUOTE) {
      const key = Buffer.from(out.contents.subarray(start));
      out.length = start;
      writeString(out, viewOf(key), 0, key.length);
    }
    out.addAscii(':');
    writeValue(out, limit);
  };
}

/** A null or an empty list has one entry in each column under it. */
function passAbsent(cursors: LevelCursor[], definition: number): void {
  for (const cursor of cursors) {
    check(cursor.definition() === definition, DISAGREE);
    cursor.pass();
  }
}

function presentWriter(shape: FieldTree, cursors: LevelCursor[], cursorOf: CursorOf): ValueWriter {
  const first = cursors[0] as LevelCursor;
  if (shape.kind === 'leaf') return leafWriter(shape, first);
  if (shape.kind === 'struct') return structWriter(shape.members, cursorOf);
  const { item, definition, repetition } = shape;
  const isMap = shape.kind === 'map' && item.kind === 'struct';
  const writeItem = isMap ? entryWriter(item.members, cursorOf) : valueWriter(item, cursorOf);
  return (out, limit) => {
    out.addAscii(isMap ? '{' : '[');
    if (first.definition() === definition) passAbsent(cursors, definition);
    else
      for (writeItem(out, limit); first.repetition() === repetition && out.length <= limit; writeItem(out, limit))
        out.addAscii(',');
    out.addAscii(isMap ? '}' : ']');
  };
}

export function valueWriter(shape: FieldTree, cursorOf: CursorOf): ValueWriter {
  const cursors = leavesOf(shape).map(cursorOf);
  const first = cursors[0] as LevelCursor;
  const writePresent = presentWriter(shape, cursors, cursorOf);
  return (out, limit) => {
    const definition = first.definition();
    if (definition >= shape.definition) return writePresent(out, limit);
    passAbsent(cursors, definition);
    out.addAscii('null');
  };
}
