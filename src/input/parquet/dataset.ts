// A Parquet file as a dataset. Its positions are row numbers, and its chunks are row groups, or slices of large ones.

import { closeSync } from 'node:fs';
import { Input, Moves } from '../../../assembly/abi.js';
import type { Counts } from '../../engine/core.js';
import { pauseFor } from '../../io/pause.js';
import {
  BOARD_KEY,
  type FieldSource,
  type FieldTree,
  type ParquetFile,
  type RowsBody,
  type TypedDataset,
  type TypedField,
} from '../../parquet/plan.js';
import type { ByteRange, Chunk, ChunkOptions, Dataset } from '../dataset.js';
import { withMoves } from '../detect/moves.js';
import { findSide } from '../detect/side.js';
import { numberTypeOf } from '../detect/types.js';
import { type Hints, type Layout, layoutOf } from '../layout.js';
import { findBoard, sampleValues } from './board.js';
import { type FieldList, listFields } from './field-list.js';
import { type Footer, readFooter, type SizedGroup } from './footer.js';

/** Groups of the usual 122,880 rows stay whole. */
const MOST_SLICE_ROWS = 1 << 17;
/** A larger group can have a large dictionary, which each thread holds, so its slices are made to take less. */
const HUGE_GROUP_ROWS = 1 << 20;
const MOST_SLICE_BYTES = 48 << 20;
/** A slice has a row for this many bytes of a text's chunk, so that what shrinks chunks shrinks slices too. */
const CHUNK_BYTES_PER_ROW = 8;
const FIRST_CHUNK_ROWS = 256;

/** With the places in the file that stand for it, which rise with its number even if its bytes lie elsewhere. */
interface PlacedGroup extends SizedGroup {
  from: number;
  to: number;
}

function place(groups: SizedGroup[], size: number): PlacedGroup[] {
  const total = groups.reduce((sum, { storedBytes }) => sum + storedBytes + 1, 0);
  let before = 0;
  return groups.map((group) => {
    const from = (before / total) * size;
    before += group.storedBytes + 1;
    return { ...group, from, to: (before / total) * size };
  });
}

const middleOf = ({ from, to }: PlacedGroup): number => (from + to) / 2;

class ParquetDataset implements TypedDataset {
  readonly name: string;
  readonly layout: Layout;
  readonly typedFields: TypedField[];
  readonly arrowSchema: string | undefined;
  readonly rangeIndex: TypedDataset['rangeIndex'];
  readonly #file: ParquetFile;
  readonly #size: number;
  readonly #groups: PlacedGroup[];
  readonly #fields: FieldSource[];
  readonly #board: FieldTree | undefined;
  #isOpen = true;

  constructor(
    file: ParquetFile,
    size: number,
    { groups, fields, arrowSchema, rangeIndex }: FieldList & Pick<Footer, 'groups'>,
    layout: Layout,
    board: FieldTree | undefined,
  ) {
    this.name = file.name;
    this.layout = layout;
    this.typedFields = fields;
    this.arrowSchema = arrowSchema;
    this.rangeIndex = rangeIndex;
    this.#file = file;
    this.#size = size;
    this.#groups = place(groups, size);
    this.#fields = fields.map(({ source }) => source);
    this.#board = board;
    if (!layout.hasRecords) this.close();
  }

  #chunk(group: PlacedGroup, start: number, length: number): Chunk<RowsBody> {
    const { rowsBefore, rows, columns } = group;
    return {
      start: rowsBefore + start,
      end: rowsBefore + start + length,
      counts: { lines: length, records: length },
      isLast: group === this.#groups.at(-1) && start + length === rows,
      body: {
        kind: 'rows',
        file: this.#file,
        group: { rowsBefore, rows, columns },
        fields: this.#fields,
        board: this.#board as FieldTree,
        boardField: this.layout.boardField,
        start,
        length,
        // Dictionaries can make rows look smaller than they are.
        bytes: Math.max((group.uncompressedBytes * length) / rows, length * 32),
      },
    };
  }

  async *chunks(range: ByteRange, chunkBytes: number, { resumeAt }: ChunkOptions = {}): AsyncIterable<Chunk<RowsBody>> {
    for (const group of this.#groups) {
      if (middleOf(group) < range.from || middleOf(group) >= range.to) continue;
      const sliceLimit = MOST_SLICE_ROWS / (group.rows > HUGE_GROUP_ROWS ? 2 : 1);
      const mostRows = Math.min(Math.ceil(chunkBytes / CHUNK_BYTES_PER_ROW), sliceLimit);
      const slices = Math.ceil(Math.max(group.rows / mostRows, group.uncompressedBytes / MOST_SLICE_BYTES));
      const sliceRows = Math.ceil(group.rows / slices);
      for (let start = Math.max((resumeAt?.offset ?? 0) - group.rowsBefore, 0); start < group.rows; start += sliceRows)
        yield this.#chunk(group, start, Math.min(sliceRows, group.rows - start));
    }
  }

  async firstChunk(): Promise<Chunk<RowsBody>> {
    const group = this.#groups[0] as PlacedGroup;
    return this.#chunk(group, 0, Math.min(group.rows, FIRST_CHUNK_ROWS));
  }

  async countBefore(range: ByteRange): Promise<Counts> {
    const last = this.#groups.findLast((group) => middleOf(group) < range.from);
    const rows = last ? last.rowsBefore + last.rows : 0;
    return { lines: rows, records: rows };
  }

  storedBytes(range: ByteRange, chunk?: Chunk<RowsBody>): number {
    let end = this.#size;
    const group = chunk && this.#groups.findLast(({ rowsBefore }) => rowsBefore < chunk.end);
    if (group) end = Math.floor(group.from + ((group.to - group.from) * (chunk.end - group.rowsBefore)) / group.rows);
    return Math.max(Math.min(end, range.to) - range.from, 0);
  }

  close(): void {
    if (this.#isOpen) closeSync(this.#file.fd);
    this.#isOpen = false;
  }
}

let openings = 0;

/** Takes over the descriptor. */
export async function openParquet(
  name: string,
  fd: number,
  size: number,
  { hints, signal }: { hints: Hints; signal: AbortSignal },
): Promise<Dataset<RowsBody>> {
  try {
    const file = { name, fd, id: ++openings };
    const footer = readFooter(file, size);
    const pause = pauseFor(signal);
    const list = await listFields(name, footer, hints);
    const found = await findBoard(file, footer, hints, pause);
    const board = found?.chosen.shape;
    const boardField = list.fields.findIndex(({ source }) => source === board);
    for (const { heading, source } of hints.wantsTypes ? list.fields : [])
      heading.numberType = numberTypeOf(await sampleValues(file, footer.groups, source, pause));
    const fields = list.fields.map(({ heading }) => heading);
    const layout = layoutOf('parquet', Input.JsonLines, {
      rules: found?.rules ?? hints.rules ?? null,
      hasRecords: footer.groups.length > 0,
      hasBoard: found?.hasBoard ?? false,
      fields,
      side: findSide(name, fields, hints),
      boardField: boardField < 0 ? list.fields.length : boardField,
      boardPath: [BOARD_KEY],
      moves: found?.moves ?? Moves.None,
      ...found?.advice,
    });
    return new ParquetDataset(file, size, { ...list, groups: footer.groups }, withMoves(name, layout, hints), board);
  } catch (error) {
    closeSync(fd);
    throw error;
  }
}
