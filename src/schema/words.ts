// The values of the columns that hold one of a few words. Each list is in the order of its enum.

import { Words } from '../../assembly/abi.js';
import { RULE_SETS } from '../rules/index.js';
import { FAULT_CODES } from './faults.js';

export const STATUSES = ['none', 'check', 'checkmate', 'stalemate', 'illegal'] as const;
export type Status = (typeof STATUSES)[number];

export const FLAWS = ['kings', 'placement', 'opposite-check', 'castling', 'en-passant'] as const;
export type Flaw = (typeof FLAWS)[number];

/** Each game's pieces, in the order of their kinds. */
export const PIECES = { chess: RULE_SETS.chess.pieceNames, xiangqi: RULE_SETS.xiangqi.pieceNames };

export interface WordList {
  /** The list's first index in the core's table of words. */
  first: Words;
  /** Whether the number 0 is the empty value, so that the words count from 1. */
  hasEmpty: boolean;
  words: readonly string[];
}

export const WORD_LISTS = {
  status: { first: Words.Status, hasEmpty: false, words: STATUSES },
  side: { first: Words.Side, hasEmpty: false, words: ['w', 'b'] },
  flaw: { first: Words.Flaw, hasEmpty: true, words: FLAWS },
  fault: { first: Words.Fault, hasEmpty: true, words: FAULT_CODES },
  piece: { first: Words.Piece, hasEmpty: true, words: [...PIECES.chess, ...PIECES.xiangqi] },
} as const satisfies Record<string, WordList>;
