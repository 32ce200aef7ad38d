// Makes JSON Lines of some fields' cells, for the core.

import { ByteList } from '../../parquet/bytes.js';
import { ParquetInstance } from '../../parquet/instance.js';
import { type PlacedCells, placeCells } from '../../parquet/placed-cells.js';
import type { Cells } from './encodings.js';
import type { FieldReader } from './fields.js';

export interface Member {
  /** All that comes before its value in a line. */
  opening: Uint8Array;
  reader: FieldReader;
}

const [LINES_SHELF, MEMBERS_SHELF, FIRST_MEMBER_SHELF, SHELVES_PER_MEMBER] = [0, 1, 2, 3];
/** A null or two quotes, and the end of a line. */
const MOST_EXTRA_BYTES = 'null}\n'.length;

export class LineWriter {
  readonly #json = new ByteList();
  #instance: ParquetInstance | undefined;

  /** Good until the next call. */
  #asJson(reader: FieldReader, row: number, count: number): Cells {
    const json = this.#json;
    const edges = new Int32Array(count + 1);
    json.length = 0;
    for (let index = 0; index < count; index++) {
      reader.writeRow(json, row + index);
      edges[index + 1] = json.length;
    }
    return { view: json.view, starts: edges, ends: edges.subarray(1), longest: json.length };
  }

  /** Text that needs no escapes goes as it is. */
  #place(
    instance: ParquetInstance,
    shelf: number,
    reader: FieldReader,
    row: number,
    count: number,
  ): [PlacedCells, quotes: number] {
    const text = reader.isText && placeCells(instance, shelf, reader.cells, { first: row - reader.firstRow, count });
    if (text && !instance.exports.needEscapes(text.address, count, text.base)) return [text, 1];
    return [placeCells(instance, shelf, this.#asJson(reader, row, count), { first: 0, count }), 0];
  }

  /** Good until the next call. */
  write(members: Member[], row: number, count: number): Uint8Array {
    const instance = this.#instance?.isBloated === false ? this.#instance : new ParquetInstance();
    this.#instance = instance;
    let room = 0;
    // As `Member` in assembly/parquet/lines.ts.
    const words = members.flatMap(({ opening, reader }, index) => {
      const shelf = FIRST_MEMBER_SHELF + index * SHELVES_PER_MEMBER;
      const start = instance.load(shelf, opening);
      const [{ address, base, bytes }, quotes] = this.#place(instance, shelf + 1, reader, row, count);
      room += bytes + count * (opening.length + MOST_EXTRA_BYTES);
      return [address, base, quotes, start, start + opening.length];
    });
    const out = instance.exports.reserve(LINES_SHELF, room);
    const table = instance.load(MEMBERS_SHELF, new Uint8Array(Int32Array.from(words).buffer));
    return instance.view(out, (instance.exports.writeLines(out, table, members.length, count) - out) >>> 0);
  }
}
