// One instance of the WebAssembly core. The only code that knows an address in its memory.

import { type Input, Reject, type Rules, STATUS_COUNT, Stage, Sums, Tally, WORD_BYTES } from '../../assembly/abi.js';
import type { BoardSize } from '../rules/index.js';
import type { FaultDetails } from '../schema/faults.js';
import { WORD_LISTS, type WordList } from '../schema/words.js';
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
  begin(length: number, isLast: boolean, firstIndex: number, stage: Stage, sifts: boolean): void;
  advance(outputLimit: number): number;
  writeHeader(): number;
  threatsAt(square: number): number;
  perft(depth: number): number;
  startGenerating(rules: Rules, format: Input, seed: number): void;
  generate(rules: Rules, format: Input, width: number, height: number, count: number): number;
}

/** `record` and `line` count from 0 at the start of the chunk. */
export interface BadRecord extends FaultDetails {
  record: number;
  line: number;
  text: string;
  /** Of one that was read well: a FEN without its counters, or a small ChessCover board. */
  board?: string;
}

export interface Counts {
  lines: number;
  /** Bad ones too. */
  records: number;
}

export function sumCounts(a: Counts, b: Counts): Counts {
  return { lines: a.lines + b.lines, records: a.records + b.records };
}

/** What the core did with a chunk, or with a part of one that has too much output or too many bad records for one go. */
export interface Outcome {
  /** Set in the chunk's last part: what the whole chunk holds. */
  chunkCounts: Counts | undefined;
  /** The rows that have a board, written or not. */
  boards: number;
  written: number;
  /** Bits of `Warning`. */
  warnings: number;
  statuses: number[];
  badRecords: BadRecord[];
  /** For the report: the chunk's first boards of each `Flaw`, which is in `found`. */
  flawed?: BadRecord[];
  output: Uint8Array;
  /** Of the same rows, when the plan has planes and an output of another kind. */
  planes: Uint8Array;
  /** Whether `Verdict.KeepAndStop` ended the chunk. */
  isStopped: boolean;
}

/** Writes a `Verdict` for each of some rows. A key is its low half and then its high half, and 0 for a bad record. */
export type Sift = (keys: Int32Array, verdicts: Uint8Array) => void;

interface ProcessOptions {
  isLast?: boolean;
  firstIndex?: number;
  stage?: Stage;
  outputLimit?: number;
  /** Has the last word on the rows that the plan would write. */
  sift?: Sift;
}

const OUTPUT_LIMIT = 8 << 20;

/** Views that its methods return are good until the next call. */
export class Core {
  /** What the input was copied from, if whoever copied it says so. The next input forgets it. */
  inputOrigin: object | undefined;
  readonly #exports: CoreExports;
  #plan: Uint8Array | undefined;
  #sift: Sift | undefined;
  #input = 0;
  #inputLength = 0;

  constructor(module: WebAssembly.Module) {
    const host = {
      parseDecimal: (start: number, end: number): number => Number(fromUtf8(this.#view(start, end - start))),
      sift: (keys: number, verdicts: number, count: number): void =>
        this.#sift?.(new Int32Array(this.#exports.memory.buffer, keys, 2 * count), this.#view(verdicts, count)),
      failForMemory(): never {
        throw new RangeError('the core is out of memory');
      },
    };
    this.#exports = new WebAssembly.Instance(module, { host }).exports as unknown as CoreExports;
    for (const list of Object.values(WORD_LISTS)) this.#teachWords(list);
  }

  #view(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#exports.memory.buffer, address >>> 0, length);
  }

  #teachWords({ first, hasEmpty, words }: WordList): void {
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

  /** The place to put the next input. */
  input(length: number): Uint8Array {
    this.#input = this.#exports.reserveInput(length) >>> 0;
    this.#inputLength = length;
    this.inputOrigin = undefined;
    return this.#view(this.#input, length);
  }

  /**
   * The last offset at which the input can be cut between records, or 0. The last resort, for when the longest
   * chunk shows no cut, finds one among bad records or blank lines.
   */
  cut(startsAtRecord: boolean, isLastResort = false): number {
    return this.#exports.cut(this.#inputLength, startsAtRecord, isLastResort);
  }

  /** Leaves out the input from `length` on. */
  truncate(length: number): void {
    this.#inputLength = length;
  }

  /** Takes the input through the core, a part at a time. Nothing else may use the core until the last part. */
  *process({
    isLast = true,
    firstIndex = 1,
    stage = Stage.Format,
    outputLimit = OUTPUT_LIMIT,
    sift,
  }: ProcessOptions = {}): Generator<Outcome, void> {
    this.#sift = sift;
    this.#exports.begin(this.#inputLength, isLast, firstIndex, stage, sift !== undefined);
    for (let isDone = false; !isDone; ) {
      isDone = Boolean(this.#exports.advance(outputLimit));
      yield this.#outcome(isDone);
    }
  }

  /** For an input whose rows all fit in one part, or whose first rows are all that matter. */
  processFirst(options?: ProcessOptions): Outcome {
    return this.process(options).next().value as Outcome;
  }

  count(isLast: boolean): Counts {
    return this.processFirst({ isLast, stage: Stage.Count }).chunkCounts as Counts;
  }

  #slots(address: number, count: number): (slot: number) => number {
    const slots = new Int32Array(this.#exports.memory.buffer, address, count);
    return (slot) => slots[slot] as number;
  }

  #outcome(isDone: boolean): Outcome {
    const slot = this.#slots(this.#exports.tallyAddress.value, Tally.End);
    const statuses: number[] = [];
    for (let status = 0; status < STATUS_COUNT; status++) statuses.push(slot(Tally.Statuses + status));
    const noted: BadRecord[] = [];
    for (let index = 0; index < slot(Tally.Rejects); index++) noted.push(this.#badRecord(index));
    return {
      chunkCounts: isDone ? { lines: slot(Tally.Lines), records: slot(Tally.Records) } : undefined,
      boards: slot(Tally.Boards),
      written: slot(Tally.Written),
      warnings: slot(Tally.Warnings),
      statuses,
      badRecords: noted.filter(({ fault }) => fault),
      flawed: noted.filter(({ fault }) => !fault),
      output: this.#view(this.#exports.outputAddress(), slot(Tally.OutputLength)),
      planes: this.#view(this.#exports.planesAddress(), slot(Tally.PlanesLength)),
      isStopped: slot(Tally.IsStopped) > 0,
    };
  }

  #badRecord(index: number): BadRecord {
    const address = this.#exports.rejectsAddress.value + index * Reject.Slots * 4;
    const slot = this.#slots(address, Reject.Slots);
    const input = this.#view(this.#input, this.#inputLength);
    const near = this.#view(address + Reject.Near * 4, slot(Reject.NearLength));
    const board = fromUtf8(this.#view(address + Reject.Board * 4, slot(Reject.BoardLength)));
    const ply = slot(Reject.Ply) < 0 ? undefined : slot(Reject.Ply);
    return {
      record: slot(Reject.Record),
      line: slot(Reject.Line),
      fault: slot(Reject.Fault),
      found: slot(Reject.Found),
      expected: slot(Reject.Expected),
      near: fromUtf8(near).replace(/[\r\n].*/s, ''),
      // A game's text for each of its positions would grow as the square of its length.
      text: ply === undefined ? fromUtf8(input.subarray(slot(Reject.Start), slot(Reject.End))) : board,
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
    this.#exports.startGenerating(rules, format, seed);
    return (count) => {
      const length = this.#exports.generate(rules, format, width, height, count);
      return this.#view(this.#exports.outputAddress(), length);
    };
  }
}
