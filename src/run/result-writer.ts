// Takes one job's results in order: writes their rows, numbers their bad records, and keeps the totals.

import { Fault, isFatalFault, isMoveFault, Warning } from '../../assembly/abi.js';
import { type BadRecord, type Counts, sumCounts } from '../engine/core.js';
import { InputError } from '../errors.js';
import type { InputEncoding } from '../formats/container.js';
import type { ChunkBody } from '../input/chunk-body.js';
import type { ByteRange, Chunk, Dataset } from '../input/dataset.js';
import type { Prescanner } from '../input/prescan.js';
import type { JobState } from '../output/checkpoint.js';
import type { JobOutput } from '../output/job-output.js';
import type { InputTally } from '../output/log.js';
import type { Spool } from '../output/rejects.js';
import {
  addCounts,
  addExample,
  addRejection,
  addSums,
  type ExampleKind,
  type Place,
  type Rejection,
  wantsExample,
} from '../output/totals.js';
import type { OutputPlan } from '../plan/output-plan.js';
import type { Settings } from '../plan/settings.js';
import { describeFault, faultCode } from '../schema/faults.js';
import { FLAWS } from '../schema/words.js';
import { plural } from '../text.js';
import type { ChunkPart } from './chunk-task.js';
import type { ProgressMeter } from './progress.js';
import type { Warnings } from './warnings.js';

/** A job's share of one open input. `index` is its place among the job's inputs. */
export interface OpenShare {
  index: number;
  dataset: Dataset<ChunkBody>;
  range: ByteRange;
}

/** One input of a job, while it is being read. */
export class InputCursor {
  readonly index: number;
  readonly dataset: Dataset<ChunkBody>;
  readonly range: ByteRange;
  /** An encoding for each output file. */
  readonly encodings: InputEncoding[];
  /** The input's stored bytes that the run's progress has counted. */
  reportedBytes = 0;
  /** The chunk in which `--limit` ended the output. */
  stoppedAt: Chunk<ChunkBody> | undefined;
  /** Whether a warning has named one of its games as perhaps cut off. */
  hasCutOffGame = false;
  #origin: Promise<Counts> | undefined;

  constructor({ index, dataset, range }: OpenShare, encodings: InputEncoding[]) {
    this.index = index;
    this.dataset = dataset;
    this.range = range;
    this.encodings = encodings;
  }

  /** The lines and records before the share. A shard counts them only if it needs a line number or an index. */
  origin(prescanner?: Prescanner): Promise<Counts> {
    this.#origin ??= this.dataset.countBefore(this.range, prescanner);
    return this.#origin;
  }
}

function rejectionError({ code, message, file, line }: Rejection, advice = ''): InputError {
  return new InputError(code, message + advice, { file, line });
}

/** How much of a game the report shows before its bad move. */
const LEAD_IN_LENGTH = 100;

/** A bad record's text, from just before its bad move if it has one. A `near` that is short ends a line, or the moves. */
function excerptOf({ fault, text, near }: BadRecord): string {
  const whole = near.replace(/\ufffd+$/, '');
  const places = [`${whole}\n`, `${whole}\r`].map((ending) => text.indexOf(ending));
  const at = isMoveFault(fault) ? (places.find((place) => place >= 0) ?? text.lastIndexOf(whole)) : 0;
  return at > LEAD_IN_LENGTH ? `…${text.slice(at - LEAD_IN_LENGTH).replace(/^\S{0,20}\s/, ' ')}` : text;
}

export class ResultWriter {
  readonly state: JobState;
  /** False while a chunk is half counted, when `state` must not be saved. */
  isBetweenChunks = true;
  /** Resolves once everything that was added has been written. */
  written: Promise<void> | undefined;
  #lastWriteEnded = 0;
  readonly #settings: Settings;
  readonly #warnings: Warnings;
  readonly #progress: ProgressMeter;
  readonly #plan: OutputPlan;
  readonly #sinks: JobOutput['sinks'];
  readonly #spool: Spool | undefined;

  constructor(
    { settings, warnings, progress }: { settings: Settings; warnings: Warnings; progress: ProgressMeter },
    plan: OutputPlan,
    sinks: JobOutput['sinks'],
    spool: Spool | undefined,
    state: JobState,
  ) {
    this.#settings = settings;
    this.#warnings = warnings;
    this.#progress = progress;
    this.#plan = plan;
    this.#sinks = sinks;
    this.#spool = spool;
    this.state = state;
  }

  writeHeaders(): void {
    for (const [file, { header }] of this.#plan.containers.entries()) this.#write(file, header?.());
  }

  /** Completes the files, once all the rows have been added. */
  async finish(): Promise<void> {
    for (const [file, { footer }] of this.#plan.containers.entries()) this.#write(file, footer?.());
    await this.written;
    for (const [file, { finalHeader }] of this.#plan.containers.entries())
      if (finalHeader) this.#sinks[file]?.overwrite?.(finalHeader(this.state.totals.written), 0);
  }

  /** Await `written` before the bytes are used again. */
  #write(file: number, bytes: Uint8Array | undefined, inBackground = false): void {
    if (!bytes?.length) return;
    const started = performance.now();
    const countTime = (): void => {
      const now = performance.now();
      this.#progress.seconds.write += (now - Math.max(started, this.#lastWriteEnded)) / 1000;
      this.#lastWriteEnded = now;
    };
    const writing = this.#sinks[file]?.write(bytes, inBackground);
    (this.state.outputBytes[file] as number) += bytes.length;
    this.state.totals.bytesOut += bytes.length;
    if (writing) this.written = Promise.all([this.written, writing]).then(countTime);
    else countTime();
    // A failure is reported to whoever awaits `written` next.
    this.written?.catch(() => {});
  }

  async add(cursor: InputCursor, chunk: Chunk<ChunkBody>, part: ChunkPart, isShared: boolean): Promise<void> {
    this.isBetweenChunks = false;
    this.#moveTo(cursor.index);
    const { position, outputBytes } = this.state;
    for (const [file, { onBlock }] of cursor.encodings.entries()) {
      onBlock?.(part.metadata?.[file], outputBytes[file] as number);
      this.#write(file, part.outputs[file], isShared);
    }
    if (part.isStopped) cursor.stoppedAt = chunk;
    const { name, layout } = cursor.dataset;
    if (layout.encoding) this.#warnings.warnOfEncoding(name, layout.encoding);
    this.#warnings.warnFromCore(name, part.warnings);
    if (part.warnings & Warning.CutOff && !cursor.hasCutOffGame) await this.#warnOfCutOff(cursor, part);
    this.#count(cursor, part);
    if (part.sums) await this.#keepExamples(cursor, part);
    if (part.badRecords.length) this.#reject(cursor, await cursor.origin(), part.badRecords);
    if (!part.chunkCounts) return;
    Object.assign(position, sumCounts(position, part.chunkCounts), { offset: chunk.end, frame: chunk.frame });
    this.#countBytes(cursor, cursor.dataset.storedBytes(cursor.range, chunk));
    this.isBetweenChunks = true;
  }

  endInput(cursor: InputCursor): void {
    const bytes = cursor.dataset.storedBytes(cursor.range, cursor.stoppedAt);
    this.state.totals.bytesIn += bytes;
    this.#countBytes(cursor, bytes);
    this.#moveTo(cursor.index + 1);
  }

  /** The error for a record whose end could not be found. Call it once everything before the record has been added. */
  async tooLarge(cursor: InputCursor): Promise<InputError> {
    this.#moveTo(cursor.index);
    const record = { fault: Fault.RecordTooLarge, found: 0, expected: 0, near: '', text: '', record: 0, line: 0 };
    return rejectionError(this.#rejection(cursor, await cursor.origin(), record));
  }

  #moveTo(input: number): void {
    if (this.state.position.input !== input) this.state.position = { input, offset: null, lines: 0, records: 0 };
  }

  #countBytes(cursor: InputCursor, bytes: number): void {
    this.#progress.counts.bytes += bytes - cursor.reportedBytes;
    cursor.reportedBytes = bytes;
    this.#progress.report();
  }

  #count(
    { index }: InputCursor,
    { chunkCounts, badRecords, boards, written, statuses, sums, seconds }: ChunkPart,
  ): void {
    const progress = this.#progress;
    const { totals, tallies } = this.state;
    // A game was still read well if some of its positions are refused.
    totals.records += (chunkCounts?.records ?? 0) - badRecords.filter(({ ply }) => ply === undefined).length;
    totals.boards += boards;
    totals.written += written;
    (tallies[index] as InputTally).boards += boards;
    addCounts(totals.statuses, statuses);
    if (sums) addSums(totals, this.#plan, sums);
    progress.counts.boards += boards;
    progress.solvedBoards += boards;
    for (const stage of ['read', 'kernel', 'write'] as const) progress.seconds[stage] += seconds[stage];
  }

  #placeOf({ dataset }: InputCursor, origin: Counts, { line, record, ply }: BadRecord): Place {
    const { position } = this.state;
    return {
      file: dataset.name,
      line: origin.lines + position.lines + line + 1,
      index: origin.records + position.records + record + 1,
      ...(ply !== undefined && { ply }),
    };
  }

  async #warnOfCutOff(cursor: InputCursor, { cutOffLine }: ChunkPart): Promise<void> {
    const firstLine = (await cursor.origin()).lines + this.state.position.lines + 1;
    this.#warnings.warnOfCutOff(cursor.dataset.name, firstLine + cutOffLine);
    cursor.hasCutOffGame = true;
  }

  async #keepExamples(cursor: InputCursor, { flawed, badRecords }: ChunkPart): Promise<void> {
    const { totals } = this.state;
    for (const record of [...flawed, ...badRecords.filter(({ fault }) => fault === Fault.Refused)]) {
      const kind = (record.fault ? 'refused' : FLAWS[record.found - 1]) as ExampleKind;
      if (!wantsExample(totals, kind)) continue;
      const place = this.#placeOf(cursor, await cursor.origin(), record);
      addExample(totals, kind, { ...place, rules: this.#plan.rules, board: record.board ?? '' });
    }
  }

  #rejection(cursor: InputCursor, origin: Counts, record: BadRecord): Rejection {
    const { fault, found, text } = record;
    const details = fault === Fault.Refused ? { ...record, near: this.#settings.rejectIf[found] ?? '' } : record;
    const message = describeFault(details, this.#plan.rules);
    return { ...this.#placeOf(cursor, origin, record), code: faultCode(fault), message, text };
  }

  #reject(cursor: InputCursor, origin: Counts, records: BadRecord[]): void {
    const settings = this.#settings;
    const { counts } = this.#progress;
    const rejections: Rejection[] = [];
    let failure: InputError | undefined;
    for (const record of records) {
      const rejection = this.#rejection(cursor, origin, record);
      rejections.push(rejection);
      addRejection(this.state.totals, { ...rejection, text: excerptOf(record) });
      (this.state.tallies[cursor.index] as InputTally).rejected++;
      if (isFatalFault(record.fault)) {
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
    this.state.rejectsBytes = this.#spool?.length ?? 0;
    if (failure) throw failure;
  }
}
