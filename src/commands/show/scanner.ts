// Runs queries on one input, a chunk at a time, through the compiler and the plan that `run` uses.

import { Fault, isFatalFault } from '../../../assembly/abi.js';
import { type Core, type Counts, sumCounts } from '../../engine/core.js';
import type { PlyRange } from '../../engine/plan.js';
import { InputError } from '../../errors.js';
import { objectFormat } from '../../formats/objects/format.js';
import { ObjectReader, type ObjectShape } from '../../formats/objects/reader.js';
import type { ChunkBody } from '../../input/chunk-body.js';
import { type Chunk, type Dataset, RecordTooLarge } from '../../input/dataset.js';
import type { InputFile } from '../../input/input-file.js';
import type { Hints, Layout } from '../../input/layout.js';
import { openDataset } from '../../input/open.js';
import { pauseFor } from '../../io/pause.js';
import type { RunOptions } from '../../options/table.js';
import { resultIn } from '../../plan/columns.js';
import { type ChunkWork, OutputPlan } from '../../plan/output-plan.js';
import type { OutputFiles } from '../../plan/outputs.js';
import { type Receiver, resolveSettings, type Settings } from '../../plan/settings.js';
import { GRID_RULES } from '../../rules/index.js';
import { allChunks } from '../../run/scan.js';
import { solveChunk } from '../../run/solve-chunk.js';
import { RESULT_PREFIX, type ResultColumn } from '../../schema/columns.js';
import { describeFault, type FaultDetails, faultCode } from '../../schema/faults.js';

/** An input, and how to read it. */
export interface InputSource {
  file: InputFile;
  options: Partial<RunOptions>;
  /** What is known of a typed text, besides the options. */
  hints?: Hints;
}

export interface Query {
  results: ResultColumn[];
  /** The keys of the input's fields, whose values follow the results in each row. */
  fields?: string[];
  where: string[];
  plies: PlyRange | undefined;
}

export interface QueryResult {
  rows: unknown[][];
  badRecords: { index: number; isFatal: boolean; error: InputError }[];
  /** The records from the input's start to the chunk's end. */
  records: number;
  /** Bits of `Warning`. */
  warnings: number;
}

/** Runs a query on the current chunk. */
type PreparedQuery = () => Promise<QueryResult>;

export class Scanner {
  readonly name: string;
  readonly layout: Layout;
  readonly #dataset: Dataset<ChunkBody>;
  readonly #settings: Settings;
  readonly #signal: AbortSignal;
  #chunk!: Chunk<ChunkBody>;
  #before: Counts = { lines: 0, records: 0 };
  #after = this.#before;

  private constructor(dataset: Dataset<ChunkBody>, settings: Settings, signal: AbortSignal) {
    this.name = dataset.name;
    this.layout = dataset.layout;
    this.#dataset = dataset;
    this.#settings = settings;
    this.#signal = signal;
  }

  /** Detection finds only the fields that `asked` names, so it must name those of every query. */
  static async open(source: InputSource, asked: Partial<RunOptions>, signal: AbortSignal): Promise<Scanner> {
    const format = objectFormat(() => {});
    const receiver: Receiver = { kind: 'objects', format, signal, open: () => ({ sinks: [], release() {} }) };
    const settings = resolveSettings({ ...source.options, ...asked, onError: 'skip' }, { receiver });
    const hints = { ...settings.hints, ...source.hints };
    return new Scanner(await openDataset(source.file, { hints, signal }), settings, signal);
  }

  #errorAt(line: number, details: FaultDetails): InputError {
    const { rules, linesBefore } = this.layout;
    const place = { file: this.name, line: linesBefore + this.#before.lines + line + 1 };
    return new InputError(faultCode(details.fault), describeFault(details, rules ?? GRID_RULES), place);
  }

  /** A field of the input may have a result's name. */
  #resultName(name: string): string {
    return resultIn(this.layout, name) ? name : this.#resultName(RESULT_PREFIX + name);
  }

  /** A core keeps its place in a Parquet file, so the queries that share one must not run on the same chunk. */
  async prepare(query: Query, core: Core, warn: (message: string) => void): Promise<PreparedQuery> {
    const { results, fields = [], where, plies } = query;
    let shape!: ObjectShape;
    const format = objectFormat((found) => {
      shape = found;
    });
    const columns = [...results.map((name) => this.#resultName(name)), ...fields];
    const outputs: OutputFiles = [{ ...this.#settings.outputs[0], format }];
    // A plan for objects looks only at the name and the layout.
    const dataset = { name: this.name, layout: { ...this.layout, plies } } as Dataset;
    const plan = await OutputPlan.create(dataset, { settings: { ...this.#settings, columns, where, outputs }, warn });
    const { work, encodings } = plan.prepare(dataset);
    encodings[0]?.onBlock?.(undefined, 0);
    return () => this.#execute(core, work, shape);
  }

  async #execute(core: Core, work: ChunkWork, shape: ObjectShape): Promise<QueryResult> {
    const { body, isLast } = this.#chunk;
    const firstIndex = this.#before.records + 1;
    const result: QueryResult = { rows: [], badRecords: [], records: 0, warnings: 0 };
    for await (const part of solveChunk(core, { ...work, body, isLast, firstIndex }, this.#signal)) {
      for (const reader = new ObjectReader(part.outputs[0] ?? new Uint8Array(), shape); reader.hasRow; )
        result.rows.push(Object.values(reader.nextObject()));
      for (const bad of part.badRecords) {
        const error = this.#errorAt(bad.line, bad);
        result.badRecords.push({ index: firstIndex + bad.record, isFatal: isFatalFault(bad.fault), error });
      }
      result.warnings |= part.warnings;
      if (part.chunkCounts) this.#after = sumCounts(this.#before, part.chunkCounts);
    }
    return { ...result, records: this.#after.records };
  }

  /** Makes each chunk the current one in turn, and yields the result of `query` on it. */
  async *scan(query: PreparedQuery): AsyncIterable<QueryResult> {
    const pause = pauseFor(this.#signal);
    try {
      for await (this.#chunk of allChunks(this.#dataset)) {
        yield await query();
        this.#before = this.#after;
        await pause();
      }
    } catch (error) {
      if (!(error instanceof RecordTooLarge)) throw error;
      throw this.#errorAt(0, { fault: Fault.RecordTooLarge, found: 0, expected: 0, near: '' });
    }
  }

  close(): void {
    this.#dataset.close();
  }
}
