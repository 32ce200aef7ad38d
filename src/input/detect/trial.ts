// Tells moves from other text, and their rules and notation, by having the core play them.

import { isUtf8 } from '#platform';
import { Fault, Input, isMoveFault, Moves, Output } from '../../../assembly/abi.js';
import { type CorePlan, encodePlan, type Notation } from '../../engine/plan.js';
import { sharedCore } from '../../engine/shared-core.js';
import { toLatin1, toUtf8 } from '../../engine/utf8.js';
import { ValuesReader } from '../../engine/values.js';
import { factsOf, GAME_RULES, type GameRules, isGame } from '../../rules/index.js';
import type { Hints } from '../layout.js';
import { textOf } from './sample.js';

/** A way to read moves. */
export interface Reading extends Notation {
  rules: GameRules;
}

export interface Trial extends Reading {
  goodGames: number;
  badGames: number;
  /** The legal moves, including those before a bad game's fault. */
  plies: number;
  /** Whether some games are bad, and each only for an illegal move in chess's SAN. */
  failsInSan: boolean;
}

/** What the user said of the moves. */
export type MoveHints = Pick<Hints, 'rules' | 'letters' | 'firstRank'>;

/** How the games lie in a text. */
type Source = Omit<CorePlan, 'rules' | 'output'>;

/** A game's moves, and the board that they start from unless that is the usual one. */
export interface GameRecord {
  board?: string;
  moves: string;
}

const MAX_GAMES = 100;

/** This many legal moves in a game are no accident. */
const CONVINCING_PLIES = 8;

/** A tag pair, a comment, or a first move in any notation, with its number or in a list. */
const FIRST_MOVE =
  /^\s*(?:\[\w+ "|\{[^"]|\[?\s*["']?(?:(?:;\s*|W)?1\s?\.*\s*)?(?:[NPHCRAEBK]?[a-i]?[-x]?[a-i]\d|[A-Za-z]\d[-+=.]?[A-I]?\d|(?:[A-Z][a-z]?|[^\0-\x7f]{1,3})[a-h][36]|[^\0-\x7f]{4}))/;

const CHESS_SAN = /^[NBRQK]?[a-h]?x?[a-h][1-8](?![-a-z\d]|[.=+]\d)/;

export const looksLikeMoves = (text: string): boolean => FIRST_MOVE.test(text.slice(0, 80));

/** Each `GameRecord` as a line of JSON. */
export const GAME_SOURCE = {
  input: Input.JsonLines,
  keys: ['board', 'moves'].map(toUtf8),
  boardPath: ['board'],
  moves: Moves.InField,
  movesField: 1,
} satisfies Source;

const SOURCES = {
  [Input.Pgn]: { input: Input.Pgn, moves: Moves.AfterTags },
  [Input.Fen]: { input: Input.Fen, moves: Moves.AfterFen },
  [Input.JsonLines]: GAME_SOURCE,
} satisfies Record<number, Source>;

/** Encoding a plan takes longer than playing a game, and a folder may have a file for each. */
const plans = new Map<string, Uint8Array>();
const MAX_PLANS = 16;

function planFor(input: keyof typeof SOURCES, options: number, reading: Reading): Uint8Array {
  const key = `${input} ${options} ${reading.rules} ${reading.firstRank} ${JSON.stringify(reading.letters)}`;
  let plan = plans.get(key);
  if (plan) return plan;
  if (plans.size === MAX_PLANS) plans.clear();
  plan = encodePlan({ ...SOURCES[input], options, ...reading, output: Output.Values, cells: [{ source: 'plies' }] });
  plans.set(key, plan);
  return plan;
}

function play(text: Uint8Array, plan: Uint8Array, { rules, letters, firstRank }: Reading): Trial {
  const core = sharedCore();
  core.load(plan, text);
  const { output, written, badRecords } = core.processFirst();
  let plies = 0;
  for (const rows = new ValuesReader(output); rows.hasRow; plies += rows.nextValue('u32') as number) rows.nextRow();
  for (const { fault, found, expected } of badRecords) if (isMoveFault(fault)) plies += 2 * found - 2 + expected;
  const failsInSan =
    badRecords.length > 0 && badRecords.every(({ fault, near }) => fault === Fault.IllegalMove && CHESS_SAN.test(near));
  return { rules, letters, firstRank, goodGames: written, badGames: badRecords.length, plies, failsInSan };
}

function* readingsOf({ rules: given, letters, firstRank }: MoveHints): Iterable<Reading> {
  for (const rules of isGame(given) ? [given] : GAME_RULES) {
    yield { rules, letters, firstRank };
    if (firstRank === undefined && factsOf(rules).notationOption === 'firstRank')
      yield { rules, letters, firstRank: 1 };
  }
}

export const isConvincing = ({ goodGames, badGames, plies }: Trial): boolean =>
  goodGames > badGames && plies > CONVINCING_PLIES * goodGames;

/** Plays games in the way that makes the most moves legal, or the first of those that do equally well. */
export function tryGames(text: Uint8Array, input: keyof typeof SOURCES, hints: MoveHints = {}, options = 0): Trial {
  let best: Trial | undefined;
  for (const reading of readingsOf(hints)) {
    const trial = play(text, planFor(input, options, reading), reading);
    // Soldiers move much as pawns do, so a short game of chess with a mistake may be legal as Xiangqi.
    const isAccident = best?.failsInSan && trial.rules !== best.rules && !isConvincing(trial);
    if (!best || (trial.plies > best.plies && !isAccident)) best = trial;
    if (isConvincing(best)) break;
  }
  return best as Trial;
}

/** A table's cell has a character for each byte, whereas a value of JSON or Parquet has been decoded already. */
function decoded(value: string): string {
  return !/[^\0-\xff]/.test(value) && isUtf8(toLatin1(value)) ? textOf(value) : value;
}

export function tryFields(games: GameRecord[], hints: MoveHints): Trial {
  const lines = games.slice(0, MAX_GAMES).map(({ board, moves }) => JSON.stringify({ board, moves: decoded(moves) }));
  return tryGames(toUtf8(lines.join('\n')), Input.JsonLines, hints);
}

/** Whether a field's values are mostly games, and not just the names of squares. */
export function areGames(games: GameRecord[], hints: MoveHints): boolean {
  if (!games.slice(0, MAX_GAMES).some(({ board, moves }) => board || looksLikeMoves(moves))) return false;
  const { goodGames, badGames, plies } = tryFields(games, hints);
  const count = goodGames + badGames;
  const isNumbered = plies > 0 && games[0]?.moves.startsWith('1.') === true;
  return plies > 2 * count || (goodGames >= badGames && (plies > goodGames || isNumbered));
}
