// One board at a time, through the same core as `run`.

import { type CellType, Input, Moves, type Needs, Output } from '../../assembly/abi.js';
import { InputError, UsageError } from '../errors.js';
import { MAX_RECORD_BYTES } from '../limits.js';
import type { COLUMNS, ResultColumn, Storage } from '../schema/columns.js';
import { columnNamed, resultsOf, storageOf } from '../schema/columns.js';
import { describeFault, faultCode } from '../schema/faults.js';
import { isOneOf } from '../schema/names.js';
import type { Plane } from '../schema/planes.js';
import type { BoardSize, GameRules, RuleSet } from '../schema/rule-sets.js';
import { ALL_RULES, RULE_SETS } from '../schema/rule-sets.js';
import { Core } from './core.js';
import { coreModule } from './module.js';
import { encodePlan } from './plan.js';
import { likelyRules } from './shapes.js';
import { toUtf8 } from './utf8.js';
import { ValuesReader } from './values.js';

type Columns = typeof COLUMNS;

type CamelCase<Name> = Name extends `${infer First}_${infer Rest}` ? `${First}${Capitalize<CamelCase<Rest>>}` : Name;

type ValueOf<Column> =
  | (Column extends { list: { words: readonly (infer Word)[] } }
      ? Word
      : Column extends { type: CellType.Mask | CellType.Key }
        ? bigint
        : Column extends { type: CellType.Count }
          ? number
          : Column extends { isList: true }
            ? string[]
            : string)
  | (Column extends { needs: Needs.LegalBoard } | { isOptional: true } ? null : never);

/** The columns that these rule sets share, in camelCase. In a mask, a square's bit is `rank * width + file`, from the last row written. */
type Results<Rules extends RuleSet> = {
  -readonly [Name in keyof Columns as Columns[Name] extends { isOfRun: true }
    ? never
    : [Rules] extends [Columns[Name]['rules'][number]]
      ? CamelCase<Name>
      : never]: ValueOf<Columns[Name]>;
};

export interface ChessCoverAnalysis extends BoardSize, Results<'chesscover'> {
  rules: 'chesscover';
  /** How many pieces attack each square, by the square's bit. */
  counts: number[];
}

/** The masks of the kinds of piece, which each game names in its own way. */
type KindMasks = Omit<Results<'chess'> & Results<'xiangqi'>, keyof Results<GameRules>>;

export interface PositionAnalysis extends BoardSize, Results<GameRules>, Partial<KindMasks> {
  rules: GameRules;
  /** How many of each side's pieces attack each square, by the square's bit. */
  whiteCounts: number[];
  blackCounts: number[];
}

export type Analysis = ChessCoverAnalysis | PositionAnalysis;

export interface AnalyzeOptions {
  /** Detected from the board unless given. */
  rules?: RuleSet;
}

/** A plan for one board, and how to read the row that it gives. */
interface Query {
  rules: RuleSet;
  plan: Uint8Array;
  members: [name: string, storage: Storage, isList: boolean][];
  /** Each result is a copy of this, since V8 makes a slow dictionary of an object that gains so many members. */
  blank: object;
}

function queryOf(rules: RuleSet, columns: ResultColumn[], planes: Plane[]): Query {
  const moves = rules === 'chesscover' ? Moves.None : Moves.AfterFen;
  const cells = columns.map((source) => ({ source }));
  const members = columns.map((name): Query['members'][number] => [
    name.replace(/_(.)/g, (_, next) => next.toUpperCase()),
    storageOf(name, rules),
    columnNamed(name).isList ?? false,
  ]);
  const counts = rules === 'chesscover' ? ['counts'] : ['whiteCounts', 'blackCounts'];
  const names = ['rules', 'width', 'height', ...members.map(([name]) => name), ...counts];
  const plan = encodePlan({ rules, input: Input.Board, moves, output: Output.Values, cells, planes });
  return { rules, plan, members, blank: Object.fromEntries(names.map((name) => [name, null])) };
}

const queries: Partial<Record<RuleSet | 'safe', Query>> = {};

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

function solve(
  text: string,
  { rules, plan, members, blank }: Query,
): { results: Record<string, unknown>; planes: number[] } {
  const bytes = toUtf8(text);
  if (bytes.length > MAX_RECORD_BYTES)
    throw new InputError('record-too-large', 'the board is over the limit of 16 MiB');
  const core = analysisCore();
  core.setPlan(plan);
  core.input(bytes.length).set(bytes);
  const { badRecords, output, planes } = core.processFirst();
  if (badRecords[0]) throw new InputError(faultCode(badRecords[0].fault), describeFault(badRecords[0], rules));
  const row = new ValuesReader(output);
  row.nextRow();
  const results: Record<string, unknown> = { ...blank };
  for (const [name, storage, isList] of members) {
    const value = row.nextValue(storage);
    results[name] = isList && results.status !== 'illegal' ? ((value as string | null)?.split(' ') ?? []) : value;
  }
  const values: number[] = [];
  // Several times faster than `Array.from`.
  for (let at = 0; at < planes.length; at++) values.push(planes[at] as number);
  return { results, planes: values };
}

/** The size of a ChessCover board, from its `board` column. */
export function coverSize(board: string): BoardSize {
  const width = `${board}/`.indexOf('/');
  return { width, height: (board.length + 1) / (width + 1) };
}

/** Every result for one board. Throws an `InputError` when the board cannot be read. */
export function analyze(board: readonly string[], options?: { rules?: 'chesscover' }): ChessCoverAnalysis;
export function analyze(board: string, options: { rules: 'chesscover' }): ChessCoverAnalysis;
export function analyze<Rules extends GameRules>(
  board: string,
  options: { rules: Rules },
): PositionAnalysis & Results<Rules>;
export function analyze(board: string, options: { rules: GameRules }): PositionAnalysis;
export function analyze(board: string | readonly string[], options?: AnalyzeOptions): Analysis;
export function analyze(board: string | readonly string[], options: AnalyzeOptions = {}): Analysis {
  const text = textOf(board);
  if (typeof options !== 'object' || options === null) throw new UsageError('the options are an object: { rules }');
  const rules = options.rules ?? (typeof board === 'string' ? likelyRules(text.trim()) : null) ?? 'chesscover';
  if (!isOneOf(ALL_RULES, rules)) throw new UsageError(`rules must be one of ${ALL_RULES.join(', ')}`);
  if (rules !== 'chesscover' && /[\r\n]/.test(text.trim()))
    throw new UsageError('analyze takes one position, on one line; use run for several');
  queries[rules] ??= queryOf(
    rules,
    resultsOf(rules).filter((name) => !columnNamed(name).isOfRun),
    ['counts'],
  );
  const { results, planes: counts } = solve(text, queries[rules]);
  const size = RULE_SETS[rules].size ?? coverSize(results.board as string);
  const ofSides =
    rules === 'chesscover' ? { counts } : { blackCounts: counts.splice(counts.length / 2), whiteCounts: counts };
  return Object.assign(results, { rules }, size, ofSides) as unknown as Analysis;
}

/** TopCoder's ChessCover: how many empty squares no piece attacks. */
export function getSafe(board: readonly string[]): number {
  queries.safe ??= queryOf('chesscover', ['safe'], []);
  return solve(textOf(board), queries.safe).results.safe as number;
}
