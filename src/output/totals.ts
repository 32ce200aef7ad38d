// What a run has counted so far. It is plain JSON, since checkpoints and queue results store it.

import { MAX_EXAMPLES, Sums } from '../../assembly/abi.js';
import type { BoardSize, RuleSet } from '../rules/index.js';
import type { FaultCode } from '../schema/faults.js';
import { type Flaw, STATUSES } from '../schema/words.js';

/** Where a record is. `ply` is set for one of a game's several positions. */
export interface Place {
  file: string;
  line: number;
  index: number;
  ply?: number;
}

/** A board that the report draws. Its text is empty if the board is too large to draw. */
export interface ExampleBoard extends Place {
  rules: RuleSet;
  board: string;
}

export type ExampleKind = Flaw | 'refused';

export interface Rejection extends Place {
  code: FaultCode;
  message: string;
  text: string;
}

export interface Cause {
  count: number;
  examples: Rejection[];
}

/** The report's sums over the boards that share a heat map. */
export interface BoardSums {
  rules: RuleSet;
  heatSize: BoardSize;
  /** Bin `n` counts the boards whose `safe`, shifted down by this, is `n`; the last bin takes all above. */
  safeShift: number;
  /** The sums, indexed by `Sums`. */
  slots: number[];
}

export interface Totals {
  rules: RuleSet[];
  /** The records that were read well. */
  records: number;
  boards: number;
  written: number;
  rejected: number;
  /** The counts in the order of `STATUSES`, which are all zero when `status` is not computed. */
  statuses: number[];
  hasStatus: boolean;
  /** Whether any input held games. */
  hasGames?: boolean;
  /** Whether detection saw a well-formed board, in this share of the inputs or outside it. */
  sawBoard: boolean;
  bytesIn: number;
  bytesOut: number;
  causes: Partial<Record<FaultCode, Cause>>;
  sums: BoardSums[];
  /** The first few boards of each kind, for the report. */
  specimens?: Partial<Record<ExampleKind, ExampleBoard[]>>;
}

const EXAMPLE_LENGTH = 200;

export function emptyTotals(): Totals {
  const counts = { records: 0, boards: 0, written: 0, rejected: 0, bytesIn: 0, bytesOut: 0 };
  return {
    ...counts,
    rules: [],
    statuses: STATUSES.map(() => 0),
    hasStatus: false,
    sawBoard: false,
    causes: {},
    sums: [],
  };
}

export function addCounts(target: number[], counts: ArrayLike<number>): void {
  for (let index = 0; index < target.length; index++) target[index] = (target[index] ?? 0) + (counts[index] ?? 0);
}

function addCause(totals: Totals, code: FaultCode, count: number, examples: Rejection[]): void {
  const cause = totals.causes[code] ?? { count: 0, examples: [] };
  totals.causes[code] = cause;
  totals.rejected += count;
  cause.count += count;
  for (const example of examples.slice(0, MAX_EXAMPLES - cause.examples.length)) {
    cause.examples.push({ ...example, text: example.text.slice(0, EXAMPLE_LENGTH) });
  }
}

export function addRejection(totals: Totals, rejection: Rejection): void {
  addCause(totals, rejection.code, 1, [rejection]);
}

export function wantsExample({ specimens }: Totals, kind: ExampleKind): boolean {
  return (specimens?.[kind]?.length ?? 0) < MAX_EXAMPLES;
}

export function addExample(totals: Totals, kind: ExampleKind, example: ExampleBoard): void {
  if (wantsExample(totals, kind))
    totals.specimens = { ...totals.specimens, [kind]: [...(totals.specimens?.[kind] ?? []), example] };
}

export function addSums(
  totals: Totals,
  { rules, heatSize, safeShift }: Omit<BoardSums, 'slots'>,
  slots: ArrayLike<number>,
): void {
  const kind = JSON.stringify([rules, heatSize, safeShift]);
  let sums = totals.sums.find((other) => JSON.stringify([other.rules, other.heatSize, other.safeShift]) === kind);
  if (!sums) {
    sums = { rules, heatSize, safeShift, slots: new Array(Sums.End).fill(0) };
    totals.sums.push(sums);
  }
  addCounts(sums.slots, slots);
}

export function mergeTotals(all: readonly Totals[]): Totals {
  const merged = emptyTotals();
  for (const totals of all) {
    for (const name of ['boards', 'written', 'bytesIn', 'bytesOut'] as const) merged[name] += totals[name];
    // The totals that 1.0 stored have no count of records, since each record was one board.
    merged.records += totals.records ?? totals.boards;
    merged.rules = [...new Set([...merged.rules, ...totals.rules])];
    merged.hasStatus ||= totals.hasStatus;
    merged.hasGames ||= totals.hasGames;
    merged.sawBoard ||= totals.sawBoard;
    addCounts(merged.statuses, totals.statuses);
    for (const [code, { count, examples }] of Object.entries(totals.causes))
      addCause(merged, code as FaultCode, count, examples);
    for (const [kind, examples] of Object.entries(totals.specimens ?? {}))
      for (const example of examples) addExample(merged, kind as ExampleKind, example);
    for (const sums of totals.sums) addSums(merged, sums, sums.slots);
  }
  return merged;
}
