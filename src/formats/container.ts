// What an output format's folder provides: a container for the main thread, and for a columnar format an encoder.

import type { CorePlan } from '../engine/plan.js';
import type { AddedSource } from '../engine/program.js';
import type { Dataset } from '../input/dataset.js';
import type { Field } from '../input/layout.js';
import type { RowSource } from '../input/parquet/row-reader.js';
import type { Pause } from '../io/pause.js';
import type { RuleSet } from '../rules/index.js';
import type { BoardSize } from '../rules/rule-set.js';
import type { ResultColumn } from '../schema/columns.js';
import type { Compression } from '../schema/formats.js';
import type { NumberType } from '../schema/number-types.js';

export interface FormatModule {
  createContainer(shape: OutputShape, compression: Compression | null): Container | Promise<Container>;
  createEncoder?(): BlockEncoder;
}

/** `key` is what `--columns` calls the field, and how it is found again in another input. */
export type OutputColumn = { heading: Field } & (
  | { result: ResultColumn }
  | { added: AddedSource }
  | { key: string; numberType?: NumberType }
);

/** What the rows of one job look like, and where they come from. */
export interface OutputShape {
  readonly rules: RuleSet;
  /** A container may add columns while it is being created. */
  readonly columns: OutputColumn[];
  readonly hasNamedColumns: boolean;
  /** The shape of each row's planes. It is known by the time that a header is asked for. */
  readonly planeShape: BoardSize & { layers: number };
  /** The input that settled the columns. */
  readonly lead: Dataset;
  readonly hasOneInput: boolean;
  readonly isShard: boolean;
  /** Whether each record gives one row, or else the run fails. */
  readonly keepsAllRows: boolean;
  readonly keepsBadRecords: boolean;
  /** Opens every input in turn. Each is valid until the next is asked for. */
  inputs(): AsyncIterable<Dataset> | Dataset[];
  /** The header row, as the core's writer makes it. */
  headerRow(): Uint8Array;
  warn(message: string): void;
}

/** What a format puts around the rows of one file. */
export interface Container {
  header?(): Uint8Array;
  /** For a header that holds the number of rows: the bytes that replace it at the end. */
  finalHeader?(rows: number): Uint8Array;
  /** A footer depends on all the rows, so another run cannot carry on an unfinished file that is to have one. */
  footer?(): Uint8Array;
  /** Called for each input before its rows are made. */
  prepare?(dataset: Dataset, plan: CorePlan): InputEncoding;
}

/** How the rows of one input are written to one file. */
export interface InputEncoding {
  /** Plain data for `BlockEncoder.begin`, on any thread. */
  encoderOptions?: unknown;
  /** Called in order, just before each block is written at `offset`. */
  onBlock?(metadata: unknown, offset: number): void;
}

export interface Block {
  /** Good until the encoder begins again. */
  bytes: Uint8Array;
  /** Plain data for `onBlock`. */
  metadata?: unknown;
  /** Bits of `Warning`. */
  warnings?: number;
}

/** Gathers the core's rows into blocks, such as Parquet's row groups. A thread reuses one for all its chunks. */
export interface BlockEncoder {
  /** The bytes gathered so far. */
  readonly length: number;
  /** Whether the block may end only where its source does. */
  readonly needsAllRows?: boolean;
  /** Whether each of the core's parts is best sent at once, as a block of its own. */
  readonly sendsEachPart?: boolean;
  /** A lower limit than usual on the bytes of source rows that go to the core together. */
  readonly maxSourceBytes?: number;
  /** Starts a block. Returns the fields that the encoder will take from the source itself. */
  begin(options: unknown, source: RowSource | undefined): number[];
  /**
   * `firstRow` is the source's row for the first record that the core was given. The encoder may change the bytes, and
   * with `isWholeBlock` they stay valid for as long as the block must.
   */
  add(bytes: Uint8Array, firstRow: number, isWholeBlock: boolean): void;
  /** After a failure, the block holds only what can stand without the rest. */
  finish(hasFailed: boolean, pause: Pause): Promise<Block>;
}
