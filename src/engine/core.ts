// One instance of the WebAssembly core. The only code that knows an address in its memory.

import {
  type Input,
  Reject,
  type Rules,
  STATUS_COUNT,
  Stage,
  Sums,
  Tally,
  WORD_BYTES,
  Words,
} from '../../assembly/abi.js';
import { type BoardSize, FAULT_CODES, FLAWS, STATUSES } from '../names.js';
import type { FaultDetails } from '../schema/faults.js';

interface CoreExports {
  memory: WebAssembly.Memory;
  tallyAddress: WebAssembly.Global;
  rejectsAddress: WebAssembly.Global;
  sumsAddress: WebAssembly.Global;
  wordsAddress: WebAssembly.Global;
  outputAddress(): number;
  reservePlan(length: number): number;
  loadPlan(): void;
  reserveInput(length: number): number;
  cut(length: number, startsAtRecord: boolean): number;
  process(length: number, isLast: boolean, firstIndex: number, stage: Stage, outputLimit: number): void;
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
}

export interface Outcome {
  /** Less than the input's length when the core stopped early. */
  consumed: number;
  lines: number;
  /** Bad ones too. */
  records: number;
  written: number;
  /** Bits of `Warning`. */
  warnings: number;
  statuses: number[];
  badRecords: BadRecord[];
  output: Uint8Array;
}

export interface ProcessOptions {
  isLast?: boolean;
  firstIndex?: number;
  stage?: Stage;
  outputLimit?: number;
}

const OUTPUT_LIMIT = 8 << 20;
const NEAR_BYTES = 40;

/** Views that its methods return are good until the next call. */
export class Core {
  readonly #exports: CoreExports;
  #plan: Uint8Array | undefined;
  #input = 0;
  #inputLength = 0;

  constructor(module: WebAssembly.Module) {
    this.#exports = new WebAssembly.Instance(module).exports as unknown as CoreExports;
    this.#teachWords(Words.Status, STATUSES);
    this.#teachWords(Words.Flaw + 1, FLAWS);
    this.#teachWords(Words.Fault + 1, FAULT_CODES);
  }

  #view(address: number, length: number): Buffer {
    return Buffer.from(this.#exports.memory.buffer, address >>> 0, length);
  }

  #teachWords(first: number, words: readonly string[]): void {
    const slots = this.#view(this.#exports.wordsAddress.value + first * WORD_BYTES, words.length * WORD_BYTES);
    words.forEach((word, index) => {
      slots[(index + 1) * WORD_BYTES - 1] = slots.write(word, index * WORD_BYTES, 'latin1');
    });
  }

  /** Takes a plan from `encodePlan`. */
  setPlan(plan: Uint8Array): void {
    if (plan === this.#plan) return;
    this.#view(this.#exports.reservePlan(plan.length), plan.length).set(plan);
    this.#exports.loadPlan();
    this.#plan = plan;
  }

  /** The place to put the next input. */
  input(length: number): Buffer {
    this.#input = this.#exports.reserveInput(length) >>> 0;
    this.#inputLength = length;
    return this.#view(this.#input, length);
  }

  /** The last offset at which the input can be cut between records, or 0. */
  cut(startsAtRecord: boolean): number {
    return this.#exports.cut(this.#inputLength, startsAtRecord);
  }

  process({
    isLast = true,
    firstIndex = 1,
    stage = Stage.Format,
    outputLimit = OUTPUT_LIMIT,
  }: ProcessOptions = {}): Outcome {
    const exports = this.#exports;
    exports.process(this.#inputLength, isLast, firstIndex, stage, outputLimit);
    const tally = new Uint32Array(exports.memory.buffer, exports.tallyAddress.value, Tally.End);
    const slot = (index: number): number => tally[index] as number;
    const statuses: number[] = [];
    for (let status = 0; status < STATUS_COUNT; status++) statuses.push(slot(Tally.Statuses + status));
    const badRecords: BadRecord[] = [];
    for (let index = 0; index < slot(Tally.Rejects); index++) badRecords.push(this.#badRecord(index));
    return {
      consumed: slot(Tally.Consumed),
      lines: slot(Tally.Lines),
      records: slot(Tally.Records),
      written: slot(Tally.Written),
      warnings: slot(Tally.Warnings),
      statuses,
      badRecords,
      output: this.#view(exports.outputAddress(), slot(Tally.OutputLength)),
    };
  }

  #badRecord(index: number): BadRecord {
    const slots = this.#view(this.#exports.rejectsAddress.value + index * Reject.Slots * 4, Reject.Slots * 4);
    const slot = (name: Reject): number => slots.readInt32LE(name * 4);
    const input = this.#view(this.#input, this.#inputLength);
    const near = input.toString('utf8', slot(Reject.At), Math.min(slot(Reject.At) + NEAR_BYTES, slot(Reject.End)));
    return {
      record: slot(Reject.Record),
      line: slot(Reject.Line),
      fault: slot(Reject.Fault),
      found: slot(Reject.Found),
      expected: slot(Reject.Expected),
      near: near.replace(/[\r\n].*/s, ''),
      text: input.toString('utf8', slot(Reject.Start), slot(Reject.End)),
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
    const mask = this.#view(this.#exports.threatsAt(square), 16);
    return mask.readBigUInt64LE(0) | (mask.readBigUInt64LE(8) << 64n);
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
