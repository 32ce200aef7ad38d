// Takes one job's results in order: writes their rows, numbers their bad records, and keeps the totals.

import { Fault } from '../../assembly/abi.js';
import type { BadRecord } from '../engine/core.js';
import { InputError } from '../errors.js';
import type { Chunk, Counts, Dataset, Share } from '../input/dataset.js';
import { type Body, bodyFrom } from '../io/body.js';
import type { Progress } from '../output/checkpoint.js';
import type { JobOutput } from '../output/job-output.js';
import type { Spool } from '../output/rejects.js';
import { addCounts, addRejection, addSums, type Rejection } from '../output/totals.js';
import type { Table } from '../plan/output-plan.js';
import { describeFault, endsRun, faultCode, plural } from '../schema/faults.js';
import type { Container } from './containers.js';
import type { RunContext } from './context.js';
import { type Piece, type PieceResult, runPiece } from './task.js';

/** One input of a job, while it is being read. */
export class Reading {
  readonly index: number;
  readonly dataset: Dataset;
  readonly share: Share;
  /** The stored bytes that the run's progress has counted for it. */
  reportedBytes = 0;
  #origin: Promise<Counts> | undefined;

  constructor(index: number, dataset: Dataset, share: Share) {
    this.index = index;
    this.dataset = dataset;
    this.share = share;
  }

  /** What comes before the share. A shard pays for counting it only if a line or an index is needed. */
  origin(): Promise<Counts> {
    this.#origin ??= this.dataset.countBefore(this.share);
    return this.#origin;
  }
}

function rejectionError({ code, message, file, line }: Rejection, advice = ''): InputError {
  return new InputError(code, message + advice, { file, line });
}

export class Ledger {
  readonly progress: Progress;
  /** False while a chunk is half counted, when `progress` must not be saved. */
  isSettled = true;
  readonly #context: RunContext;
  readonly #table: Table;
  readonly #container: Container;
  readonly #output: JobOutput;
  readonly #spool: Spool | undefined;

  constructor(
    context: RunContext,
    table: Table,
    container: Container,
    output: JobOutput,
    spool: Spool | undefined,
    progress: Progress,
  ) {
    this.#context = context;
    this.#table = table;
    this.#container = container;
    this.#output = output;
    this.#spool = spool;
    this.progress = progress;
  }

  async write(bytes: Uint8Array): Promise<void> {
    if (!bytes.length) return;
    const started = performance.now();
    const writing = this.#output.write(bytes);
    if (writing) await writing;
    this.progress.totals.bytesOut += bytes.length;
    this.#context.seconds.write += (performance.now() - started) / 1000;
  }

  async addChunk(reading: Reading, chunk: Chunk<Body>, piece: Piece, result: PieceResult): Promise<void> {
    this.isSettled = false;
    this.#moveTo(reading.index);
    await this.#add(reading, result);
    // The core stops early when a chunk has too much output or too many bad records for one go.
    while (result.consumed < piece.body.length) {
      piece = {
        ...piece,
        body: bodyFrom(piece.body, result.consumed),
        firstIndex: (piece.firstIndex ?? 1) + result.records,
      };
      const { core, signal } = this.#context;
      result = await runPiece(core, piece, (rest) => ({ ...rest, output: Buffer.from(rest.output) }), signal);
      await this.#add(reading, result);
    }
    this.progress.position.offset = chunk.end;
    this.#countBytes(reading, reading.dataset.storedBytes(reading.share, chunk));
    this.isSettled = true;
  }

  endInput(reading: Reading): void {
    const bytes = reading.dataset.storedBytes(reading.share);
    this.progress.totals.bytesIn += bytes;
    this.#countBytes(reading, bytes);
    this.#moveTo(reading.index + 1);
  }

  /** The error for a record whose end could not be found, once all before it has been added. */
  async tooLarge(reading: Reading): Promise<InputError> {
    this.#moveTo(reading.index);
    const record = { fault: Fault.RecordTooLarge, found: 0, expected: 0, near: '', text: '', record: 0, line: 0 };
    return rejectionError(this.#rejection(reading, await reading.origin(), record));
  }

  #moveTo(input: number): void {
    if (this.progress.position.input !== input) this.progress.position = { input, offset: null, lines: 0, records: 0 };
  }

  #countBytes(reading: Reading, bytes: number): void {
    this.#context.counts.bytes += bytes - reading.reportedBytes;
    reading.reportedBytes = bytes;
    this.#context.reportProgress();
  }

  async #add(reading: Reading, result: PieceResult): Promise<void> {
    const context = this.#context;
    const { totals, position } = this.progress;
    if (result.rowGroup) this.#container.addGroup?.(result.rowGroup, totals.bytesOut);
    await this.write(result.output);
    context.warnOnce(reading.dataset.name, result.warnings);
    if (result.badRecords.length) this.#reject(reading, await reading.origin(), result.badRecords);

    const boards = result.records - result.badRecords.length;
    totals.boards += boards;
    totals.written += result.written;
    addCounts(totals.statuses, result.statuses);
    if (result.sums) addSums(totals, this.#table, result.sums);
    position.lines += result.lines;
    position.records += result.records;
    context.counts.boards += boards;
    context.solvedBoards += boards;
    for (const stage of ['read', 'kernel', 'write'] as const) context.seconds[stage] += result.seconds[stage];
  }

  #rejection({ dataset }: Reading, origin: Counts, record: BadRecord): Rejection {
    const { position } = this.progress;
    return {
      file: dataset.name,
      line: origin.lines + position.lines + record.line + 1,
      index: origin.records + position.records + record.record + 1,
      code: faultCode(record.fault),
      message: describeFault(record, this.#table.rules),
      text: record.text,
    };
  }

  #reject(reading: Reading, origin: Counts, records: BadRecord[]): void {
    const { settings, counts } = this.#context;
    const rejections: Rejection[] = [];
    let failure: InputError | undefined;
    for (const record of records) {
      const rejection = this.#rejection(reading, origin, record);
      rejections.push(rejection);
      addRejection(this.progress.totals, rejection);
      if (endsRun(record.fault)) {
        failure = rejectionError(rejection);
      } else if (settings.onError === 'fail') {
        failure = rejectionError(rejection, ' (--on-error skip or keep would go on)');
      } else if (++counts.rejected > settings.maxErrors) {
        const cause = `${rejection.message} (that makes ${plural(counts.rejected, 'bad record')}, more than --max-errors allows)`;
        failure = new InputError('too-many-errors', cause, rejection);
      }
      if (failure) break;
    }
    this.#spool?.add(rejections);
    this.progress.rejectsBytes = this.#spool?.length ?? 0;
    if (failure) throw failure;
  }
}
