// Joins the cells of some fields into JSON Lines, which the core then reads.

import { ByteBuilder } from '../../io/byte-builder.js';
import { type Cells, type CopiedCells, copyCells } from '../../parquet/cells.js';
import { ParquetInstance } from '../../parquet/instance.js';
import type { FieldReader } from './field-reader.js';

export interface Member {
  /** The text before the value, such as `,"3":`. */
  prefix: Uint8Array;
  reader: FieldReader;
}

const [LINES_SLOT, MEMBERS_SLOT, FIRST_MEMBER_SLOT, SLOTS_PER_MEMBER] = [0, 1, 2, 3];
/** Enough for a null or two quotes, and the end of a line. */
const MAX_EXTRA_BYTES = 'null}\n'.length;

export class JsonLinesWriter {
  readonly #json = new ByteBuilder();
  #instance: ParquetInstance | undefined;

  /** The result is valid until the next call. */
  #asJson(reader: FieldReader, row: number, count: number): Cells {
    const json = this.#json;
    const offsets = new Int32Array(count + 1);
    json.length = 0;
    for (let index = 0; index < count; index++) {
      reader.writeRow(json, row + index);
      offsets[index + 1] = json.length;
    }
    return { view: json.view, starts: offsets, ends: offsets.subarray(1), maxLength: json.length };
  }

  /** Text that needs no escapes is copied as it is, and the module adds its quotes. */
  #copyCells(
    instance: ParquetInstance,
    slot: number,
    reader: FieldReader,
    row: number,
    count: number,
  ): [CopiedCells, quotes: number] {
    const text = reader.isText && copyCells(instance, slot, reader.cells, { first: row - reader.firstRow, count });
    if (text && !instance.exports.needsEscapes(text.address, count, text.base)) return [text, 1];
    return [copyCells(instance, slot, this.#asJson(reader, row, count), { first: 0, count }), 0];
  }

  /** The result is valid until the next call. */
  write(members: Member[], row: number, count: number): Uint8Array {
    const instance = this.#instance?.isOversized === false ? this.#instance : new ParquetInstance();
    this.#instance = instance;
    let capacity = 0;
    // The layout is that of `Member` in assembly/parquet/json-lines.ts.
    const words = members.flatMap(({ prefix, reader }, index) => {
      const slot = FIRST_MEMBER_SLOT + index * SLOTS_PER_MEMBER;
      const start = instance.copyIn(slot, prefix);
      const [{ address, base, bytes }, quotes] = this.#copyCells(instance, slot + 1, reader, row, count);
      capacity += bytes + count * (prefix.length + MAX_EXTRA_BYTES);
      return [address, base, quotes, start, start + prefix.length];
    });
    const out = instance.exports.reserve(LINES_SLOT, capacity);
    const table = instance.copyIn(MEMBERS_SLOT, new Uint8Array(Int32Array.from(words).buffer));
    return instance.view(out, (instance.exports.writeLines(out, table, members.length, count) - out) >>> 0);
  }
}
