// Analyses one board at a time, through the same core as `run`.

import { Input, Moves, Output } from '../../assembly/abi.js';
import { type CorePlan, encodePlan } from '../engine/plan.js';
import { sharedCore } from '../engine/shared-core.js';
import { toUtf8 } from '../engine/utf8.js';
import { InputError, UsageError } from '../errors.js';
import { type Members, ObjectReader, type ObjectShape, shapeOf } from '../formats/objects/reader.js';
import { likelyRules } from '../input/detect/shapes.js';
import { GAME_SOURCE } from '../input/detect/trial.js';
import { MAX_RECORD_BYTES } from '../limits.js';
import { parseLetters } from '../options/syntax.js';
import { NAMES, wholeNumber } from '../options/types.js';
import {
  ALL_RULES,
  type BoardSize,
  DEFAULT_GAME,
  GAME_RULES,
  type GameRules,
  GRID_RULES,
  isGame,
  RULE_SETS,
  type RuleSet,
  sizeOfBoard,
} from '../rules/index.js';
import { columnNamed, type ResultColumn, resultsOf } from '../schema/columns.js';
import { describeFault, faultCode } from '../schema/faults.js';
import { isOneOf } from '../schema/names.js';
import { listChoices } from '../text.js';
import type { AllResults, CamelCase, Results } from './results.js';

export interface ChessCoverAnalysis extends BoardSize, Results<'chesscover'> {
  rules: 'chesscover';
  /** How many pieces attack each square, by the square's bit. */
  counts: number[];
}

/** The type names the masks of both games' pieces, such as `queens` and `cannons`, but a result has only its own game's. */
export interface PositionAnalysis extends BoardSize, Results<'chess'>, Results<'xiangqi'> {
  rules: GameRules;
  /** How many of each side's pieces attack each square, by the square's bit. */
  whiteCounts: number[];
  blackCounts: number[];
}

/** The columns of a game that its last position has. */
const PLAYED_COLUMNS = ['ply', 'plies', 'last_move', 'repetitions', 'eval', 'mate', 'clock'] as const;

export interface PlayedAnalysis
  extends PositionAnalysis,
    Pick<AllResults, CamelCase<(typeof PLAYED_COLUMNS)[number]>> {}

type MoveList = string | readonly string[];

export type Analysis = ChessCoverAnalysis | PositionAnalysis;

export interface AnalyzeOptions {
  /** The rules are detected from the board unless they are given. */
  rules?: RuleSet;
  /** The moves to play from the board, in any notation that games are read in. */
  moves?: MoveList;
  /** For `moves` of chess: their letters for king, queen, rook, bishop and knight. */
  letters?: string | readonly string[];
  /** For `moves` of Xiangqi: the number of Red's back rank, 0 or 1. */
  firstRank?: number;
}

type NotationOptions = Pick<AnalyzeOptions, 'letters' | 'firstRank'>;

/** A plan for one board, and the shape of the object that it gives. */
interface Query {
  rules: RuleSet;
  plan: Uint8Array;
  shape: ObjectShape;
  /** A result is a plain object, so it has its `toJSON` as a hidden member, where a row inherits it. */
  hidden: PropertyDescriptorMap;
}

function queryOf(rules: RuleSet, columns: ResultColumn[], settings: Partial<CorePlan>): Query {
  const moves = isGame(rules) ? Moves.AfterFen : Moves.None;
  const cells = columns.map((source) => ({ source }));
  const plan = { rules, input: Input.Board, moves, output: Output.Members, cells, ...settings };
  const shape = shapeOf(plan, () => ({ rules, width: 0, height: 0 }));
  return { rules, plan: encodePlan(plan), shape, hidden: Object.getOwnPropertyDescriptors(shape.prototype) };
}

function analysisQuery(rules: RuleSet, hasMoves: boolean, { letters, firstRank }: NotationOptions): Query {
  const columns = resultsOf(rules).filter((name) => !columnNamed(name).isRunOnly);
  if (!hasMoves) return queryOf(rules, columns, { planes: ['counts'] });
  const notation = {
    letters: letters === undefined ? undefined : parseLetters(NAMES.parse(letters, '--letters')),
    firstRank: wholeNumber('--first-rank', firstRank, 0, 1),
  };
  return queryOf(rules, [...columns, ...PLAYED_COLUMNS], { planes: ['counts'], ...GAME_SOURCE, ...notation });
}

const queries: Partial<Record<string, Query>> = {};

function isTextOrList(value: unknown): value is string | readonly string[] {
  return typeof value === 'string' || (Array.isArray(value) && value.every((item) => typeof item === 'string'));
}

function textOf(board: string | readonly string[]): string {
  if (!isTextOrList(board)) throw new UsageError('a board is a string or an array of ChessCover rows');
  return typeof board === 'string' ? board : JSON.stringify(board);
}

function solve(text: string, { rules, plan, shape }: Query): { results: Members; planes: number[] } {
  const bytes = toUtf8(text);
  if (bytes.length > MAX_RECORD_BYTES)
    throw new InputError('record-too-large', 'the board is over the limit of 16 MiB');
  const core = sharedCore();
  core.load(plan, bytes);
  const { badRecords, output, planes } = core.processFirst();
  if (badRecords[0]) throw new InputError(faultCode(badRecords[0].fault), describeFault(badRecords[0], rules));
  const values: number[] = [];
  // This loop is several times faster than `Array.from`.
  for (let at = 0; at < planes.length; at++) values.push(planes[at] as number);
  return { results: new ObjectReader(output, shape).nextObject(), planes: values };
}

function withMoves(board: string, moves: unknown, rules: RuleSet): string {
  if (!isTextOrList(moves)) throw new UsageError('moves are a string or an array of strings');
  if (!isGame(rules)) throw new UsageError(`moves apply only to a FEN of ${listChoices(GAME_RULES)}`);
  if (/\smoves\s+[a-i]\d-?[a-i]\d/i.test(board))
    throw new UsageError('the FEN goes on with moves; give all of them in one place');
  return JSON.stringify({ board, moves });
}

/** Every result for one board, or for the position after its `moves`. Throws an `InputError` when either is bad. */
export function analyze(board: readonly string[], options?: { rules?: 'chesscover' }): ChessCoverAnalysis;
export function analyze(board: string, options: { rules: 'chesscover' }): ChessCoverAnalysis;
export function analyze(
  board: string,
  options: { rules?: GameRules; moves: MoveList } & NotationOptions,
): PlayedAnalysis;
export function analyze(board: string, options: { rules: GameRules; moves?: MoveList }): PositionAnalysis;
export function analyze(board: string | readonly string[], options?: AnalyzeOptions): Analysis;
export function analyze(board: string | readonly string[], options: AnalyzeOptions = {}): Analysis {
  const text = textOf(board);
  if (typeof options !== 'object' || options === null)
    throw new UsageError('the options are an object: { rules, moves }');
  const { moves } = options;
  const hasMoves = moves !== undefined;
  const knownRules = options.rules ?? (typeof board === 'string' ? likelyRules(text.trim()) : GRID_RULES);
  const rules = knownRules ?? (hasMoves ? DEFAULT_GAME : GRID_RULES);
  if (!isOneOf(ALL_RULES, rules)) throw new UsageError(`rules must be one of ${ALL_RULES.join(', ')}`);
  if (isGame(rules) && /[\r\n]/.test(text.trim()))
    throw new UsageError('analyze takes one position, on one line; use rows for several');
  const record = hasMoves ? withMoves(text, moves, rules) : text;
  const name = hasMoves ? JSON.stringify([rules, options.letters, options.firstRank]) : rules;
  queries[name] ??= analysisQuery(rules, hasMoves, options);
  const { results, planes: counts } = solve(record, queries[name]);
  const { width, height } = sizeOfBoard(rules, results.board as string);
  results.width = width;
  results.height = height;
  if (RULE_SETS[rules].sides === 1) results.counts = counts;
  else [results.whiteCounts, results.blackCounts] = [counts, counts.splice(counts.length / 2)];
  return Object.defineProperties(results, queries[name].hidden) as unknown as Analysis;
}

/** TopCoder's ChessCover: how many empty squares no piece attacks. */
export function getSafe(board: readonly string[]): number {
  queries.safe ??= queryOf('chesscover', ['safe'], {});
  return solve(textOf(board), queries.safe).results.safe as number;
}
