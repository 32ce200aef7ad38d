// Record assembly: turns the repetition and definition levels of leaf columns straight into JSON text.

import { type ByteBuilder, viewOf } from '../../io/byte-builder.js';
import { NULL } from '../../parquet/cells.js';
import type { FieldTree, Leaf, NamedFieldTree } from '../../parquet/plan.js';
import { EMPTY_BATCH } from './data-page.js';
import { check } from './errors.js';
import { jsonWriterOf, QUOTE, writeString } from './json.js';
import type { PageReader } from './page-reader.js';
import { leavesOf } from './schema.js';

export const INCONSISTENT_LEVELS = 'the parts of a nested value do not agree';

/** A position among one leaf column's values and levels. */
export class LevelCursor {
  readonly pages: PageReader;
  batch = EMPTY_BATCH;
  at = 0;

  constructor(pages: PageReader) {
    this.pages = pages;
  }

  get isAtEnd(): boolean {
    return this.at === this.batch.cells.starts.length && !this.pages.valuesLeft;
  }

  #refill(): void {
    if (this.at < this.batch.cells.starts.length) return;
    this.batch = this.pages.next();
    this.at = 0;
  }

  definition(): number {
    this.#refill();
    const { definitions } = this.batch;
    return definitions.length ? (definitions[this.at] as number) : this.pages.leaf.definition;
  }

  /** Returns 0 at the start of a row, and after the last row. */
  repetition(): number {
    if (!this.pages.leaf.repetition || this.isAtEnd) return 0;
    this.#refill();
    return this.batch.repetitions[this.at] as number;
  }

  advance(): void {
    this.#refill();
    this.at++;
  }

  skipRow(): void {
    this.advance();
    this.skipRestOfRow();
  }

  skipRestOfRow(): void {
    while (this.repetition()) this.advance();
  }

  /** From the start of a row, moves to these list positions, outermost first. Returns false if a list is too short. */
  seek(positions: number[]): boolean {
    return positions.every((position, outer) => {
      for (let item = 0; item < position; item++) {
        do this.advance();
        while (this.repetition() > outer + 1);
        if (this.repetition() <= outer) return false;
      }
      return true;
    });
  }
}

/** Writes the next value, which is cut short once `out` is longer than `limit`. */
export type ValueWriter = (out: ByteBuilder, limit: number) => void;
type CursorOf = (leaf: Leaf) => LevelCursor;

function leafWriter(leaf: Leaf, cursor: LevelCursor): ValueWriter {
  const write = jsonWriterOf(leaf.type);
  return (out) => {
    cursor.advance();
    const { view, starts, ends } = cursor.batch.cells;
    const start = starts[cursor.at - 1] as number;
    check(start !== NULL, INCONSISTENT_LEVELS);
    write(out, view, start, ends[cursor.at - 1] as number);
  };
}

function structWriter(members: NamedFieldTree[], cursorOf: CursorOf): ValueWriter {
  const parts = members.map(({ name, tree }, index) => ({
    opening: viewOf(Buffer.from(`${index ? ',' : '{'}${JSON.stringify(name)}:`)),
    write: valueWriter(tree, cursorOf),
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
  const [writeKey, writeValue] = members.map(({ tree }) => valueWriter(tree, cursorOf)) as [ValueWriter, ValueWriter];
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

/** A null or an empty list has one entry in each leaf column under it. */
function skipAbsent(cursors: LevelCursor[], definition: number): void {
  for (const cursor of cursors) {
    check(cursor.definition() === definition, INCONSISTENT_LEVELS);
    cursor.advance();
  }
}

function presentWriter(tree: FieldTree, cursors: LevelCursor[], cursorOf: CursorOf): ValueWriter {
  const first = cursors[0] as LevelCursor;
  if (tree.kind === 'leaf') return leafWriter(tree, first);
  if (tree.kind === 'struct') return structWriter(tree.members, cursorOf);
  const { item, definition, repetition } = tree;
  const isMap = tree.kind === 'map' && item.kind === 'struct';
  const writeItem = isMap ? entryWriter(item.members, cursorOf) : valueWriter(item, cursorOf);
  return (out, limit) => {
    out.addAscii(isMap ? '{' : '[');
    if (first.definition() === definition) skipAbsent(cursors, definition);
    else
      for (writeItem(out, limit); first.repetition() === repetition && out.length <= limit; writeItem(out, limit))
        out.addAscii(',');
    out.addAscii(isMap ? '}' : ']');
  };
}

export function valueWriter(tree: FieldTree, cursorOf: CursorOf): ValueWriter {
  const cursors = leavesOf(tree).map(cursorOf);
  const first = cursors[0] as LevelCursor;
  const writePresent = presentWriter(tree, cursors, cursorOf);
  return (out, limit) => {
    const definition = first.definition();
    if (definition >= tree.definition) return writePresent(out, limit);
    skipAbsent(cursors, definition);
    out.addAscii('null');
  };
}
