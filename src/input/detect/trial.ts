// Tells moves from other text, and their rules, by having the core play them.

import { Input, isMoveFault, Moves, Output } from '../../../assembly/abi.js';
import { encodePlan } from '../../engine/plan.js';
import { sharedCore } from '../../engine/shared-core.js';
import { isUtf8, toLatin1, toUtf8 } from '../../engine/utf8.js';
import { ValuesReader } from '../../engine/values.js';
import { GAME_RULES, type GameRules } from '../../rules/index.js';
import { textOf } from './sample.js';

interface Trial {
  rules: GameRules;
  goodGames: number;
  badGames: number;
  /** The legal moves, including those before a bad game's fault. */
  plies: number;
}

const MAX_VALUES = 100;
/** This many legal moves in a game are no accident. */
const CONVINCING_PLIES = 8;

/** A tag pair, a comment, or a first move in any notation, with its number or in a list. */
const FIRST_MOVE =
  /^\s*(?:\[\w+ "|\{[^"]|\[?\s*["']?(?:1\s?\.*\s*)?(?:[NPHCRAEBK]?[a-i]?[-x]?[a-i]\d|[A-Za-z]\d[-+=.]?[A-I]?\d|[^\0-\x7f]{4}))/;

export const looksLikeMoves = (text: string): boolean => FIRST_MOVE.test(text.slice(0, 80));

function play(text: Uint8Array, input: Input, rules: GameRules): Trial {
  const moves = input === Input.Pgn ? Moves.AfterTags : Moves.InPlaceOfBoard;
  const core = sharedCore();
  core.setPlan(encodePlan({ rules, input, moves, output: Output.Values, cells: [{ source: 'plies' }] }));
  core.input(text.length).set(text);
  const { output, written, badRecords } = core.processFirst();
  let plies = 0;
  for (const rows = new ValuesReader(output); rows.hasRow; plies += rows.nextValue('u32') as number) rows.nextRow();
  for (const { fault, found, expected } of badRecords) if (isMoveFault(fault)) plies += 2 * found - 2 + expected;
  return { rules, goodGames: written, badGames: badRecords.length, plies };
}

/** Plays games under the rules that make the most moves legal, or the first of those that do equally well. */
export function tryGames(text: Uint8Array, input: Input.Pgn | Input.JsonLines, given?: GameRules): Trial {
  let best: Trial | undefined;
  for (const rules of given ? [given] : GAME_RULES) {
    const trial = play(text, input, rules);
    if (!best || trial.plies > best.plies) best = trial;
    if (best.goodGames > best.badGames && best.plies > CONVINCING_PLIES * best.goodGames) break;
  }
  return best as Trial;
}

/** A table's cell has a character for each byte, whereas a value of JSON or Parquet has been decoded already. */
function decoded(value: string): string {
  return !/[^\0-\xff]/.test(value) && isUtf8(toLatin1(value)) ? textOf(value) : value;
}

function tryValues(values: string[], given?: GameRules): Trial {
  const lines = values.slice(0, MAX_VALUES).map((value) => JSON.stringify(decoded(value)));
  return tryGames(toUtf8(lines.join('\n')), Input.JsonLines, given);
}

export function rulesOfMoves(values: string[]): GameRules {
  return tryValues(values).rules;
}

/** Whether a field's values are mostly games, and not just the names of squares. */
export function holdsMoves(values: string[], given?: GameRules): boolean {
  if (!values.slice(0, MAX_VALUES).some(looksLikeMoves)) return false;
  const { goodGames, badGames, plies } = tryValues(values, given);
  const count = goodGames + badGames;
  const isNumbered = plies > 0 && values[0]?.startsWith('1.') === true;
  return plies > 2 * count || (goodGames >= badGames && (plies > goodGames || isNumbered));
}
