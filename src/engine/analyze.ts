// One board at a time, through the same core as `run`.

import { Column, Input, Output, Plane } from '../../assembly/abi.js';
import { InputError, UsageError } from '../errors.js';
import { MAX_RECORD_BYTES } from '../limits.js';
import { BOARD_SIZES, type BoardSize, type Flaw, isOneOf, RULE_SETS, type RuleSet, type Status } from '../names.js';
import { describeFault, faultCode } from '../schema/faults.js';
import { Core } from './core.js';
import { coreModule } from './module.js';
import { encodePlan } from './plan.js';
import { likelyRules } from './shapes.js';
import { ValuesReader } from './values.js';

interface CommonAnalysis extends BoardSize {
  /** The board on one line. */
  board: string;
  safe: number;
  /** In a mask, the square's bit is `rank * width + file`, where rank 0 is the last row written. */
  safeMap: bigint;
}

export interface ChessCoverAnalysis extends CommonAnalysis {
  rules: 'chesscover';
  attacks: bigint;
  /** How many pieces attack each square, by the square's bit. */
  counts: number[];
}

export interface PositionAnalysis extends CommonAnalysis {
  rules: 'chess' | 'xiangqi';
  status: Status;
  whiteAttacks: bigint;
  blackAttacks: bigint;
  /** Null, like `checkers` and `pinned`, when the position is illegal. */
  moves: number | null;
  checkers: bigint | null;
  pinned: bigint | null;
  hanging: bigint;
  flaw: Flaw | null;
  comment: string | null;
  /** How many of each side's pieces attack each square, by the square's bit. */
  whiteCounts: number[];
  blackCounts: number[];
}

export type Analysis = ChessCoverAnalysis | PositionAnalysis;

export interface AnalyzeOptions {
  /** Detected from the board unless given. */
  rules?: RuleSet;
}

const COVER_COLUMNS = [Column.Board, Column.Safe, Column.SafeMap, Column.Attacks];
const POSITION_COLUMNS = [
  Column.Board,
  Column.Safe,
  Column.SafeMap,
  Column.Status,
  Column.WhiteAttacks,
  Column.BlackAttacks,
  Column.Moves,
  Column.Checkers,
  Column.Pinned,
  Column.Hanging,
  Column.Flaw,
  Column.Comment,
];

function planFor(rules: RuleSet, columns: Column[], planes: Plane[]): Uint8Array {
  const cells = columns.map((column) => ({ column }));
  return encodePlan({ rules: RULE_SETS.indexOf(rules), input: Input.Board, output: Output.Values, cells, planes });
}

const PLANS: Record<RuleSet, Uint8Array> = {
  chesscover: planFor('chesscover', COVER_COLUMNS, [Plane.Counts]),
  xiangqi: planFor('xiangqi', POSITION_COLUMNS, [Plane.Counts]),
  chess: planFor('chess', POSITION_COLUMNS, [Plane.Counts]),
};
const SAFE_PLAN = planFor('chesscover', [Column.Safe], []);

let sharedCore: Core | undefined;

/** The core that holds the board last given to `analyze`. */
export function analysisCore(): Core {
  sharedCore ??= new Core(coreModule());
  return sharedCore;
}

function textOf(board: string | readonly string[]): string {
  if (typeof board === 'string') return board;
  if (Array.isArray(board) && board.every((row) => typeof row === 'string')) return JSON.stringify(board);
  throw new UsageError('a board is a string or an array of ChessCover rows');
}

function solve(text: string, rules: RuleSet, plan: Uint8Array): ValuesReader {
  const length = Buffer.byteLength(text);
  if (length > MAX_RECORD_BYTES) throw new InputError('record-too-large', 'the board is over the limit of 16 MiB');
  const core = analysisCore();
  core.setPlan(plan);
  core.input(length).write(text);
  const { badRecords, output } = core.process();
  if (badRecords[0]) throw new InputError(faultCode(badRecords[0].fault), describeFault(badRecords[0], rules));
  const row = new ValuesReader(output);
  row.nextRow();
  return row;
}

const readText = (row: ValuesReader): string | null => (row.nextCell() ? row.text() : null);
const readCount = (row: ValuesReader): number | null => (row.nextCell() ? row.count() : null);

function readMask(row: ValuesReader, rules: RuleSet): bigint | null {
  if (!row.nextCell()) return null;
  return rules === 'chess' ? row.u64() : BigInt(row.text());
}

function readCounts(row: ValuesReader): number[] {
  row.nextCell();
  return Array.from(row.bytes.subarray(row.start, row.end));
}

/** The size of a ChessCover board, from its `board` column. */
export function coverSize(board: string): BoardSize {
  const width = `${board}/`.indexOf('/');
  return { width, height: (board.length + 1) / (width + 1) };
}

/** Every result for one board. Throws an `InputError` when the board cannot be read. */
export function analyze(board: readonly string[], options?: { rules?: 'chesscover' }): ChessCoverAnalysis;
export function analyze(board: string, options: { rules: 'chesscover' }): ChessCoverAnalysis;
export function analyze(board: string, options: { rules: 'chess' | 'xiangqi' }): PositionAnalysis;
export function analyze(board: string | readonly string[], options?: AnalyzeOptions): Analysis;
export function analyze(board: string | readonly string[], options: AnalyzeOptions = {}): Analysis {
  const text = textOf(board);
  if (typeof options !== 'object' || options === null) throw new UsageError('the options are an object: { rules }');
  const rules = options.rules ?? (typeof board === 'string' ? likelyRules(text.trim()) : null) ?? 'chesscover';
  if (!isOneOf(RULE_SETS, rules)) throw new UsageError(`rules must be one of ${RULE_SETS.join(', ')}`);
  if (rules !== 'chesscover' && /[\r\n]/.test(text.trim()))
    throw new UsageError('analyze takes one position, on one line; use run for several');
  const row = solve(text, rules, PLANS[rules]);
  const mask = (): bigint => readMask(row, rules) as bigint;
  const common = { board: readText(row) as string, safe: readCount(row) as number, safeMap: mask() };
  if (rules === 'chesscover')
    return { rules, ...coverSize(common.board), ...common, attacks: mask(), counts: readCounts(row) };

  const results = {
    status: readText(row) as Status,
    whiteAttacks: mask(),
    blackAttacks: mask(),
    moves: readCount(row),
    checkers: readMask(row, rules),
    pinned: readMask(row, rules),
    hanging: mask(),
    flaw: readText(row) as Flaw | null,
    comment: readText(row),
  };
  const whiteCounts = readCounts(row);
  const blackCounts = whiteCounts.splice(whiteCounts.length / 2);
  return { rules, ...BOARD_SIZES[rules], ...common, ...results, whiteCounts, blackCounts };
}

/** TopCoder's ChessCover: how many empty squares no piece attacks. */
export function getSafe(board: readonly string[]): number {
  return readCount(solve(textOf(board), 'chesscover', SAFE_PLAN)) as number;
}
