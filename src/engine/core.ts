// One instance of the WebAssembly core. Only this folder handles pointers into its memory.

import { type Input, type Rules, STATUS_COUNT, Stage, Sums, WORD_BYTES } from '../../assembly/abi.js';
import type { BoardSize } from '../rules/index.js';
import type { FaultDetails } from '../schema/faults.js';
import { WORD_LISTS, type WordList } from '../schema/words.js';
import { STRUCTS } from './binary.js';
import { offsetOf } from './structs.js';
import { fromUtf8, toUtf8 } from './utf8.js';

interface CoreExports {
  memory: WebAssembly.Memory;
  tallyAddress: WebAssembly.Global;
  rejectsAddress: WebAssembly.Global;
  sumsAddress: WebAssembly.Global;
  wordsAddress: WebAssembly.Global;
  outputAddress(): number;
  planesAddress(): number;
  reservePlan(length: number): number;
  loadPlan(): void;
  reserveInput(length: number): number;
  cut(length: number, startsAtRecord: boolean, isLastResort: boolean): number;
  begin(length: number, isLast: boolean, firstIndex: number, stage: Stage, selects: boolean): void;
  advance(outputLimit: number): number;
  isPaused(): number;
  writeHeader(): number;
  threatsAt(square: number): number;
  perft(depth: number): number;
  startGenerating(seed: number): void;
  generate(rules: Rules, format: Input, width: number, height: number, count: number): number;
}

/** `record` and `line` count from 0 at the start of the chunk. */
export interface BadRecord extends FaultDetails {
  record: number;
  line: number;
  text: string;
  /** For a record that was parsed: a FEN without its counters, or a small ChessCover board. */
  board?: string;
}

export interface Counts {
  lines: number;
  /** Includes bad records. */
  records: number;
}

export function sumCounts(a: Counts, b: Counts): Counts {
  return { lines: a.lines + b.lines, records: a.records + b.records };
}

/** The result of a chunk, or of one part of a chunk that has too much output or too many bad records for one call. */
export interface Outcome {
  /** Set in the chunk's last part: what the whole chunk holds. */
  chunkCounts: Counts | undefined;
  /** The rows that have a board, written or not. */
  boards: number;
  written: number;
  /** Bits of `Warning`. */
  warnings: number;
  /** With `Warning.CutOff`: the line of the first such game, from 0 at the start of the chunk. */
  cutOffLine: number;
  statuses: number[];
  badRecords: BadRecord[];
  /** For the report: the chunk's first boards of each `Flaw`, which is in `found`. */
  flawed: BadRecord[];
  output: Uint8Array;
  /** The planes of the same rows, if the plan has any. */
  planes: Uint8Array;
  /** Whether `Verdict.KeepAndStop` ended the chunk. */
  isStopped: boolean;
}

/** Writes a `Verdict` for each of some rows. A key is its low half and then its high half, and 0 for a bad record. */
export type RowFilter = (keys: Int32Array, verdicts: Uint8Array) => void;

interface ProcessOptions {
  isLast?: boolean;
  firstIndex?: number;
  stage?: Stage;
  outputLimit?: number;
  /** Makes the last decision on the rows that the plan would write. */
  rowFilter?: RowFilter;
}

const OUTPUT_LIMIT = 8 << 20;

/** A view that a method returns is valid until the next call. */
export class Core {
  /** The source of the input, for a caller that wants to avoid copying it again. The next input clears it. */
  inputOrigin: object | undefined;
  readonly #exports: CoreExports;
  #plan: Uint8Array | undefined;
  #rowFilter: RowFilter | undefined;
  #inputLength = 0;

  constructor(module: WebAssembly.Module) {
    const host = {
      parseDecimal: (start: number, end: number): number => Number(this.#text(start, end - start)),
      selectRows: (keys: number, verdicts: number, count: number): void =>
        this.#rowFilter?.(new Int32Array(this.#exports.memory.buffer, keys, 2 * count), this.#view(verdicts, count)),
      failForMemory(): never {
        throw new RangeError('the core is out of memory');
      },
    };
    this.#exports = new WebAssembly.Instance(module, { host }).exports as unknown as CoreExports;
    for (const list of Object.values(WORD_LISTS)) this.#writeWords(list);
  }

  #view(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#exports.memory.buffer, address >>> 0, length);
  }

  #text(address: number, length: number): string {
    return fromUtf8(this.#view(address, length));
  }

  #writeWords({ first, hasEmpty, words }: WordList): void {
    const address = this.#exports.wordsAddress.value + (first + Number(hasEmpty)) * WORD_BYTES;
    const slots = words.map((word) => word.padEnd(WORD_BYTES - 1) + String.fromCharCode(word.length));
    this.#view(address, words.length * WORD_BYTES).set(toUtf8(slots.join('')));
  }

  /** Takes a plan from `encodePlan`. */
  setPlan(plan: Uint8Array): void {
    if (plan === this.#plan) return;
    this.#view(this.#exports.reservePlan(plan.length), plan.length).set(plan);
    this.#exports.loadPlan();
    this.#plan = plan;
  }

  /** Returns the buffer to fill with the next input. */
  input(length: number): Uint8Array {
    this.#inputLength = length;
    this.inputOrigin = undefined;
    return this.#view(this.#exports.reserveInput(length), length);
  }

  load(plan: Uint8Array, input: Uint8Array): void {
    this.setPlan(plan);
    this.input(input.length).set(input);
  }

  /**
   * The last offset at which the input can be cut between records, or 0. With `isLastResort`, for a chunk of the
   * greatest length that has no such cut, it finds one among bad records, blank lines or games without tags.
   */
  cut(startsAtRecord: boolean, isLastResort = false): number {
    return this.#exports.cut(this.#inputLength, startsAtRecord, isLastResort);
  }

  truncate(length: number): void {
    this.#inputLength = length;
  }

  /**
   * Takes the input through the core, a part at a time. Nothing else may use the core until the last part. During a long
   * search it also yields `undefined`, so that the caller can let the event loop turn.
   */
  *processWithPauses({
    isLast = true,
    firstIndex = 1,
    stage = Stage.Format,
    outputLimit = OUTPUT_LIMIT,
    rowFilter,
  }: ProcessOptions = {}): Generator<Outcome | undefined, void> {
    this.#rowFilter = rowFilter;
    this.#exports.begin(this.#inputLength, isLast, firstIndex, stage, rowFilter !== undefined);
    for (let isDone = false; !isDone; ) {
      isDone = Boolean(this.#exports.advance(outputLimit));
      yield this.#exports.isPaused() ? undefined : this.#outcome(isDone);
    }
  }

  *process(options?: ProcessOptions): Generator<Outcome, void> {
    for (const outcome of this.processWithPauses(options)) if (outcome) yield outcome;
  }

  /** For an input whose rows all fit in one part, or whose first rows are all that matter. */
  processFirst(options?: ProcessOptions): Outcome {
    return this.process(options).next().value as Outcome;
  }

  count(isLast: boolean): Counts {
    return this.processFirst({ isLast, stage: Stage.Count }).chunkCounts as Counts;
  }

  /** Returns a function that reads a 32-bit field of the structure at `address`, or an element of an array there. */
  #reader(struct: 'Tally' | 'Reject', address: number): (field: string, element?: number) => number {
    const view = new DataView(this.#exports.memory.buffer, address);
    return (field, element = 0) => view.getInt32(offsetOf(struct, field) + 4 * element, true);
  }

  #outcome(isDone: boolean): Outcome {
    const tally = this.#reader('Tally', this.#exports.tallyAddress.value);
    const statuses: number[] = [];
    for (let status = 0; status < STATUS_COUNT; status++) statuses.push(tally('statuses', status));
    const rejects: BadRecord[] = [];
    for (let index = 0; index < tally('rejects'); index++) rejects.push(this.#badRecord(index));
    return {
      chunkCounts: isDone ? { lines: tally('lines'), records: tally('records') } : undefined,
      boards: tally('boards'),
      written: tally('written'),
      warnings: tally('warnings'),
      cutOffLine: tally('cutOffLine'),
      statuses,
      badRecords: rejects.filter(({ fault }) => fault),
      flawed: rejects.filter(({ fault }) => !fault),
      output: this.#view(this.#exports.outputAddress(), tally('outputLength')),
      planes: this.#view(this.#exports.planesAddress(), tally('planesLength')),
      isStopped: tally('isStopped') > 0,
    };
  }

  #badRecord(index: number): BadRecord {
    const reject = this.#reader('Reject', this.#exports.rejectsAddress.value + index * STRUCTS.Reject.size);
    const board = this.#text(reject('excerpt'), reject('boardLength'));
    const ply = reject('ply') < 0 ? undefined : reject('ply');
    return {
      record: reject('record'),
      line: reject('line'),
      fault: reject('fault'),
      found: reject('found'),
      expected: reject('expected'),
      near: this.#text(reject('excerpt'), reject('nearLength')).replace(/[\r\n].*/s, ''),
      // A game's text for each of its positions would grow as the square of its length.
      text: ply === undefined ? this.#text(reject('start'), reject('length')) : board,
      board,
      ply,
    };
  }

  /** The header row of the plan's output; no bytes if the format has none. */
  header(): Uint8Array {
    const length = this.#exports.writeHeader();
    return this.#view(this.#exports.outputAddress(), length);
  }

  /** The report's sums since the last call, in the slots of `Sums`. */
  takeSums(): Uint32Array {
    const sums = new Uint32Array(this.#exports.memory.buffer, this.#exports.sumsAddress.value, Sums.End);
    const taken = sums.slice();
    sums.fill(0);
    return taken;
  }

  /** For the legal board just processed: the mask of the pieces that would attack the mover's king on `square`. */
  threatsAt(square: number): bigint {
    const address = this.#exports.threatsAt(square);
    const [low = 0n, high = 0n] = new BigUint64Array(this.#exports.memory.buffer, address, 2);
    return low | (high << 64n);
  }

  /** For the legal board just processed: the number of ways to play `depth` moves, up to 6. */
  perft(depth: number): number {
    return this.#exports.perft(depth);
  }

  /** Returns a function that makes the next `count` boards of the dataset. */
  generator(rules: Rules, format: Input, { width, height }: BoardSize, seed: number): (count: number) => Uint8Array {
    this.#exports.startGenerating(seed);
    return (count) => {
      const length = this.#exports.generate(rules, format, width, height, count);
      return this.#view(this.#exports.outputAddress(), length);
    };
  }
}
