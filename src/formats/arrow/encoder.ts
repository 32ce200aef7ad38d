// Makes each of the core's batches an Arrow message.

import { Warning } from '../../../assembly/abi.js';
import { type BatchColumn, batchesIn, type ColumnBatch, recordNumbersIn } from '../../engine/batches.js';
import type { RowSource } from '../../input/parquet/row-reader.js';
import { ByteBuilder } from '../../io/byte-builder.js';
import type { PlannedColumn } from '../../parquet/plan.js';
import type { Block, BlockEncoder } from '../container.js';
import { fieldCells } from '../field-cells.js';
import { FieldColumnWriter } from './field-column.js';
import { BatchHead, MARKER, type MessageLengths } from './messages.js';

export interface BatchPlan {
  columns: PlannedColumn[];
  hasPlanes: boolean;
  /** Whether a record can give many rows. */
  hasGames: boolean;
}

/** Each row of a game repeats its fields, and the core does not count those that bypass it. */
const GAME_SOURCE_BYTES = 64 << 10;

class BatchEncoder implements BlockEncoder {
  readonly sendsEachPart = true;
  readonly #joined = new ByteBuilder();
  /** The body of a batch that has fields of Parquet input. */
  readonly #body = new ByteBuilder();
  readonly #heads = new Map<string, BatchHead>();
  #plan: BatchPlan = { columns: [], hasPlanes: false, hasGames: false };
  #source: RowSource | undefined;
  #messages: MessageLengths[] = [];
  /** The block, if it is still in the core's memory. */
  #inPlace: Uint8Array | undefined;
  #warnings = 0;

  get length(): number {
    return this.#joined.length;
  }

  get maxSourceBytes(): number | undefined {
    return this.#plan.hasGames ? GAME_SOURCE_BYTES : undefined;
  }

  begin(plan: unknown, source: RowSource | undefined): number[] {
    this.#plan = plan as BatchPlan;
    this.#source = source;
    this.#messages = [];
    this.#inPlace = undefined;
    this.#joined.length = this.#warnings = 0;
    return this.#plan.columns.flatMap(({ field }) => field ?? []);
  }

  /** An undefined column is of Arrow's null type. */
  #head(
    { rows, planesLength }: ColumnBatch,
    columns: (BatchColumn | undefined)[],
    bodyLength: number,
    room?: Uint8Array,
  ): Uint8Array {
    const nodes: number[] = [];
    const buffers: number[] = [];
    for (const column of columns) {
      nodes.push(rows, column?.nulls ?? rows);
      if (!column) continue;
      const { bitWidth, validity, offsets, values } = column;
      buffers.push(validity.offset, validity.length);
      if (!bitWidth) buffers.push(offsets.offset, offsets.length);
      buffers.push(values.offset, values.length);
    }
    if (this.#plan.hasPlanes) {
      // A list of fixed size has a validity buffer, and its items have one and their values.
      nodes.push(rows, 0, planesLength, 0);
      buffers.push(0, 0, 0, 0, 0, planesLength);
    }
    const shape = `${nodes.length} ${buffers.length}`;
    if (!this.#heads.has(shape)) this.#heads.set(shape, new BatchHead(nodes.length / 2, buffers.length / 2));
    const head = (this.#heads.get(shape) as BatchHead).write([rows, bodyLength].concat(nodes, buffers), room);
    this.#messages.push([MARKER.length + head.length, bodyLength]);
    return head;
  }

  #addWithFields(batch: ColumnBatch, source: RowSource, firstRow: number): void {
    const body = this.#body;
    body.length = 0;
    body.add(batch.body);
    const writer = new FieldColumnWriter(body);
    const records = recordNumbersIn(batch);
    let nextCell = 0;
    const columns = this.#plan.columns.map((column) => {
      if (column.field === undefined) return batch.columns[nextCell++];
      const { cells, selection, wasMalformed } = fieldCells(source, column, records, firstRow);
      if (wasMalformed) this.#warnings |= Warning.NotUtf8;
      try {
        return writer.add(column.type, cells, selection);
      } catch (error) {
        throw source.reader.field(column.field).pages?.wrapError(error) ?? error;
      }
    });
    if (writer.hasReplacedText) this.#warnings |= Warning.NotUtf8;
    for (const bytes of [this.#head(batch, columns, body.length), body.contents, MARKER]) this.#joined.add(bytes);
  }

  add(bytes: Uint8Array, firstRow: number, isWholeBlock: boolean): void {
    if (this.#source) {
      for (const batch of batchesIn(bytes)) this.#addWithFields(batch, this.#source, firstRow);
      return;
    }
    for (const batch of batchesIn(bytes)) {
      this.#head(batch, batch.columns, batch.body.length, batch.head);
      batch.tail.set(MARKER);
    }
    if (isWholeBlock) this.#inPlace = bytes;
    else this.#joined.add(bytes);
  }

  async finish(): Promise<Block> {
    return { bytes: this.#inPlace ?? this.#joined.contents, metadata: this.#messages, warnings: this.#warnings };
  }
}

export const createEncoder = (): BlockEncoder => new BatchEncoder();
