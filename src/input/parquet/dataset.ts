// A Parquet file as a dataset. Its positions are row numbers, and its chunks are row groups, or slices of large ones.

import { closeSync } from 'node:fs';
import { Input, Moves } from '../../../assembly/abi.js';
import { pauseFor } from '../../io/pause.js';
import type { FieldTree, RowsBody, TypedDataset } from '../../parquet/plan.js';
import type { Chunk, Dataset } from '../dataset.js';
import { withMoves } from '../detect/moves.js';
import { findSide } from '../detect/side.js';
import { numberTypeOf } from '../detect/types.js';
import { type Hints, type Layout, layoutOf } from '../layout.js';
import { type FieldList, listFields } from './field-list.js';
import { findBoard, sampleValues } from './find-board.js';
import { type Footer, readFooter, type SizedRowGroup } from './footer.js';

/** A row group of DuckDB's usual 122,880 rows stays whole. */
const MAX_SLICE_ROWS = 1 << 17;
/** A larger row group gets slices of half the size, since each thread also holds its possibly large dictionary. */
const HUGE_ROW_GROUP_ROWS = 1 << 20;
const MAX_SLICE_BYTES = 48 << 20;
/** Converts the chunk size for text into rows, so that whatever shrinks chunks shrinks slices too. */
const CHUNK_BYTES_PER_ROW = 8;
const FIRST_CHUNK_ROWS = 256;

/** A row group with its nominal byte range, for shards and progress. The ranges ascend even if the offsets do not. */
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

function sliceRowsOf({ rows, uncompressedBytes }: SizedRowGroup, chunkBytes: number): number {
  const limit = MAX_SLICE_ROWS / (rows > HUGE_ROW_GROUP_ROWS ? 2 : 1);
  const maxRows = Math.min(Math.ceil(chunkBytes / CHUNK_BYTES_PER_ROW), limit);
  return Math.ceil(rows / Math.ceil(Math.max(rows / maxRows, uncompressedBytes / MAX_SLICE_BYTES)));
}

/** What all chunks of a file have in common. */
type SharedBody = Pick<RowsBody, 'file' | 'fields' | 'board' | 'boardField'>;

function createDataset(body: SharedBody, size: number, footer: Footer, list: FieldList, layout: Layout): TypedDataset {
  const rowGroups = assignRanges(footer.rowGroups, size);
  let isOpen = true;

  function slice(rowGroup: RangedRowGroup, start: number, maxLength: number): Chunk<RowsBody> {
    const { firstRow, rows, columns, uncompressedBytes } = rowGroup;
    const length = Math.min(maxLength, rows - start);
    // Dictionary encoding can make rows look smaller than they are.
    const bytes = Math.max((uncompressedBytes * length) / rows, length * 32);
    return {
      start: firstRow + start,
      end: firstRow + start + length,
      counts: { lines: length, records: length },
      isLast: rowGroup === rowGroups.at(-1) && start + length === rows,
      body: { kind: 'rows', ...body, rowGroup: { firstRow, rows, columns }, start, length, bytes },
    };
  }

  return {
    name: body.file.name,
    layout,
    typedFields: list.fields,
    arrowSchema: list.arrowSchema,
    rangeIndex: list.rangeIndex,
    async *chunks(range, chunkBytes, { resumeAt } = {}) {
      for (const rowGroup of rowGroups) {
        if (middleOf(rowGroup) < range.from || middleOf(rowGroup) >= range.to) continue;
        const sliceRows = sliceRowsOf(rowGroup, chunkBytes);
        const first = Math.max((resumeAt?.offset ?? 0) - rowGroup.firstRow, 0);
        for (let start = first; start < rowGroup.rows; start += sliceRows) yield slice(rowGroup, start, sliceRows);
      }
    },
    firstChunk: async () => slice(rowGroups[0] as RangedRowGroup, 0, FIRST_CHUNK_ROWS),
    async countBefore(range) {
      const last = rowGroups.findLast((rowGroup) => middleOf(rowGroup) < range.from);
      const rows = last ? last.firstRow + last.rows : 0;
      return { lines: rows, records: rows };
    },
    storedBytes(range, chunk) {
      const last = chunk && rowGroups.findLast(({ firstRow }) => firstRow < chunk.end);
      const end = last ? last.from + ((last.to - last.from) * (chunk.end - last.firstRow)) / last.rows : size;
      return Math.max(Math.min(Math.floor(end), range.to) - range.from, 0);
    },
    close() {
      if (isOpen) closeSync(body.file.fd);
      isOpen = false;
    },
  };
}

let openCount = 0;

/** Takes ownership of `fd`. */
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
      heading.numberType = numberTypeOf((await sampleValues(file, footer.rowGroups, source, pause)).values);
    const fields = list.fields.map(({ heading }) => heading);
    const detected = layoutOf('parquet', Input.Cells, {
      rules: found?.rules ?? hints.rules ?? null,
      hasRecords: footer.rowGroups.length > 0,
      hasBoard: found?.hasBoard ?? false,
      fields,
      side: findSide(name, fields, hints),
      boardField: boardField < 0 ? list.fields.length : boardField,
      moves: found?.moves ?? Moves.None,
      firstRank: found?.firstRank,
      warnings: found?.warnings ?? [],
      ...found?.advice,
    });
    const layout = withMoves(name, detected, hints);
    const sources = list.fields.map(({ source }) => source);
    // A file without a board has no rows, and so no chunks.
    const body = { file, fields: sources, board: board as FieldTree, boardField: layout.boardField };
    const dataset = createDataset(body, size, footer, list, layout);
    if (!layout.hasRecords) dataset.close();
    return dataset;
  } catch (error) {
    closeSync(fd);
    throw error;
  }
}
