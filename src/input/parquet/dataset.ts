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
import { type FieldList, listFields } from './field-list.js';
import { findBoard, sampleValues } from './find-board.js';
import { type Footer, readFooter, type SizedRowGroup } from './footer.js';

/** Groups of the usual 122,880 rows stay whole. */
const MAX_SLICE_ROWS = 1 << 17;
/** A larger group can have a large dictionary, which each thread holds, so its slices are made to take less. */
const HUGE_GROUP_ROWS = 1 << 20;
const MAX_SLICE_BYTES = 48 << 20;
/** A slice has a row for this many bytes of a text's chunk, so that what shrinks chunks shrinks slices too. */
const CHUNK_BYTES_PER_ROW = 8;
const FIRST_CHUNK_ROWS = 256;

/** With the places in the file that stand for it, which rise with its number even if its bytes lie elsewhere. */
interface RangedRowGroup extends SizedRowGroup {
  from: number;
  to: number;
}

function assignRanges(rowGroups: SizedRowGroup[], size: number): RangedRowGroup[] {
  const total = rowGroups.reduce((sum, { storedBytes }) => sum + storedBytes + 1, 0);
  let before = 0;
  return rowGroups.map((rowGroup) => {
    const from = (before / total) * size;
    before += rowGroup.storedBytes + 1;
    return { ...rowGroup, from, to: (before / total) * size };
  });
}

const middleOf = ({ from, to }: RangedRowGroup): number => (from + to) / 2;

class ParquetDataset implements TypedDataset {
  readonly name: string;
  readonly layout: Layout;
  readonly typedFields: TypedField[];
  readonly arrowSchema: string | undefined;
  readonly rangeIndex: TypedDataset['rangeIndex'];
  readonly #file: ParquetFile;
  readonly #size: number;
  readonly #rowGroups: RangedRowGroup[];
  readonly #fields: FieldSource[];
  readonly #board: FieldTree | undefined;
  #isOpen = true;

  constructor(
    file: ParquetFile,
    size: number,
    { rowGroups, fields, arrowSchema, rangeIndex }: FieldList & Pick<Footer, 'rowGroups'>,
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
    this.#rowGroups = assignRanges(rowGroups, size);
    this.#fields = fields.map(({ source }) => source);
    this.#board = board;
    if (!layout.hasRecords) this.close();
  }

  #chunk(rowGroup: RangedRowGroup, start: number, length: number): Chunk<RowsBody> {
    const { firstRow, rows, columns } = rowGroup;
    return {
      start: firstRow + start,
      end: firstRow + start + length,
      counts: { lines: length, records: length },
      isLast: rowGroup === this.#rowGroups.at(-1) && start + length === rows,
      body: {
        kind: 'rows',
        file: this.#file,
        group: { firstRow, rows, columns },
        fields: this.#fields,
        board: this.#board as FieldTree,
        boardField: this.layout.boardField,
        start,
        length,
        // Dictionaries can make rows look smaller than they are.
        bytes: Math.max((rowGroup.uncompressedBytes * length) / rows, length * 32),
      },
    };
  }

  async *chunks(range: ByteRange, chunkBytes: number, { resumeAt }: ChunkOptions = {}): AsyncIterable<Chunk<RowsBody>> {
    for (const rowGroup of this.#rowGroups) {
      if (middleOf(rowGroup) < range.from || middleOf(rowGroup) >= range.to) continue;
      const sliceLimit = MAX_SLICE_ROWS / (rowGroup.rows > HUGE_GROUP_ROWS ? 2 : 1);
      const maxRows = Math.min(Math.ceil(chunkBytes / CHUNK_BYTES_PER_ROW), sliceLimit);
      const slices = Math.ceil(Math.max(rowGroup.rows / maxRows, rowGroup.uncompressedBytes / MAX_SLICE_BYTES));
      const sliceRows = Math.ceil(rowGroup.rows / slices);
      for (
        let start = Math.max((resumeAt?.offset ?? 0) - rowGroup.firstRow, 0);
        start < rowGroup.rows;
        start += sliceRows
      )
        yield this.#chunk(rowGroup, start, Math.min(sliceRows, rowGroup.rows - start));
    }
  }

  async firstChunk(): Promise<Chunk<RowsBody>> {
    const rowGroup = this.#rowGroups[0] as RangedRowGroup;
    return this.#chunk(rowGroup, 0, Math.min(rowGroup.rows, FIRST_CHUNK_ROWS));
  }

  async countBefore(range: ByteRange): Promise<Counts> {
    const last = this.#rowGroups.findLast((rowGroup) => middleOf(rowGroup) < range.from);
    const rows = last ? last.firstRow + last.rows : 0;
    return { lines: rows, records: rows };
  }

  storedBytes(range: ByteRange, chunk?: Chunk<RowsBody>): number {
    let end = this.#size;
    const rowGroup = chunk && this.#rowGroups.findLast(({ firstRow }) => firstRow < chunk.end);
    if (rowGroup)
      end = Math.floor(
        rowGroup.from + ((rowGroup.to - rowGroup.from) * (chunk.end - rowGroup.firstRow)) / rowGroup.rows,
      );
    return Math.max(Math.min(end, range.to) - range.from, 0);
  }

  close(): void {
    if (this.#isOpen) closeSync(this.#file.fd);
    this.#isOpen = false;
  }
}

let openCount = 0;

/** Takes over the descriptor. */
export async function openParquet(
  name: string,
  fd: number,
  size: number,
  { hints, signal }: { hints: Hints; signal: AbortSignal },
): Promise<Dataset<RowsBody>> {
  try {
    const file = { name, fd, id: ++openCount };
    const footer = readFooter(file, size);
    const pause = pauseFor(signal);
    const list = await listFields(name, footer, hints);
    const found = await findBoard(file, footer, hints, pause);
    const board = found?.chosen.tree;
    const boardField = list.fields.findIndex(({ source }) => source === board);
    for (const { heading, source } of hints.wantsTypes ? list.fields : [])
      heading.numberType = numberTypeOf(await sampleValues(file, footer.rowGroups, source, pause));
    const fields = list.fields.map(({ heading }) => heading);
    const layout = layoutOf('parquet', Input.JsonLines, {
      rules: found?.rules ?? hints.rules ?? null,
      hasRecords: footer.rowGroups.length > 0,
      hasBoard: found?.hasBoard ?? false,
      fields,
      side: findSide(name, fields, hints),
      boardField: boardField < 0 ? list.fields.length : boardField,
      boardPath: [BOARD_KEY],
      moves: found?.moves ?? Moves.None,
      ...found?.advice,
    });
    return new ParquetDataset(
      file,
      size,
      { ...list, rowGroups: footer.rowGroups },
      withMoves(name, layout, hints),
      board,
    );
  } catch (error) {
    closeSync(fd);
    throw error;
  }
}
