// The rule sets. Code outside this folder asks this table, and does not test for a name.

import { isOneOf, namesIn } from '../schema/names.js';
import { CHESS } from './chess/index.js';
import { CHESSCOVER, coverSize } from './chesscover/index.js';
import type { BoardSize, ErrorWords, RuleSetFacts } from './rule-set.js';
import { XIANGQI } from './xiangqi/index.js';

export type { BoardSize };

export const RULE_SETS = { chesscover: CHESSCOVER, xiangqi: XIANGQI, chess: CHESS };

export type RuleSet = keyof typeof RULE_SETS;

export const ALL_RULES = namesIn(RULE_SETS);

/** The rule sets with two sides, a FEN and moves, in the order in which detection tries them. */
export const GAME_RULES = ['chess', 'xiangqi'] as const;
export type GameRules = (typeof GAME_RULES)[number];

/** The rules of a FEN or a game that does not tell its own. */
export const DEFAULT_GAME = 'chess';
/** The rules of boards that are written as rows of letters. */
export const GRID_RULES = 'chesscover';

export function isGame(rules: unknown): rules is GameRules {
  return isOneOf(GAME_RULES, rules);
}

/** The size of a board, from the text of its `board` column. */
export function sizeOfBoard(rules: RuleSet, board: string): BoardSize {
  return RULE_SETS[rules].size ?? coverSize(board);
}

export const factsOf = (rules: RuleSet): RuleSetFacts => RULE_SETS[rules];

export const wordsOf = (rules: RuleSet): ErrorWords => RULE_SETS[rules].words;
